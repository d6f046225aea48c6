#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <scoria/detail/core/int_map.hpp>
#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/pipeline/spirv_instruction.hpp>

namespace scoria::detail::spv {

/// Rewrites a module's `umulExtended` of 32-bit numbers as products of 64-bit ones, which a compiler turns into shifts
/// where a factor is a power of two. It is for MoltenVK: that translates each `umulExtended`, and so the address of
/// nearly every load and store, to a call of a function that Metal may neither inline nor optimise.
class WideMultiplier {
 public:
  /// `words` must have passed reflection. The result needs Feature::int64.
  [[nodiscard]] static std::vector<std::uint32_t> rewrite(std::span<const std::uint32_t> words) {
    WideMultiplier writer(words[bound_word]);

    for (std::size_t position = header_words; position < words.size();) {
      const Instruction in(words, position);
      writer.take(in);
      position += in.size() + 1;
    }
    return writer.finish(words.first(header_words));
  }

 private:
  using Words = Vector<std::uint32_t>;

  struct Declared {
    Op op;
    Words operands;
    std::uint32_t id;
  };

  static constexpr std::size_t bound_word = 3;

  explicit WideMultiplier(std::uint32_t bound) noexcept : bound_(bound) {}

  static void append(Words& words, Op op, std::span<const std::uint32_t> operands) {
    words.push_back(static_cast<std::uint32_t>(operands.size() + 1) << 16U | static_cast<std::uint32_t>(op));
    for (const std::uint32_t operand : operands) words.push_back(operand);
  }

  void take(const Instruction& in) {
    if (in.op() == Op::u_mul_extended && multiply(in)) return;
    has_int64_ = has_int64_ || (in.op() == Op::capability && in[0] == capability_int64);
    if (in.op() == Op::type_int || in.op() == Op::type_vector || in.op() == Op::type_struct) types_[in[0]] = in;
    append(code_.empty() && in.op() != Op::function ? head_ : code_, in.op(), in.from(0));
  }

  /// The integer or vector type with these operands. SPIR-V allows only one of each.
  std::uint32_t type(Op op, std::uint32_t first, std::uint32_t second) {
    for (const Instruction& in : types_.values()) {
      if (in.op() == op && in[1] == first && in[2] == second) return in[0];
    }
    return declare(op, {0, first, second}, 0);
  }

  /// A declaration of ours, made once. Its id goes to `operands[id_at]`.
  std::uint32_t declare(Op op, Words operands, std::size_t id_at) {
    for (const Declared& known : declared_) {
      const Words& same = known.operands;
      if (known.op == op && std::equal(same.begin(), same.end(), operands.begin(), operands.end())) return known.id;
    }
    declared_.push_back({op, operands, bound_});
    operands[id_at] = bound_;
    append(head_, op, operands);
    return bound_++;
  }

  std::uint32_t compute(Op op, std::uint32_t result_type, const Words& operands) {
    Words all{result_type, bound_};
    for (const std::uint32_t operand : operands) all.push_back(operand);
    append(code_, op, all);
    return bound_++;
  }

  /// False, with nothing written, if the factors are not 32-bit numbers or vectors of them.
  bool multiply(const Instruction& in) {
    const std::uint32_t narrow = types_[in[0]][1];
    const Instruction shape = types_[narrow];
    const std::uint32_t lanes = shape.op() == Op::type_vector ? shape[2] : 1;
    if (lanes > 4 || (lanes > 1 ? types_[shape[1]] : shape)[1] != 32) return false;

    std::uint32_t wide = type(Op::type_int, 64, 0);
    std::uint32_t shift = declare(Op::constant, {wide, 0, 32, 0}, 1);
    if (lanes > 1) {
      wide = type(Op::type_vector, wide, lanes);
      Words shifts{wide, 0};
      while (shifts.size() < 2 + lanes) shifts.push_back(shift);
      shift = declare(Op::constant_composite, shifts, 1);
    }
    const std::uint32_t left = compute(Op::u_convert, wide, {in[2]});
    const std::uint32_t right = compute(Op::u_convert, wide, {in[3]});
    const std::uint32_t product = compute(Op::i_mul, wide, {left, right});
    const std::uint32_t low = compute(Op::u_convert, narrow, {product});
    const std::uint32_t high =
        compute(Op::u_convert, narrow, {compute(Op::shift_right_logical, wide, {product, shift})});
    append(code_, Op::composite_construct, Words{in[0], in[1], low, high});
    return true;
  }

  [[nodiscard]] std::vector<std::uint32_t> finish(std::span<const std::uint32_t> header) const {
    std::vector<std::uint32_t> whole(header.data(), header.data() + header_words);
    whole[bound_word] = bound_;
    Words capability;
    if (!declared_.empty() && !has_int64_) append(capability, Op::capability, Words{capability_int64});
    const auto add = [&](std::span<const std::uint32_t> more) { whole.insert(whole.end(), more.begin(), more.end()); };
    add(capability);
    add(head_);
    add(code_);
    return whole;
  }

  std::uint32_t bound_;
  bool has_int64_ = false;
  Words head_;  ///< All between the header and the first function.
  Words code_;
  /// An id that is missing gives an instruction without operands, which refuses to be read.
  IntMap<Instruction> types_;
  Vector<Declared> declared_;
};

}  // namespace scoria::detail::spv
