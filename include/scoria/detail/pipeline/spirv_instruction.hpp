#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include <scoria/core/error.hpp>

/// The part of SPIR-V's grammar that reflection reads. The numbers are those of the specification, section 3.
namespace scoria::detail::spv {

inline constexpr std::uint32_t magic = 0x07230203;
inline constexpr std::size_t header_words = 5;

// clang-format off
enum class Op : std::uint16_t {
  name = 5, member_name = 6,
  extension = 10, ext_inst_import = 11, memory_model = 14, entry_point = 15, execution_mode = 16,
  capability = 17, type_bool = 20, type_int = 21, type_float = 22, type_vector = 23, type_matrix = 24, type_image = 25,
  type_sampler = 26, type_sampled_image = 27, type_array = 28, type_runtime_array = 29, type_struct = 30,
  type_pointer = 32, type_forward_pointer = 39, constant_true = 41, constant_false = 42, constant = 43,
  constant_composite = 44, constant_null = 46, spec_constant_true = 48, spec_constant_false = 49, spec_constant = 50,
  spec_constant_composite = 51, spec_constant_op = 52, function = 54, function_end = 56, function_call = 57,
  variable = 59, image_texel_pointer = 60, load = 61, store = 62, copy_memory = 63, access_chain = 65,
  in_bounds_access_chain = 66, ptr_access_chain = 67, array_length = 68, decorate = 71, member_decorate = 72,
  decoration_group = 73, composite_construct = 80, composite_extract = 81, copy_object = 83, image_read = 98,
  image_write = 99, u_convert = 113, s_convert = 114, s_negate = 126,
  i_add = 128, i_sub = 130, i_mul = 132, u_div = 134, s_div = 135, u_mod = 137, s_rem = 138, s_mod = 139,
  u_mul_extended = 151,
  logical_equal = 164, logical_not_equal = 165, logical_or = 166, logical_and = 167, logical_not = 168, select = 169,
  i_equal = 170, i_not_equal = 171, u_greater = 172, s_greater = 173, u_greater_equal = 174, s_greater_equal = 175,
  u_less = 176, s_less = 177, u_less_equal = 178, s_less_equal = 179, shift_right_logical = 194,
  shift_right_arithmetic = 195, shift_left = 196, bitwise_or = 197, bitwise_xor = 198, bitwise_and = 199,
  bitwise_not = 200, phi = 245, image_sparse_read = 320,
  execution_mode_id = 331, decorate_id = 332, type_acceleration_structure = 5341,
  decorate_string = 5632, member_decorate_string = 5633,
};

enum class Decoration : std::uint32_t {
  spec_id = 1, block = 2, buffer_block = 3, row_major = 4, array_stride = 6, matrix_stride = 7, built_in = 11,
  non_writable = 24, non_readable = 25, binding = 33, descriptor_set = 34, offset = 35, counter_buffer = 5634,
  user_type = 5636,
};

enum class Storage : std::uint32_t {
  uniform_constant = 0, uniform = 2, workgroup = 4, push_constant = 9, storage_buffer = 12,
};
// clang-format on

inline constexpr std::uint32_t model_compute = 5;
inline constexpr std::uint32_t mode_local_size = 17;
inline constexpr std::uint32_t mode_local_size_id = 38;
inline constexpr std::uint32_t built_in_workgroup_size = 25;
inline constexpr std::uint32_t capability_int64 = 11;
inline constexpr std::uint32_t capability_read_without_format = 55;
inline constexpr std::uint32_t capability_write_without_format = 56;
inline constexpr std::uint32_t dim_3d = 2;
inline constexpr std::uint32_t dim_buffer = 5;

template <class... Parts>
[[noreturn]] void malformed(const Parts&... parts) {
  fail_with(ErrorKind::shader,
            {"Malformed SPIR-V: ", parts..., ". Compile the shader again, or examine it with spirv-val."});
}

/// One instruction. Every read of an operand is checked against the instruction's own length.
class Instruction {
 public:
  Instruction() = default;

  /// The instruction that starts at word `position` of `module`.
  Instruction(std::span<const std::uint32_t> module, std::size_t position)
      : position_(position), op_(static_cast<Op>(module[position] & 0xffffu)) {
    const std::size_t length = module[position] >> 16;
    if (length == 0) malformed("the instruction at word ", position, " has no length");
    if (length > module.size() - position) malformed("it ends inside the instruction at word ", position);
    operands_ = module.subspan(position + 1, length - 1);
  }

  [[nodiscard]] Op op() const { return op_; }
  [[nodiscard]] std::size_t size() const { return operands_.size(); }

  std::uint32_t operator[](std::size_t index) const {
    if (index >= operands_.size()) malformed("the instruction at word ", position_, " lacks an operand");
    return operands_[index];
  }

  /// The operands from `index` on; none if there are fewer.
  [[nodiscard]] std::span<const std::uint32_t> from(std::size_t index) const {
    return operands_.subspan(index < operands_.size() ? index : operands_.size());
  }

  /// The string that starts at operand `index`. It takes `size() / 4 + 1` operands.
  [[nodiscard]] std::string text(std::size_t index) const {
    std::string result;
    for (std::size_t byte = 0;; ++byte) {
      const auto c = static_cast<char>((*this)[index + byte / 4] >> (byte % 4 * 8));
      if (c == '\0') return result;
      result += c;
    }
  }

 private:
  std::span<const std::uint32_t> operands_;
  std::size_t position_ = 0;
  Op op_{};
};

}  // namespace scoria::detail::spv
