#pragma once

#include <concepts>

namespace scoria::detail {

/// A lambda without its type, for passing down to a function that is no template. It owns nothing.
template <class... Arguments>
class FunctionRef {
 public:
  template <class Lambda>
  requires std::invocable<const Lambda&, Arguments...> FunctionRef(const Lambda& lambda)
  noexcept
      : lambda_(&lambda),
        call_([](const void* erased, Arguments... arguments) { (*static_cast<const Lambda*>(erased))(arguments...); }) {
  }

  void operator()(Arguments... arguments) const { call_(lambda_, arguments...); }

 private:
  const void* lambda_;
  void (*call_)(const void*, Arguments...);
};

}  // namespace scoria::detail
