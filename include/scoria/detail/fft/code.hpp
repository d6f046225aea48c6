#pragma once

// What a generator is asked for and what it gives back. This is all that VkFFT's translation unit knows of Scoria.

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <scoria/core/vulkan.hpp>
#include <scoria/detail/fft/linkage.hpp>

namespace scoria::detail {

/// Drivers may compute an offset from an address in 32 bits.
inline constexpr std::uint64_t largest_fft_bytes = std::uint64_t{1} << 32U;

enum class FftKind : std::uint32_t {
  complex,
  real_to_complex,
  complex_to_real,
  dct,
  dst,
  convolution,  ///< Complex: forward, multiply by the factors, inverse, divide by the length.
};

/// Unscaled transforms along the middle axis of a dense array of `outer` x `length` x `inner`, in place. A real
/// transform has an `inner` of 1, and lines of `length / 2 + 1` complex numbers on both sides.
struct FftLines {
  FftKind kind = FftKind::complex;
  std::uint32_t type = 0;  ///< 1 to 4, for dct and dst.
  bool is_double = false;
  std::uint64_t outer = 1;
  std::uint64_t length = 1;
  std::uint64_t inner = 1;
  /// Whether real rows 2j and 2j + 1 may share one complex transform, so that an error in one reaches the other.
  bool may_pair = false;
  /// Whether to keep clear of the driver's sin and cos.
  bool needs_tables = true;
  /// So many of the `outer` rows are a plane, whose columns are transformed too. Only for Scoria's own generator.
  std::uint64_t height = 1;

  [[nodiscard]] bool is_real() const noexcept {
    return kind == FftKind::real_to_complex || kind == FftKind::complex_to_real;
  }
  [[nodiscard]] std::uint32_t complex_bytes() const noexcept { return is_double ? 16 : 8; }
  /// The length of the complex transform that does the work.
  [[nodiscard]] std::uint64_t complex_length() const noexcept {
    if (type == 1) return kind == FftKind::dct ? 2 * length - 2 : 2 * length + 2;
    return (is_real() || type == 4) && length % 2 == 0 ? length / 2 : length;
  }
};

/// Members of VkFFTConfiguration. Zero leaves the choice to VkFFT.
struct VkfftSettings {
  std::uint32_t coalesced_memory = 0;
  std::uint32_t aim_threads = 0;
  std::uint32_t grouped_batch = 0;
  std::uint32_t register_boost = 0;
  std::uint32_t largest_rader_prime = 0;
  std::uint32_t shared_memory = 0;

  friend bool operator==(const VkfftSettings&, const VkfftSettings&) = default;
};

/// One dispatch, which reads and writes the lines once.
struct FftPass {
  std::string glsl;
  std::array<std::uint32_t, 3> groups{1, 1, 1};
  /// For each binding, an index into FftCode::buffers. The first two are the input and the output.
  std::vector<std::size_t> buffers;
  /// Whether its elements are real numbers rather than complex ones.
  bool loads_real = false;
  bool stores_real = false;
};

/// What a generator makes of an FftLines.
struct FftCode {
  /// The buffers that the caller supplies. The others are tables.
  enum Role : std::size_t { data, temporary, factors, first_table };

  std::vector<FftPass> passes;
  /// The bytes of each table that a pass binds; empty otherwise.
  std::vector<std::string> buffers = std::vector<std::string>(first_table);
  std::uint64_t temporary_bytes = 0;
  /// Passes that fill one more table of `setup_bytes`, in place, when the plan is made.
  std::vector<FftPass> setup;
  std::uint64_t setup_bytes = 0;
  /// If there are no passes, why.
  std::string refusal;
};

[[nodiscard]] inline FftCode refused_code(std::string reason, std::uint64_t temporary_bytes = 0) {
  FftCode code;
  code.refusal = std::move(reason);
  code.temporary_bytes = temporary_bytes;
  return code;
}

/// Runs code whose buffers are all tables, and updates them. VkFFT computes some of its tables by FFT.
using FftRunner = std::function<void(FftCode&)>;

/// Defined in vkfft/generate.hpp.
SCORIA_DETAIL_FFT_INLINE FftCode generate_with_vkfft(const FftLines& lines, const VkfftSettings& settings,
                                                     std::uint32_t vendor, const VkPhysicalDeviceLimits& limits,
                                                     std::uint64_t largest_temporary, const FftRunner& run);

}  // namespace scoria::detail
