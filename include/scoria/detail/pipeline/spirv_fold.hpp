#pragma once

#include <cstdint>
#include <optional>

#include <scoria/detail/pipeline/spirv_instruction.hpp>

namespace scoria::detail::spv {

/// A scalar constant: its bits, extended with zeros.
struct Scalar {
  std::uint64_t bits = 0;
  std::uint64_t bytes = 4;

  static Scalar truncated(std::uint64_t value, std::uint64_t size) {
    return {size >= 8 ? value : value & ((std::uint64_t{1} << (size * 8)) - 1), size};
  }

  [[nodiscard]] std::int64_t as_signed() const {
    const std::uint64_t unused = bytes == 0 || bytes >= 8 ? 0 : 64 - bytes * 8;
    return static_cast<std::int64_t>(bits << unused) >> unused;
  }
};

inline std::optional<std::uint64_t> fold_division(Op op, Scalar a, Scalar b) {
  if (b.bits == 0) return std::nullopt;
  if (op == Op::u_div) return a.bits / b.bits;
  if (op == Op::u_mod) return a.bits % b.bits;
  const std::int64_t x = a.as_signed();
  const std::int64_t y = b.as_signed();
  if (y == -1) return op == Op::s_div ? 0 - a.bits : 0;  // The least integer over -1 would trap.
  if (op == Op::s_div) return static_cast<std::uint64_t>(x / y);
  const std::int64_t rest = x % y;
  const bool takes_divisor_sign = op == Op::s_mod && rest != 0 && (rest < 0) != (y < 0);
  return static_cast<std::uint64_t>(takes_divisor_sign ? rest + y : rest);
}

/// The result of one step of an expression over specialisation constants; nothing where SPIR-V leaves it undefined.
/// Operations with one operand ignore `b`.
inline std::optional<std::uint64_t> fold(Op op, Scalar a, Scalar b) {
  // clang-format off
  switch (op) {
    case Op::u_convert: return a.bits;
    case Op::s_convert: return static_cast<std::uint64_t>(a.as_signed());
    case Op::s_negate: return 0 - a.bits;
    case Op::bitwise_not: return ~a.bits;
    case Op::logical_not: return a.bits == 0;
    case Op::i_add: return a.bits + b.bits;
    case Op::i_sub: return a.bits - b.bits;
    case Op::i_mul: return a.bits * b.bits;
    case Op::u_div: case Op::s_div: case Op::u_mod: case Op::s_rem: case Op::s_mod: return fold_division(op, a, b);
    case Op::logical_or: case Op::bitwise_or: return a.bits | b.bits;
    case Op::logical_and: case Op::bitwise_and: return a.bits & b.bits;
    case Op::bitwise_xor: return a.bits ^ b.bits;
    case Op::logical_equal: case Op::i_equal: return a.bits == b.bits;
    case Op::logical_not_equal: case Op::i_not_equal: return a.bits != b.bits;
    case Op::u_greater: return a.bits > b.bits;
    case Op::u_greater_equal: return a.bits >= b.bits;
    case Op::u_less: return a.bits < b.bits;
    case Op::u_less_equal: return a.bits <= b.bits;
    case Op::s_greater: return a.as_signed() > b.as_signed();
    case Op::s_greater_equal: return a.as_signed() >= b.as_signed();
    case Op::s_less: return a.as_signed() < b.as_signed();
    case Op::s_less_equal: return a.as_signed() <= b.as_signed();
    case Op::shift_left: return a.bits << (b.bits % 64);
    case Op::shift_right_logical: return a.bits >> (b.bits % 64);
    case Op::shift_right_arithmetic: return static_cast<std::uint64_t>(a.as_signed() >> (b.bits % 64));
    default: return std::nullopt;
  }
  // clang-format on
}

}  // namespace scoria::detail::spv
