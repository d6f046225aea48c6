#pragma once

#include <cstdint>
#include <span>
#include <string>

#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/dispatch/snippet_handle.hpp>
#include <scoria/dispatch/inputs.hpp>

namespace scoria {

/// The built-in operators.
enum class Operation { sum, minimum, maximum };

template <Element T>
struct OperatorOptions {
  /// `T` in GLSL: a name such as "vec2", or a declaration such as "struct Range { float low, high; }".
  std::string type = {};
  /// The statements that return the combination of `a` and `b`, where `a` comes first in the input.
  std::string body = {};
  /// Combined with any value, on either side, it gives that value.
  T identity = {};
  /// Optional: the parameters and the statements of a function that returns each term as it is read. `i` is its index.
  /// It may be called more than once for a term.
  std::string inputs = {};
  std::string map = {};
  /// GLSL for the file's scope.
  std::string declarations = {};
  /// For messages.
  std::string name = "operator";
};

namespace detail {

struct UntypedOperator {
  /// Refuses an identity whose type is not the snippet's.
  UntypedOperator(const SnippetHandle& code, const Argument& identity_value);

  SnippetHandle snippet;
  Argument identity;
};

}  // namespace detail

/// An associative function of two `T`, in GLSL, for Scan, Reduce and ReduceByKey. It need not commute. `T` has a
/// multiple of 4 bytes, up to 64.
template <Element T>
class Operator {
 public:
  /// It needs <scoria/glsl.hpp> and scoria::glsl.
  Operator(const Device& device, const OperatorOptions<T>& options)
      : untyped_({device,
                  detail::SnippetKind::combine,
                  options.name,
                  {options.declarations, options.inputs, options.body, options.type, options.map},
                  compile_glsl},
                 options.identity) {}

  /// From a file that defines `T combine(T a, T b)`, and perhaps `T map(...)`, and that scoria_add_shaders has
  /// compiled.
  Operator(const Device& device, std::span<const std::uint32_t> compiled, const T& identity,
           const std::string& name = "operator")
      : untyped_({device, detail::SnippetKind::combine, name, compiled}, identity) {}

  [[nodiscard]] const detail::UntypedOperator& untyped() const noexcept { return untyped_; }

 private:
  detail::UntypedOperator untyped_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/dispatch/operator.ipp>
#endif
