// What a Profiler costs a sort of 2^24 keys. The peer is the same sort without it.

#include <algorithm>
#include <cstdint>
#include <vector>

#include <scoria/scoria.hpp>

#include "harness/case.hpp"
#include "harness/host.hpp"
#include "harness/repeat.hpp"

namespace {

using Keys = scoria::Buffer<std::uint32_t>;

/// Frames in flight, each a submission that sorts its own keys.
class Frames {
 public:
  static constexpr std::size_t count = 12;

  explicit Frames(bench::Context& context)
      : queue_(context.queue),
        sort_(context.device),
        input_(context.size(std::size_t{1} << 24U),
               [](std::size_t i) { return static_cast<std::uint32_t>(bench::random_bits(i)); }),
        unsorted_(queue_.upload(input_)),
        stamps_(context.device, 2) {
    for (std::size_t i = 0; i < count; ++i) keys_.emplace_back(context.device, input_.size());
  }

  /// A replayed list needs an input that stays unsorted.
  void sort(scoria::Commands& cmd, std::size_t frame, bool replayed) const {
    if (replayed) return sort_.sort_copy(cmd, unsorted_, keys_.back());
    sort_(cmd, keys_[frame]);
  }

  /// From the end of one frame to the end of the next, so that whatever runs between the lists counts too.
  template <class Submit>
  [[nodiscard]] double microseconds(const Submit& submit) const {
    queue_.submit([&](scoria::Commands& cmd) {
      cmd.reset(stamps_);
      for (const Keys& keys : keys_) cmd.copy(unsorted_, keys);
      cmd.timestamp(stamps_, 0);
    });
    for (std::size_t frame = 0; frame < count; ++frame) submit(frame);
    queue_.submit([&](scoria::Commands& cmd) { cmd.timestamp(stamps_, 1); });
    return stamps_.nanoseconds(0, 1) / 1000 / count;
  }

  void check() const {
    const std::vector<std::uint32_t> sorted = queue_.download(keys_.back());
    const auto sum = [&](const auto& keys) {
      return bench::sum_of(keys.size(), [&](std::size_t i) { return bench::random_bits(keys[i]); });
    };
    bench::require(std::is_sorted(sorted.begin(), sorted.end()) && sum(sorted) == sum(input_),
                   "the keys are not sorted");
  }

 private:
  scoria::Queue queue_;
  scoria::RadixSort<std::uint32_t> sort_;
  bench::HostArray<std::uint32_t> input_;
  Keys unsorted_;
  std::vector<Keys> keys_;
  scoria::QueryPool<scoria::Timestamp> stamps_;
};

/// `profiler` is null for the peer. Replays follow each other directly, which costs a profiler the most.
double time_frames(bench::Context& context, const Frames& frames, const scoria::Profiler* profiler, bool replayed) {
  const auto recording = [&](std::size_t frame) {
    return [&, frame](scoria::Commands& cmd) {
      if (profiler == nullptr) return frames.sort(cmd, frame, replayed);
      const auto zone = profiler->zone(cmd, "frame");
      frames.sort(cmd, frame, replayed);
    };
  };
  const scoria::CommandList list = context.queue.record(recording(0));
  const double time = bench::median_of([&] {
    return frames.microseconds(
        [&](std::size_t i) { replayed ? context.queue.submit(list) : context.queue.submit(recording(i)); });
  });
  frames.check();
  return time;
}

bench::Result overhead(bench::Context& context, bool replayed) {
  const Frames frames(context);
  const scoria::Profiler profiler(context.device);
  const double without = time_frames(context, frames, nullptr, replayed);
  const double with = time_frames(context, frames, &profiler, replayed);
  const scoria::ProfileReport report = profiler.report();
  bench::require(report.zones.size() > 2 && report.zones.back().count % Frames::count == 0, "the profiler missed runs");
  return {{with}, bench::Measurement{without}, "no profiler"};
}

const bench::Topic topic([] {
  bench::add_case("profile.overhead", [](bench::Context& context) { return overhead(context, false); });
  bench::add_case("profile.overhead.replay", [](bench::Context& context) { return overhead(context, true); });
});

}  // namespace
