#pragma once

#include <cstddef>
#include <iosfwd>
#include <string>
#include <string_view>

#include <scoria/detail/core/linkage.hpp>
#include <scoria/device/info.hpp>

namespace scoria {

/// Such as "discrete GPU".
[[nodiscard]] constexpr std::string_view to_string(DeviceType type) noexcept {
  constexpr std::string_view names[]{"other", "CPU", "virtual GPU", "integrated GPU", "discrete GPU"};
  return names[static_cast<std::size_t>(type)];
}

/// The name, then a line for each fact that is known.
[[nodiscard]] std::string to_string(const DeviceInfo& info);

/// One JSON object on one line. What is not known is null.
[[nodiscard]] std::string to_json(const DeviceInfo& info);

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& out, const DeviceInfo& info) {
  return out << to_string(info);
}

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/device/info_text.ipp>
#endif
