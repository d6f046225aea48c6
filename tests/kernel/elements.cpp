#include <cstdint>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <scoria/glsl.hpp>
#include <scoria/kernel/kernel.hpp>

#include "support/gpu.hpp"
#include "support/refusal.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;
using std::uint32_t;

TEST_CASE("Elements gives each index to one thread, past the device's group count too", "[kernel]") {
  FakeDriver fake(FakeDevice{.limits = [](VkPhysicalDeviceLimits& limits) {
    limits.maxComputeWorkGroupCount[0] = 5;
    limits.maxComputeWorkGroupCount[1] = 40;
  }});
  const Gpu gpu(fake);
  const Kernel visit(gpu.device, compile_glsl(R"(#version 460
    #include <scoria/shaders/elements.glsl>
    layout(local_size_x = 4, local_size_y = 2) in;
    layout(binding = 0) buffer Visits { uint visits[]; };
    layout(push_constant) uniform Parameters { uint n; };
    void main() {
      if (element_index() < n) atomicAdd(visits[element_index()], 1u);
    })"));
  const Buffer<uint32_t> visits(gpu.device, 1600);
  const auto expect = [&](const Elements& elements, uint32_t bound, uint32_t visited) {
    gpu.queue.submit([&](Commands& cmd) {
      cmd.fill(visits, 0U);
      visit(cmd, elements, visits, bound);
    });
    std::vector<uint32_t> expected(visited, 1);
    expected.resize(visits.size());
    CHECK(gpu.queue.download(visits) == expected);
  };
  const auto on_device = [&](uint32_t count) { return gpu.queue.upload(std::vector{count}); };
  for (const uint32_t count : {0U, 1U, 40U, 41U, 1001U, 1600U}) {
    expect(Elements{count}, count, count);
    expect(Elements{on_device(count)}, count, count);
  }
  expect(Elements{on_device(UINT32_MAX), 80}, 1600, 80);
  CHECK(refuses([&] { expect(Elements{1601}, 0, 0); }, ErrorKind::unsupported, {"at most 1600"}));
  CHECK(refuses([&] { expect(Elements{visits}, 0, 0); }, ErrorKind::invalid_argument, {"1 word"}));
  CHECK(refuses([&] { expect(Elements{-1}, 0, 0); }, ErrorKind::invalid_argument, {"negative"}));
}

}  // namespace
