#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>

#include <scoria/detail/fft/stft_plans.hpp>
#include <scoria/fft/stft.hpp>

namespace scoria::detail {

/// How many of `samples` each channel has.
[[nodiscard]] inline std::size_t stft_samples_per_channel(const StftPlans& plans, std::size_t samples) {
  const std::uint64_t most = (std::min)(StftPlans::most_elements, largest_fft_bytes / plans.number_bytes);
  if (samples > most)
    fail(ErrorKind::invalid_argument, "Stft: there are ", samples, " samples; the limit is ", most,
         ". Work in pieces.");
  if (samples % plans.options.channels != 0) {
    fail(ErrorKind::invalid_argument, "Stft: ", samples, " samples do not divide among ",
         std::size_t{plans.options.channels}, " channels.");
  }
  return samples / plans.options.channels;
}

inline void check_stft_window(const Call& call, const StftOptions& options, const Argument& window) {
  if (window.length() == 0 || window.length() > options.length) {
    call.refuse("the window has ", window.length(), " elements, but needs from 1 to the frame's ",
                std::size_t{options.length}, ".");
  }
}

/// The bytes of the frames of a spectrum, each transformed back.
[[nodiscard]] inline std::size_t stft_segment_bytes(const StftPlans& plans, std::size_t elements) {
  const std::size_t per_frame = plans.bins() * plans.options.channels;
  if (elements == 0 || elements % per_frame != 0) {
    fail(ErrorKind::invalid_argument, "Stft::inverse: the spectrum has ", elements, " elements, but needs ", per_frame,
         " for each frame: the bins of all channels.");
  }
  const std::uint64_t frame_bytes = std::uint64_t{plans.options.length} * plans.number_bytes;
  const std::uint64_t most = largest_scratch(plans.device().info()) / frame_bytes;
  if (elements / plans.bins() > most) {
    fail(ErrorKind::invalid_argument, "Stft::inverse: there are ", elements / plans.bins(), " frames; the limit is ",
         most, ". Work in pieces.");
  }
  return static_cast<std::size_t>(round_up(elements / plans.bins() * frame_bytes, 16));
}

SCORIA_DETAIL_FFT_INLINE UntypedStft::UntypedStft(const Device& device, std::uint32_t number_bytes,
                                                  const StftOptions& options, const FftTuning& tuning)
    : plans_(std::make_shared<StftPlans>(device, number_bytes, options, tuning)) {}

SCORIA_DETAIL_FFT_INLINE void UntypedStft::forward(Commands& cmd, const Argument& samples, const Argument& window,
                                                   const Argument& output, const StftCallOptions& options) const {
  const bool powers = output.type().bytes == plans_->number_bytes;
  const Call call(powers ? "Stft::power" : "Stft::forward", plans_->device(), cmd);
  call.expect_usable({{"the samples", samples.memory().bytes()}, {"the window", window.memory().bytes()}},
                     {{"the output", output.memory().bytes()}, {"scratch", options.scratch.bytes()}});
  check_stft_window(call, plans_->options, window);
  const std::size_t frames = frame_count(samples.length());
  const std::size_t all_frames = frames * plans_->options.channels;
  call.expect_room("the output", output.length(), all_frames * bin_count(), "see spectrum_size");
  const std::size_t frame_bytes = bin_count() * output.type().bytes;
  const Bytes target = output.writable().value_or(Bytes()).subspan(0, all_frames * frame_bytes);

  const FftPlan& plan = plans_->forward(samples.type().bytes == 2, powers);
  FftCallOptions piece{
      .arguments = {samples, window, samples.length() / plans_->options.channels, frames, window.length()},
      .scratch = options.scratch};
  if (powers)
    piece.arguments.push_back(plans_->number_bytes == 8 ? Argument(target.as<double>()) : Argument(target.as<float>()));
  for (std::size_t first = 0; first < all_frames; first += plans_->batch()) {
    piece.batch = (std::min)(plans_->batch(), all_frames - first);
    plan(cmd, {}, powers ? Bytes() : target.subspan(first * frame_bytes), piece, {}, first);
  }
}

SCORIA_DETAIL_FFT_INLINE void UntypedStft::inverse(Commands& cmd, const Argument& spectrum, const Argument& window,
                                                   const Argument& samples, const StftCallOptions& options) const {
  const StftOptions& framing = plans_->options;
  const Call call("Stft::inverse", plans_->device(), cmd);
  call.expect_usable({{"the spectrum", spectrum.memory().bytes()}, {"the window", window.memory().bytes()}},
                     {{"the samples", samples.memory().bytes()}, {"scratch", options.scratch.bytes()}});
  check_stft_window(call, framing, window);
  if (framing.hop > window.length()) {
    call.refuse("a hop of ", std::size_t{framing.hop}, " leaves gaps between windows of ", window.length(),
                ". Use a shorter hop.");
  }
  const std::size_t count = stft_samples_per_channel(*plans_, samples.length());
  const std::size_t bytes = stft_segment_bytes(*plans_, spectrum.length());
  const std::size_t all_frames = spectrum.length() / bin_count();
  if (count == 0) return;

  const FftPlan& plan = plans_->inverse();
  plan.prepare(all_frames % plans_->batch());
  const Kernel& overlap_add = plans_->overlap_add();
  const Bytes scratch = call.scratch(options.scratch, bytes + (is_given(options.scratch) ? plan.scratch_bytes() : 0));
  const Bytes segments = scratch.subspan(0, bytes);
  for (std::size_t first = 0; first < all_frames; first += plans_->batch()) {
    plan(cmd, spectrum.memory().subspan(first * bin_count() * spectrum.type().bytes),
         segments.subspan(first * framing.length * plans_->number_bytes),
         {.batch = (std::min)(plans_->batch(), all_frames - first),
          .scratch = is_given(options.scratch) ? scratch.subspan(bytes) : Bytes()});
  }
  const auto step = cmd.step("Stft::overlap_add");
  const Bytes output = samples.writable().value_or(Bytes());
  const auto word = [](std::size_t value) { return static_cast<std::uint32_t>(value); };
  overlap_add(cmd, grid_for(cmd.device(), divide_up(samples.length(), 128)), reads(segments), reads(window.memory()),
              writes(output), word(count), word(all_frames / framing.channels), word(window.length()));
}

SCORIA_DETAIL_FFT_INLINE void UntypedStft::prepare() const {
  for (const bool powers : {false, true}) {
    static_cast<void>(plans_->forward(false, powers));
    if (plans_->device().has(Feature::storage_16bit)) static_cast<void>(plans_->forward(true, powers));
  }
  plans_->inverse().prepare();
  static_cast<void>(plans_->overlap_add());
}

SCORIA_DETAIL_FFT_INLINE std::size_t UntypedStft::frame_count(std::size_t samples) const {
  const StftOptions& options = plans_->options;
  const std::size_t count = stft_samples_per_channel(*plans_, samples);
  const std::size_t pad = plans_->pad();
  const std::size_t to_pad_from = options.padding == StftPadding::reflect    ? pad + 1
                                  : options.padding == StftPadding::circular ? pad
                                                                             : 1;
  const std::size_t least = (std::max)(options.length - 2 * pad, to_pad_from);
  if (count < least) {
    fail(ErrorKind::invalid_argument, "Stft: a channel has ", count, " samples, but needs at least ", least,
         " for this length and padding.");
  }
  const std::size_t frames = (count + 2 * pad - options.length) / options.hop + 1;
  if (std::uint64_t{frames} * options.channels > UINT32_MAX / bin_count()) {
    fail(ErrorKind::invalid_argument, "Stft: the spectrum would have over ", UINT32_MAX, " elements. Work in pieces.");
  }
  return frames;
}

SCORIA_DETAIL_FFT_INLINE std::size_t UntypedStft::bin_count() const noexcept { return plans_->bins(); }

SCORIA_DETAIL_FFT_INLINE std::size_t UntypedStft::spectrum_size(std::size_t samples) const {
  return frame_count(samples) * plans_->options.channels * bin_count();
}

// Without an output to work in, the powers need the most.
SCORIA_DETAIL_FFT_INLINE std::size_t UntypedStft::scratch_bytes() const {
  return plans_->forward(false, true).scratch_bytes();
}

SCORIA_DETAIL_FFT_INLINE std::size_t UntypedStft::inverse_scratch_bytes(std::size_t elements) const {
  return stft_segment_bytes(*plans_, elements) + plans_->inverse().scratch_bytes();
}

SCORIA_DETAIL_FFT_INLINE const FftTuning& UntypedStft::tuning() const noexcept { return plans_->tuning(); }

}  // namespace scoria::detail
