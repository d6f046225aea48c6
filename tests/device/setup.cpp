// Instances, the choice of a device, features and queues.

#include <cmath>
#include <optional>
#include <stdexcept>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <scoria/detail/device/state.hpp>

#include "device/generated/subtract_one.hpp"
#include "support/environment.hpp"
#include "support/gpu.hpp"
#include "support/kernels.hpp"
#include "support/refusal.hpp"

using namespace scoria;
using namespace scoria::test;

namespace {

constexpr VkQueueFlags compute_family = VK_QUEUE_COMPUTE_BIT;
constexpr VkQueueFlags transfer_family = VK_QUEUE_TRANSFER_BIT;

void hide_float64(VkPhysicalDeviceFeatures2& all) { all.features.shaderFloat64 = VK_FALSE; }

FakeOptions three_devices() {
  return {.devices = {{.name = "Soft", .type = VK_PHYSICAL_DEVICE_TYPE_CPU},
                      {.name = "Big RTX 4090", .type = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, .features = hide_float64},
                      {.name = "Small", .type = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU}}};
}

bool adds_one(const Device& device) {
  const Queue queue(device);
  const Buffer<std::uint32_t> values = queue.upload(counting(100));
  queue.submit([&](Commands& cmd) { AddOne{device}(cmd, values); });
  return Queue(device, {.kind = QueueKind::transfer}).download(values) == counting(100, 1);
}

}  // namespace

TEST_CASE("No driver and no device each say what to install") {
  SECTION("no driver") {
    const ScopedVariable old_name("VK_ICD_FILENAMES", "/nonexistent.json");
    const ScopedVariable new_name("VK_DRIVER_FILES", "/nonexistent.json");
    CHECK(refuses([] { Device{}; }, ErrorKind::no_device, {"No Vulkan driver", "mesa-vulkan-drivers"}));
  }
  SECTION("no device") {
    FakeDriver fake(FakeOptions{.devices = {}});
    CHECK(refuses([&] { Gpu{fake}; }, ErrorKind::no_device, {"no device", "Install"}));
    CHECK(fake.live_objects().empty());
  }
  SECTION("an old loader") {
    FakeDriver fake;
    fake.replace<PFN_vkEnumerateInstanceVersion>("vkEnumerateInstanceVersion", [](auto, std::uint32_t* version) {
      *version = VK_API_VERSION_1_1;
      return VK_SUCCESS;
    });
    CHECK(refuses([&] { Gpu{fake}; }, ErrorKind::unsupported, {"loader", "1.2"}));
  }
}

TEST_CASE("A missing layer or instance extension is named") {
  CHECK(refuses([] { Instance({.layers = {"VK_LAYER_none"}}); }, ErrorKind::unsupported, {"VK_LAYER_none"}));
  CHECK(refuses([] { Instance({.extensions = {"VK_KHR_none"}}); }, ErrorKind::unsupported, {"VK_KHR_none"}));
}

TEST_CASE("Validation messages name the object, and a listener that throws does no harm") {
  std::vector<Message> heard;
  const Instance instance({.validation = true, .on_message = [&](const Message& message) {
                             heard.push_back(message);
                             throw std::runtime_error("from the listener");
                           }});
  const Device device(instance);
  const Buffer<std::uint32_t> buffer(device, 4, {.name = "twice filled"});
  Queue(device)
      .submit([&](Commands& cmd) {
        for (int i = 0; i < 2; ++i) device.functions().vkCmdFillBuffer(cmd.handle(), buffer.handle(), 0, 16, 0);
      })
      .wait();
  REQUIRE(heard.size() == 1);
  CHECK(heard[0].severity == Severity::error);
  CHECK(heard[0].id == "SYNC-HAZARD-WRITE-AFTER-WRITE");
  CHECK(heard[0].text.find("twice filled") != std::string::npos);
}

TEST_CASE("A caller's own validation features replace the default ones") {
  const VkValidationFeaturesEXT core_only{VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, nullptr, 0, nullptr, 0, nullptr};
  InstanceOptions options = Validation().options();
  options.next = &core_only;
  FakeDriver fake;
  options.get_instance_proc_addr = fake.loader();
  const void* arrived = nullptr;
  fake.replace<PFN_vkCreateInstance>("vkCreateInstance", [&](auto next, auto info, auto... rest) {
    arrived = find_in_chain<VkValidationFeaturesEXT>(info->pNext, core_only.sType);
    return next(info, rest...);
  });
  const Instance instance(options);
  CHECK(arrived == &core_only);
}

TEST_CASE("The best device that fits is chosen, unless the caller or SCORIA_DEVICE says otherwise") {
  const ScopedVariable unset("SCORIA_DEVICE", "");
  FakeDriver fake(three_devices());
  const Instance instance(Validation(&fake).options());
  const auto chosen = [&](const DeviceOptions& options) { return Device(instance, options).info().name; };
  const auto chosen_with = [&](const char* variable, const DeviceOptions& options = {}) {
    const ScopedVariable set("SCORIA_DEVICE", variable);
    return chosen(options);
  };

  CHECK(chosen({}) == "Big RTX 4090");
  CHECK(chosen({.required = {Feature::float64}}) == "Small");
  CHECK(chosen({.index = 0}) == "Soft");
  CHECK(chosen({.name = "s"}) == "Small");
  CHECK(chosen_with("0") == "Soft");
  CHECK(chosen_with(" sOFt\r\n") == "Soft");
  CHECK(chosen_with("4090") == "Big RTX 4090");
  CHECK(chosen_with("0", {.index = 2}) == "Small");
  CHECK(refuses([&] { chosen_with("9"); }, ErrorKind::no_device, {"SCORIA_DEVICE=9", "0 \"Soft\"", "2 \"Small\""}));
  CHECK(refuses([&] { chosen_with("-1"); }, ErrorKind::no_device, {"SCORIA_DEVICE=-1"}));
  CHECK(refuses([&] { chosen({.required = {Feature::float64}, .index = 1}); }, ErrorKind::no_device,
                {"\"Big RTX 4090\": needs Feature::float64", "\"Soft\": does not match"}));
  for (const PhysicalDevice& physical : instance.physical_devices()) CHECK(adds_one(Device(physical)));
}

TEST_CASE("Each device that is turned down gets its reason") {
  const auto old = [](VkPhysicalDeviceProperties2& all) { all.properties.apiVersion = VK_API_VERSION_1_1; };
  const auto no_addresses = [](VkPhysicalDeviceFeatures2& all) {
    auto* feature = find_in_chain<VkPhysicalDeviceBufferDeviceAddressFeatures>(
        &all, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_BUFFER_DEVICE_ADDRESS_FEATURES);
    if (feature != nullptr) feature->bufferDeviceAddress = VK_FALSE;
  };
  const ScopedVariable unset("SCORIA_DEVICE", "");
  FakeDriver fake(FakeOptions{.devices = {{.name = "A", .properties = old},
                                          {.name = "B", .features = no_addresses},
                                          {.name = "C", .families = {{transfer_family}}},
                                          {.name = "D"}}});
  CHECK(refuses([&] { Gpu(fake, {.required_extensions = {"VK_KHR_none"}}); }, ErrorKind::no_device,
                {"\"A\": needs Vulkan 1.2", "\"B\": needs Feature::buffer_device_address",
                 "\"C\": needs a compute queue", "\"D\": needs VK_KHR_none"}));
}

TEST_CASE("Any arrangement of queue families works") {
  const auto families =
      GENERATE(std::vector<FakeFamily>{{}}, std::vector<FakeFamily>{{compute_family}},
               std::vector<FakeFamily>{{transfer_family, 3}, {VK_QUEUE_GRAPHICS_BIT}, {compute_family}},
               std::vector<FakeFamily>{{}, {compute_family, 8}, {transfer_family}});
  FakeDriver fake(FakeOptions{.devices = {{.families = families}}, .slow = true});
  Gpu gpu(fake);
  CHECK(adds_one(gpu.device));
  CHECK((families[gpu.queue.family()].flags & compute_family) != 0);
  CHECK((families[Queue(gpu.device, {.index = 77}).family()].flags & compute_family) != 0);
  CHECK(refuses([&] { Device(gpu.instance, {.compute_queues = 0}); }, ErrorKind::invalid_argument, {"at least one"}));
  CHECK(refuses([&] { Device(gpu.instance, {.compute_queues = 9}); }, ErrorKind::invalid_argument, {"at most 8"}));
}

TEST_CASE("An NVIDIA device gets no queue of the graphics family") {
  FakeDriver fake(FakeDevice{.vendor = 0x10DE, .families = {{}, {compute_family}}});
  const Gpu gpu(fake);
  CHECK(gpu.device.state().families == std::vector<std::uint32_t>{1});
}

TEST_CASE("Feature::float64 computes in double precision") {
  Gpu gpu({.required = {Feature::float64}});
  const Buffer<double> value = gpu.queue.upload(std::vector{1 + 0x1p-40});
  const Kernel subtract_one(gpu.device, spirv::subtract_one);
  gpu.queue.submit([&](Commands& cmd) { subtract_one(cmd, Groups{1}, value); });
  CHECK(gpu.queue.download(value) == std::vector{0x1p-40});
}

TEST_CASE("Optional features and extensions are on only where the device has them") {
  FakeDriver fake(FakeDevice{.features = hide_float64, .added_extensions = {{"VK_KHR_portability_subset"}}});
  Gpu gpu(fake, {.optional = {Feature::float64, Feature::robust_buffer_access},
                 .optional_extensions = {"VK_KHR_none", "VK_KHR_shader_clock"}});
  CHECK_FALSE(gpu.device.has(Feature::float64));
  CHECK(gpu.device.has(Feature::robust_buffer_access));
  CHECK_FALSE(Device(gpu.instance).has(Feature::robust_buffer_access));
  CHECK_FALSE(gpu.device.has_extension("VK_KHR_none"));
  CHECK(gpu.device.has_extension("VK_KHR_shader_clock"));
  CHECK(gpu.device.has_extension("VK_KHR_portability_subset"));
  CHECK(refuses([&] { Device(gpu.device.physical_device(), {.required = {Feature::float64}}); }, ErrorKind::unsupported,
                {"Feature::float64"}));
}

TEST_CASE("A caller's feature chain reaches the device, merged with what Scoria needs") {
  VkPhysicalDeviceVulkan12Features arrived{};
  FakeDriver fake;
  fake.replace<PFN_vkCreateDevice>("vkCreateDevice", [&](auto next, auto physical, auto info, auto... rest) {
    arrived = *find_in_chain<VkPhysicalDeviceVulkan12Features>(info->pNext,
                                                               VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    return next(physical, info, rest...);
  });
  VkPhysicalDeviceVulkan12Features v12{};
  v12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES;
  v12.imagelessFramebuffer = VK_TRUE;
  VkPhysicalDeviceFeatures2 core{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v12, {}};
  core.features.robustBufferAccess = VK_TRUE;

  Gpu gpu(fake, {.feature_chain = &core});
  CHECK(arrived.imagelessFramebuffer == VK_TRUE);
  CHECK(arrived.timelineSemaphore == VK_TRUE);
  CHECK(gpu.device.has(Feature::robust_buffer_access));
  CHECK(core.pNext == &v12);
  CHECK(v12.pNext == nullptr);
  CHECK(adds_one(gpu.device));
}

TEST_CASE("A device goes on when another, of another instance, is destroyed") {
  std::optional<Gpu> first(std::in_place);
  Gpu second;
  {
    const Buffer<std::uint32_t> foreign(first->device, 4);
    CHECK(refuses([&] { (void)second.queue.download(foreign); }, ErrorKind::invalid_argument, {"another Device"}));
  }
  CHECK(adds_one(first->device));
  first.reset();
  CHECK(adds_one(second.device));
}

TEST_CASE("A device newer than its instance reports the instance's version with its own patch") {
  FakeDriver fake(
      FakeDevice{.properties = [](auto& all) { all.properties.apiVersion = VK_MAKE_API_VERSION(0, 1, 9, 77); }});
  const Instance instance({.get_instance_proc_addr = fake.loader()});
  CHECK(instance.physical_devices().front().info().api_version == VK_MAKE_API_VERSION(0, 1, 3, 77));
}

TEST_CASE("Moving a shared handle leaves both usable") {
  Gpu gpu;
  const auto survives_a_move = [](auto& source) {
    const auto moved = std::move(source);      // NOLINT(performance-move-const-arg)
    return source.handle() == moved.handle();  // NOLINT(bugprone-use-after-move)
  };
  CHECK(survives_a_move(gpu.instance));
  CHECK(survives_a_move(gpu.device));
  CHECK(survives_a_move(gpu.queue));
}
