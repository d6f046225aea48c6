#pragma once

#include <cstdint>
#include <string>

#include <scoria/core/access.hpp>
#include <scoria/core/scalar_kind.hpp>
#include <scoria/core/vulkan.hpp>

namespace scoria {

/// How a shader declares an image.
struct ShaderImage {
  std::uint32_t rank = 0;  ///< 1, 2 or 3; 0 for a cube, a multisampled image or a texel buffer.
  bool arrayed = false;
  std::uint32_t format = 0;  ///< SPIR-V's number for the format qualifier; 0 if there is none.
  ScalarKind kind = ScalarKind::floating;
  /// Of a storage image with no format qualifier: whether the code may read it, and write it.
  bool read_without_format = false;
  bool written_without_format = false;
};

/// One descriptor binding of a shader.
struct ShaderBinding {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  std::uint32_t count = 1;  ///< The array's length: 1 if it is no array, 0 if it is unsized.
  VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  Access access = Access::read;
  std::string name;
  std::uint32_t fixed_bytes = 0;    ///< Of a buffer: its block without the unsized array at its end.
  std::uint32_t element_bytes = 0;  ///< Of a buffer: the stride of that array; 0 if it has none.
  ShaderImage image;
  /// It is the counter that HLSL gives a buffer, and the code does not use it. A call may leave all of those out.
  bool optional = false;
};

}  // namespace scoria
