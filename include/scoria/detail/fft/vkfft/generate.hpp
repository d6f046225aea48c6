#pragma once

#include <clocale>
#include <cstdint>
#include <memory>
#include <new>
#include <string>

#include <scoria/detail/fft/vkfft/library.hpp>

#if defined(__APPLE__)
#include <xlocale.h>
#endif

namespace scoria::detail {
namespace vkfft {

/// Makes this thread print and parse numbers with a decimal point, as GLSL needs.
class ClassicLocale {
 public:
  ClassicLocale(const ClassicLocale&) = delete;
  ClassicLocale& operator=(const ClassicLocale&) = delete;

#if defined(_WIN32)
  ClassicLocale() { std::setlocale(LC_NUMERIC, "C"); }
  ~ClassicLocale() {
    std::setlocale(LC_NUMERIC, previous_.c_str());
    _configthreadlocale(mode_);
  }

 private:
  int mode_ = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
  std::string previous_ = std::setlocale(LC_NUMERIC, nullptr);
#else
  ClassicLocale() = default;
  ~ClassicLocale() {
    uselocale(previous_);
    if (classic_ != locale_t{}) freelocale(classic_);
  }

 private:
  locale_t classic_ = newlocale(LC_ALL_MASK, "C", locale_t{});
  locale_t previous_ = uselocale(classic_);
#endif
};

/// VkFFT's state for one FftLines. VkFFT keeps pointers to the members, so it never moves.
class Application {
 public:
  explicit Application(const FftLines& lines) : lines_(lines), axis_(lines.inner > 1 ? 1 : 0) {}
  Application(const Application&) = delete;
  Application& operator=(const Application&) = delete;
  ~Application() {
    app_.configuration.allocateTempBuffer = 0;
    app_.configuration.makeForwardPlanOnly = 0;
    deleteVkFFT(&app_);
  }

  /// As initializeVkFFT, which would also plan the axis of `inner` and both directions.
  [[nodiscard]] VkFFTResult plan(const VkfftSettings& settings, std::uint64_t largest_temporary) {
    if (const VkFFTResult result = setConfigurationVkFFT(&app_, configuration(settings))) return result;
    app_.configuration.omitDimension[0] = axis_;
    app_.firstAxis = axis_;
    for (VkFFTPlan** plan : {&app_.localFFTPlan, &app_.localFFTPlan_inverse}) {
      *plan = static_cast<VkFFTPlan*>(vkfft::calloc(1, sizeof(VkFFTPlan)));
      if (*plan == nullptr) throw std::bad_alloc();
    }
    VkFFTPlan* plan = is_inverse() ? app_.localFFTPlan_inverse : app_.localFFTPlan;
    if (const VkFFTResult result = VkFFTScheduler(&app_, plan, static_cast<int>(axis_))) return result;
    // A convolution of rows divides by zero while it is generated. One of several passes needs a shuffled spectrum.
    const bool is_plain = axis_ == 1 && plan->numAxisUploads[axis_] == 1 && app_.useBluesteinFFT[axis_] == 0;
    if (lines_.kind == FftKind::convolution && !is_plain) return VKFFT_ERROR_UNSUPPORTED_FFT_LENGTH;
    // Before any table of that size is computed.
    if (plan->numAxisUploads[axis_] > 1) temporary_bytes_ = *app_.configuration.tempBufferSize;
    return temporary_bytes_ > largest_temporary ? VKFFT_ERROR_FAILED_TO_ALLOCATE : generate(plan);
  }

  /// Dispatches on the stand-in. Buffers are named only now: at planning they would spoil Bluestein's tables.
  [[nodiscard]] VkFFTResult append() {
    VkFFTLaunchParams launch{};
    launch.commandBuffer = &commands_;
    launch.buffer = launch.inputBuffer = launch.outputBuffer = &data_;
    launch.tempBuffer = &temporary_;
    launch.kernel = &factors_;
    return VkFFTAppend(&app_, is_inverse() ? 1 : -1, &launch);
  }

  [[nodiscard]] std::uint64_t temporary_bytes() const { return temporary_bytes_; }

 private:
  [[nodiscard]] bool is_inverse() const { return lines_.kind == FftKind::complex_to_real; }

  [[nodiscard]] VkFFTConfiguration configuration(const VkfftSettings& settings) {
    VkFFTConfiguration c{};
    c.physicalDevice = &physical_;
    c.device = &device_;
    c.queue = &queue_;
    c.commandPool = &pool_;
    c.fence = &fence_;
    c.isCompilerInitialized = 1;
    c.makeForwardPlanOnly = !is_inverse();
    c.bufferSize = c.kernelSize = &any_size_;

    c.FFTdim = axis_ + 1;
    c.size[0] = lines_.inner;
    c.size[axis_] = lines_.length;
    c.numberBatches = lines_.outer;
    c.doublePrecision = lines_.is_double;
    c.performR2C = lines_.is_real();
    c.performDCT = lines_.kind == FftKind::dct ? lines_.type : 0;
    c.performDST = lines_.kind == FftKind::dst ? lines_.type : 0;
    c.performConvolution = lines_.kind == FftKind::convolution;

    c.coalescedMemory = settings.coalesced_memory;
    c.aimThreads = settings.aim_threads;
    c.groupedBatch[axis_] = settings.grouped_batch;
    c.registerBoost = settings.register_boost;
    c.disableMergeSequencesR2C = !lines_.may_pair;
    // Its tables are as long as the axis, and made on the host. Longer axes get shaders/sine.glsl.
    c.useLUT = lines_.needs_tables && lines_.length <= 1 << 16;
    c.fixMaxRaderPrimeFFT = settings.largest_rader_prime;
    if (settings.largest_rader_prime < 89) c.fixMaxRaderPrimeMult = settings.largest_rader_prime;
    c.sharedMemorySize = settings.shared_memory;
    return c;
  }

  [[nodiscard]] VkFFTResult generate(VkFFTPlan* plan) {
    const std::uint64_t uploads = plan->numAxisUploads[axis_];
    const bool is_bluestein = app_.useBluesteinFFT[axis_] != 0;
    const std::uint64_t inverse = is_inverse() ? 1 : 0;
    for (std::uint64_t i = 0; is_bluestein && uploads > 1 && i < uploads; ++i) {
      plan->inverseBluesteinAxes[axis_][i] = plan->axes[axis_][i];
    }
    for (std::uint64_t i = 0; i < uploads; ++i) {
      if (const VkFFTResult result = VkFFTPlanAxis(&app_, plan, axis_, i, inverse, 0)) return result;
    }
    for (std::uint64_t i = 1; is_bluestein && i < uploads; ++i) {
      if (const VkFFTResult result = VkFFTPlanAxis(&app_, plan, axis_, i, inverse, 1)) return result;
    }
    if (plan->bigSequenceEvenR2C != 0) {
      if (const VkFFTResult result = VkFFTPlanR2CMultiUploadDecomposition(&app_, plan, inverse)) return result;
    }
    // Some forward cosine and sine transforms use the inverse's table.
    if (plan->axes[axis_][0].specializationConstants.inverseBluestein != 0) app_.configuration.makeForwardPlanOnly = 0;
    return is_bluestein ? VkFFTGeneratePhaseVectors(&app_, plan, axis_) : VKFFT_SUCCESS;
  }

  FftLines lines_;
  std::uint64_t axis_;
  std::uint64_t temporary_bytes_ = 0;
  VkFFTApplication app_{};
  VkPhysicalDevice physical_{};
  VkDevice device_{};
  VkQueue queue_{};
  VkCommandPool pool_{};
  VkCommandBuffer commands_{};
  VkFence fence_{};
  VkBuffer data_ = handle_of<VkBuffer>(FftCode::data);
  VkBuffer temporary_ = handle_of<VkBuffer>(FftCode::temporary);
  VkBuffer factors_ = handle_of<VkBuffer>(FftCode::factors);
  /// It ends up only in the declarations of the buffers, which Scoria replaces.
  std::uint64_t any_size_ = 1024;
};

}  // namespace vkfft

// NOLINTNEXTLINE(misc-definitions-in-headers): inline unless this is included once
SCORIA_DETAIL_FFT_INLINE FftCode generate_with_vkfft(const FftLines& lines, const VkfftSettings& settings,
                                                     std::uint32_t vendor, const VkPhysicalDeviceLimits& limits,
                                                     std::uint64_t largest_temporary, const FftRunner& run) {
  VkPhysicalDeviceProperties properties{};
  properties.vendorID = vendor;
  properties.limits = limits;
  // Scoria spreads the workgroups over the device's grid itself.
  for (std::uint32_t& count : properties.limits.maxComputeWorkGroupCount) count = UINT32_MAX;

  const vkfft::ClassicLocale locale;
  vkfft::StandIn device(properties, run);
  const auto application = std::make_unique<vkfft::Application>(lines);
  vkfft::VkFFTResult result = application->plan(settings, largest_temporary);
  if (device.failure) std::rethrow_exception(device.failure);
  if (result == vkfft::VKFFT_SUCCESS) result = application->append();
  FftCode code = result == vkfft::VKFFT_SUCCESS ? device.take_code() : FftCode();
  if (result != vkfft::VKFFT_SUCCESS) code.refusal = vkfft::getVkFFTErrorString(result);
  code.temporary_bytes = application->temporary_bytes();
  return code;
}

}  // namespace scoria::detail
