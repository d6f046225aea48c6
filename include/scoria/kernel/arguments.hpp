#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <span>
#include <type_traits>

#include <scoria/command/access.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/kernel/push_value.hpp>
#include <scoria/kernel/sampled.hpp>

namespace scoria {

namespace detail {

/// As an argument, declares ranges whose addresses the caller has put among the push constants itself.
struct Reached {
  std::span<const BufferAccess> accesses;
};

}  // namespace detail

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
concept PushArgument = std::same_as<T, BufferAccess> ||(Element<T> && !std::is_pointer_v<T> && !BindingArgument<T> &&
                                                        !BindingArguments<T> && !std::same_as<T, detail::Reached>);

template <class T>
concept KernelArgument =
    BindingArgument<T> || BindingArguments<T> || PushArgument<T> || std::same_as<T, detail::Reached>;

namespace detail {

class Dispatch;

/// Hands the arguments of a call to its Dispatch, one after another, without their types.
class Arguments {
 public:
  explicit Arguments(Dispatch& dispatch) noexcept;

  template <KernelArgument... T>
  void take(const T&... arguments) {
    static constexpr auto values = lay_out<(std::size_t{0} + ... + std::size_t{PushArgument<T>})>(
        std::array<PushValue, sizeof...(T)>{(PushArgument<T> ? push_value<T>() : PushValue{})...});
    constexpr std::uint64_t signature = signature_of(values);
    expect((std::size_t{0} + ... + bindings_of(arguments)), values, signature);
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
  void add(const T& argument) {
    if constexpr (DeviceRange<T>) {
      bind(argument.bytes(), WritableRange<T> ? Access::read_write : Access::read, sizeof(ValueOf<T>));
    } else if constexpr (BindingArgument<T>) {
      bind(argument);
    } else if constexpr (BindingArguments<T>) {
      for (const auto& item : argument) add(item);
    } else if constexpr (std::same_as<T, BufferAccess>) {
      add(address_of(argument));
    } else if constexpr (std::same_as<T, Reached>) {
      for (const BufferAccess& use : argument.accesses) static_cast<void>(address_of(use));
    } else if constexpr (std::same_as<T, bool>) {
      add(VkBool32{argument});
    } else {
      std::memcpy(packed_ + (next_value_++)->offset, &argument, sizeof(T));
    }
  }

  /// `values` must outlive the Dispatch.
  void expect(std::size_t bindings, std::span<const PushValue> values, std::uint64_t signature);
  void bind(const ByteRange& range, Access allowed, std::size_t element_bytes) const;
  void bind(const ImageView& image) const;
  void bind(const Sampled& pair) const;
  void bind(const Sampler& sampler) const;
  [[nodiscard]] VkDeviceAddress address_of(const BufferAccess& use) const;

  Dispatch& dispatch_;
  /// Descriptors::argument.
  std::size_t& position_;
  const PushValue* next_value_ = nullptr;
  std::byte* packed_ = nullptr;
};

}  // namespace detail

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/kernel/arguments.ipp>
#endif
