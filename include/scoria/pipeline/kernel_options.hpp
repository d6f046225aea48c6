#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <scoria/pipeline/specialization.hpp>

namespace scoria {

struct KernelOptions {
  /// For messages, profiles and debuggers.
  std::string name = "kernel";
  /// Empty: the only compute entry point.
  std::string entry_point = {};
  /// Ids that the shader lacks are ignored, since optimisers drop the constants that a shader does not use.
  std::vector<SpecializationConstant> constants = {};
  /// Not 0: the subgroup size that the shader must run with.
  std::uint32_t subgroup_size = 0;
  /// Every subgroup has all its lanes. The local size in x must be a multiple of the subgroup size.
  bool full_subgroups = false;
  /// The length of the arrays of bindings that the shader leaves unsized.
  std::uint32_t array_length = 0;
};

}  // namespace scoria
