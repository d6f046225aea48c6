#pragma once

#include <algorithm>
#include <cstdint>

#include <scoria/core/error.hpp>
#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/pipeline/spirv_module.hpp>
#include <scoria/pipeline/shader_binding.hpp>

namespace scoria::detail::spv {

inline bool is_resource(Storage storage) {
  return storage == Storage::uniform_constant || storage == Storage::uniform || storage == Storage::storage_buffer;
}

inline const Node& pointee(const Module& module, const Node& variable) {
  const Node& pointer = module[variable.instruction[0]];
  if (pointer.op() != Op::type_pointer) malformed("the variable %", variable.instruction[1], " is not a pointer");
  return module[pointer.instruction[2]];
}

inline ScalarKind scalar_kind(const Node& type) {
  if (type.op() == Op::type_bool) return ScalarKind::boolean;
  if (type.op() == Op::type_float) return ScalarKind::floating;
  if (type.op() != Op::type_int) malformed("a constant or a texel has a type that is not a number");
  return type.instruction[2] != 0 ? ScalarKind::signed_integer : ScalarKind::unsigned_integer;
}

/// A qualifier holds if the variable has it, or every member of its block.
inline bool is_qualified(const Node& variable, const Node& type, Decoration qualifier) {
  const Vector<Decorations>& members = type.members.values();
  const auto has = [&](const Decorations& member) { return member.contains(qualifier); };
  return variable.decorations.contains(qualifier) ||
         (!members.empty() && std::all_of(members.begin(), members.end(), has));
}

inline Access declared_access(const Node& variable, const Node& type) {
  if (is_qualified(variable, type, Decoration::non_writable)) return Access::read;
  return is_qualified(variable, type, Decoration::non_readable) ? Access::write : Access::read_write;
}

inline void reflect_block(const Module& module, const Node& variable, const Node& block, ShaderBinding& binding) {
  const bool storage = Storage{variable.instruction[2]} == Storage::storage_buffer ||
                       block.decorations.contains(Decoration::buffer_block);
  binding.type = storage ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  if (storage) binding.access = declared_access(variable, block);
  if (binding.name.empty()) binding.name = block.name;
  binding.fixed_bytes = static_cast<std::uint32_t>(block.bytes);
  if (block.instruction.size() < 2) return;
  const Node& last = module[block.instruction[block.instruction.size() - 1]];
  if (last.op() == Op::type_runtime_array) binding.element_bytes = value_of(last.decorations, Decoration::array_stride);
}

inline void reflect_image(const Module& module, const Node& variable, const Node& type, ShaderBinding& binding) {
  const bool combined = type.op() == Op::type_sampled_image;
  const Instruction& image = combined ? module[type.instruction[1]].instruction : type.instruction;
  const std::uint32_t dim = image[2];
  const bool multisampled = image[5] != 0;
  const bool storage = image[6] == 2;
  binding.image = {dim <= dim_3d && !multisampled ? dim + 1 : 0, image[4] != 0, image[7],
                   scalar_kind(module[image[1]])};
  if (storage) binding.access = declared_access(variable, type);
  if (storage && binding.image.format == 0) {
    const std::uint32_t id = variable.instruction[1];
    binding.image.read_without_format = binding.access != Access::write && module.may_access(id, Op::image_read);
    binding.image.written_without_format = binding.access != Access::read && module.may_access(id, Op::image_write);
  }
  if (dim == dim_buffer) {
    binding.type = storage ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
  } else if (combined) {
    binding.type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  } else {
    binding.type = storage ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
  }
}

inline ShaderBinding reflect_binding(const Module& module, const Node& variable) {
  ShaderBinding binding;
  binding.name = variable.name;
  if (!variable.decorations.contains(Decoration::binding)) {
    fail(ErrorKind::shader, "The shader's resource \"", variable.name, "\" has no binding. Give it one in its layout.");
  }
  binding.binding = value_of(variable.decorations, Decoration::binding);
  binding.set = value_of(variable.decorations, Decoration::descriptor_set);
  const Node* type = &pointee(module, variable);
  if (type->op() == Op::type_array || type->op() == Op::type_runtime_array) {
    binding.count = type->op() == Op::type_array ? module.count(type->instruction[2]) : 0;
    type = &module[type->instruction[1]];
  }
  // clang-format off
  switch (type->op()) {
    case Op::type_struct: reflect_block(module, variable, *type, binding); break;
    case Op::type_image: case Op::type_sampled_image: reflect_image(module, variable, *type, binding); break;
    case Op::type_sampler: binding.type = VK_DESCRIPTOR_TYPE_SAMPLER; break;
    case Op::type_acceleration_structure: binding.type = VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR; break;
    default: malformed("binding ", binding.binding, " has a type that no descriptor can hold");
  }
  // clang-format on
  return binding;
}

/// Shaders declare one binding several times to see it as several types; HLSL does so to combine a texture and a
/// sampler.
inline void merge_alias(ShaderBinding& binding, const ShaderBinding& alias) {
  const auto is_sampler_and_texture = [](const ShaderBinding& a, const ShaderBinding& b) {
    return a.type == VK_DESCRIPTOR_TYPE_SAMPLER && b.type == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
  };
  if (is_sampler_and_texture(binding, alias) || is_sampler_and_texture(alias, binding)) {
    if (binding.type == VK_DESCRIPTOR_TYPE_SAMPLER) binding = alias;
    binding.type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    return;
  }
  if (binding.type != alias.type || binding.count != alias.count) {
    fail(ErrorKind::shader, "The shader's \"", binding.name, "\" and \"", alias.name, "\" are both binding ",
         binding.binding, " of set ", binding.set, " but differ in kind. Give each a binding of its own.");
  }
  if (binding.access != alias.access) binding.access = Access::read_write;
  if (binding.image.format != alias.image.format) binding.image.format = 0;
  binding.image.read_without_format |= alias.image.read_without_format;
  binding.image.written_without_format |= alias.image.written_without_format;
  binding.optional &= alias.optional;
  binding.fixed_bytes = (std::min)(binding.fixed_bytes, alias.fixed_bytes);
  binding.element_bytes = (std::min)(binding.element_bytes, alias.element_bytes);
}

}  // namespace scoria::detail::spv
