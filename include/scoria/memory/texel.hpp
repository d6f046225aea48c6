#pragma once

#include <cstdint>

#include <scoria/core/half.hpp>
#include <scoria/core/vulkan.hpp>

namespace scoria {

template <class T>
struct Rg {
  T r, g;
  friend bool operator==(const Rg&, const Rg&) = default;
};

template <class T>
struct Rgba {
  T r, g, b, a;
  friend bool operator==(const Rgba&, const Rgba&) = default;
};

/// One byte that shaders see as a number from 0 to 1.
struct R8 {
  std::uint8_t r;
  friend bool operator==(const R8&, const R8&) = default;
};

// Named as GLSL's format qualifiers are.
using Rg8 = Rg<std::uint8_t>;
using Rgba8 = Rgba<std::uint8_t>;
using Rgba16 = Rgba<std::uint16_t>;
using Rg16f = Rg<half>;
using Rgba16f = Rgba<half>;
using Rg32f = Rg<float>;
using Rgba32f = Rgba<float>;
using Rgba32i = Rgba<std::int32_t>;
using Rgba32ui = Rgba<std::uint32_t>;

/// The format of an `Image<Texel, N>` whose options name none. Specialise it for a texel type of your own.
template <class Texel>
inline constexpr VkFormat texel_format = VK_FORMAT_UNDEFINED;

// clang-format off
template <> inline constexpr VkFormat texel_format<float> = VK_FORMAT_R32_SFLOAT;
template <> inline constexpr VkFormat texel_format<half> = VK_FORMAT_R16_SFLOAT;
template <> inline constexpr VkFormat texel_format<std::int8_t> = VK_FORMAT_R8_SINT;
template <> inline constexpr VkFormat texel_format<std::int16_t> = VK_FORMAT_R16_SINT;
template <> inline constexpr VkFormat texel_format<std::int32_t> = VK_FORMAT_R32_SINT;
template <> inline constexpr VkFormat texel_format<std::uint8_t> = VK_FORMAT_R8_UINT;
template <> inline constexpr VkFormat texel_format<std::uint16_t> = VK_FORMAT_R16_UINT;
template <> inline constexpr VkFormat texel_format<std::uint32_t> = VK_FORMAT_R32_UINT;
template <> inline constexpr VkFormat texel_format<R8> = VK_FORMAT_R8_UNORM;
template <> inline constexpr VkFormat texel_format<Rg8> = VK_FORMAT_R8G8_UNORM;
template <> inline constexpr VkFormat texel_format<Rgba8> = VK_FORMAT_R8G8B8A8_UNORM;
template <> inline constexpr VkFormat texel_format<Rgba16> = VK_FORMAT_R16G16B16A16_UNORM;
template <> inline constexpr VkFormat texel_format<Rg16f> = VK_FORMAT_R16G16_SFLOAT;
template <> inline constexpr VkFormat texel_format<Rgba16f> = VK_FORMAT_R16G16B16A16_SFLOAT;
template <> inline constexpr VkFormat texel_format<Rg32f> = VK_FORMAT_R32G32_SFLOAT;
template <> inline constexpr VkFormat texel_format<Rgba32f> = VK_FORMAT_R32G32B32A32_SFLOAT;
template <> inline constexpr VkFormat texel_format<Rgba32i> = VK_FORMAT_R32G32B32A32_SINT;
template <> inline constexpr VkFormat texel_format<Rgba32ui> = VK_FORMAT_R32G32B32A32_UINT;
// clang-format on

}  // namespace scoria
