// Keys as programs make them, for the surveys.
#pragma once

#include <cstddef>

#include "harness/survey.hpp"
#include "sort/problem.hpp"

namespace bench {

struct KeyKind {
  const char* name;
  /// Draws the kind's parameters. Keys repeat only as often as the kind and the type make them.
  KeyAt (*make)(Draw& draw, KeyType type, std::size_t count);
};

/// One of the kinds that programs hold in this type.
KeyKind draw_kind(Draw& draw, KeyType type);

}  // namespace bench
