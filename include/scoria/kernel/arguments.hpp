#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>

#include <scoria/command/access.hpp>
#include <scoria/core/half.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/kernel/sampled.hpp>

namespace scoria {

/// What takes a binding, or one element of an array of them.
template <class T>
concept BindingArgument =
    DeviceRange<T> || std::derived_from<T, ImageView> || std::same_as<T, Sampled> || std::same_as<T, Sampler>;

/// A container of them, which takes as many as it holds.
template <class T>
concept BindingArguments = requires(const T& items) {
  requires BindingArgument<std::remove_cvref_t<decltype(*std::data(items))>>;
};

/// What goes into the push constants. A host's pointer would mean nothing there.
template <class T>
concept PushArgument = Element<T> && !std::is_pointer_v<T> && !BindingArgument<T> && !BindingArguments<T>;

template <class T>
concept KernelArgument = BindingArgument<T> || BindingArguments<T> || PushArgument<T>;

namespace detail {

/// What an argument among the push constants is. `bytes` is all that is no number, such as a struct.
enum class PushKind : std::uint8_t { bytes, address, signed_integer, unsigned_integer, floating };

template <class T>
[[nodiscard]] constexpr PushKind push_kind() noexcept {
  if constexpr (std::is_enum_v<T>) {
    return push_kind<std::underlying_type_t<T>>();
  } else if constexpr (std::integral<T> && sizeof(T) <= 8) {
    return std::is_signed_v<T> ? PushKind::signed_integer : PushKind::unsigned_integer;
  } else {
    return (std::floating_point<T> && sizeof(T) >= 4 && sizeof(T) <= 8) || std::same_as<T, half> ? PushKind::floating
                                                                                                 : PushKind::bytes;
  }
}

class Descriptors;
class Dispatch;

/// Hands the arguments of a call to its Dispatch, one after another, without their types.
class Arguments {
 public:
  explicit Arguments(Dispatch& dispatch) noexcept : dispatch_(dispatch) {}

  template <KernelArgument... T>
  void take(const T&... arguments) {
    expect_bindings((std::size_t{0} + ... + bindings_of(arguments)));
    ((++position_, add(arguments)), ...);
  }

 private:
  template <class T>
  static std::size_t bindings_of([[maybe_unused]] const T& argument) {
    if constexpr (BindingArgument<T> || !BindingArguments<T>) {
      return BindingArgument<T> ? 1 : 0;
    } else {
      std::size_t count = 0;
      for ([[maybe_unused]] const auto& item : argument) ++count;
      return count;
    }
  }

  template <class T>
  void add(const T& argument) const {
    if constexpr (DeviceRange<T>) {
      bind(argument.bytes(), WritableRange<T> ? Access::read_write : Access::read, sizeof(ValueOf<T>));
    } else if constexpr (BindingArgument<T>) {
      bind(argument);
    } else if constexpr (BindingArguments<T>) {
      for (const auto& item : argument) add(item);
    } else if constexpr (std::same_as<T, BufferAccess>) {
      push_address(argument);
    } else if constexpr (std::same_as<T, bool>) {
      add(VkBool32{argument});
    } else {
      push(&argument, sizeof(T), alignof(T), push_kind<T>());
    }
  }

  void expect_bindings(std::size_t count) const noexcept;
  void bind(const ByteRange& range, Access allowed, std::size_t element_bytes) const;
  void bind(const ImageView& image) const;
  void bind(const Sampled& pair) const;
  void bind(const Sampler& sampler) const;
  void push_address(const BufferAccess& use) const;
  void push(const void* value, std::size_t bytes, std::size_t alignment, PushKind kind) const;

  [[nodiscard]] Descriptors& descriptors() const noexcept;

  Dispatch& dispatch_;
  std::size_t position_ = 0;
};

}  // namespace detail

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/kernel/arguments.ipp>
#endif
