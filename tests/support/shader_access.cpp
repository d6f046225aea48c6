#include "support/shader_access.hpp"

#include <cstddef>

namespace scoria::test {
namespace {

// Numbers from the SPIR-V specification.
enum Op : std::uint32_t {
  op_type_image = 25,
  op_type_array = 28,
  op_type_runtime_array = 29,
  op_type_struct = 30,
  op_type_pointer = 32,
  op_function_call = 57,
  op_variable = 59,
  op_image_texel_pointer = 60,
  op_load = 61,
  op_store = 62,
  op_copy_memory = 63,
  op_access_chain = 65,
  op_in_bounds_access_chain = 66,
  op_decorate = 71,
  op_member_decorate = 72,
  op_copy_object = 83,
  op_atomic_load = 227,
  op_atomic_store = 228,
  op_atomic_exchange = 229,
  op_atomic_xor = 242,
  op_atomic_float_add = 6035,
};
enum Decoration : std::uint32_t { non_writable = 24, non_readable = 25, binding = 33, descriptor_set = 34 };

struct Id {
  ShaderBinding binding;
  bool bound = false;
  bool is_image = false;
  /// The type that a variable, pointer or array leads to.
  std::uint32_t inner = 0;
  /// The variable that a pointer points into.
  std::uint32_t root = 0;
  std::size_t members = 1;
  std::size_t non_writable = 0;
  std::size_t non_readable = 0;
};

void decorate(Id& id, std::span<const std::uint32_t> decoration) {
  if (decoration[0] == non_writable) ++id.non_writable;
  if (decoration[0] == non_readable) ++id.non_readable;
  if (decoration[0] == descriptor_set) id.binding.set = decoration[1];
  if (decoration[0] == binding) id.binding.binding = decoration[1];
  if (decoration[0] == binding) id.bound = true;
}

void read_instruction(std::uint32_t op, std::span<const std::uint32_t> in, std::vector<Id>& ids) {
  const auto touch = [&](std::uint32_t pointer, bool reads, bool writes) {
    ShaderBinding& target = ids[ids[pointer].root].binding;
    target.reads = target.reads || reads;
    target.writes = target.writes || writes;
  };
  if (op == op_decorate) decorate(ids[in[0]], in.subspan(1));
  if (op == op_member_decorate) decorate(ids[in[0]], in.subspan(2));
  if (op == op_type_image) ids[in[0]].is_image = true;
  if (op == op_type_struct) ids[in[0]].members = in.size() - 1;
  if (op == op_type_array || op == op_type_runtime_array) ids[in[0]].inner = in[1];
  if (op == op_type_pointer) ids[in[0]].inner = in[2];
  if (op == op_variable) ids[in[1]].inner = in[0];
  if (op == op_variable) ids[in[1]].root = in[1];
  if (op == op_access_chain || op == op_in_bounds_access_chain || op == op_copy_object)
    ids[in[1]].root = ids[in[2]].root;
  if (op == op_load || op == op_atomic_load || op == op_image_texel_pointer) touch(in[2], true, false);
  if (op == op_store || op == op_atomic_store || op == op_copy_memory) touch(in[0], false, true);
  if (op == op_copy_memory) touch(in[1], true, false);
  if ((op >= op_atomic_exchange && op <= op_atomic_xor) || op == op_atomic_float_add) touch(in[2], true, true);
  for (std::size_t i = 3; op == op_function_call && i < in.size(); ++i) touch(in[i], true, true);
}

}  // namespace

std::vector<ShaderBinding> shader_bindings(std::span<const std::uint32_t> words) {
  std::vector<Id> ids(words[3]);
  for (std::size_t at = 5; at < words.size(); at += words[at] >> 16) {
    read_instruction(words[at] & 0xFFFF, words.subspan(at + 1, (words[at] >> 16) - 1), ids);
  }
  std::vector<ShaderBinding> bindings;
  for (const Id& variable : ids) {
    if (!variable.bound) continue;
    const Id* type = &variable;
    while (type->inner != 0) type = &ids[type->inner];
    ShaderBinding found = variable.binding;
    // Loading an image yields its handle, through which the shader may write.
    if (type->is_image) found.writes = found.reads;
    if (variable.non_writable > 0 || type->non_writable >= type->members) found.writes = false;
    if (variable.non_readable > 0 || type->non_readable >= type->members) found.reads = false;
    bindings.push_back(found);
  }
  return bindings;
}

}  // namespace scoria::test
