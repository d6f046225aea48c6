#pragma once

#include <string_view>

#include <scoria/algorithm/number.hpp>

namespace scoria::detail {

SCORIA_DETAIL_INLINE SpirvWords NumberType::choose_adding(const Device& device, std::string_view what,
                                                          SpirvWords narrow, SpirvWords wide, SpirvWords f64) const {
  if (!is_wide() || kind != floating) return choose(narrow, wide);
  if (!device.has(Feature::float64)) {
    fail(ErrorKind::unsupported, what, "<double> needs Feature::float64, which is not enabled on \"",
         device.info().name, "\". Require the feature, or use float.");
  }
  return f64;
}

}  // namespace scoria::detail
