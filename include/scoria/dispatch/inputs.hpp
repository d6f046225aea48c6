#pragma once

#include <concepts>
#include <vector>

#include <scoria/dispatch/argument.hpp>

namespace scoria {

/// The arguments of an Operator's map, one for each of its inputs: a span, or one value for all, on the host or as a
/// span of one element.
class Inputs {
 public:
  template <std::convertible_to<Argument>... Arguments>
  explicit Inputs(const Arguments&... arguments) : arguments_{Argument(arguments)...} {}

  [[nodiscard]] const std::vector<Argument>& arguments() const noexcept { return arguments_; }

 private:
  std::vector<Argument> arguments_;
};

/// What a scan or a reduction reads: a Buffer or Span of `T`, or Inputs.
template <Element T>
class Terms : public Inputs {
 public:
  Terms(const Span<const T>& span = {}) : Inputs(span) {}
  template <std::convertible_to<Span<const T>> Range>
  Terms(const Range& range) : Inputs(static_cast<Span<const T>>(range)) {}
  Terms(const Inputs& inputs) : Inputs(inputs) {}
};

}  // namespace scoria
