#pragma once

#include <string>

namespace scoria {

/// GLSL that runs inside one direction of a plan, on each element of its input and of its output.
///
/// `load` and `store` are statements. They may change `value`: a `float` or `vec2`, or in double a `double` or `dvec2`.
/// `array` counts the batch, `i` is the element's row-major position in its array, and `index` is its position in the
/// whole batch; none of them depends on the layout.
struct FftCallbacks {
  /// Names for FftCallOptions::arguments, such as "float window[], float gain, out float levels[]". They may take 40
  /// bytes, of which a buffer takes 8.
  std::string parameters = {};
  /// May run several times for an element, so it must write nothing.
  std::string load = {};
  /// Runs once for each element, after scaling.
  std::string store = {};
  /// If not, the call's input is `{}`, and `load` finds zero in `value`.
  bool reads_input = true;
  /// If not, the call's output is `{}`, and only `store` sees the results.
  bool writes_output = true;
};

}  // namespace scoria
