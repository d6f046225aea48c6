// Modules in the shapes that Slang and DXC emit, and the capabilities and extensions that a module may declare.

#include <spirv-tools/libspirv.h>

#include <cstdint>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <scoria/kernel/kernel.hpp>

#include "support/gpu.hpp"
#include "support/host.hpp"
#include "support/refusal.hpp"

namespace {

using namespace scoria;
using test::Gpu;
using test::refuses;
using Words = std::vector<std::uint32_t>;

Words assemble(const std::string& text) {
  spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_2);
  spv_binary binary = nullptr;
  spv_diagnostic diagnostic = nullptr;
  spvTextToBinary(context, text.data(), text.size(), &binary, &diagnostic);
  const std::string error = diagnostic != nullptr ? diagnostic->error : "";
  Words words = binary != nullptr ? Words(binary->code, binary->code + binary->wordCount) : Words();
  spvBinaryDestroy(binary);
  spvDiagnosticDestroy(diagnostic);
  spvContextDestroy(context);
  REQUIRE(error == "");  // NOLINT(readability-container-size-empty): this shows the text
  return words;
}

/// An empty shader that declares `head`.
Words declaring(const std::string& head) {
  return assemble("OpCapability Shader\n" + head + R"(
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %main = OpFunction %void None %signature
    %entry = OpLabel
    OpReturn
    OpFunctionEnd)");
}

/// Two RWStructuredBuffer<uint>, each followed by its counter: b[0] = a[0] + 1. With `reflect`, as under -fspv-reflect
/// and without names for the counters; with `counts`, it also increments a's counter.
Words dxc_buffers(bool reflect, bool counts) {
  const std::string extensions = R"(
    OpExtension "SPV_GOOGLE_hlsl_functionality1"
    OpExtension "SPV_GOOGLE_user_type")";
  const std::string annotations = R"(
    OpDecorateId %a CounterBuffer %a_counter
    OpDecorateId %b CounterBuffer %b_counter
    OpDecorateString %id UserSemantic "SV_DispatchThreadID"
    OpDecorateString %a UserTypeGOOGLE "rwstructuredbuffer:<uint>"
    OpMemberDecorateString %buffer 0 UserTypeGOOGLE "uint")";
  const std::string names = R"(
    OpName %a_counter "counter.var.a"
    OpName %b_counter "counter.var.b")";
  const std::string increment = R"(
    %count = OpAccessChain %to_uint %a_counter %0
    %before = OpAtomicIAdd %uint %count %1 %0 %1)";
  return assemble("OpCapability Shader" + (reflect ? extensions : "") + R"(
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %id %a %a_counter %b %b_counter
    OpExecutionMode %main LocalSize 1 1 1
    OpName %a "a"
    OpName %b "b")" +
                  (reflect ? annotations : names) + R"(
    OpDecorate %id BuiltIn GlobalInvocationId
    OpDecorate %a DescriptorSet 0
    OpDecorate %a Binding 0
    OpDecorate %a_counter DescriptorSet 0
    OpDecorate %a_counter Binding 1
    OpDecorate %b DescriptorSet 0
    OpDecorate %b Binding 2
    OpDecorate %b_counter DescriptorSet 0
    OpDecorate %b_counter Binding 3
    OpDecorate %array ArrayStride 4
    OpMemberDecorate %buffer 0 Offset 0
    OpDecorate %buffer Block
    OpMemberDecorate %counter 0 Offset 0
    OpDecorate %counter Block
    %uint = OpTypeInt 32 0
    %0 = OpConstant %uint 0
    %1 = OpConstant %uint 1
    %uint3 = OpTypeVector %uint 3
    %to_id = OpTypePointer Input %uint3
    %array = OpTypeRuntimeArray %uint
    %buffer = OpTypeStruct %array
    %counter = OpTypeStruct %uint
    %to_buffer = OpTypePointer StorageBuffer %buffer
    %to_counter = OpTypePointer StorageBuffer %counter
    %to_uint = OpTypePointer StorageBuffer %uint
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %id = OpVariable %to_id Input
    %a = OpVariable %to_buffer StorageBuffer
    %a_counter = OpVariable %to_counter StorageBuffer
    %b = OpVariable %to_buffer StorageBuffer
    %b_counter = OpVariable %to_counter StorageBuffer
    %main = OpFunction %void None %signature
    %entry = OpLabel
    %from = OpAccessChain %to_uint %a %0 %0
    %value = OpLoad %uint %from
    %sum = OpIAdd %uint %value %1
    %to = OpAccessChain %to_uint %b %0 %0
    OpStore %to %sum)" +
                  (counts ? increment : "") + R"(
    OpReturn
    OpFunctionEnd)");
}

/// An RWTexture2D<float>, which has no format and comes with both capabilities. It stores 5, or doubles the texel.
Words slang_texture(bool reads) {
  const std::string doubled = "%old = OpImageRead %float4 %loaded %origin\n%texel = OpFAdd %float4 %old %old";
  return assemble(R"(
    OpCapability StorageImageReadWithoutFormat
    OpCapability StorageImageWriteWithoutFormat
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %texture
    OpExecutionMode %main LocalSize 1 1 1
    OpName %texture "texture"
    OpDecorate %texture Binding 0
    OpDecorate %texture DescriptorSet 0
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %float = OpTypeFloat 32
    %float4 = OpTypeVector %float 4
    %uint = OpTypeInt 32 0
    %uint2 = OpTypeVector %uint 2
    %origin = OpConstantNull %uint2
    %5 = OpConstant %float 5
    %image = OpTypeImage %float 2D 2 0 0 2 Unknown
    %to_image = OpTypePointer UniformConstant %image
    %texture = OpVariable %to_image UniformConstant
    %main = OpFunction %void None %signature
    %entry = OpLabel
    %loaded = OpLoad %image %texture
    )" + (reads ? doubled : "%texel = OpCompositeConstruct %float4 %5 %5 %5 %5") +
                  R"(
    OpImageWrite %loaded %origin %texel
    OpReturn
    OpFunctionEnd)");
}

test::Refusal refuses_module(const Device& device, const Words& words, std::string_view text) {
  return refuses([&] { Kernel(device, words); }, ErrorKind::unsupported, {text});
}

}  // namespace

TEST_CASE("HLSL's counters need no argument unless the code uses them, and its annotations need no extension") {
  const bool reflect = GENERATE(false, true);
  test::FakeDriver fake(test::FakeDevice{.hidden_extensions = {reflect ? "none" : "VK_KHR_push_descriptor"}});
  const Gpu gpu(fake);
  const Kernel plain(gpu.device, dxc_buffers(reflect, false));
  const Kernel counting(gpu.device, dxc_buffers(reflect, true));
  const Buffer<std::uint32_t> a = gpu.queue.upload(Words{10});
  const Buffer<std::uint32_t> b(gpu.device, 1);
  const Buffer<std::uint32_t> counter = gpu.queue.upload(Words{0});
  gpu.queue.submit([&](Commands& cmd) {
    plain(cmd, Groups{1}, a, b);
    plain(cmd, Groups{1}, b, counter, a, counter);
    plain(cmd, Groups{1}, std::vector{a.span(), b.span()});
    counting(cmd, Groups{1}, b, counter, a);
    CHECK(refuses([&] { plain(cmd, Groups{1}, a); }, ErrorKind::invalid_argument,
                  {"binding 2 (b) has no argument", "take 2, but 1"}));
    CHECK(refuses([&] { counting(cmd, Groups{1}, a, b); }, ErrorKind::invalid_argument, {"take 3, but 2"}));
  });
  CHECK(gpu.queue.download(a) == Words{14});
  CHECK(gpu.queue.download(counter) == Words{1});
}

TEST_CASE("on Vulkan 1.3 an image with no format needs no feature, only a format that allows it") {
  const bool format_allows_reads = GENERATE(true, false);
  test::FakeDriver fake(test::FakeDevice{.features = [](auto& all) {
    all.features.shaderStorageImageReadWithoutFormat = VK_FALSE;
    all.features.shaderStorageImageWriteWithoutFormat = VK_FALSE;
  }});
  bool readable = false;
  fake.replace<PFN_vkGetPhysicalDeviceFormatProperties2>(
      "vkGetPhysicalDeviceFormatProperties2", [&](auto next, VkPhysicalDevice device, VkFormat format, auto* all) {
        next(device, format, all);
        auto& flags = test::find_in_chain<VkFormatProperties3>(all->pNext, VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3)
                          ->optimalTilingFeatures;
        if (!format_allows_reads) flags &= ~VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT;
        readable = (flags & VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT) != 0;
      });
  const Gpu gpu(fake);
  const Kernel store(gpu.device, slang_texture(false));
  const Kernel twice(gpu.device, slang_texture(true));
  const Image<float, 2> image(gpu.device, {1, 1});
  gpu.queue.submit([&](Commands& cmd) {
    store(cmd, Groups{1}, image);
    if (readable) return twice(cmd, Groups{1}, image);
    CHECK(refuses([&] { twice(cmd, Groups{1}, image); }, ErrorKind::unsupported,
                  {"(texture)", "cannot read VK_FORMAT_R32_SFLOAT"}));
  });
  CHECK(gpu.queue.download(image) == std::vector{readable ? 10.0F : 5.0F});
}

TEST_CASE("a capability or extension that the device does not take is refused by name") {
  test::FakeDriver fake(test::FakeDevice{.properties = [](VkPhysicalDeviceProperties2& all) {
    constexpr auto type = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES;
    if (auto* controls = test::find_in_chain<VkPhysicalDeviceFloatControlsProperties>(all.pNext, type)) {
      controls->shaderRoundingModeRTZFloat16 = controls->shaderRoundingModeRTZFloat32 = VK_FALSE;
      controls->shaderRoundingModeRTZFloat64 = VK_FALSE;
    }
  }});
  const Gpu gpu(fake);
  const auto refused = [&](const std::string& head, std::string_view text) {
    return refuses_module(gpu.device, declaring(head), text);
  };
  CHECK(refused("OpExtension \"SPV_KHR_ray_tracing\"",
                "SPV_KHR_ray_tracing needs the extension VK_KHR_ray_tracing_pipeline"));
  CHECK(refused("OpExtension \"SPV_ACME_magic\"", "SPV_ACME_magic is no extension"));
  CHECK(refused("OpCapability RayQueryKHR", "RayQueryKHR needs the extension VK_KHR_ray_query"));
  CHECK(refused("OpCapability Geometry", "Geometry needs Vulkan's feature geometryShader"));
  CHECK(refused("OpCapability RoundingModeRTZ", "RoundingModeRTZ needs shaderRoundingModeRTZ"));
  CHECK(refused("OpCapability Kernel", "numbered 6"));
  CHECK(fake.calls("vkCreateShaderModule") == 0);
}

TEST_CASE("every way of enabling a capability or an extension counts") {
  test::FakeDriver fake;
  const Words demotes =
      declaring("OpCapability DemoteToHelperInvocation\nOpExtension \"SPV_EXT_demote_to_helper_invocation\"");
  {
    const Gpu gpu(fake);
    CHECK(refuses_module(gpu.device, demotes, "shaderDemoteToHelperInvocation"));
    CHECK_NOTHROW(Kernel(gpu.device, declaring("OpCapability SignedZeroInfNanPreserve")));
    CHECK_NOTHROW(Kernel(gpu.device, declaring("OpCapability ImageGatherExtended")));
    CHECK_NOTHROW(
        Kernel(gpu.device, declaring("OpCapability DotProduct\nOpExtension \"SPV_KHR_integer_dot_product\"")));
    CHECK_NOTHROW(Kernel(gpu.device, declaring("OpExtension \"SPV_EXT_physical_storage_buffer\"")));
  }
  VkPhysicalDeviceShaderDemoteToHelperInvocationFeatures own{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES, nullptr, VK_TRUE};
  CHECK_NOTHROW(Kernel(Gpu(fake, {.feature_chain = &own}).device, demotes));
  VkPhysicalDeviceVulkan13Features gathered{};
  gathered.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES;
  gathered.shaderDemoteToHelperInvocation = VK_TRUE;
  CHECK_NOTHROW(Kernel(Gpu(fake, {.feature_chain = &gathered}).device, demotes));
}

TEST_CASE("an extension that is newer than the table goes by its name") {
  test::FakeDriver fake(test::FakeDevice{.added_extensions = {{"VK_ACME_shader_magic"}}});
  // The real driver and the layers must not see it.
  fake.replace<PFN_vkCreateShaderModule>("vkCreateShaderModule", [](auto... /*all*/) { return VK_ERROR_UNKNOWN; });
  const Gpu gpu(fake, {.required_extensions = {"VK_ACME_shader_magic"}});
  const Words words = declaring("OpCapability !70000\nOpExtension \"SPV_ACME_magic\"");
  CHECK(refuses([&] { Kernel(gpu.device, words); }, ErrorKind::vulkan, {"vkCreateShaderModule"}));
}

TEST_CASE("a host's device is held to the Features and extensions that it names, and trusted for the rest") {
  test::FakeDriver fake;
  fake.replace<PFN_vkCreateShaderModule>("vkCreateShaderModule", [](auto... /*all*/) { return VK_ERROR_UNKNOWN; });
  test::Host host(fake, Requirements{{Feature::timeline_semaphore, Feature::buffer_device_address}, {}});
  host.about.api_version = VK_API_VERSION_1_2;
  const Device device = Device::wrap(host.about);
  CHECK(refuses_module(device, slang_texture(false), "Feature::image_read_without_format"));
  CHECK(refuses_module(device, declaring("OpCapability Int64Atomics"), "Feature::int64_atomics"));
  CHECK(refuses_module(device, declaring("OpCapability RayQueryKHR"), "VK_KHR_ray_query"));
  const Words trusted = declaring("OpCapability Geometry\nOpCapability ImageGatherExtended");
  CHECK(refuses([&] { Kernel(device, trusted); }, ErrorKind::vulkan, {"vkCreateShaderModule"}));
}
