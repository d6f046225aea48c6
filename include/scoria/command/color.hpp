#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include <scoria/core/vulkan.hpp>
#include <scoria/detail/core/linkage.hpp>

namespace scoria {

namespace detail {
struct FormatInfo;
}

/// A value for each channel, as a shader sees it: floats for float and normalised formats, else integers. Channels
/// that are left out are 0.
class Color {
 public:
  template <class... Channels>
  requires(sizeof...(Channels) <= 4 && (std::is_arithmetic_v<Channels> && ...)) Color(Channels... channels)
  noexcept : channels_{static_cast<double>(channels)...} {}

  /// For an image of `format`. A value that its integers cannot hold is refused.
  [[nodiscard]] VkClearColorValue value_for(const detail::FormatInfo& format) const;

 private:
  static std::int64_t whole_number(double channel, const detail::FormatInfo& format);

  std::array<double, 4> channels_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/command/color.ipp>
#endif
