#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include "support/gpu.hpp"
#include "support/json.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;

const std::vector<std::string> core_extensions{"VK_NV_shader_sm_builtins", "VK_NV_cuda_kernel_launch",
                                               "VK_EXT_memory_budget", "VK_AMD_shader_core_properties",
                                               "VK_AMD_shader_core_properties2"};

/// It has none of the extensions that tell of a chip, but for `extension`.
FakeDevice chip(std::uint32_t vendor, std::uint32_t id, const std::string& extension = {},
                const std::function<void(void*)>& tell = {}) {
  FakeDevice device{
      .type = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, .vendor = vendor, .hidden_extensions = core_extensions};
  if (!extension.empty()) device.added_extensions = {{extension}};
  device.properties = [id, tell](VkPhysicalDeviceProperties2& all) {
    all.properties.deviceID = id;
    if (tell && all.pNext != nullptr) tell(all.pNext);
  };
  return device;
}

std::vector<DeviceInfo> infos_on(const FakeDriver& fake) {
  std::vector<DeviceInfo> infos;
  for (const PhysicalDevice& device : Instance({.get_instance_proc_addr = fake.loader()}).physical_devices()) {
    infos.push_back(device.info());
  }
  return infos;
}

std::vector<DeviceInfo> infos_of(std::vector<FakeDevice> devices) {
  return infos_on(FakeDriver(FakeOptions{.devices = std::move(devices)}));
}

TEST_CASE("Products are known by their PCI IDs") {
  struct Product {
    const char* name;
    std::uint32_t vendor;
    std::uint32_t id;
    std::string expected;
  };
  const std::vector<Product> products{{"GTX 680", 0x10DE, 0x1180, "NVIDIA Kepler 3.0"},
                                      {"Tesla K80", 0x10DE, 0x102D, "NVIDIA Kepler 3.7"},
                                      {"GTX 750 Ti", 0x10DE, 0x1380, "NVIDIA Maxwell 5.0"},
                                      {"GTX 980", 0x10DE, 0x13C0, "NVIDIA Maxwell 5.2"},
                                      {"Tesla P100", 0x10DE, 0x15F8, "NVIDIA Pascal 6.0"},
                                      {"GTX 1080", 0x10DE, 0x1B80, "NVIDIA Pascal 6.1"},
                                      {"Titan V", 0x10DE, 0x1D81, "NVIDIA Volta 7.0"},
                                      {"GTX 1660", 0x10DE, 0x2184, "NVIDIA Turing 7.5"},
                                      {"A100", 0x10DE, 0x20B0, "NVIDIA Ampere 8.0"},
                                      {"RTX 3090", 0x10DE, 0x2204, "NVIDIA Ampere 8.6"},
                                      {"RTX 4090", 0x10DE, 0x2684, "NVIDIA Ada 8.9"},
                                      {"H100", 0x10DE, 0x2330, "NVIDIA Hopper 9.0"},
                                      {"RTX 5090", 0x10DE, 0x2B85, "NVIDIA Blackwell 12.0"},
                                      {"GTX 560 Ti", 0x10DE, 0x1200, "NVIDIA unknown"},
                                      {"RX 580", 0x1002, 0x67DF, "AMD GCN"},
                                      {"RX 5700", 0x1002, 0x731F, "AMD RDNA 1"},
                                      {"Steam Deck", 0x1002, 0x163F, "AMD RDNA 2"},
                                      {"RX 7900", 0x1002, 0x744C, "AMD RDNA 3"},
                                      {"RX 9070", 0x1002, 0x7550, "AMD RDNA 4"},
                                      {"HD 6970", 0x1002, 0x6718, "AMD unknown"},
                                      {"HD 4600", 0x8086, 0x0412, "Intel Haswell"},
                                      {"HD 5500", 0x8086, 0x1616, "Intel Gen8"},
                                      {"UHD 630", 0x8086, 0x3E92, "Intel Gen9"},
                                      {"Iris Plus G7", 0x8086, 0x8A52, "Intel Gen11"},
                                      {"Iris Xe", 0x8086, 0x9A49, "Intel Xe-LP"},
                                      {"Arc A770", 0x8086, 0x56A0, "Intel Xe-HPG"},
                                      {"Meteor Lake", 0x8086, 0x7D55, "Intel Xe-LPG"},
                                      {"Arc B580", 0x8086, 0xE20B, "Intel Xe2"},
                                      {"M1", 0x106B, 1, "Apple Apple"},
                                      {"Mali-G78", 0x13B5, 0x92020010, "Arm Mali"},
                                      {"Adreno 740", 0x5143, 0x43050A01, "Qualcomm Adreno"},
                                      {"another's 0x2330", 0x1234, 0x2330, "unknown unknown"}};
  std::vector<FakeDevice> devices;
  devices.reserve(products.size());
  for (const Product& product : products) devices.push_back(chip(product.vendor, product.id));
  const std::vector<DeviceInfo> infos = infos_of(devices);
  for (std::size_t i = 0; i < products.size(); ++i) {
    const DeviceInfo& info = infos.at(i);
    std::ostringstream found;
    found << to_string(info.vendor) << ' ' << to_string(info.architecture);
    if (info.compute_capability)
      found << ' ' << info.compute_capability->major_version << '.' << info.compute_capability->minor_version;
    INFO(products[i].name);
    CHECK(found.str() == products[i].expected);
    CHECK((!info.compute_units && !info.clock_mhz && !info.heaps.at(0).budget));
  }
}

template <class T, VkStructureType Type, class Fill>
std::function<void(void*)> telling(Fill fill) {
  return [fill](void* chain) {
    if (T* asked = find_in_chain<T>(chain, Type)) fill(*asked);
  };
}

TEST_CASE("Compute units and a new chip's capability come from the vendors' extensions") {
  struct Launch {
    VkBaseOutStructure header;
    std::uint32_t minor_then_major[2];
  };
  const std::vector<DeviceInfo> infos = infos_of({
      chip(0x10DE, 0x2330, "VK_NV_shader_sm_builtins",
           telling<VkPhysicalDeviceShaderSMBuiltinsPropertiesNV,
                   VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SM_BUILTINS_PROPERTIES_NV>(
               [](auto& told) { told.shaderSMCount = 132; })),
      chip(0x1002, 0x73BF, "VK_AMD_shader_core_properties2",
           telling<VkPhysicalDeviceShaderCoreProperties2AMD,
                   VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_2_AMD>(
               [](auto& told) { told.activeComputeUnitCount = 72; })),
      chip(0x1002, 0x67DF, "VK_AMD_shader_core_properties",
           telling<VkPhysicalDeviceShaderCorePropertiesAMD,
                   VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_AMD>([](auto& told) {
             told.shaderEngineCount = 4;
             told.shaderArraysPerEngineCount = 1;
             told.computeUnitsPerShaderArray = 9;
           })),
      chip(0x13B5, 1, "VK_ARM_shader_core_builtins",
           telling<VkPhysicalDeviceShaderCoreBuiltinsPropertiesARM,
                   VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_BUILTINS_PROPERTIES_ARM>(
               [](auto& told) { told.shaderCoreCount = 14; })),
      chip(0x10DE, 0xFFFF, "VK_NV_cuda_kernel_launch",
           telling<Launch, static_cast<VkStructureType>(1000307004)>([](auto& told) {
             told.minor_then_major[0] = 1;
             told.minor_then_major[1] = 12;
           })),
  });
  CHECK(infos[0].compute_units == 132U);
  CHECK(infos[1].compute_units == 72U);
  CHECK(infos[2].compute_units == 36U);
  CHECK(infos[3].compute_units == 14U);
  CHECK(infos[4].compute_capability == ComputeCapability{12, 1});
  CHECK(infos[4].architecture == Architecture::nvidia_blackwell);
}

TEST_CASE("Heaps have a budget where the driver tells it") {
  FakeDevice device = chip(1, 1, "VK_EXT_memory_budget");
  device.memory_types = {{VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT, 4000}, {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 3000}};
  FakeDriver fake(device);
  fake.replace<PFN_vkGetPhysicalDeviceMemoryProperties2>(
      "vkGetPhysicalDeviceMemoryProperties2", [](auto, auto, auto* out) {
        static_cast<VkPhysicalDeviceMemoryBudgetPropertiesEXT*>(out->pNext)->heapBudget[1] = 2500;
      });
  const DeviceInfo info = infos_on(fake).at(0);
  REQUIRE(info.heaps.size() == 2);
  CHECK((info.heaps[0].bytes == 4000 && !info.heaps[0].device_local));
  CHECK(info.heaps[1].budget == 2500U);
  CHECK(info.local_memory() == 3000);
}

TEST_CASE("Devices are equal across instances and ordered by preference") {
  CHECK(Instance().physical_devices() == Instance().physical_devices());

  const auto with_memory = [](const char* name, VkPhysicalDeviceType type, VkDeviceSize bytes) {
    return FakeDevice{.name = name, .type = type, .memory_types = {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, bytes}}};
  };
  std::vector<DeviceInfo> infos = infos_of({with_memory("b", VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, 2),
                                            with_memory("c", VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, 1),
                                            with_memory("d", VK_PHYSICAL_DEVICE_TYPE_CPU, 9),
                                            with_memory("a", VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, 8)});
  CHECK(infos[3].architecture != Architecture::cpu);
  CHECK(infos[2].architecture == Architecture::cpu);
  CHECK((infos[2] < infos[3] && infos[3] < infos[1] && infos[1] < infos[0]));
  DeviceInfo twin = infos[0];
  twin.uuid[15] ^= 1U;
  CHECK(twin != infos[0]);
}

TEST_CASE("A device prints as text and as JSON, whatever its name") {
  FakeDevice device = chip(0x10DE, 0x2330);
  device.name = "\"Ünï\\code\"\n\t图";
  device.limits = [](VkPhysicalDeviceLimits& limits) { limits.maxComputeSharedMemorySize = 12345; };
  DeviceInfo info = infos_of({device}).at(0);
  for (std::size_t i = 0; i < info.uuid.size(); ++i) info.uuid[i] = static_cast<std::uint8_t>(17 * i);

  const picojson::value json = parse_json(to_json(info));
  CHECK(json.get("name").to_str() == device.name);
  CHECK(json.get("architecture").to_str() == "Hopper");
  CHECK(json.get("compute_capability").to_str() == "9.0");
  CHECK(json.get("uuid").to_str() == "00112233-4455-6677-8899-aabbccddeeff");
  CHECK(json.get("shared_memory_bytes").to_str() == "12345");
  CHECK(json.get("address_bits").to_str() == "64");
  CHECK((json.contains("compute_units") && json.get("compute_units").is<picojson::null>()));
  CHECK(json.get("extensions").get<picojson::array>().size() == info.extensions.size());
  CHECK(json.get("heaps").get(0).get("bytes").get<double>() == static_cast<double>(info.heaps[0].bytes));

  std::ostringstream text;
  text << info;
  CHECK(text.str().starts_with("\"Ünï\\code\"\\u000a\\u0009图\n  type                discrete GPU\n"));
  CHECK(text.str().find("12345 bytes") != std::string::npos);
  CHECK(text.str().find("compute units") == std::string::npos);
}

}  // namespace
