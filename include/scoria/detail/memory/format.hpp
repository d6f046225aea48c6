#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include <scoria/core/error.hpp>
#include <scoria/core/scalar_kind.hpp>

namespace scoria::detail {

struct FormatInfo {
  VkFormat format;
  std::string_view name;
  std::uint32_t bytes;
  std::uint32_t channel_bits;  ///< Of the red one.
  ScalarKind kind;             ///< As a shader sees a channel.
  std::uint32_t spirv;         ///< SPIR-V's image format; 0 if it has none.
  std::string_view qualifier;  ///< The same in GLSL.
};

#define SCORIA_DETAIL_FORMAT(name, bytes, bits, kind, spirv, qualifier) \
  FormatInfo { VK_FORMAT_##name, "VK_FORMAT_" #name, bytes, bits, ScalarKind::kind, spirv, qualifier }

inline constexpr std::array format_table{
    SCORIA_DETAIL_FORMAT(R8_UNORM, 1, 8, floating, 15, "r8"),
    SCORIA_DETAIL_FORMAT(R8_SNORM, 1, 8, floating, 20, "r8_snorm"),
    SCORIA_DETAIL_FORMAT(R8_UINT, 1, 8, unsigned_integer, 39, "r8ui"),
    SCORIA_DETAIL_FORMAT(R8_SINT, 1, 8, signed_integer, 29, "r8i"),
    SCORIA_DETAIL_FORMAT(R8G8_UNORM, 2, 8, floating, 13, "rg8"),
    SCORIA_DETAIL_FORMAT(R8G8_SNORM, 2, 8, floating, 18, "rg8_snorm"),
    SCORIA_DETAIL_FORMAT(R8G8_UINT, 2, 8, unsigned_integer, 37, "rg8ui"),
    SCORIA_DETAIL_FORMAT(R8G8_SINT, 2, 8, signed_integer, 27, "rg8i"),
    SCORIA_DETAIL_FORMAT(R8G8B8A8_UNORM, 4, 8, floating, 4, "rgba8"),
    SCORIA_DETAIL_FORMAT(R8G8B8A8_SNORM, 4, 8, floating, 5, "rgba8_snorm"),
    SCORIA_DETAIL_FORMAT(R8G8B8A8_UINT, 4, 8, unsigned_integer, 32, "rgba8ui"),
    SCORIA_DETAIL_FORMAT(R8G8B8A8_SINT, 4, 8, signed_integer, 23, "rgba8i"),
    SCORIA_DETAIL_FORMAT(R16_SFLOAT, 2, 16, floating, 9, "r16f"),
    SCORIA_DETAIL_FORMAT(R16_UNORM, 2, 16, floating, 14, "r16"),
    SCORIA_DETAIL_FORMAT(R16_SNORM, 2, 16, floating, 19, "r16_snorm"),
    SCORIA_DETAIL_FORMAT(R16_UINT, 2, 16, unsigned_integer, 38, "r16ui"),
    SCORIA_DETAIL_FORMAT(R16_SINT, 2, 16, signed_integer, 28, "r16i"),
    SCORIA_DETAIL_FORMAT(R16G16_SFLOAT, 4, 16, floating, 7, "rg16f"),
    SCORIA_DETAIL_FORMAT(R16G16_UNORM, 4, 16, floating, 12, "rg16"),
    SCORIA_DETAIL_FORMAT(R16G16_SNORM, 4, 16, floating, 17, "rg16_snorm"),
    SCORIA_DETAIL_FORMAT(R16G16_UINT, 4, 16, unsigned_integer, 36, "rg16ui"),
    SCORIA_DETAIL_FORMAT(R16G16_SINT, 4, 16, signed_integer, 26, "rg16i"),
    SCORIA_DETAIL_FORMAT(R16G16B16A16_SFLOAT, 8, 16, floating, 2, "rgba16f"),
    SCORIA_DETAIL_FORMAT(R16G16B16A16_UNORM, 8, 16, floating, 10, "rgba16"),
    SCORIA_DETAIL_FORMAT(R16G16B16A16_SNORM, 8, 16, floating, 16, "rgba16_snorm"),
    SCORIA_DETAIL_FORMAT(R16G16B16A16_UINT, 8, 16, unsigned_integer, 31, "rgba16ui"),
    SCORIA_DETAIL_FORMAT(R16G16B16A16_SINT, 8, 16, signed_integer, 22, "rgba16i"),
    SCORIA_DETAIL_FORMAT(R32_SFLOAT, 4, 32, floating, 3, "r32f"),
    SCORIA_DETAIL_FORMAT(R32_UINT, 4, 32, unsigned_integer, 33, "r32ui"),
    SCORIA_DETAIL_FORMAT(R32_SINT, 4, 32, signed_integer, 24, "r32i"),
    SCORIA_DETAIL_FORMAT(R32G32_SFLOAT, 8, 32, floating, 6, "rg32f"),
    SCORIA_DETAIL_FORMAT(R32G32_UINT, 8, 32, unsigned_integer, 35, "rg32ui"),
    SCORIA_DETAIL_FORMAT(R32G32_SINT, 8, 32, signed_integer, 25, "rg32i"),
    SCORIA_DETAIL_FORMAT(R32G32B32A32_SFLOAT, 16, 32, floating, 1, "rgba32f"),
    SCORIA_DETAIL_FORMAT(R32G32B32A32_UINT, 16, 32, unsigned_integer, 30, "rgba32ui"),
    SCORIA_DETAIL_FORMAT(R32G32B32A32_SINT, 16, 32, signed_integer, 21, "rgba32i"),
    SCORIA_DETAIL_FORMAT(B10G11R11_UFLOAT_PACK32, 4, 11, floating, 8, "r11f_g11f_b10f"),
    SCORIA_DETAIL_FORMAT(A2B10G10R10_UNORM_PACK32, 4, 10, floating, 11, "rgb10_a2"),
    SCORIA_DETAIL_FORMAT(A2B10G10R10_UINT_PACK32, 4, 10, unsigned_integer, 34, "rgb10_a2ui"),
    SCORIA_DETAIL_FORMAT(R8_SRGB, 1, 8, floating, 0, ""),
    SCORIA_DETAIL_FORMAT(R8G8B8A8_SRGB, 4, 8, floating, 0, ""),
    SCORIA_DETAIL_FORMAT(B8G8R8A8_UNORM, 4, 8, floating, 0, ""),
    SCORIA_DETAIL_FORMAT(B8G8R8A8_SRGB, 4, 8, floating, 0, ""),
    SCORIA_DETAIL_FORMAT(A2R10G10B10_UNORM_PACK32, 4, 10, floating, 0, ""),
    SCORIA_DETAIL_FORMAT(E5B9G9R9_UFLOAT_PACK32, 4, 9, floating, 0, ""),
    SCORIA_DETAIL_FORMAT(R5G6B5_UNORM_PACK16, 2, 5, floating, 0, ""),
    SCORIA_DETAIL_FORMAT(R8G8B8_UNORM, 3, 8, floating, 0, ""),
    SCORIA_DETAIL_FORMAT(R32G32B32_SFLOAT, 12, 32, floating, 0, ""),
};

#undef SCORIA_DETAIL_FORMAT

[[nodiscard]] inline const FormatInfo& format_info(VkFormat format) {
  for (const FormatInfo& row : format_table) {
    if (row.format == format) return row;
  }
  if (format == VK_FORMAT_UNDEFINED) fail(ErrorKind::invalid_argument, "The image has no format. Name one.");
  fail(ErrorKind::unsupported, "Images of VkFormat ", static_cast<int>(format),
       " are not supported. Use an uncompressed colour format of 1, 2 or 4 channels of 8, 16 or 32 bits.");
}

}  // namespace scoria::detail
