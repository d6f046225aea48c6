#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include <scoria/detail/fft/factoring.hpp>
#include <scoria/detail/fft/plan.hpp>
#include <scoria/fft/options.hpp>

namespace scoria::detail {

/// The framing of an Stft, and its plans, each made when first needed. A forward plan is a real transform whose load
/// callback cuts the frames, so they are never in memory.
class StftPlans {
 public:
  /// Of a call's samples, in all channels. Positions must fit a shader's `int`.
  static constexpr std::uint64_t most_elements = std::uint64_t{1} << 30U;

  StftPlans(const Device& device, std::uint32_t bytes, const StftOptions& given, const FftTuning& tuning)
      : options(checked(given)), number_bytes(bytes), planner_(device, given.planning, tuning) {
    check_fft_features(device, bytes, "Stft");
  }

  const StftOptions options;
  const std::uint32_t number_bytes;

  [[nodiscard]] const Device& device() const noexcept { return planner_.device(); }
  [[nodiscard]] const FftTuning& tuning() const noexcept { return planner_.tuning(); }
  [[nodiscard]] std::size_t pad() const noexcept { return options.center ? options.length / 2 : 0; }
  [[nodiscard]] std::size_t bins() const noexcept { return options.length / 2 + 1; }

  /// The frames for which each plan is made. Several passes take scratch for that many.
  [[nodiscard]] std::size_t batch() const noexcept {
    const bool takes_one_pass = options.length <= 4096 && is_smooth(options.length, largest_radix_prime);
    return std::max<std::size_t>((std::size_t{1} << (takes_one_pass ? 24U : 22U)) / options.length, 1);
  }

  /// Its arguments are the samples, the window, the samples and the frames of a channel, the window's length and,
  /// for `powers`, the output.
  [[nodiscard]] const FftPlan& forward(bool integers, bool powers) {
    const std::lock_guard lock(mutex_);
    std::optional<FftPlan>& plan = forward_.at((integers ? 2 : 0) + (powers ? 1 : 0));
    if (plan) return *plan;
    const FftCallbacks callbacks{
        .parameters = concat(integers ? "int16_t" : real(), " samples[], ", real(),
                             " window[], uint count, uint frames, uint window_length",
                             powers ? concat(", out ", real(), " powers[]") : ""),
        .load = concat(macros(), glsl_macro("STFT_INTEGERS", integers ? 1 : 0), glsl_file("stft_load")),
        .store = powers ? "powers[index] = dot(value, value);" : "",
        .reads_input = false,
        .writes_output = !powers};
    return plan.emplace(planner_, decomposition(false), powers ? "Stft::power" : "Stft::forward", callbacks);
  }

  [[nodiscard]] const FftPlan& inverse() {
    const std::lock_guard lock(mutex_);
    return inverse_ ? *inverse_ : inverse_.emplace(planner_, decomposition(true), "Stft::inverse");
  }

  [[nodiscard]] const Kernel& overlap_add() {
    const std::lock_guard lock(mutex_);
    if (overlap_add_) return *overlap_add_;
    const std::string glsl = concat("#version 450\n", glsl_macro("Real", real()),
                                    glsl_macro("REAL_BYTES", number_bytes), macros(), glsl_file("overlap_add"));
    return overlap_add_.emplace(
        device(), compile_glsl(glsl, {.name = "overlap-add", .cache_directory = device().state().cache_directory}),
        KernelOptions{.name = "overlap-add"});
  }

 private:
  [[nodiscard]] static StftOptions checked(StftOptions given) {
    if (given.hop == 0) given.hop = std::max<std::size_t>(given.length / 4, 1);
    const auto check = [](std::string_view name, std::size_t value) {
      if (value == 0 || value > most_elements / 2) {
        fail(ErrorKind::invalid_argument, "Stft: ", name, " is ", value, ", but must be from 1 to ", most_elements / 2,
             ".");
      }
    };
    check("length", given.length);
    check("hop", given.hop);
    check("channels", given.channels);
    return given;
  }

  [[nodiscard]] std::string_view real() const noexcept { return number_bytes == 8 ? "double" : "float"; }

  [[nodiscard]] Decomposition decomposition(bool is_inverse) const {
    return decompose_real({.shape = {options.length},
                           .batch = batch(),
                           .scaling = options.normalized ? Scaling::ortho : Scaling::backward},
                          number_bytes, is_inverse);
  }

  [[nodiscard]] std::string macros() const {
    return concat(glsl_number("STFT_LENGTH", options.length), glsl_number("STFT_HOP", options.hop),
                  glsl_number("STFT_PAD", pad()), glsl_number("STFT_CHANNELS", options.channels),
                  glsl_flag("STFT_INTERLEAVED", options.interleaved),
                  glsl_flag("STFT_REFLECTS", options.padding == StftPadding::reflect),
                  glsl_flag("STFT_WRAPS", options.padding == StftPadding::circular),
                  glsl_flag("STFT_PADS_ZEROS", options.padding == StftPadding::constant));
  }

  std::mutex mutex_;
  FftPlanner planner_;
  std::array<std::optional<FftPlan>, 4> forward_;
  std::optional<FftPlan> inverse_;
  std::optional<Kernel> overlap_add_;
};

}  // namespace scoria::detail
