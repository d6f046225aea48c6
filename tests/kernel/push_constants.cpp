// What a shader sees of the values in a call.

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <scoria/glsl.hpp>
#include <scoria/kernel/kernel.hpp>

#include "support/gpu.hpp"
#include "support/refusal.hpp"

namespace {

using namespace scoria;
using test::Gpu;
using Numbers = std::vector<double>;

/// A kernel with this block, which writes out the values of some expressions.
class Echo {
 public:
  Echo(const Gpu& gpu, const std::string& members, const std::vector<std::string>& expressions)
      : queue_(gpu.queue),
        kernel_(gpu.device, compile_glsl(source(members, expressions)), {.name = "echo"}),
        out_(gpu.device, expressions.size()) {}

  Numbers operator()(const auto&... arguments) const {
    queue_.submit([&](Commands& cmd) { kernel_(cmd, Groups{1}, out_, arguments...); });
    return queue_.download(out_);
  }

  test::Refusal refuses(std::string_view words, const auto&... arguments) const {
    return test::refuses([&] { (*this)(arguments...); }, ErrorKind::invalid_argument, {words});
  }

 private:
  static std::string source(const std::string& members, const std::vector<std::string>& expressions) {
    std::string text = R"(#version 460
      #extension GL_EXT_buffer_reference : require
      #extension GL_EXT_shader_explicit_arithmetic_types : require
      layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };
      struct Pair { int first; float second; };
      layout(binding = 0) writeonly buffer Out { double seen[]; };
      layout(push_constant) uniform Push { )" +
                       members + " };\nvoid main() {";
    for (std::size_t i = 0; i < expressions.size(); ++i)
      text += detail::concat("seen[", i, "] = double(", expressions[i], ");");
    return text + "}";
  }

  Queue queue_;
  Kernel kernel_;
  Buffer<double> out_;
};

}  // namespace

TEST_CASE("a number takes the type of its member") {
  const Gpu gpu;
  const Echo narrow(gpu, "float t; uint n;", {"t", "n"});
  // The kernel remembers the types of the first, which must not speak for the second.
  CHECK(narrow(2.0F, 4U) == Numbers{2, 4});
  CHECK(narrow(2, 4U) == Numbers{2, 4});
  CHECK(narrow(3.0F, 5U) == Numbers{3, 5});
  CHECK(narrow.refuses("Nothing is left to fill uint n at 4", 3.0F));
  CHECK(narrow.refuses("take 8 bytes, but 4096 were given", std::array<float, 1024>{}));
  CHECK(narrow(-2, std::uint8_t{4}) == Numbers{-2, 4});
  CHECK(narrow(0.5, std::size_t{4}) == Numbers{0.5, 4});
  CHECK(narrow(half(1.5F), true) == Numbers{1.5, 1});
  CHECK(narrow(std::uint64_t{1} << 40U, -1LL) == Numbers{0x1p40, 0xFFFFFFFF});
  CHECK(narrow.refuses("Argument 3 does not fit uint n at 4", 1.0F, std::uint64_t{1} << 32U));
  CHECK(narrow.refuses("Argument 3 does not fit uint n at 4", 1.0F, 4.0));

  const Echo wide(gpu, "double a; int64_t b; float c; double d;", {"a", "b", "c", "d"});
  CHECK(wide(1.5F, std::int64_t{-3}, 0.25, 7.0) == Numbers{1.5, -3, 0.25, 7});
  CHECK(wide(1.0, -3, 2.0, 7LL) == Numbers{1, -3, 2, 7});
  CHECK(wide(1, -3, 2, 7) == Numbers{1, -3, 2, 7});

  // As C++ lays them out, these happen to have the block's size.
  const Echo mixed(gpu, "uint n; uint k; uint64_t m;", {"n", "k", "m"});
  CHECK(mixed(std::size_t{1}, 2, 3) == Numbers{1, 2, 3});

  const Echo nested(gpu, "Pair pair; float list[2];", {"pair.first", "pair.second", "list[0]", "list[1]"});
  CHECK(nested(-1, 2, 3, 4) == Numbers{-1, 2, 3, 4});
}

TEST_CASE("values go to their members' offsets") {
  const Gpu gpu;
  const Echo padded(gpu, "uint n; vec2 v;", {"n", "v.x", "v.y"});
  CHECK(padded(1U, 2.0F, 3.0F) == Numbers{1, 2, 3});
  CHECK(padded(1U, 2.0F, 3.0) == Numbers{1, 2, 3});
  CHECK(padded(1U, std::array{2.0F, 3.0F}) == Numbers{1, 2, 3});
  CHECK(padded.refuses("The members are uint n at 0, vec2 v at 8.", std::array{1U, 2U, 3U}));
  CHECK(padded.refuses("Argument 2 does not fit uint n at 0", std::array{1U, 2U, 3U}, 4.0F, 5.0F));
  CHECK(padded.refuses("Nothing is left to fill vec2 v at 8", 1U, 2.0F));
  CHECK(padded.refuses("Argument 5 has no member left", 1U, 2.0F, 3.0F, 4.0F, 5.0F));

  const Echo late(gpu, "layout(offset = 16) uint n;", {"n"});
  CHECK(late(9U) == Numbers{9});

  const Echo matrix(gpu, "layout(row_major) mat2x3 m; mat2x3 k;", {"m[0][1]", "m[1][2]", "k[0][1]", "k[1][0]"});
  CHECK(matrix(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12) == Numbers{2, 6, 8, 10});
  CHECK(matrix.refuses("mat2x3 m at 0, mat2x3 k at 32", std::array<float, 6>{}, std::array<float, 6>{}));

  const Buffer<std::uint32_t> word = gpu.queue.upload(std::vector{5U});
  const Echo address(gpu, "uint n; Word word; float t;", {"n", "word.value", "t"});
  CHECK(address(1, reads(word), 0.5) == Numbers{1, 5, 0.5});
  CHECK(address.refuses("Argument 2 does not fit uint n at 0", reads(word), 1U, 0.5F));
  CHECK(address.refuses("Argument 3 does not fit address word at 8", 1U, 2U, 0.5F));
}

TEST_CASE("arguments that spell out the block's bytes are taken as they are") {
  const Gpu gpu;
  const Echo padded(gpu, "uint n; uvec2 v;", {"n", "v.x", "v.y"});
  CHECK(padded(1U, 99U, 2U, 3U) == Numbers{1, 2, 3});
  CHECK(padded(1U, 99U, std::uint64_t{3} << 32U | 2U) == Numbers{1, 2, 3});
  CHECK(padded(std::array{1U, 99U, 2U, 3U}) == Numbers{1, 2, 3});
  CHECK(padded(std::uint16_t{1}, std::uint16_t{1}, 99U, 2U, 3U) == Numbers{65537, 2, 3});
}

TEST_CASE("a float keeps its bits on an integer member, and a large integer its low ones, with one warning") {
  Gpu gpu;
  const Echo echo(gpu, "uint n; uint64_t m;", {"n", "m"});
  const Numbers bits{std::bit_cast<std::uint32_t>(2.0F), 1};
  CHECK(echo(2.0F, std::uint64_t{1}) == bits);
  CHECK(echo(2.0F, 1) == bits);
  CHECK(gpu.validation.take_reports() ==
        std::vector<std::string>{"Kernel \"echo\": argument 2 is a floating-point number, which is not converted for "
                                 "uint n at 0. Its bits are passed as they are. Cast the value."});
  const Echo other(gpu, "uint n; uint64_t m;", {"n", "m"});
  CHECK(other(std::uint64_t{1} << 32U | 5U, std::uint64_t{1}) == Numbers{5, 1});
  CHECK(gpu.validation.take_reports().size() == 1);
}
