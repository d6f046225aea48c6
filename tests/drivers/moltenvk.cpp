// MoltenVK, as far as it can be tried without Metal: lavapipe under its name, and the translator that it is built on.

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <random>
#include <string>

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

TEST_CASE("Every shipped module translates to Metal's language", "[moltenvk]") {
  require_spirv_cross();
  const std::vector<ShippedModule> modules = shipped_modules();
  REQUIRE(!modules.empty());
  for (const ShippedModule& module : modules) {
    CAPTURE(module.name);
    metal_source(detail::spv::WideMultiplier::rewrite(detail::spv::module_for_driver(module.words)));
  }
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
