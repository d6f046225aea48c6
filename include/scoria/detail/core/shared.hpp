#pragma once

#include <memory>

namespace scoria::detail {

/// `std::make_shared` for what is made seldom. It allocates twice, but all types share one kind of control block, where
/// that function costs a compiler some thirty functions for each.
template <class T, class... Arguments>
[[nodiscard]] std::shared_ptr<T> new_shared(Arguments&&... arguments) {
  void (*const destroy)(const void*) = [](const void* object) { delete static_cast<const T*>(object); };
  T* const made = new T(static_cast<Arguments&&>(arguments)...);
  return {std::shared_ptr<const void>(static_cast<const void*>(made), destroy), made};
}

}  // namespace scoria::detail
