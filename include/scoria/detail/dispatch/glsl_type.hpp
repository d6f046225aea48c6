// The types that a user's function may take, laid out as C++ lays out a struct of the same scalars.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <scoria/core/error.hpp>
#include <scoria/core/scalar_kind.hpp>
#include <scoria/detail/core/size.hpp>
#include <scoria/detail/core/vector.hpp>

namespace scoria::detail {

struct GlslScalar {
  std::string_view name;
  /// What its vectors' names start with.
  std::string_view vector;
  ScalarKind kind;
  /// In memory. One of fewer than 4 has 4 in the user's function, so that it needs no device feature.
  std::uint32_t bytes;
};

inline constexpr std::array<GlslScalar, 12> glsl_scalars{{{"float", "vec", ScalarKind::floating, 4},
                                                          {"int", "ivec", ScalarKind::signed_integer, 4},
                                                          {"uint", "uvec", ScalarKind::unsigned_integer, 4},
                                                          {"bool", "bvec", ScalarKind::boolean, 1},
                                                          {"double", "dvec", ScalarKind::floating, 8},
                                                          {"int64_t", "i64vec", ScalarKind::signed_integer, 8},
                                                          {"uint64_t", "u64vec", ScalarKind::unsigned_integer, 8},
                                                          {"float16_t", "f16vec", ScalarKind::floating, 2},
                                                          {"int16_t", "i16vec", ScalarKind::signed_integer, 2},
                                                          {"uint16_t", "u16vec", ScalarKind::unsigned_integer, 2},
                                                          {"int8_t", "i8vec", ScalarKind::signed_integer, 1},
                                                          {"uint8_t", "u8vec", ScalarKind::unsigned_integer, 1}}};

struct GlslType {
  struct Leaf {
    /// What follows a variable's name to reach it, such as ".position[2]".
    std::string path;
    const GlslScalar* scalar;
    std::uint32_t offset;
  };

  std::string name;
  Vector<Leaf> leaves = {};
  std::uint32_t bytes = 0;
  std::uint32_t alignment = 1;

  [[nodiscard]] std::uint32_t words() const noexcept { return divide_up(bytes, 4); }

  /// Appends a member, or an element of a vector or an array.
  void add(const std::string& path, const GlslType& part) {
    bytes = round_up(bytes, part.alignment);
    for (const Leaf& leaf : part.leaves) leaves.push_back({path + leaf.path, leaf.scalar, bytes + leaf.offset});
    bytes += part.bytes;
    alignment = (std::max)(alignment, part.alignment);
  }

  [[nodiscard]] GlslType repeated(std::uint32_t times, std::string_view whole_name) const {
    GlslType whole{std::string(whole_name)};
    for (std::uint32_t i = 0; i < times; ++i) whole.add(concat("[", i, "]"), *this);
    return whole;
  }
};

/// A scalar, a vector or a matrix of floats.
[[nodiscard]] inline std::optional<GlslType> built_in_glsl_type(std::string_view name) {
  const auto length = [](char digit) { return digit >= '2' && digit <= '4' ? static_cast<unsigned>(digit - '0') : 0U; };
  const auto type_of = [](const GlslScalar& scalar) {
    return GlslType{std::string(scalar.name), {{"", &scalar, 0}}, scalar.bytes, scalar.bytes};
  };
  const unsigned last = name.empty() ? 0 : length(name.back());
  for (const GlslScalar& scalar : glsl_scalars) {
    if (name == scalar.name) return type_of(scalar);
    if (last != 0 && name.substr(0, name.size() - 1) == scalar.vector) return type_of(scalar).repeated(last, name);
  }
  if (last != 0 && name.starts_with("mat") && length(name[3]) != 0 &&
      (name.size() == 4 || (name.size() == 6 && name[4] == 'x'))) {
    return type_of(glsl_scalars[0]).repeated(last, "").repeated(length(name[3]), name);
  }
  return std::nullopt;
}

}  // namespace scoria::detail
