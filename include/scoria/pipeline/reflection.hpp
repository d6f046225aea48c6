#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <scoria/core/error.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/pipeline/shader_binding.hpp>
#include <scoria/pipeline/shader_push_constant.hpp>
#include <scoria/pipeline/specialization.hpp>

namespace scoria {

/// A specialisation constant that a shader declares.
struct ShaderConstant {
  std::uint32_t id = 0;
  std::uint32_t bytes = 0;
  std::string name;
  ScalarKind kind = ScalarKind::unsigned_integer;
};

/// The interface of one compute entry point. Sizes are those after specialisation.
struct Reflection {
  std::string entry_point;
  std::vector<ShaderBinding> bindings;    ///< Sorted by set, then binding.
  std::uint32_t push_constant_bytes = 0;  ///< The end of the last member, rounded up to 4.
  std::vector<ShaderConstant> constants;  ///< Sorted by id.
  std::array<std::uint32_t, 3> local_size{};
  std::vector<std::uint32_t> capabilities;         ///< SPIR-V's numbers.
  std::vector<std::string> extensions;             ///< SPIR-V's names, such as "SPV_KHR_non_semantic_info".
  std::uint32_t shared_bytes = 0;                  ///< Workgroup memory without padding, so a lower bound.
  std::uint32_t version = 0;                       ///< 0x00010500 is SPIR-V 1.5.
  bool local_size_by_id = false;                   ///< It has the execution mode LocalSizeId.
  std::vector<ShaderPushConstant> push_constants;  ///< In the order of declaration.
};

/// Reads the interface of the compute entry point named `entry_point`, or of the only one if the name is empty.
/// Any words may be passed: a damaged structure is an `ErrorKind::shader`. The code in functions is not validated.
Reflection reflect(std::span<const std::uint32_t> words, std::string_view entry_point = {},
                   std::span<const SpecializationConstant> constants = {});

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/pipeline/reflection.ipp>
#endif
