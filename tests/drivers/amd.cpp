// What AMD's compiler in Mesa makes of the kernels, on devices that Mesa makes up and that run nothing.

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <scoria/detail/device/selection.hpp>
#include <scoria/detail/pipeline/spirv_rewrite.hpp>
#include <scoria/scoria.hpp>

#include "drivers/dry_run.hpp"
#include "support/environment.hpp"

using namespace scoria;
using namespace scoria::test;

namespace {

struct AmdChip {
  const char* family;
  /// Of the kernels that require no size.
  std::uint32_t lanes;
  /// In a compute unit.
  std::uint32_t simds;
};

/// Of a compute unit, in GCN and RDNA alike.
constexpr std::uint32_t unit_registers = 65536;
constexpr std::uint32_t unit_shared_bytes = 65536;

PhysicalDevice null_device(const AmdChip& chip, PFN_vkGetInstanceProcAddr loader) {
  const ScopedVariable family("RADV_FORCE_FAMILY", chip.family);
  const ScopedVariable lanes("RADV_PERFTEST", chip.lanes == 32 ? "cswave32" : "");
  const std::vector<PhysicalDevice> devices = Instance({.get_instance_proc_addr = loader}).physical_devices();
  const auto found = std::find_if(devices.begin(), devices.end(), [](const PhysicalDevice& device) {
    return device.info().vendor == Vendor::amd && detail::lower_case(device.info().name).starts_with("null");
  });
  if (found == devices.end()) skip_for_lack_of("Mesa's null AMD device");
  return *found;
}

/// The null device cannot record, so the dispatchers meet lavapipe with its properties.
std::vector<DriverKernel> kernels_for(const PhysicalDevice& amd) {
  return dry_run({.properties = [&](VkPhysicalDeviceProperties2& all) {
    amd.functions().vkGetPhysicalDeviceProperties2(amd.handle(), &all);
  }});
}

/// Adds each kernel's module to its name, and a kernel for each module that no call has reached. That takes the
/// constants of another variant of its shader, or else must have no tuning but its threads.
void add_shipped_modules(std::vector<DriverKernel>& kernels) {
  std::map<std::string_view, KernelOptions> reached;
  std::vector<ShippedModule> left;
  for (const ShippedModule& shipped : shipped_modules()) {
    const std::vector<std::uint32_t> words = detail::spv::module_for_driver(shipped.words);
    left.push_back(shipped);
    for (DriverKernel& kernel : kernels) {
      if (kernel.words != words) continue;
      reached.emplace(shipped.shader, kernel.options);
      kernel.options.name += detail::concat(": ", shipped.name);
      std::erase_if(left, [&](const ShippedModule& other) { return other.name == shipped.name; });
    }
  }
  for (const ShippedModule& shipped : left) {
    const auto [like, is_alone] = reached.try_emplace(shipped.shader, KernelOptions{.constants = {{0, 256U}}});
    if (is_alone && reflect(shipped.words).constants.size() > 1)
      FAIL_CHECK("No workload and no call in dry_run.cpp reaches the shader " << shipped.shader);
    kernels.push_back({{shipped.words.begin(), shipped.words.end()}, like->second});
    kernels.back().options.name = shipped.name;
  }
}

/// For 64-bit keys. Few workgroups split a sort, and few buckets are oversize.
bool may_fill_a_unit(std::string_view name) {
  const auto has = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
  return has("sort of double") && (has("sort_split") || has("sort_oversize"));
}

std::uint32_t lanes_of(const Kernel& kernel) {
  VkDevice device = kernel.device().handle();
  const auto find = kernel.device().physical_device().functions().vkGetDeviceProcAddr;
  const auto get =
      reinterpret_cast<PFN_vkGetPipelineExecutablePropertiesKHR>(find(device, "vkGetPipelineExecutablePropertiesKHR"));
  const VkPipelineInfoKHR pipeline{VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, nullptr, kernel.handle()};
  VkPipelineExecutablePropertiesKHR properties{};
  properties.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR;
  std::uint32_t count = 1;
  get(device, &pipeline, &count, &properties);
  return properties.subgroupSize;
}

}  // namespace

TEST_CASE("On AMD's GPUs no kernel spills, and the hot ones leave room for two workgroups in a compute unit", "[amd]") {
  const AmdChip chip = GENERATE(AmdChip{"navi21", 32, 2}, AmdChip{"navi21", 64, 2}, AmdChip{"vega10", 64, 4});
  CAPTURE(chip.family, chip.lanes);
  std::vector<DriverKernel> kernels = kernels_for(null_device(chip, system_loader()));
  add_shipped_modules(kernels);

  FakeDriver fake;
  fake.replace<PFN_vkCreateSemaphore>("vkCreateSemaphore", [](auto, auto, auto, auto, VkSemaphore* made) {
    *made = VK_NULL_HANDLE;  // It has no timelines either.
    return VK_SUCCESS;
  });
  const Device device(null_device(chip, fake.loader()), {.required = {Feature::pipeline_executable_info}});
  std::set<std::uint32_t> lanes_seen;
  for (const auto& [words, options] : kernels) {
    if (options.subgroup_size != 0 && options.subgroup_size != chip.lanes) continue;  // The other run has it.
    const Kernel kernel(device, words, options);
    std::map<std::string, std::uint32_t> told;
    for (const CompileStatistic& one : compile_statistics(kernel).all)
      told[one.name] = static_cast<std::uint32_t>(one.value);
    const auto [x, y, z] = reflect(words, {}, options.constants).local_size;
    const std::uint32_t threads = x * y * z;
    const std::uint32_t lanes = *lanes_seen.insert(lanes_of(kernel)).first;
    const std::uint32_t waves = chip.simds * (unit_registers / chip.simds / lanes / told.at("VGPRs"));
    INFO(options.name << ", " << threads << " threads in waves of " << lanes << ", " << told.at("VGPRs") << " VGPRs");
    CHECK(told.at("Spilled VGPRs") == 0);
    CHECK(told.at("Spilled SGPRs") == 0);
    CHECK(told.at("Scratch size") == 0);
    if (may_fill_a_unit(options.name)) continue;
    CHECK(waves / detail::divide_up(threads, lanes) >= 2);
    CHECK(2 * told.at("LDS size") <= unit_shared_bytes);
  }
  CHECK(lanes_seen.contains(chip.lanes));
}
