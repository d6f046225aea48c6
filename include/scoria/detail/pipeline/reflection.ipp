#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <scoria/detail/core/int_map.hpp>
#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/pipeline/spirv_binding.hpp>
#include <scoria/detail/pipeline/spirv_module.hpp>
#include <scoria/detail/pipeline/spirv_push_block.hpp>
#include <scoria/pipeline/reflection.hpp>

namespace scoria {

namespace detail::spv {

inline Instruction choose_entry_point(const Module& module, std::string_view wanted) {
  Vector<Instruction> matches;
  std::string names;
  for (const Instruction& in : module.preamble()) {
    if (in.op() != Op::entry_point || in[0] != model_compute) continue;
    const std::string name = in.text(2);
    names += (names.empty() ? "\"" : ", \"") + name + '"';
    if (wanted.empty() || wanted == name) matches.push_back(in);
  }
  if (names.empty()) fail(ErrorKind::shader, "The SPIR-V has no compute entry point. Compile it as a compute shader.");
  if (matches.empty()) {
    fail(ErrorKind::shader, "The SPIR-V has no compute entry point \"", wanted, "\". It has ", names, ".");
  }
  if (matches.size() > 1) {
    fail(ErrorKind::shader, "The SPIR-V has several compute entry points. Set entry_point to one of ", names, ".");
  }
  if (module[matches[0][1]].op() != Op::function) malformed("the entry point is not a function");
  return matches[0];
}

/// The ids that the entry point's code and its calls reach.
inline IntMap<bool> reachable(const Module& module, const Instruction& entry) {
  IntMap<bool> seen;
  Vector<std::uint32_t> pending{entry[1]};
  while (!pending.empty()) {
    const Node* node = module.find(pending.back());
    pending.pop_back();
    if (node == nullptr) continue;
    for (const std::uint32_t id : node->uses) {
      if (!std::exchange(seen[id], true)) pending.push_back(id);
    }
  }
  return seen;
}

inline std::array<std::uint32_t, 3> local_size(const Module& module, std::uint32_t function) {
  // A constant marked as the WorkgroupSize overrides the execution modes.
  for (const Node& node : module.nodes()) {
    const bool composite = node.op() == Op::constant_composite || node.op() == Op::spec_constant_composite;
    if (composite && value_of(node.decorations, Decoration::built_in) == built_in_workgroup_size) {
      return {module.count(node.instruction[2]), module.count(node.instruction[3]), module.count(node.instruction[4])};
    }
  }
  for (const Instruction& in : module.preamble()) {
    if ((in.op() != Op::execution_mode && in.op() != Op::execution_mode_id) || in[0] != function) continue;
    if (in[1] == mode_local_size) return {in[2], in[3], in[4]};
    if (in[1] == mode_local_size_id) return {module.count(in[2]), module.count(in[3]), module.count(in[4])};
  }
  malformed("the entry point has no local size");
}

inline std::vector<ShaderConstant> shader_constants(const Module& module) {
  IntMap<ShaderConstant> by_id;
  for (const Node& node : module.nodes()) {
    if (node.id == 0 || !node.decorations.contains(Decoration::spec_id)) continue;
    const Node& type = module[node.instruction[0]];
    const std::uint32_t id = value_of(node.decorations, Decoration::spec_id);
    if (by_id[id].name.empty()) by_id[id] = {id, static_cast<std::uint32_t>(type.bytes), node.name, scalar_kind(type)};
  }
  return std::move(by_id).sorted();
}

/// With one entry point every declared variable counts, used or not, so that the arguments of a kernel do not shift
/// while its body is being edited.
inline void reflect_variables(const Module& module, const Instruction& entry, Reflection& result) {
  const auto is_entry_point = [](const Instruction& in) { return in.op() == Op::entry_point; };
  const bool alone = std::count_if(module.preamble().begin(), module.preamble().end(), is_entry_point) == 1;
  const IntMap<bool> reached = reachable(module, entry);
  IntMap<bool> listed;
  for (const std::uint32_t id : entry.from(3 + entry.text(2).size() / 4)) listed[id] = true;
  IntMap<ShaderBinding> bindings;
  std::uint64_t shared = 0;
  std::uint64_t shared_overlay = 0;
  for (const Node& variable : module.nodes()) {
    const bool is_used = reached.contains(variable.id) || listed.contains(variable.id);
    if (variable.op() != Op::variable || !(alone || is_used)) continue;
    const Storage storage{variable.instruction[2]};
    if (storage == Storage::push_constant) {
      const auto bytes = static_cast<std::uint32_t>(Module::saturated((pointee(module, variable).bytes + 3) / 4 * 4));
      result.push_constant_bytes = (std::max)(result.push_constant_bytes, bytes);
      if (is_used || result.push_constants.empty())
        result.push_constants = PushBlock(module, pointee(module, variable)).members();
    } else if (storage == Storage::workgroup && is_used) {
      const Node& type = pointee(module, variable);
      const bool overlaid = type.decorations.contains(Decoration::block);  // Shared blocks alias each other.
      shared_overlay = (std::max)(shared_overlay, overlaid ? type.bytes : 0);
      shared += overlaid ? 0 : type.bytes;
    } else if (is_resource(storage)) {
      ShaderBinding binding = reflect_binding(module, variable);
      binding.optional = binding.type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER && !reached.contains(variable.id) &&
                         (module.is_counter(variable.id) || variable.name.starts_with("counter.var."));
      const std::uint64_t place = std::uint64_t{binding.set} << 32U | binding.binding;
      if (bindings.contains(place)) {
        merge_alias(bindings[place], binding);
      } else {
        bindings[place] = std::move(binding);
      }
    }
  }
  result.bindings = std::move(bindings).sorted();
  result.shared_bytes = static_cast<std::uint32_t>(Module::saturated(shared + shared_overlay));
}

}  // namespace detail::spv

SCORIA_DETAIL_INLINE Reflection reflect(std::span<const std::uint32_t> words, std::string_view entry_point,
                                        std::span<const SpecializationConstant> constants) {
  namespace spv = detail::spv;
  const spv::Module module(words, constants);
  const spv::Instruction entry = spv::choose_entry_point(module, entry_point);
  Reflection result;
  result.entry_point = entry.text(2);
  result.version = words[1];
  result.local_size = spv::local_size(module, entry[1]);
  result.constants = spv::shader_constants(module);
  spv::reflect_variables(module, entry, result);
  for (const spv::Instruction& in : module.preamble()) {
    if (in.op() == spv::Op::capability) result.capabilities.push_back(in[0]);
    if (in.op() == spv::Op::extension) result.extensions.push_back(in.text(0));
    if (in.op() == spv::Op::execution_mode_id && in[1] == spv::mode_local_size_id) result.local_size_by_id = true;
  }
  return result;
}

}  // namespace scoria
