#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>

#include <scoria/detail/device/state.hpp>
#include <scoria/query/kinds.hpp>

namespace scoria::detail {

/// Puts the device's stamps on the host's clock, in nanoseconds since this was made.
class CommonClock {
 public:
  explicit CommonClock(const DeviceState& device)
      : device_(device), ticks_(device, {}), calibrates_(can_calibrate(device)) {}

  [[nodiscard]] const QueryReader<Timestamp>& ticks() const noexcept { return ticks_; }
  [[nodiscard]] std::int64_t now() const noexcept {
    return std::chrono::duration_cast<std::chrono::nanoseconds>(std::chrono::steady_clock::now() - start_).count();
  }

  /// When `stamp` was taken, by work that was submitted at `submitted`. Work cannot start before that, which is all
  /// that ties the clocks where they cannot be read together.
  [[nodiscard]] std::int64_t time_of(std::uint64_t stamp, std::int64_t submitted) {
    if (calibrates_ && (!tie_ || now() - tie_->time > drift_period)) tie_ = read_both();
    const std::int64_t time = tie_ ? tie_->time + static_cast<std::int64_t>(ticks_.difference(tie_->stamp, stamp)) : -1;
    if (time >= submitted) return time;
    if (!calibrates_) tie_ = Tie{stamp, submitted};
    return submitted;
  }

 private:
  struct Tie {
    std::uint64_t stamp = 0;
    std::int64_t time = 0;
  };

  static constexpr std::int64_t drift_period = 1'000'000'000;

  static bool can_calibrate(const DeviceState& device) {
    if (!contains(device.extensions, VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME)) return false;
    VkTimeDomainEXT domains[16]{};
    std::uint32_t count = 16;
    check(device.physical.functions().vkGetPhysicalDeviceCalibrateableTimeDomainsEXT(device.physical.handle(), &count,
                                                                                     domains),
          "vkGetPhysicalDeviceCalibrateableTimeDomainsEXT");
    return std::find(domains, domains + count, VK_TIME_DOMAIN_DEVICE_EXT) != domains + count;
  }

  /// Vulkan's host clocks need not be the standard library's, so the device's is read between two readings of that.
  /// The quickest of a few tries is the least disturbed.
  [[nodiscard]] Tie read_both() const {
    const VkCalibratedTimestampInfoEXT domain{VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, nullptr,
                                              VK_TIME_DOMAIN_DEVICE_EXT};
    Tie best;
    std::int64_t quickest = INT64_MAX;
    for (int attempt = 0; attempt < 3; ++attempt) {
      std::uint64_t stamp = 0;
      std::uint64_t deviation = 0;
      const std::int64_t before = now();
      check(device_.vk.vkGetCalibratedTimestampsEXT(device_.handle.get(), 1, &domain, &stamp, &deviation),
            "vkGetCalibratedTimestampsEXT");
      if (const std::int64_t took = now() - before; took < quickest) {
        quickest = took;
        best = {stamp, before + took / 2};
      }
    }
    return best;
  }

  const DeviceState& device_;
  QueryReader<Timestamp> ticks_;
  bool calibrates_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::optional<Tie> tie_;
};

}  // namespace scoria::detail
