#pragma once

// The rows that `tune` has measured. A row is text such as ".threads = 256, .items = 9", in memory, on disk and in the
// report alike. Each kind of tuning names the fields that may differ from the table's in its `RowFields`.

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <scoria/core/version.hpp>
#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/device/state.hpp>
#include <scoria/detail/pipeline/disk_cache.hpp>
#include <scoria/device/device.hpp>

namespace scoria::detail {

/// Has `static void each(Tuning&, Visit visit)`, which calls `visit(name, field)`.
template <class Tuning>
struct RowFields;

template <class Tuning>
[[nodiscard]] std::string row_text(Tuning tuning) {
  std::string text;
  RowFields<Tuning>::each(tuning, [&](const char* name, auto field) {
    text += concat(text.empty() ? "." : ", .", name, " = ", static_cast<std::uint32_t>(field));
  });
  return text;
}

/// Takes the next number off the front of a row.
[[nodiscard]] inline std::uint32_t take_number(std::string_view& row) {
  std::uint32_t number = 0;
  if (const std::size_t sign = row.find("= "); sign != std::string_view::npos) {
    row.remove_prefix(sign + 2);
    std::from_chars(row.data(), row.data() + row.size(), number);
  }
  return number;
}

/// A device's rows, each read from its cache when it is first asked for.
class MeasuredRows {
 public:
  static constexpr std::string_view slot_name = "measured rows";

  explicit MeasuredRows(const DeviceState& device) : disk_(device.cache_directory, identity(device)) {}

  /// Empty if there is none. A row holds only for the `table` row that it was measured against.
  [[nodiscard]] std::string find(std::string_view name, std::string_view table) {
    const std::lock_guard lock(mutex_);
    return entry(name, table).row;
  }

  /// Says whether the row reached the disk too.
  bool keep(std::string_view name, std::string_view table, std::string row) {
    const std::lock_guard lock(mutex_);
    Entry& kept = entry(name, table);
    kept.row = std::move(row);
    return disk_.store(kept.key, kept.row);
  }

 private:
  struct Entry {
    std::string key;
    std::string row;
  };

  /// A device with a graphics queue may leave compute work less of the GPU.
  static std::string identity(const DeviceState& device) {
    VkPhysicalDeviceProperties properties{};
    device.physical.functions().vkGetPhysicalDeviceProperties(device.physical.handle(), &properties);
    VkQueueFlags flags = 0;
    for (const std::uint32_t family : device.families) flags |= device.info().queue_families[family].queueFlags;
    return concat("tuning 1 ", SCORIA_VERSION, (flags & VK_QUEUE_GRAPHICS_BIT) != 0 ? " graphics " : " ",
                  driver_identity(properties));
  }

  Entry& entry(std::string_view name, std::string_view table) {
    const std::string key = concat(name, ": ", table);
    for (Entry& known : entries_) {
      if (known.key == key) return known;
    }
    return entries_.push_back({key, disk_.load(key).value_or("")});
  }

  DiskCache disk_;
  std::mutex mutex_;
  Vector<Entry> entries_;
};

/// The row that was measured under `name`, or else the table's.
template <class Tuning>
[[nodiscard]] Tuning measured_row(const Device& device, std::string_view name, const Tuning& table) {
  const std::string row = device.state().slot<MeasuredRows>().find(name, row_text(table));
  if (row.empty()) return table;
  Tuning measured = table;
  std::string_view rest = row;
  RowFields<Tuning>::each(measured, [&](const char* /*name*/, auto& field) {
    field = static_cast<std::remove_reference_t<decltype(field)>>(take_number(rest));
  });
  return row_text(measured) == row ? measured : table;
}

}  // namespace scoria::detail
