#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <scoria/core/error.hpp>
#include <scoria/detail/core/text.hpp>
#include <scoria/device/info_text.hpp>

namespace scoria {

namespace detail {

inline void append_item(std::string& list, std::string_view item) {
  if (!list.empty()) list += ", ";
  list += item;
}

[[nodiscard]] inline std::string uuid_text(const std::array<std::uint8_t, VK_UUID_SIZE>& uuid) {
  std::string text;
  for (std::size_t i = 0; i < uuid.size(); ++i) {
    if (i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += hex(uuid[i]);
  }
  return text;
}

[[nodiscard]] inline std::string version_text(std::uint32_t version) {
  return concat(VK_API_VERSION_MAJOR(version), ".", VK_API_VERSION_MINOR(version));
}

[[nodiscard]] inline std::string capability_text(ComputeCapability chip) {
  return concat(chip.major_version, ".", chip.minor_version);
}

[[nodiscard]] inline std::string mebibytes(VkDeviceSize bytes) { return concat(bytes >> 20U, " MiB"); }

[[nodiscard]] inline std::string sides_text(const std::uint32_t (&sides)[3], std::string_view between) {
  return concat(sides[0], between, sides[1], between, sides[2]);
}

[[nodiscard]] inline std::string feature_list(const DeviceInfo& info, std::string_view quote) {
  std::string list;
  for (const FeatureRow& row : feature_table) {
    if (info.has(row.feature)) append_item(list, concat(quote, row.name, quote));
  }
  return list;
}

/// The members of a JSON object, in the order given.
class JsonObject {
 public:
  void raw(std::string_view key, std::string_view json) { append_item(members_, concat("\"", key, "\": ", json)); }
  void text(std::string_view key, std::string_view value) { raw(key, json_string(value)); }
  void number(std::string_view key, std::optional<std::uint64_t> value) { raw(key, value ? concat(*value) : "null"); }
  void list(std::string_view key, std::string_view items) { raw(key, concat("[", items, "]")); }
  [[nodiscard]] std::string str() const { return concat("{", members_, "}"); }

 private:
  std::string members_;
};

[[nodiscard]] inline std::string heaps_json(const DeviceInfo& info) {
  std::string list;
  for (const MemoryHeap& heap : info.heaps) {
    JsonObject json;
    json.number("bytes", heap.bytes);
    json.raw("device_local", heap.device_local ? "true" : "false");
    json.number("budget", heap.budget);
    append_item(list, json.str());
  }
  return list;
}

}  // namespace detail

SCORIA_DETAIL_INLINE std::string to_string(const DeviceInfo& info) {
  using detail::concat;
  std::string text = detail::escape(info.name) + '\n';
  const auto line = [&](std::string_view key, const std::string& value) {
    text += concat("  ", key, std::string(20 - key.size(), ' '), detail::escape(value), "\n");
  };
  const VkPhysicalDeviceLimits& limits = info.limits;
  line("type", concat(to_string(info.type)));
  line("vendor", concat(to_string(info.vendor)));
  line("architecture", concat(to_string(info.architecture)));
  if (info.compute_capability) line("compute capability", detail::capability_text(*info.compute_capability));
  if (info.compute_units) line("compute units", concat(*info.compute_units));
  if (info.clock_mhz) line("clock", concat(*info.clock_mhz, " MHz"));
  line("driver", concat(info.driver, " ", info.driver_version, ", Vulkan ", detail::version_text(info.api_version)));
  line("UUID", detail::uuid_text(info.uuid));
  line("subgroup",
       concat(info.subgroup_size, " (", info.smallest_subgroup_size, " to ", info.largest_subgroup_size, ")"));
  line("workgroup", concat(limits.maxComputeWorkGroupInvocations, " threads, within ",
                           detail::sides_text(limits.maxComputeWorkGroupSize, " x ")));
  line("groups", detail::sides_text(limits.maxComputeWorkGroupCount, " x "));
  line("shared memory", concat(limits.maxComputeSharedMemorySize, " bytes"));
  if (info.address_bits) line("addresses", concat(*info.address_bits, " bits"));
  for (const MemoryHeap& heap : info.heaps) {
    line(heap.device_local ? "device heap" : "host heap",
         detail::mebibytes(heap.bytes) + (heap.budget ? ", budget " + detail::mebibytes(*heap.budget) : ""));
  }
  line("largest allocation", detail::mebibytes(info.largest_allocation));
  line("largest buffer", detail::mebibytes(info.largest_buffer));
  line("features", detail::feature_list(info, ""));
  line("extensions", concat(info.extensions.size()));
  return text;
}

SCORIA_DETAIL_INLINE std::string to_json(const DeviceInfo& info) {
  detail::JsonObject json;
  json.text("name", info.name);
  json.text("type", to_string(info.type));
  json.text("vendor", to_string(info.vendor));
  json.number("vendor_id", info.vendor_id);
  json.number("device_id", info.device_id);
  json.text("architecture", to_string(info.architecture));
  json.raw("compute_capability",
           info.compute_capability ? detail::json_string(detail::capability_text(*info.compute_capability)) : "null");
  json.number("compute_units", info.compute_units);
  json.number("clock_mhz", info.clock_mhz);
  json.text("driver", info.driver);
  json.text("driver_version", info.driver_version);
  json.text("api_version", detail::version_text(info.api_version));
  json.text("uuid", detail::uuid_text(info.uuid));
  json.number("subgroup_size", info.subgroup_size);
  json.number("smallest_subgroup_size", info.smallest_subgroup_size);
  json.number("largest_subgroup_size", info.largest_subgroup_size);
  json.number("workgroup_threads", info.limits.maxComputeWorkGroupInvocations);
  json.list("workgroup_size", detail::sides_text(info.limits.maxComputeWorkGroupSize, ", "));
  json.list("group_count", detail::sides_text(info.limits.maxComputeWorkGroupCount, ", "));
  json.number("shared_memory_bytes", info.limits.maxComputeSharedMemorySize);
  json.number("address_bits", info.address_bits);
  json.list("heaps", detail::heaps_json(info));
  json.number("largest_allocation", info.largest_allocation);
  json.number("largest_buffer", info.largest_buffer);
  json.list("features", detail::feature_list(info, "\""));
  std::string extensions;
  for (const std::string& name : info.extensions) detail::append_item(extensions, detail::json_string(name));
  json.list("extensions", extensions);
  return json.str();
}

}  // namespace scoria
