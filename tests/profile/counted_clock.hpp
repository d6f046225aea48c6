#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "support/gpu.hpp"
#include "support/kernels.hpp"

namespace scoria::test {

/// A device whose clock ticks once for each workgroup recorded, so that every time has one right value.
class CountedClock {
 public:
  static constexpr std::uint32_t bits = 36;
  static constexpr float period = 2;

  CountedClock()
      : fake(FakeDevice{.limits = [](VkPhysicalDeviceLimits& limits) { limits.timestampPeriod = period; },
                        .hidden_extensions = {"VK_EXT_calibrated_timestamps"},
                        .families = {{.timestamp_bits = bits}}}) {
    fake.replace<PFN_vkCmdDispatch>("vkCmdDispatch", [this](auto next, auto commands, auto x, auto y, auto z) {
      now_ += x;
      next(commands, x, y, z);
    });
    fake.replace<PFN_vkCmdWriteTimestamp>("vkCmdWriteTimestamp",
                                          [this](auto next, auto commands, auto stage, auto pool, auto query) {
                                            stamps_[{pool, query}] = written++ == lost_stamp ? 0 : now_;
                                            next(commands, stage, pool, query);
                                          });
    fake.replace<PFN_vkGetQueryPoolResults>(
        "vkGetQueryPoolResults", [this](auto next, auto device, auto pool, auto first, auto count, auto bytes,
                                        void* out, auto stride, auto flags) {
          const VkResult result = next(device, pool, first, count, bytes, out, stride, flags);
          for (std::uint32_t i = 0; i < count; ++i) static_cast<std::uint64_t*>(out)[i] = stamps_[{pool, first + i}];
          return result;
        });
  }

  FakeDriver fake;
  std::uint32_t written = 0;
  /// This one of the stamps written reads as 0.
  std::uint32_t lost_stamp = UINT32_MAX;

 private:
  std::uint64_t now_ = (1ULL << bits) - 7;  // About to wrap round.
  std::map<std::pair<VkQueryPool, std::uint32_t>, std::uint64_t> stamps_;
};

/// Work of a chosen length for a CountedClock.
class Ticks {
 public:
  /// What a tick reads plus what it writes.
  static constexpr std::uint64_t bytes = 2 * 64 * 4;

  explicit Ticks(const Gpu& gpu) : add_one_(gpu.device), values_(gpu.queue.upload(counting(64 * 16))) {}
  void operator()(Commands& cmd, std::size_t count) const { add_one_(cmd, values_.subspan(0, 64 * count)); }

 private:
  AddOne add_one_;
  Buffer<std::uint32_t> values_;
};

}  // namespace scoria::test
