#pragma once

#include <cstddef>
#include <cstdint>

#include <scoria/command/color.hpp>
#include <scoria/detail/memory/format.hpp>

namespace scoria {

SCORIA_DETAIL_INLINE VkClearColorValue Color::value_for(const detail::FormatInfo& format) const {
  VkClearColorValue value{};
  for (std::size_t i = 0; i < channels_.size(); ++i) {
    if (format.kind == ScalarKind::floating) {
      value.float32[i] = static_cast<float>(channels_[i]);
    } else {
      value.uint32[i] = static_cast<std::uint32_t>(whole_number(channels_[i], format));
    }
  }
  return value;
}

SCORIA_DETAIL_INLINE std::int64_t Color::whole_number(double channel, const detail::FormatInfo& format) {
  const std::int64_t values = std::int64_t{1} << format.channel_bits;
  const std::int64_t least = format.kind == ScalarKind::signed_integer ? -values / 2 : 0;
  const bool fits = channel >= static_cast<double>(least) && channel < static_cast<double>(least + values);
  if (!fits || static_cast<double>(static_cast<std::int64_t>(channel)) != channel) {
    detail::fail(ErrorKind::invalid_argument, "clear: ", format.name, " holds whole numbers from ", least, " to ",
                 least + values - 1, ", and the colour has another.");
  }
  return static_cast<std::int64_t>(channel);
}

}  // namespace scoria
