#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <scoria/core/scalar_kind.hpp>

namespace scoria {

/// One number or address in a shader's push constants.
struct ShaderScalar {
  std::uint32_t offset = 0;  ///< From the start of the block.
  std::uint32_t bytes = 0;
  ScalarKind kind = ScalarKind::unsigned_integer;
  bool is_address = false;
};

/// One member of a shader's block of push constants.
struct ShaderPushConstant {
  std::string name;  ///< Empty if the module has no names.
  std::string type;  ///< Much as GLSL writes it, such as "uvec2" or "float[3]".
  std::uint32_t offset = 0;
  /// All that it holds, in the order of declaration. A matrix goes by columns.
  std::vector<ShaderScalar> scalars;
};

}  // namespace scoria
