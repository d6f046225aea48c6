#include <scoria/dispatch/elementwise.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <random>
#include <snippets/mix_in.hpp>

#include "support/gpu.hpp"
#include "support/guarded.hpp"
#include "support/refusal.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;
using std::uint32_t;

TEST_CASE("Elementwise equals a loop on the host, with spans and single values", "[elementwise][subgroups]") {
  FakeDriver fake(FakeDevice{.limits = [](VkPhysicalDeviceLimits& limits) { limits.maxComputeWorkGroupCount[0] = 3; }});
  const Gpu gpu(fake);
  const Elementwise axpy(gpu.device, "float a, float x, inout float y", "y += a * x + i;");
  std::mt19937 random(1);
  for (const uint32_t size : {0U, 1U, 511U, 512U, 513U, 5000U}) {
    std::vector<float> x(size);
    std::ranges::generate(x, [&] { return static_cast<float>(random() % 100); });
    const auto count = static_cast<uint32_t>(random() % (size + 2));
    const Guarded<float> in(gpu.queue, x);
    const Guarded<float> y(gpu.queue, std::vector(size, 7.0F));
    const Buffer<float> five = gpu.queue.upload(std::vector{5.0F});
    const Buffer<uint32_t> device_count = gpu.queue.upload(std::vector{count});
    gpu.queue.submit([&](Commands& cmd) {
      axpy(cmd, 2, in.span(), y.span());
      axpy(cmd, {.count = device_count}, five, y.span(), y.span());
    });
    for (uint32_t i = 0; i < size; ++i) {
      x[i] = 7 + 2 * x[i] + static_cast<float>(i);
      if (i < count) x[i] = 6 * x[i] + static_cast<float>(i);
    }
    CHECK(y.download() == x);
  }
}

TEST_CASE("Elementwise takes spans of narrow numbers that start anywhere", "[elementwise]") {
  const Gpu gpu;
  const Elementwise mix(gpu.device, "int8_t a, uint b, inout uint16_t c, out uint8_t d", "c += a + b; d = i - a;");
  std::mt19937 random(2);
  for (int trial = 0; trial < 24; ++trial) {
    const std::size_t size = 1 + random() % (trial % 3 == 0 ? 20 : 1500);
    const auto guard = [&] { return 128 + random() % 2 * (random() % 128); };
    std::vector<std::int8_t> a(size);
    std::vector<uint32_t> b(size);
    std::vector<std::uint16_t> c(size, 9);
    std::vector<std::uint8_t> d(size, 0x55);
    std::ranges::generate(a, [&] { return static_cast<std::int8_t>(random()); });
    std::ranges::generate(b, [&] { return static_cast<uint32_t>(random()); });
    const Guarded<std::uint16_t> c_on_device(gpu.queue, c, guard());
    const Guarded<std::uint8_t> d_on_device(gpu.queue, d, guard());
    const Span<std::int8_t> a_span = Guarded(gpu.queue, a, guard()).span();
    const Span<uint32_t> b_span = Guarded(gpu.queue, b, guard()).span();
    gpu.queue.submit([&](Commands& cmd) { mix(cmd, a_span, b_span, c_on_device.span(), d_on_device.span()); });
    for (std::size_t i = 0; i < size; ++i) {
      c[i] = static_cast<std::uint16_t>(c[i] + static_cast<uint32_t>(a[i]) + b[i]);
      d[i] = static_cast<std::uint8_t>(i - static_cast<std::size_t>(a[i]));
    }
    REQUIRE(c_on_device.download() == c);
    REQUIRE(d_on_device.download() == d);
  }
}

struct Particle {
  std::array<float, 3> position;
  std::int8_t charge;
  bool alive;
  half mass;
  std::array<std::int64_t, 2> ticks;

  bool operator==(const Particle&) const = default;
};

TEST_CASE("Elementwise lays out structs as C++ does, and takes narrow types", "[elementwise]") {
  const Gpu gpu;
  // `advance`, `Row` and THREADS are names in the kernel too.
  const Elementwise step(gpu.device, "mat2 turn, const in double dt, uint8_t level, inout Row p, out int16_t code", R"(
    p.position = advance(turn, p.position);
    p.charge -= int(level);
    p.alive = !p.alive;
    p.mass *= float(dt);
    p.ticks[1] = p.ticks[0] - THREADS;
    code = -int(level);)",
                         {.declarations = R"(
    #define THREADS 3
    struct Row { vec3 position; int8_t charge; bool alive; /* two bytes */ float16_t mass; int64_t ticks[2]; };
    vec3 advance(mat2 m, vec3 p) { return vec3(m * p.xy, p.z); })"});
  std::vector<Particle> particles;
  std::vector<Particle> expected;
  std::vector<std::uint8_t> levels;
  std::vector<std::int16_t> codes;
  for (int i = 0; i < 201; ++i) {
    const auto x = static_cast<float>(i);
    const std::int64_t ticks = (std::int64_t{i} - 100) * 10'000'000'000;
    particles.push_back({{x, 1, 2}, 100, i % 3 == 0, half(x), {ticks, 0}});
    expected.push_back({{-1, x, 2}, static_cast<std::int8_t>(100 - i), i % 3 != 0, half(x / 2), {ticks, ticks - 3}});
    levels.push_back(static_cast<std::uint8_t>(i));
    codes.push_back(static_cast<std::int16_t>(-i));
  }
  // At a multiple of 16 bytes, which takes wide loads, and not.
  for (const std::size_t offset : {0U, 8U}) {
    const Buffer<std::byte> memory(gpu.device, offset + sizeof(Particle) * particles.size());
    const Span<Particle> data = memory.subspan(offset).as<Particle>();
    gpu.queue.upload(particles, data);
    const Guarded<std::uint8_t> in(gpu.queue, levels);
    const Guarded<std::int16_t> out(gpu.queue, std::vector<std::int16_t>(codes.size(), 0x5555));
    gpu.queue.submit([&](Commands& cmd) {
      step(cmd, std::array<float, 4>{0, 1, -1, 0}, 0.5F, in.span(), data, out.span());
    });
    CHECK(gpu.queue.download(data) == expected);
    CHECK(out.download() == codes);
  }
}

TEST_CASE("A snippet's halves are rounded as on the host", "[elementwise]") {
  const Gpu gpu;
  // Each half, and the floats about the middle between it and the next.
  std::vector<float> numbers{1e30F, -INFINITY, 1e-30F, 1e-45F, std::bit_cast<float>(0x7F800001U)};
  for (std::uint16_t bits = 0; bits < 0x7C00; ++bits) {
    const float low = half::from_bits(bits);
    const float middle = (low + std::min<float>(half::from_bits(static_cast<std::uint16_t>(bits + 1)), 65536)) / 2;
    numbers.insert(numbers.end(), {-low, std::nextafter(middle, 0.0F), middle, -middle, std::nextafter(middle, 1e9F)});
  }
  const Elementwise narrow(gpu.device, "float x, out float16_t y", "y = x;");
  const Buffer<float> in = gpu.queue.upload(numbers);
  const Buffer<half> out(gpu.device, numbers.size());
  gpu.queue.submit([&](Commands& cmd) { narrow(cmd, in, out); });
  CHECK(std::ranges::equal(gpu.queue.download(out), numbers,
                           [](half made, float number) { return made.bits() == half(number).bits(); }));
}

TEST_CASE("An Elementwise can be compiled at build time", "[elementwise]") {
  const Gpu gpu;
  const Elementwise mix_in(gpu.device, snippets::mix_in);
  const Buffer<uint32_t> y = gpu.queue.upload(std::vector<uint32_t>{10, 20, 30});
  gpu.queue.submit([&](Commands& cmd) { mix_in(cmd, 100, y); });
  CHECK(gpu.queue.download(y) == std::vector<uint32_t>{310, 321, 332});
  const std::span<const uint32_t> words = snippets::mix_in;
  for (const std::span<const uint32_t> damaged : {words.first(0), words.subspan(1), words.first(words.size() - 1)}) {
    CHECK(refuses([&] { static_cast<void>(Elementwise(gpu.device, damaged)); }, ErrorKind::invalid_argument,
                  {"SNIPPETS"}));
  }
}

TEST_CASE("An error in a snippet names its own line or its cause", "[elementwise]") {
  const Gpu gpu;
  const auto refused = [&](std::string_view words, std::string_view parameters, std::string_view body = "",
                           const std::string& declarations = "") {
    return refuses(
        [&] {
          static_cast<void>(Elementwise(gpu.device, parameters, body, {declarations, "a \"name\""}));
        },
        ErrorKind::shader, {words, "a \"name\""});
  };
  CHECK(refused("body:2: 'z'", "out float y", "y = 1;\r\ny += z;\r\n"));
  CHECK(refused("body:1:", "out float y", "y = 1"));
  CHECK(refused("declarations:3:", "out float y", "", "\n\nfloat f() { return g(); }"));
  CHECK(refused("`flaot` is no scalar", "out flaot y"));
  CHECK(refused("`)` should follow `x`, not `out`", "float x out float y"));
  CHECK(refused("no parameters", ""));
  CHECK(refused("no effect", "float x"));
  CHECK(refused("1, 2 or a multiple of 4", "out u8vec3 y"));
  CHECK(refused("more than 256 bytes", "out S y", "", "struct S { float x[4000000000]; };"));
  CHECK(refused("plain decimal number", "out S y", "", "const int n = 2; struct S { float x[n]; };"));
  CHECK(refused("nest", "out S y", "", "struct S { S inner; };"));
  std::string many = "out float y";
  for (int i = 0; i < 14; ++i) many += ", int x" + std::to_string(i);
  CHECK(refused("more than 14 parameters", many));
}

TEST_CASE("Elementwise checks its arguments", "[elementwise]") {
  const Gpu gpu;
  const Gpu other;
  const Elementwise split(gpu.device, "uint x, out uint low, out uint high", "low = x & 255; high = x >> 8;");
  const Elementwise chain(gpu.device, "mat4 a, mat4 b, out mat4 c", "c = a * b;");
  const Buffer<uint32_t> a(gpu.device, 16);
  const Buffer<uint32_t> b(gpu.device, 16);
  const Buffer<uint32_t> c(gpu.device, 16);
  using Matrix = std::array<float, 16>;
  const auto refused = [&](std::string_view words, const std::function<void()>& call) {
    CHECK(refuses(call, ErrorKind::invalid_argument, {words}));
  };
  gpu.queue.submit([&](Commands& cmd) {
    refused("2 arguments were given for 3", [&] { split(cmd, a, b); });
    refused("`uint x` is a span of a 4-byte float", [&] { split(cmd, a.as<float>(), b, c); });
    refused("a type of 64 bytes", [&] { split(cmd, a.as<Matrix>(), b, c); });
    refused("without loss", [&] { split(cmd, 1.5F, b, c); });
    refused("without loss", [&] { split(cmd, std::uint64_t{1} << 32U, b, c); });
    refused("must be a span", [&] { split(cmd, a, b, 1U); });
    refused("cannot be const", [&] { split(cmd, a, b, Span<const uint32_t>(c)); });
    refused("has 15 elements, but needs 16", [&] { split(cmd, a.subspan(1), b, c); });
    refused("has 1 elements, but needs 16", [&] { split(cmd, a, b, c.subspan(15)); });
    refused("overlaps", [&] { split(cmd, a, b, b); });
    refused("overlaps", [&] { split(cmd, b.subspan(0, 1), b, c); });
    refused("overlaps the count", [&] { split(cmd, {.count = b.subspan(0, 1)}, a, b, c); });
    refused("another Device", [&] { split(cmd, Buffer<uint32_t>(other.device, 16), b, c); });
    refused("`mat4 b` does not fit", [&] { chain(cmd, Matrix{}, Matrix{}, c.as<Matrix>()); });
  });
}

}  // namespace
