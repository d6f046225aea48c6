#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <scoria/detail/pipeline/spirv_binding.hpp>
#include <scoria/detail/pipeline/spirv_module.hpp>
#include <scoria/pipeline/shader_push_constant.hpp>

namespace scoria::detail {

/// GLSL's name for it.
[[nodiscard]] inline std::string scalar_name(ScalarKind kind, std::uint64_t bytes) {
  if (kind == ScalarKind::floating && bytes == 8) return "double";
  const char* name = kind == ScalarKind::floating ? "float" : kind == ScalarKind::signed_integer ? "int" : "uint";
  return bytes == 4 ? name : concat(name, 8 * bytes, "_t");
}

namespace spv {

/// Takes a block of push constants apart, down to its scalars.
class PushBlock {
 public:
  PushBlock(const Module& module, const Node& block) noexcept : module_(module), block_(block) {}

  /// None if the block is beyond all that a device takes, or holds what is no number.
  [[nodiscard]] std::vector<ShaderPushConstant> members() {
    std::vector<ShaderPushConstant> found;
    for (std::uint32_t i = 0; block_.op() == Op::type_struct && i + 1 < block_.instruction.size(); ++i) {
      if (!add_member(block_, i, 0, 0)) return {};
      const std::string* name = block_.member_names.find(i);
      found.push_back({name != nullptr ? *name : "", type_name(block_.instruction[i + 1]),
                       value_of(*block_.members.find(i), Decoration::offset), std::exchange(scalars_, {})});
    }
    return found;
  }

 private:
  static constexpr int deepest = 32;

  bool add_member(const Node& type, std::uint32_t index, std::uint64_t start, int depth) {
    const Decorations& layout = *type.members.find(index);
    return add(type.instruction[index + 1], start + value_of(layout, Decoration::offset), layout, depth);
  }

  /// `layout` is that of the innermost struct's member, which is where a matrix's stride stands.
  bool add(std::uint32_t id, std::uint64_t offset, const Decorations& layout, int depth) {
    const Node* type = module_.find(id);
    if (type == nullptr || depth > deepest || --visits_left_ < 0) return false;
    const Instruction& in = type->instruction;
    const auto each = [](std::uint64_t count, auto add_one) {
      for (std::uint32_t i = 0; i < count; ++i) {
        if (!add_one(i)) return false;
      }
      return true;
    };
    const auto row = [&](std::uint32_t element, std::uint32_t count, std::uint64_t start, std::uint64_t stride) {
      return each(count, [&](std::uint32_t i) { return add(element, start + i * stride, layout, depth + 1); });
    };
    switch (type->op()) {
      case Op::type_int:
      case Op::type_float:
        return add_scalar(offset, type->bytes, scalar_kind(*type), false);
      case Op::type_pointer:
        return add_scalar(offset, 8, ScalarKind::unsigned_integer, true);
      case Op::type_vector:
        return row(in[1], in[2], offset, module_[in[1]].bytes);
      case Op::type_array:
        return module_[in[2]].value &&
               row(in[1], module_.count(in[2]), offset, value_of(type->decorations, Decoration::array_stride));
      case Op::type_struct:
        return each(in.size() - 1, [&](std::uint32_t i) { return add_member(*type, i, offset, depth + 1); });
      case Op::type_matrix: {
        const Instruction& column = module_[in[1]].instruction;
        std::uint64_t across = value_of(layout, Decoration::matrix_stride);
        std::uint64_t down = module_[column[1]].bytes;
        if (layout.contains(Decoration::row_major)) std::swap(across, down);
        return each(in[2], [&](std::uint32_t i) {
          return --visits_left_ >= 0 && row(column[1], column[2], offset + i * across, down);
        });
      }
      default:
        return false;
    }
  }

  bool add_scalar(std::uint64_t offset, std::uint64_t bytes, ScalarKind kind, bool is_address) {
    if (offset + bytes > block_.bytes || bytes == 0 || bytes > 8) return false;
    scalars_.push_back({static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(bytes), kind, is_address});
    return true;
  }

  /// Of a type that `add` has taken.
  [[nodiscard]] std::string type_name(std::uint32_t id) const {
    const Node& type = module_[id];
    const Instruction& in = type.instruction;
    if (type.op() == Op::type_int || type.op() == Op::type_float) return scalar_name(scalar_kind(type), type.bytes);
    if (type.op() == Op::type_pointer) return "address";
    if (type.op() == Op::type_struct) return type.name.empty() ? "struct" : type.name;
    const std::uint32_t count = type.op() == Op::type_array ? module_.count(in[2]) : in[2];
    if (count == 0) return "nothing";
    if (type.op() == Op::type_array) return concat(type_name(in[1]), "[", count, "]");
    const Instruction& vector = type.op() == Op::type_matrix ? module_[in[1]].instruction : in;
    const Node& number = module_[vector[1]];
    std::string prefix = scalar_name(scalar_kind(number), number.bytes).substr(0, 1);
    if (number.bytes == 4 && prefix == "f") prefix.clear();
    if (number.bytes != 4 && prefix != "d") prefix += concat(8 * number.bytes);
    return type.op() == Op::type_matrix ? concat(prefix, "mat", count, "x", vector[2]) : concat(prefix, "vec", count);
  }

  const Module& module_;
  const Node& block_;
  std::vector<ShaderScalar> scalars_;
  int visits_left_ = 1 << 16;
};

}  // namespace spv
}  // namespace scoria::detail
