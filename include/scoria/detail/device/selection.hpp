#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <scoria/detail/core/environment.hpp>
#include <scoria/detail/core/names.hpp>
#include <scoria/device/options.hpp>
#include <scoria/device/physical_device.hpp>

namespace scoria::detail {

[[nodiscard]] inline bool can_compute(const VkQueueFamilyProperties& family) noexcept {
  return family.queueCount > 0 && (family.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0;
}

/// Before 1.4.0, MoltenVK cannot size a shared array by the workgroup, as most of Scoria's kernels do.
[[nodiscard]] inline bool is_old_moltenvk(const DeviceInfo& info) noexcept {
  if (info.driver_id != VK_DRIVER_ID_MOLTENVK) return false;
  const char* end = info.driver_version.data() + info.driver_version.size();
  std::pair<unsigned, unsigned> version;
  const auto [dot, error] = std::from_chars(info.driver_version.data(), end, version.first);
  if (error != std::errc{} || dot == end) return false;
  std::from_chars(dot + 1, end, version.second);
  return version < std::pair(1U, 4U);
}

/// Why the device does not fit; empty if it does.
[[nodiscard]] inline std::string shortcomings(const DeviceInfo& info, const DeviceOptions& options) {
  if (info.api_version < VK_API_VERSION_1_2) return "needs Vulkan 1.2";
  if (is_old_moltenvk(info)) return "needs MoltenVK 1.4.0 or later, not " + info.driver_version;
  std::string missing;
  const auto lack = [&](const auto&... parts) { missing += concat(missing.empty() ? "needs " : ", ", parts...); };
  if (std::none_of(info.queue_families.begin(), info.queue_families.end(), can_compute)) lack("a compute queue");
  for (const FeatureRow& row : feature_table) {
    const bool needed = baseline_features.contains(row.feature) || options.required.contains(row.feature);
    if (needed && !info.has(row.feature)) lack("Feature::", row.name);
  }
  for (const std::string& extension : options.required_extensions) {
    if (!info.has_extension(extension)) lack(extension);
  }
  return missing;
}

[[nodiscard]] inline std::string lower_case(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

/// Narrows the choice of a device by index or name.
struct DeviceFilter {
  std::optional<std::size_t> index;
  std::string name;
  std::string source;  ///< For messages.

  [[nodiscard]] bool accepts(std::size_t position, const DeviceInfo& info) const {
    return index.value_or(position) == position && lower_case(info.name).find(lower_case(name)) != std::string::npos;
  }
};

[[nodiscard]] inline DeviceFilter device_filter(const DeviceOptions& options, std::size_t device_count) {
  if (options.index) return {options.index, options.name, concat("DeviceOptions::index ", *options.index)};
  if (!options.name.empty()) return {{}, options.name, concat("DeviceOptions::name \"", options.name, "\"")};
  std::string_view text = environment_text("SCORIA_DEVICE");
  text.remove_prefix((std::min)(text.find_first_not_of(" \t\r\n"), text.size()));
  text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
  const std::string source = concat("SCORIA_DEVICE=", text);
  std::size_t index = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), index);
  // A number such as 4090 is part of a name; one digit never is.
  const bool is_number = parsed.ec == std::errc{} && parsed.ptr == text.data() + text.size();
  if (is_number && (index < device_count || text.size() == 1)) return {index, {}, source};
  return {{}, std::string(text), source};
}

/// The device that fits and is the best by type, then by memory, then by position.
[[nodiscard]] inline PhysicalDevice select_device(const std::vector<PhysicalDevice>& devices,
                                                  const DeviceOptions& options) {
  if (devices.empty()) {
    fail(ErrorKind::no_device, "Vulkan's drivers found no device. Install the driver for this machine's GPU, or a ",
         "software one (Debian and Ubuntu: mesa-vulkan-drivers).");
  }
  const DeviceFilter filter = device_filter(options, devices.size());
  const auto rank = [](const DeviceInfo& info) { return std::pair(info.type, info.local_memory()); };
  const PhysicalDevice* best = nullptr;
  std::string reasons;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    const DeviceInfo& info = devices[i].info();
    const std::string reason =
        filter.accepts(i, info) ? shortcomings(info, options) : "does not match " + filter.source;
    if (!reason.empty()) {
      reasons += concat(" ", i, " \"", info.name, "\": ", reason, ".");
    } else if (best == nullptr || rank(info) > rank(best->info())) {
      best = &devices[i];
    }
  }
  if (best == nullptr) {
    fail(ErrorKind::no_device, "No device fits.", reasons, " Choose another (SCORIA_DEVICE) or drop the requirement.");
  }
  return *best;
}

}  // namespace scoria::detail
