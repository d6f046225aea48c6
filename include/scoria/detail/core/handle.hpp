#pragma once

#include <utility>

#include <scoria/core/vulkan.hpp>

namespace scoria::detail {

/// A Vulkan object that `Parent` made and that dies with this handle, or a host's object that does not.
template <class T, class Parent = VkDevice>
class Handle {
 public:
  using Destroy = void(VKAPI_PTR*)(Parent, T, const VkAllocationCallbacks*);

  Handle() = default;
  /// Refers to `object` without owning it.
  explicit Handle(T object) noexcept : object_(object) {}
  Handle(T object, Parent parent, Destroy destroy, const VkAllocationCallbacks* callbacks) noexcept
      : object_(object), parent_(parent), destroy_(destroy), callbacks_(callbacks) {}

  Handle(Handle&& other) noexcept { swap(other); }
  Handle& operator=(Handle&& other) noexcept {
    Handle(std::move(other)).swap(*this);
    return *this;
  }
  ~Handle() {
    if (owned()) destroy_(parent_, object_, callbacks_);
  }

  [[nodiscard]] T get() const noexcept { return object_; }
  [[nodiscard]] bool owned() const noexcept { return destroy_ != nullptr && object_ != T{}; }
  explicit operator bool() const noexcept { return object_ != T{}; }

 private:
  void swap(Handle& other) noexcept {
    std::swap(object_, other.object_);
    std::swap(parent_, other.parent_);
    std::swap(destroy_, other.destroy_);
    std::swap(callbacks_, other.callbacks_);
  }

  T object_{};
  Parent parent_{};
  Destroy destroy_ = nullptr;
  const VkAllocationCallbacks* callbacks_ = nullptr;
};

/// A handle to an instance or a device, whose destroy function takes no parent: the function stands in for it.
template <class T>
using RootHandle = Handle<T, void(VKAPI_PTR*)(T, const VkAllocationCallbacks*)>;

template <class T>
[[nodiscard]] RootHandle<T> own_root(T object, void(VKAPI_PTR* destroy)(T, const VkAllocationCallbacks*),
                                     const VkAllocationCallbacks* callbacks) noexcept {
  return {object, destroy,
          [](decltype(destroy) function, T root, const VkAllocationCallbacks* used) { function(root, used); },
          callbacks};
}

}  // namespace scoria::detail
