#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <embedded/shaders/saved_on_windows.hpp>
#include <random>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include <scoria/glsl.hpp>
#include <scoria/pipeline/reflection.hpp>

namespace {

using Catch::Matchers::ContainsSubstring;
using scoria::Access;
using scoria::reflect;
using Size = std::array<std::uint32_t, 3>;
using Words = std::vector<std::uint32_t>;

const Words& varied_shader() {
  static const Words words = scoria::compile_glsl(R"(#version 460
    #extension GL_EXT_buffer_reference : require
    #extension GL_EXT_nonuniform_qualifier : require
    layout(local_size_x_id = 0, local_size_y = 2) in;
    layout(constant_id = 1) const int count = 2;
    layout(constant_id = 7) const double scale = 1.0;
    layout(buffer_reference) buffer Link;
    layout(buffer_reference) buffer Link { Link next; uint value; };
    layout(push_constant) uniform Push { uint n; Link link; layout(row_major) mat2x3 m; float last; };
    layout(set = 1, binding = 3, r32ui) writeonly uniform uimage2DArray layers;
    layout(set = 1, binding = 1) uniform sampler3D volume;
    layout(set = 1, binding = 2) uniform sampler alone;
    layout(set = 2, binding = 0) uniform texture1D lines[];
    layout(binding = 2) readonly buffer In { uint header; vec2 points[]; } inputs[count + 1];
    layout(binding = 0) uniform Table { vec4 rows[count]; };
    layout(binding = 1) writeonly buffer Floats { float floats[]; };
    layout(binding = 1) readonly buffer Integers { uint integers[]; };
    shared uint tile[gl_WorkGroupSize.x * count];
    float fetch() { return texture(sampler1D(lines[n], alone), 0.0).x; }
    void main() { tile[n] = link.next.value; floats[tile[0]] = float(scale) + fetch(); })");
  return words;
}

auto summary(const scoria::ShaderBinding& b) { return std::tuple(b.set, b.binding, b.count, b.type, b.access, b.name); }

void put(Words& words, std::uint32_t opcode, const Words& operands) {
  words.push_back(static_cast<std::uint32_t>(operands.size() + 1) << 16 | opcode);
  words.insert(words.end(), operands.begin(), operands.end());
}

/// SPIR-V 1.0, as HLSL compilers write it: entry points "a" and "b", each using one BufferBlock, "b" through a call.
Words two_entry_points() {
  Words w{0x07230203, 0x00010000, 0, 30, 0};
  put(w, 17, {1});
  put(w, 14, {0, 1});
  for (const std::uint32_t i : {0u, 1u}) put(w, 15, {5, 1 + i, 'a' + i});
  for (const std::uint32_t i : {0u, 1u}) put(w, 16, {1 + i, 17, 8 + i, 1, 1});
  put(w, 71, {7, 3});
  for (const std::uint32_t i : {0u, 1u}) put(w, 71, {10 + i, 33, 4 + i});
  put(w, 19, {4});
  put(w, 33, {5, 4});
  put(w, 21, {6, 32, 0});
  put(w, 30, {7, 6});
  put(w, 32, {8, 2, 7});
  for (const std::uint32_t i : {0u, 1u}) put(w, 59, {8, 10 + i, 2});
  const auto function = [&](std::uint32_t id, std::uint32_t opcode, const Words& operands) {
    put(w, 54, {4, id, 0, 5});
    put(w, 248, {20 + id});
    put(w, opcode, operands);
    put(w, 253, {});
    put(w, 56, {});
  };
  function(1, 61, {7, 12, 10});
  function(2, 57, {4, 13, 3});
  function(3, 61, {7, 14, 11});
  return w;
}

bool is_refused(std::span<const std::uint32_t> words) {
  try {
    reflect(words);
    return false;
  } catch (const scoria::Error& error) {
    REQUIRE(error.kind() == scoria::ErrorKind::shader);
    return true;
  }
}

}  // namespace

TEST_CASE("reflection finds every binding, in order") {
  const scoria::Reflection found = reflect(varied_shader());
  const std::vector<scoria::ShaderBinding>& b = found.bindings;
  REQUIRE(b.size() == 7);
  CHECK(summary(b[0]) == std::tuple(0u, 0u, 1u, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, Access::read, "Table"));
  CHECK(summary(b[1]) == std::tuple(0u, 1u, 1u, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, Access::read_write, "Floats"));
  CHECK(summary(b[2]) == std::tuple(0u, 2u, 3u, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, Access::read, "inputs"));
  CHECK(summary(b[3]) == std::tuple(1u, 1u, 1u, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, Access::read, "volume"));
  CHECK(summary(b[4]) == std::tuple(1u, 2u, 1u, VK_DESCRIPTOR_TYPE_SAMPLER, Access::read, "alone"));
  CHECK(summary(b[5]) == std::tuple(1u, 3u, 1u, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, Access::write, "layers"));
  CHECK(summary(b[6]) == std::tuple(2u, 0u, 0u, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, Access::read, "lines"));
  CHECK(b[0].fixed_bytes == 32);
  CHECK(std::pair(b[2].fixed_bytes, b[2].element_bytes) == std::pair(8u, 8u));
  CHECK(b[3].image.rank == 3);
  CHECK(b[5].image.arrayed);
  CHECK(b[5].image.kind == scoria::ScalarKind::unsigned_integer);
  CHECK(found.push_constant_bytes == 4 + 4 + 8 + 3 * 8 + 4);
  CHECK(std::ranges::count(found.capabilities, 10u) == 1);  // Float64
}

TEST_CASE("reflection applies specialisation constants") {
  const std::vector<scoria::SpecializationConstant> values{{0, 96u}, {1, 5}, {7, 0.5}};
  const scoria::Reflection found = reflect(varied_shader(), "main", values);
  CHECK(found.local_size == Size{96, 2, 1});
  CHECK(found.bindings.at(2).count == 6);
  CHECK(found.shared_bytes == 96 * 5 * 4);
  REQUIRE(found.constants.size() == 3);
  CHECK(std::tuple(found.constants[2].id, found.constants[2].bytes, found.constants[2].name) ==
        std::tuple(7u, 8u, "scale"));
  CHECK(values[2].bits == 0x3fe0000000000000);
}

TEST_CASE("expressions over constants are folded as C++ folds them") {
  const Words words = scoria::compile_glsl(R"(#version 460
    layout(constant_id = 0) const int a = 1;
    layout(constant_id = 1) const int b = 1;
    layout(binding = 0) buffer A { int x; } p[(a / b * 3 - (a >> 1) + (b << 2) + (~a & 12) + (a ^ b) + -a) & 255 | 1];
    layout(binding = 1) buffer B { int x; } q[!(a < b) ^^ uint(a) > 20u ? uint(a) % uint(b) + 1u : 99u];
    void main() {})");
  for (int a = -9; a < 30; a += 3) {
    for (const int b : {1, 4, 7}) {
      const std::vector<scoria::SpecializationConstant> values{{0, a}, {1, b}};
      const scoria::Reflection found = reflect(words, {}, values);
      const int p = ((a / b * 3 - (a >> 1) + (b << 2) + (~a & 12) + (a ^ b) - a) & 255) | 1;
      const auto u = static_cast<unsigned>(a);
      CHECK(found.bindings.at(0).count == static_cast<unsigned>(p));
      CHECK(found.bindings.at(1).count == ((a >= b) != (u > 20) ? u % static_cast<unsigned>(b) + 1 : 99));
    }
  }
  const std::vector<scoria::SpecializationConstant> by_zero{{1, 0}};
  CHECK_THROWS_WITH(reflect(words, {}, by_zero), ContainsSubstring("no defined value"));
}

TEST_CASE("each of several entry points has its own interface") {
  const Words words = two_entry_points();
  CHECK_THROWS_WITH(reflect(words), ContainsSubstring(R"(one of "a", "b")"));
  CHECK_THROWS_WITH(reflect(words, "main"), ContainsSubstring(R"(no compute entry point "main")"));
  for (const std::uint32_t i : {0u, 1u}) {
    const scoria::Reflection found = reflect(words, i == 0 ? "a" : "b");
    CHECK(found.local_size[0] == 8 + i);
    REQUIRE(found.bindings.size() == 1);
    CHECK(summary(found.bindings[0]) ==
          std::tuple(0u, 4 + i, 1u, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, Access::read_write, ""));
  }
}

TEST_CASE("every truncation of a module is refused") {
  const Words& words = varied_shader();
  for (auto end = words.begin(); end != words.end(); ++end) REQUIRE(is_refused(Words(words.begin(), end)));
}

TEST_CASE("damaged modules give an error or a reflection") {
  std::mt19937 random(4);
  int refused = 0;
  for (int round = 0; round < 600; ++round) {
    Words words = varied_shader();
    for (int i = 0; i < 3; ++i) {
      const auto noise = static_cast<std::uint32_t>(random());
      words[random() % words.size()] ^= round % 2 == 0 ? noise : noise % 64;
    }
    refused += is_refused(words) ? 1 : 0;
  }
  CHECK(refused > 200);
}

TEST_CASE("scoria_add_shaders embeds a shader with its includes and defines") {
  CHECK(reflect(embedded::shaders::saved_on_windows).local_size == Size{5, 3, 1});
}
