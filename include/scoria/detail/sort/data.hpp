#pragma once

#include <cstddef>

#include <scoria/detail/dispatch/bytes.hpp>

namespace scoria::detail {

template <class Byte>
struct SortColumns {
  Span<Byte> keys = {};
  Span<Byte> values = {};
};

/// A source that is the result is sorted in place.
struct SortData {
  SortColumns<const std::byte> source;
  SortColumns<std::byte> result;
  /// The source's values are its indices, and the result's keys stay in the scratch.
  bool argsort = false;
};

}  // namespace scoria::detail
