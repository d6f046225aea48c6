// MoltenVK, as far as it can be tried without Metal: lavapipe under its name, and the translator that it is built on.

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <scoria/detail/pipeline/disk_cache.hpp>
#include <scoria/detail/pipeline/spirv_rewrite.hpp>
#include <scoria/detail/pipeline/spirv_wide_multiply.hpp>
#include <scoria/glsl.hpp>
#include <scoria/scoria.hpp>

#include "drivers/dry_run.hpp"
#include "support/environment.hpp"
#include "support/gpu.hpp"
#include "support/refusal.hpp"
#include "support/temporary_folder.hpp"

using namespace scoria;
using namespace scoria::test;

namespace {

/// An Apple GPU, which has no doubles.
FakeDevice apple_gpu(const char* version = "1.4.0") {
  const auto describe = [version](VkPhysicalDeviceProperties2& all) {
    constexpr VkStructureType type = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES;
    if (auto* v12 = find_in_chain<VkPhysicalDeviceVulkan12Properties>(all.pNext, type)) {
      v12->driverID = VK_DRIVER_ID_MOLTENVK;
      std::memcpy(v12->driverInfo, version, std::strlen(version) + 1);
    }
  };
  return {.type = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
          .vendor = 0x106B,
          .properties = describe,
          .features = [](VkPhysicalDeviceFeatures2& all) { all.features.shaderFloat64 = VK_FALSE; }};
}

/// Old releases know no atomics through addresses, and tell their age only by their options.
void require_spirv_cross() {
  if (std::system("spirv-cross --help 2>&1 | grep -q -e --msl-agx") != 0) skip_for_lack_of("A recent spirv-cross");
}

/// Whether a barrier stands in a branch on the thread's index. On Metal one for memory alone is for the workgroup too.
bool has_barrier_of_some_threads(const std::string& source) {
  std::istringstream lines(source);
  std::string branch_end;
  for (std::string line; std::getline(lines, line);) {
    const bool branches = line.find("if (gl_LocalInvocationID.x ") != std::string::npos;
    if (branch_end.empty() && branches) branch_end = line.substr(0, line.find_first_not_of(' ')) + '}';
    if (!branch_end.empty() && line.find("threadgroup_barrier(") != std::string::npos) return true;
    if (line == branch_end) branch_end.clear();
  }
  return false;
}

/// Also checks that the words are valid, and that the source has no call that Metal must leave unoptimised.
std::string metal_source(std::span<const std::uint32_t> words) {
  const TemporaryFolder folder;
  folder.write("in.spv", detail::as_text(words));
  const ScopedVariable place("FOLDER", folder.path().string());
  CHECK(std::system(R"(cd "$FOLDER" && spirv-val --target-env vulkan1.2 in.spv &&
                       spirv-cross --msl --msl-version 30000 in.spv --output out.metal)") == 0);
  std::string source = detail::read_file(folder.path() / "out.metal", 1U << 26U).value_or("");
  CHECK(source.find("\nkernel void main0(") != std::string::npos);
  CHECK(source.find("spvMulExtended") == std::string::npos);
  return source;
}

}  // namespace

TEST_CASE("MoltenVK is taken from 1.4.0 on", "[moltenvk]") {
  const auto [version, is_taken] = GENERATE(table<const char*, bool>(
      {{"1.2.11", false}, {"1.3.0", false}, {"1.4.0", true}, {"1.10.0", true}, {"2.0.0", true}, {"", true}}));
  CAPTURE(version);
  FakeDriver fake(apple_gpu(version));
  const Instance instance({.get_instance_proc_addr = fake.loader()});
  if (is_taken) {
    CHECK(Device(instance).info().driver_version == version);
    return;
  }
  const PhysicalDevice physical = instance.physical_devices().at(0);
  const HostDevice host{.physical_device = physical.handle(), .device = reinterpret_cast<VkDevice>(&fake)};
  CHECK(refuses([&] { return Device(instance); }, ErrorKind::no_device, {"MoltenVK 1.4.0", version}));
  CHECK(refuses([&] { return Device(physical); }, ErrorKind::unsupported, {"MoltenVK 1.4.0", version}));
  CHECK(refuses([&] { return Device::wrap(instance, host); }, ErrorKind::unsupported, {"MoltenVK 1.4.0", version}));
}

TEST_CASE("umulExtended gives the same products on MoltenVK, and reaches other drivers as it is", "[moltenvk]") {
  const bool is_moltenvk = GENERATE(true, false);
  const bool has_own_int64 = GENERATE(true, false);
  const std::vector<std::uint32_t> words = compile_glsl(R"(#version 460
      #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
      layout(local_size_x = 64) in;
      layout(binding = 0) buffer Numbers { uvec4 at[]; };
      void main() {
        uvec4 x = at[gl_GlobalInvocationID.x];
        uvec4 high, low;
        umulExtended(x.x, x.y, high.x, low.x);
        umulExtended(x.yzw, uvec3(x.zw, 16u), high.yzw, low.yzw);
        at[gl_GlobalInvocationID.x] = uvec4(WIDE(high) * WIDE(3) + WIDE(low));
      })",
                                                        {.defines = {{"WIDE", has_own_int64 ? "u64vec4" : "uvec4"}}});
  std::vector<std::uint32_t> received;
  FakeDriver fake(is_moltenvk ? apple_gpu() : FakeDevice{});
  fake.replace<PFN_vkCreateShaderModule>("vkCreateShaderModule", [&](auto next, auto device, auto* info, auto... rest) {
    received.assign(info->pCode, info->pCode + info->codeSize / 4);
    return next(device, info, rest...);
  });
  const Gpu gpu(fake);
  const Kernel kernel(gpu.device, words);
  CHECK((received != words) == is_moltenvk);

  std::vector<std::uint32_t> numbers(256, UINT32_MAX);
  std::generate(numbers.begin() + 4, numbers.end(), std::mt19937(5));
  std::vector<std::uint32_t> expected;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const std::uint64_t product = std::uint64_t{numbers[i]} * (i % 4 == 3 ? 16 : numbers[i + 1]);
    expected.push_back(static_cast<std::uint32_t>((product >> 32U) * 3 + product));
  }
  const Buffer<std::uint32_t> buffer = gpu.queue.upload(numbers);
  gpu.queue.submit([&](Commands& cmd) { kernel(cmd, Groups{1}, buffer); });
  CHECK(gpu.queue.download(buffer) == expected);
}

TEST_CASE("MoltenVK is pushed no descriptors, whose arrays would have no length", "[moltenvk]") {
  const bool is_moltenvk = GENERATE(true, false);
  FakeDriver fake(is_moltenvk ? apple_gpu() : FakeDevice{});
  const Gpu gpu(fake);
  const Kernel measure(gpu.device, compile_glsl(R"(#version 460
      layout(binding = 0) buffer Numbers { uint at[]; };
      void main() { at[0] = at.length(); })"));
  const Buffer<std::uint32_t> numbers(gpu.device, 7);
  gpu.queue.submit([&](Commands& cmd) { measure(cmd, Groups{1}, numbers); });
  CHECK(gpu.queue.download(numbers)[0] == 7);
  CHECK(fake.calls("vkCmdPushDescriptorSetKHR") == (is_moltenvk ? 0 : 1));
}

TEST_CASE("On MoltenVK no buffer is destroyed while any work runs", "[moltenvk]") {
  const bool is_moltenvk = GENERATE(true, false);
  FakeDriver fake(FakeOptions{.devices = {is_moltenvk ? apple_gpu() : FakeDevice{}}, .slow = true});
  const Gpu gpu(fake);
  const auto submit = [&] { return gpu.queue.submit([](Commands&) {}); };
  const auto drop = [&](int count) {
    for (int i = 0; i < count; ++i) static_cast<void>(Buffer<std::uint32_t>(gpu.device, 1));
  };
  const auto waiting = [&] { return fake.calls("vkCreateBuffer") - fake.calls("vkDestroyBuffer"); };
  drop(1);
  CHECK(waiting() == 0);

  // The second list is given the buffer too, as it still exists.
  const Event first = submit();
  drop(1);
  const Event second = submit();
  first.wait();
  CHECK(waiting() == (is_moltenvk ? 1 : 0));
  second.wait();
  CHECK(waiting() == 0);
  CHECK(MemoryPool(gpu.device).statistics().used_bytes == 0);

  // A host that never waits does not pile them up. The last one goes with the device.
  submit();
  drop(1100);
  submit();
  drop(1);
  CHECK(waiting() == (is_moltenvk ? 1 : 0));
}

TEST_CASE("On MoltenVK work that does not finish holds up one submission for dead buffers, not each", "[moltenvk]") {
  FakeDriver fake(FakeOptions{.devices = {apple_gpu()}, .slow = true});
  int timeouts = 0;
  fake.replace<PFN_vkWaitSemaphores>("vkWaitSemaphores", [&](auto next, auto device, auto* info, auto timeout) {
    if (timeout == UINT64_MAX) return next(device, info, timeout);
    ++timeouts;
    return VK_TIMEOUT;
  });
  const Gpu gpu(fake);
  gpu.queue.submit([](Commands&) {});
  static_cast<void>(Buffer<std::byte>(gpu.device, 300U << 20U));
  for (int i = 0; i < 3; ++i) gpu.queue.submit([](Commands&) {});
  CHECK(timeouts == 1);
  CHECK(fake.calls("vkDestroyBuffer") == 0);
  gpu.device.drain();
  CHECK(fake.calls("vkDestroyBuffer") == 1);
}

TEST_CASE("On MoltenVK timestamps are waited for, as they come after the signal", "[moltenvk]") {
  FakeDriver fake(apple_gpu());
  std::set<std::pair<VkQueryPool, std::uint32_t>> awaited;
  fake.replace<PFN_vkGetQueryPoolResults>(
      "vkGetQueryPoolResults",
      [&](auto next, VkDevice device, VkQueryPool pool, std::uint32_t first, std::uint32_t count, std::size_t bytes,
          void* data, VkDeviceSize stride, VkQueryResultFlags flags) {
        if ((flags & VK_QUERY_RESULT_WAIT_BIT) != 0) awaited.emplace(pool, first);
        if (!awaited.contains({pool, first})) return VK_NOT_READY;
        return next(device, pool, first, count, bytes, data, stride, flags & ~VkFlags{VK_QUERY_RESULT_WAIT_BIT});
      });
  const Gpu gpu(fake);
  const QueryPool<Timestamp> stamps(gpu.device, 2);
  const Profiler profiler(gpu.device);
  gpu.queue.submit([&](Commands& cmd) {
    const auto zone = profiler.zone(cmd, "zone");
    cmd.reset(stamps);
    cmd.timestamp(stamps, 0);
  });
  CHECK(stamps.result(0).has_value());
  CHECK(!stamps.result(1).has_value());
  CHECK(profiler.report().find("zone") != nullptr);
}

TEST_CASE("Profiled lists share query pools, of which Metal has few", "[moltenvk]") {
  FakeDriver fake(apple_gpu());
  const Gpu gpu(fake);
  const Profiler profiler(gpu.device);
  std::vector<CommandList> lists;
  lists.reserve(100);
  for (int i = 0; i < 100; ++i) {
    lists.push_back(gpu.queue.record([&](Commands& cmd) { const auto zone = profiler.zone(cmd, "zone"); }));
  }
  for (const CommandList& list : lists) gpu.queue.submit(list);
  gpu.queue.wait();
  CHECK(profiler.report().find("zone")->count == 100);
  CHECK(fake.calls("vkCreateQueryPool") == 2);
}

TEST_CASE("Every shipped module translates to Metal's language", "[moltenvk]") {
  require_spirv_cross();
  const std::vector<ShippedModule> modules = shipped_modules();
  REQUIRE(!modules.empty());
  for (const ShippedModule& module : modules) {
    CAPTURE(module.name);
    CHECK(!has_barrier_of_some_threads(
        metal_source(detail::spv::WideMultiplier::rewrite(detail::spv::module_for_driver(module.words)))));
  }
  CHECK(has_barrier_of_some_threads(metal_source(compile_glsl(R"(#version 460
      layout(local_size_x = 64) in;
      void main() { if (gl_LocalInvocationID.x == 0u) memoryBarrierBuffer(); })"))));
}

TEST_CASE("What the dispatchers give an Apple GPU translates to Metal's language, without doubles", "[moltenvk]") {
  require_spirv_cross();
  std::map<std::vector<std::uint32_t>, std::string> calls;
  for (const DriverKernel& kernel : dry_run(apple_gpu())) calls.emplace(kernel.words, kernel.options.name);
  REQUIRE(!calls.empty());
  for (const auto& [words, call] : calls) {
    CAPTURE(call);
    CHECK(metal_source(words).find("double") == std::string::npos);
  }
}
