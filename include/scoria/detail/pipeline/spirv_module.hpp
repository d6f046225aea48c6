#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include <scoria/detail/core/int_map.hpp>
#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/pipeline/spirv_fold.hpp>
#include <scoria/detail/pipeline/spirv_instruction.hpp>
#include <scoria/pipeline/specialization.hpp>

namespace scoria::detail::spv {

using Decorations = IntMap<std::uint32_t, Decoration>;

inline std::uint32_t value_of(const Decorations& decorations, Decoration which) {
  const std::uint32_t* found = decorations.find(which);
  return found != nullptr ? *found : 0;
}

/// What is known of one id.
struct Node {
  std::uint32_t id = 0;  ///< 0 until it is defined.
  Instruction instruction;
  std::string name;
  Decorations decorations;
  IntMap<Decorations> members;
  IntMap<std::string> member_names;
  std::uint64_t bytes = 0;      ///< Of a type, without any unsized array at its end. Saturates at 2^32 - 1.
  std::optional<Scalar> value;  ///< Of a scalar constant, after specialisation.
  Vector<std::uint32_t> uses;   ///< Of a function: the functions it calls and the pointers it follows.

  [[nodiscard]] Op op() const { return instruction.op(); }
};

/// A module's declarations by id. SPIR-V defines types and constants before their use, so one pass finds every size
/// and value, and no input can make it recurse. It borrows the words.
class Module {
 public:
  Module(std::span<const std::uint32_t> words, std::span<const SpecializationConstant> constants)
      : constants_(constants) {
    if (words.size() < header_words) malformed("it has ", words.size(), " words, fewer than a header");
    if (words[0] != magic) malformed("it does not start with SPIR-V's magic number");
    bound_ = words[3];
    for (std::size_t position = header_words; position < words.size();) {
      const Instruction instruction(words, position);
      if (function_ != nullptr) {
        read_code(instruction);
      } else {
        read_declaration(instruction);
      }
      position += instruction.size() + 1;
    }
    if (function_ != nullptr) malformed("it ends inside a function");
    for (const std::uint32_t id : called_) {
      if (find(id) == nullptr) malformed("it ends before the function %", id);
    }
  }

  [[nodiscard]] const Node* find(std::uint32_t id) const {
    const Node* found = nodes_.find(id);
    return found != nullptr && found->id != 0 ? found : nullptr;
  }

  const Node& operator[](std::uint32_t id) const {
    const Node* node = find(id);
    if (node == nullptr) malformed("%", id, " is used but not defined");
    return *node;
  }

  /// The constant `id` as a length or a workgroup's size.
  [[nodiscard]] std::uint32_t count(std::uint32_t id) const {
    const std::optional<Scalar>& value = (*this)[id].value;
    if (!value) malformed("%", id, " is used as a size but has no defined value");
    return static_cast<std::uint32_t>(saturated(value->bits));
  }

  /// In the order in which the module first names them.
  [[nodiscard]] const Vector<Node>& nodes() const { return nodes_.values(); }

  /// Capabilities, extensions, entry points and their modes.
  [[nodiscard]] const Vector<Instruction>& preamble() const { return preamble_; }

  /// Whether the code may apply `op`, a read or a write of texels without a format, to the image in this variable.
  [[nodiscard]] bool may_access(std::uint32_t variable, Op op) const {
    return image_accesses_.contains(access_key(variable, op)) || image_accesses_.contains(access_key(untraced, op));
  }

  /// Whether HLSL's annotations name it as a buffer's counter.
  [[nodiscard]] bool is_counter(std::uint32_t variable) const { return counters_.contains(variable); }

  static std::uint64_t saturated(std::uint64_t value) { return std::min<std::uint64_t>(value, 0xffffffffu); }

 private:
  static constexpr std::uint32_t untraced = 0;

  static std::uint64_t access_key(std::uint32_t variable, Op op) {
    return std::uint64_t{variable} << 16U | static_cast<std::uint16_t>(op);
  }

  Node& define(std::uint32_t id, const Instruction& instruction) {
    if (id == 0 || id >= bound_) malformed("%", id, " lies outside the header's bound of ", bound_);
    Node& node = nodes_[id];
    if (node.id != 0 && node.op() != Op::type_forward_pointer) malformed("%", id, " is defined twice");
    node.id = id;
    node.instruction = instruction;
    return node;
  }

  void read_declaration(const Instruction& in) {
    const Op op = in.op();
    if ((op >= Op::extension && op <= Op::capability) || op == Op::execution_mode_id) {
      preamble_.push_back(in);
      traces_images_ |=
          op == Op::capability && (in[0] == capability_read_without_format || in[0] == capability_write_without_format);
    } else if (op == Op::decorate_id) {
      if (Decoration{in[1]} == Decoration::counter_buffer) counters_[in[2]] = true;
    } else if (op == Op::name) {
      nodes_[in[0]].name = in.text(1);
    } else if (op == Op::member_name) {
      nodes_[in[0]].member_names[in[1]] = in.text(2);
    } else if (op == Op::decorate) {
      nodes_[in[0]].decorations[Decoration{in[1]}] = in.size() > 2 ? in[2] : 1;
    } else if (op == Op::member_decorate) {
      nodes_[in[0]].members[in[1]][Decoration{in[2]}] = in.size() > 3 ? in[3] : 1;
    } else if (op == Op::decoration_group) {
      fail(ErrorKind::shader, "The SPIR-V uses decoration groups. Remove them with spirv-opt --flatten-decorations.");
    } else if ((op >= Op::type_bool && op <= Op::type_forward_pointer) || op == Op::type_acceleration_structure) {
      const std::uint64_t bytes = saturated(type_bytes(in));
      define(in[0], in).bytes = bytes;
    } else if (op >= Op::constant_true && op <= Op::spec_constant_op) {
      const std::optional<Scalar> value = constant_value(in);
      define(in[1], in).value = value;
    } else if (op == Op::variable) {
      define(in[1], in);
    } else if (op == Op::function) {
      function_ = &define(in[1], in);
    }
  }

  /// Follows images from their variables to the reads and writes. It loses those that pass through a parameter.
  void trace_images(const Instruction& in) {
    const auto origin = [&](std::uint32_t id) {
      if (const std::uint32_t* found = origins_.find(id)) return *found;
      return find(id) != nullptr && (*this)[id].op() == Op::variable ? id : untraced;
    };
    const Op op = in.op();
    if (op == Op::load || op == Op::access_chain || op == Op::in_bounds_access_chain || op == Op::copy_object) {
      if (const std::uint32_t variable = origin(in[2]); variable != untraced) origins_[in[1]] = variable;
    } else if (op == Op::image_read || op == Op::image_sparse_read) {
      image_accesses_[access_key(origin(in[2]), Op::image_read)] = true;
    } else if (op == Op::image_write) {
      image_accesses_[access_key(origin(in[0]), op)] = true;
    }
  }

  void read_code(const Instruction& in) {
    if (traces_images_) trace_images(in);
    Vector<std::uint32_t>& uses = function_->uses;
    // clang-format off
    switch (in.op()) {
      case Op::function_end: function_ = nullptr; break;
      case Op::function: malformed("a function starts inside another");
      case Op::store: case Op::copy_memory: uses.push_back(in[0]); uses.push_back(in[1]); break;
      case Op::load: case Op::array_length: case Op::image_texel_pointer: case Op::access_chain:
      case Op::in_bounds_access_chain: case Op::ptr_access_chain: case Op::copy_object: uses.push_back(in[2]); break;
      case Op::function_call: called_.push_back(in[2]); [[fallthrough]];
      case Op::select: case Op::phi: for (const std::uint32_t id : in.from(2)) uses.push_back(id); break;
      default: break;
    }
    // clang-format on
  }

  /// Zero for the opaque types of extensions, which are not indexed.
  [[nodiscard]] std::uint64_t bytes_of(std::uint32_t type) const {
    const Node* node = find(type);
    return node != nullptr ? node->bytes : 0;
  }

  std::uint64_t type_bytes(const Instruction& in) {
    // clang-format off
    switch (in.op()) {
      case Op::type_bool: return 4;
      case Op::type_int: case Op::type_float: return in[1] / 8;
      case Op::type_vector: case Op::type_matrix: return (*this)[in[1]].bytes * in[2];
      case Op::type_pointer: case Op::type_forward_pointer: return 8;
      case Op::type_array: return array_bytes(in);
      case Op::type_struct: return struct_bytes(in);
      default: return 0;
    }
    // clang-format on
  }

  std::uint64_t array_bytes(const Instruction& in) {
    const std::uint64_t stride = value_of(nodes_[in[0]].decorations, Decoration::array_stride);
    const Node* length = find(in[2]);
    if (length == nullptr) malformed("the array %", in[0], " has no length");
    if (!length->value) return 0;
    return (stride != 0 ? stride : bytes_of(in[1])) * count(in[2]);
  }

  std::uint64_t struct_bytes(const Instruction& in) {
    std::uint64_t end = 0;
    for (std::uint32_t member = 0; member + 1 < in.size(); ++member) {
      const Decorations& layout = nodes_[in[0]].members[member];
      const std::uint64_t offset = layout.contains(Decoration::offset) ? value_of(layout, Decoration::offset) : end;
      end = (std::max)(end, offset + saturated(member_bytes(in[member + 1], layout)));
    }
    return end;
  }

  [[nodiscard]] std::uint64_t member_bytes(std::uint32_t type, const Decorations& layout) const {
    const std::uint64_t stride = value_of(layout, Decoration::matrix_stride);
    if (stride == 0 || (*this)[type].op() != Op::type_matrix) return bytes_of(type);
    const Instruction& matrix = (*this)[type].instruction;
    return stride * (layout.contains(Decoration::row_major) ? (*this)[matrix[1]].instruction[2] : matrix[2]);
  }

  std::optional<Scalar> constant_value(const Instruction& in) {
    std::optional<std::uint64_t> bits = default_bits(in);
    const Decorations& decorations = nodes_[in[1]].decorations;
    if (decorations.contains(Decoration::spec_id)) {
      for (const SpecializationConstant& given : constants_) {
        if (given.id == value_of(decorations, Decoration::spec_id)) bits = given.bits;
      }
    }
    if (!bits) return std::nullopt;
    return Scalar::truncated(*bits, bytes_of(in[0]));
  }

  [[nodiscard]] std::optional<std::uint64_t> default_bits(const Instruction& in) const {
    // clang-format off
    switch (in.op()) {
      case Op::constant_true: case Op::spec_constant_true: return 1;
      case Op::constant_false: case Op::spec_constant_false: case Op::constant_null: return 0;
      case Op::constant: case Op::spec_constant: return in[2] | (in.size() > 3 ? std::uint64_t{in[3]} << 32 : 0);
      case Op::spec_constant_op: return expression_bits(in);
      default: return std::nullopt;
    }
    // clang-format on
  }

  [[nodiscard]] std::optional<Scalar> scalar(std::uint32_t id) const {
    const Node* node = find(id);
    return node != nullptr ? node->value : std::nullopt;
  }

  [[nodiscard]] std::optional<std::uint64_t> expression_bits(const Instruction& in) const {
    const auto op = static_cast<Op>(in[2] & 0xffffu);
    const std::optional<Scalar> a = op == Op::composite_extract ? scalar(extracted(in)) : scalar(in[3]);
    if (!a) return std::nullopt;
    if (op == Op::composite_extract) return a->bits;
    const std::optional<Scalar> b = in.size() > 4 ? scalar(in[op == Op::select && a->bits == 0 ? 5 : 4]) : a;
    if (!b) return std::nullopt;
    return op == Op::select ? b->bits : fold(op, *a, *b);
  }

  /// The id of the constituent that an extraction names, or 0.
  [[nodiscard]] std::uint32_t extracted(const Instruction& in) const {
    std::uint32_t id = in[3];
    for (const std::size_t index : in.from(4)) {
      const Node* node = find(id);
      if (node == nullptr || (node->op() != Op::constant_composite && node->op() != Op::spec_constant_composite)) {
        return 0;
      }
      id = node->instruction[index + 2];
    }
    return id;
  }

  std::span<const SpecializationConstant> constants_;
  IntMap<Node> nodes_;
  Vector<Instruction> preamble_;
  Vector<std::uint32_t> called_;
  IntMap<bool> counters_;
  bool traces_images_ = false;
  IntMap<std::uint32_t> origins_;
  IntMap<bool> image_accesses_;
  Node* function_ = nullptr;
  std::uint32_t bound_ = 0;
};

}  // namespace scoria::detail::spv
