#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <scoria/interop/gpa.hpp>
#include <scoria/profile/compile_statistics.hpp>
#include <scoria/profile/counter_session.hpp>

#include "profile/fake_counters.hpp"
#include "support/environment.hpp"
#include "support/gpu.hpp"
#include "support/kernels.hpp"
#include "support/refusal.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;

constexpr ErrorKind invalid = ErrorKind::invalid_argument;
constexpr ErrorKind unsupported = ErrorKind::unsupported;

TEST_CASE("Counters that need three passes leave an in-place add-one at 1") {
  FakeCounters driver;
  const Gpu gpu(driver.fake, {.profiling = true});
  const AddOne add_one(gpu.device);
  const Buffer<std::uint32_t> values = gpu.queue.upload(Words(256, 0));
  const DerivedCounter ratio{
      "ratio", {"int32", "float32"}, [](auto in) { return in[0] / in[1]; }, CounterUnit::percent};
  const CounterSession session(gpu.device,
                               {.counters = {"uint64", "float64", "int32", "uint32", "int64"}, .derived = {ratio}});
  CHECK(session.passes() == 3);
  const CounterResults results = session.measure([&](Commands& cmd) { add_one(cmd, values); });
  CHECK(driver.log == "lock begin end pass0 pass1 pass2 read unlock");
  CHECK(gpu.queue.download(values) == Words(256, 1));

  CHECK(results.values.size() == 7);
  CHECK((results["int32"].value == -3 && !results["int32"].count));
  CHECK(results["int64"].count == 1ULL << 40);
  CHECK(results["uint32"].value == 4e9);
  CHECK(results["uint64"].count == (1ULL << 63) + 1);
  CHECK(to_string(results["uint64"].unit) == "B");
  CHECK((results["float64"].value == 0.1 && !results["float64"].count));
  CHECK((results["ratio"].value == -6 && results["ratio"].unit == CounterUnit::percent));
  CHECK(refuses([&] { (void)results["other"]; }, invalid, {"other"}));
}

TEST_CASE("Random overlapping writes end as after one run") {
  FakeCounters driver;
  const Gpu gpu(driver.fake, {.profiling = true});
  const Blend blend(gpu.device);
  const CounterSession session(gpu.device, {.counters = FakeCounters::names});
  Words expected[]{counting(200), counting(200, 1000)};
  const Buffer<std::uint32_t> buffers[]{gpu.queue.upload(expected[0]), gpu.queue.upload(expected[1])};
  std::mt19937 random(3);
  for (int trial = 0; trial < 8; ++trial) {
    (void)session.measure([&](Commands& cmd) {
      for (int i = 0; i < 8; ++i) {
        const std::size_t target = random() % 2, length = 1 + random() % 50, from = random() % 150, to = random() % 150;
        blend(cmd, buffers[1 - target].subspan(from, length), buffers[target].subspan(to, length));
        for (std::size_t k = 0; k < length; ++k)
          expected[target][to + k] = 3 * expected[target][to + k] + expected[1 - target][from + k];
      }
    });
    CHECK(gpu.queue.download(buffers[0]) == expected[0]);
    CHECK(gpu.queue.download(buffers[1]) == expected[1]);
  }
}

TEST_CASE("A counter session refuses bad choices and always gives the lock back") {
  FakeCounters driver;
  const Gpu gpu(driver.fake, {.profiling = true});
  const auto opening = [&](const CounterOptions& options) {
    return [&, options] { CounterSession(gpu.device, options); };
  };
  CHECK(refuses(opening({}), invalid, {"No counter"}));
  CHECK(refuses(opening({.counters = {"int32", "waves"}}), invalid, {"\"waves\"", "list_counters"}));
  CHECK(refuses(opening({.derived = {{"x", {"int32"}}}}), invalid, {"formula"}));
  CHECK(refuses(opening({.derived = {{"int32", {"int32"}, [](auto) { return 0.0; }}}}), invalid, {"of its own"}));
  CHECK(refuses([&] { CounterSession(Device(gpu.instance), {.counters = {"int32"}}); }, unsupported, {"profiling"}));
  CHECK(refuses([&] { (void)list_counters(gpu.device.physical_device(), 99); }, invalid, {"family 99"}));

  const CounterSession session(gpu.device, {.counters = FakeCounters::names});
  const Image<float, 2> a(gpu.device, {4, 4});
  const Image<float, 2> b(gpu.device, {4, 4});
  const auto there_and_back = [&](Commands& cmd) {
    cmd.copy(a, b);
    cmd.copy(b, a);
  };
  CHECK(refuses([&] { (void)session.measure(there_and_back); }, unsupported, {"only buffers"}));
  driver.lock_result = VK_TIMEOUT;
  CHECK(refuses([&] { (void)session.measure([](Commands&) {}); }, ErrorKind::vulkan, {"lock"}));
  CHECK(driver.log == "lock begin unlocklock");
}

TEST_CASE("What a driver lacks is unsupported, never zeros") {
  FakeDriver fake(FakeDevice{.hidden_extensions = {"VK_KHR_performance_query", "VK_KHR_pipeline_executable_properties",
                                                   "VK_AMD_gpa_interface"}});
  const Gpu gpu(fake, {.profiling = true});
  CHECK(refuses([&] { (void)list_counters(gpu.device.physical_device()); }, unsupported, {"VK_KHR_performance_query"}));
  CHECK(refuses([&] { CounterSession(gpu.device, {.counters = {"x"}}); }, unsupported, {"does not have"}));
  CHECK(refuses([&] { (void)compile_statistics(Kernel(gpu.device, spirv::add_one)); }, unsupported, {"does not have"}));
  CHECK(refuses([&] { Device(gpu.instance, gpa_device_options()); }, ErrorKind::no_device, {"VK_AMD_gpa_interface"}));
}

TEST_CASE("Mesa's null AMD device lists its counters and tells no unit count") {
  const ScopedVariable family("RADV_FORCE_FAMILY", "navi21");
  for (const PhysicalDevice& device : Instance().physical_devices()) {
    if (device.info().name.find("Null hardware") == std::string::npos) continue;
    CHECK(device.info().architecture == Architecture::amd_rdna2);
    CHECK(!device.info().compute_units);
    const std::vector<Counter> counters = list_counters(device);
    REQUIRE(counters.size() >= 17);
    CHECK((counters[0].name == "GPU active cycles" && counters[0].unit == CounterUnit::cycles));
    const Requirements needs = requirements(device, {.profiling = true});
    for (const char* name : profiling_extensions.optional_device)
      CHECK(std::count(needs.extensions.begin(), needs.extensions.end(), name) == 1);
    return;
  }
  SKIP("Mesa's AMD driver is not installed.");
}

TEST_CASE("Compile statistics are read under each driver's names") {
  constexpr VkStructureType type = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR;
  const auto offer = [](VkPhysicalDeviceFeatures2& all) {
    if (auto* asked = find_in_chain<VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR>(all.pNext, type))
      asked->pipelineExecutableInfo = VK_TRUE;
  };
  FakeDriver fake(FakeDevice{.features = offer, .added_extensions = {{"VK_KHR_pipeline_executable_properties", type}}});
  fake.replace<PFN_vkCreateComputePipelines>(
      "vkCreateComputePipelines", [](auto next, auto device, auto cache, auto count, auto* info, auto... rest) {
        VkComputePipelineCreateInfo plain = *info;
        CHECK(std::exchange(plain.flags, 0) == VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR);
        return next(device, cache, count, &plain, rest...);
      });
  std::vector<std::pair<std::string, std::uint64_t>> told;
  fake.replace<PFN_vkGetPipelineExecutableStatisticsKHR>(
      "vkGetPipelineExecutableStatisticsKHR", [&](auto, auto, auto, auto* count, auto* out) {
        *count = static_cast<std::uint32_t>(told.size());
        for (std::size_t i = 0; out != nullptr && i < told.size(); ++i) {
          told[i].first.copy(out[i].name, 64);
          out[i].format = VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR;
          out[i].value.u64 = told[i].second;
        }
        return VK_SUCCESS;
      });
  const Gpu gpu(fake, {.profiling = true});
  const Kernel kernel(gpu.device, spirv::add_one);
  told = {{"Register Count", 40}, {"Local Memory Size", (1ULL << 36) + 2400}};
  CHECK((compile_statistics(kernel).registers == 40U && compile_statistics(kernel).spills == 2400U));
  told = {{"SGPRs", 16}, {"VGPRs", 24}, {"Spilled VGPRs", 0}};
  CHECK((compile_statistics(kernel).registers == 24U && compile_statistics(kernel).spills == 0U));
  told = {{"Cycles", 7}};
  const CompileStatistics other = compile_statistics(kernel);
  CHECK((!other.registers && !other.spills && other.all.at(0).name == "Cycles" && other.all.at(0).value == 7));
}

TEST_CASE("A real driver's compile statistics") {
  const Gpu gpu(DeviceOptions{.profiling = true});
  if (gpu.device.info().vendor != Vendor::nvidia) SKIP("Checked on NVIDIA's driver only.");
  const CompileStatistics statistics = compile_statistics(Kernel(gpu.device, spirv::add_one));
  CHECK((statistics.registers > 0U && statistics.registers < 64U));
  CHECK(statistics.spills == 0U);
}

TEST_CASE("GPUPerfAPI gets its extensions and handles") {
  struct OpenInfo {
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
  };
  FakeDriver fake(FakeDevice{.hidden_extensions = {"VK_AMD_shader_core_properties"},
                             .added_extensions = {{"VK_AMD_gpa_interface"}, {"VK_AMD_shader_core_properties2"}}});
  const InstanceOptions plain{.get_instance_proc_addr = fake.loader()};
  const Instance instance(gpa_instance_options(plain));
  const Device device(instance, gpa_device_options());
  CHECK((device.has_extension("VK_AMD_shader_core_properties2") &&
         !device.has_extension("VK_AMD_shader_core_properties")));
  const auto info = gpa_context<OpenInfo>(device);
  CHECK((info.instance == instance.handle() && info.physical_device == device.physical_device().handle() &&
         info.device == device.handle()));
  CHECK(refuses([&] { (void)gpa_context<OpenInfo>(Device(instance)); }, unsupported, {"gpa_device_options"}));
  CHECK(refuses([&] { (void)gpa_context<OpenInfo>(Device(Instance(plain), gpa_device_options())); }, unsupported,
                {"gpa_instance_options"}));
}

}  // namespace
