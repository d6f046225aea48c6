#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <numeric>
#include <string>
#include <vector>

#include <scoria/glsl.hpp>
#include <scoria/kernel/kernel.hpp>

#include "support/environment.hpp"
#include "support/gpu.hpp"
#include "support/host.hpp"
#include "support/refusal.hpp"
#include "support/temporary_folder.hpp"

namespace {

using namespace scoria;
using test::Gpu;
using test::refuses;
using Words = std::vector<std::uint32_t>;

Words shader(const std::string& body) { return compile_glsl("#version 460\n" + body); }

const Words& saxpy_shader() {
  static const Words words = shader(R"(layout(local_size_x = 64) in;
    layout(binding = 0) readonly buffer X { float at[]; } x;
    layout(binding = 1) buffer Y { float at[]; } y;
    layout(push_constant) uniform Parameters { float a; uint n; };
    void main() { uint i = gl_GlobalInvocationID.x; if (i < n) y.at[i] += a * x.at[i]; })");
  return words;
}

std::vector<float> run_saxpy(const Queue& queue, const Kernel& saxpy) {
  const Buffer<float> x = queue.upload(std::vector{1.0F, 2.0F, 3.0F});
  const Buffer<float> y = queue.upload(std::vector{10.0F, 20.0F, 30.0F});
  queue.submit([&](Commands& cmd) { saxpy(cmd, Threads{3}, x, y, 2.0F, 3U); });
  return queue.download(y);
}

const std::vector<float> saxpy_result{12, 24, 36};

}  // namespace

TEST_CASE("a kernel runs with push descriptors and without") {
  const bool pushes = GENERATE(true, false);
  test::FakeDriver fake(test::FakeDevice{.hidden_extensions = {pushes ? "none" : "VK_KHR_push_descriptor"}});
  const Gpu gpu(fake);
  CHECK(run_saxpy(gpu.queue, Kernel(gpu.device, saxpy_shader())) == saxpy_result);
  CHECK(fake.calls("vkCmdPushDescriptorSetKHR") == (pushes ? 1 : 0));
}

TEST_CASE("a pipeline is bound again wherever something else may have been") {
  test::FakeDriver fake;
  // Not a Gpu, whose observer asks for the command buffer.
  const test::Validation validation(&fake);
  const Device device{Instance(validation.options())};
  const Queue queue(device);
  const Kernel saxpy(device, saxpy_shader());
  const Kernel other(device, shader("void main() {}"));
  const Buffer<float> x = queue.upload(std::vector{1.0F});
  const Buffer<float> y = queue.upload(std::vector{0.0F});
  const auto bind_other = [&](VkCommandBuffer buffer) {
    device.functions().vkCmdBindPipeline(buffer, VK_PIPELINE_BIND_POINT_COMPUTE, other.handle());
  };
  queue.submit([&](Commands& cmd) {
    const auto add = [&] { saxpy(cmd, Threads{1}, x, y, 1.0F, 1U); };
    add();
    add();
    CHECK(fake.calls("vkCmdBindPipeline") == 1);
    other(cmd, Threads{1});
    add();
    cmd.declare("raw", {}, bind_other);
    add();
    VkCommandBuffer kept = cmd.handle();
    add();
    bind_other(kept);
    add();
  });
  CHECK(queue.download(y)[0] == 6);
}

TEST_CASE("a kernel compiled from HLSL, with an entry point of its own name") {
  const char* source = R"(
    StructuredBuffer<float> x : register(t0);
    RWStructuredBuffer<float> y : register(u1);
    struct Parameters { float a; uint n; };
    [[vk::push_constant]] ConstantBuffer<Parameters> parameters;
    [numthreads(2, 1, 1)]
    void saxpy(uint3 id : SV_DispatchThreadID) { if (id.x < parameters.n) y[id.x] += parameters.a * x[id.x]; })";
  glslang::InitializeProcess();
  glslang::TShader hlsl(EShLangCompute);
  hlsl.setStrings(&source, 1);
  hlsl.setEntryPoint("saxpy");
  hlsl.setEnvInput(glslang::EShSourceHlsl, EShLangCompute, glslang::EShClientVulkan, 100);
  hlsl.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_0);
  hlsl.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
  REQUIRE(hlsl.parse(GetDefaultResources(), 100, false, EShMsgReadHlsl));
  glslang::TProgram program;
  program.addShader(&hlsl);
  REQUIRE(program.link(EShMsgReadHlsl));
  Words words;
  glslang::GlslangToSpv(*program.getIntermediate(EShLangCompute), words);

  const Gpu gpu;
  const Kernel kernel(gpu.device, words);
  CHECK(kernel.reflection().entry_point == "saxpy");
  CHECK(kernel.reflection().bindings.at(0).access == Access::read);
  CHECK(run_saxpy(gpu.queue, kernel) == saxpy_result);
}

TEST_CASE("a wrong argument is refused by its binding's name, and the list goes on") {
  const Gpu gpu;
  const Kernel saxpy(gpu.device, saxpy_shader(), {.name = "saxpy"});
  const Buffer<float> x = gpu.queue.upload(std::vector(64, 1.0F));
  const Buffer<float> y = gpu.queue.upload(std::vector(64, 5.0F));
  const Image<float, 2> image(gpu.device, {2, 2});
  const Sampler sampler(gpu.device);
  const Buffer<std::array<std::uint16_t, 3>> odd(gpu.device, 8);
  gpu.queue.submit([&](Commands& cmd) {
    const auto refused = [&](std::string_view words, const auto&... arguments) {
      return refuses([&] { saxpy(cmd, Threads{64}, arguments...); }, ErrorKind::invalid_argument, {words});
    };
    CHECK(refused("Kernel \"saxpy\": binding 1 (y) is a storage buffer, but argument 2 is an Image.", x, image, 2.0F,
                  64U));
    CHECK(refused("binding 0 (x) is a storage buffer, but argument 1 is a Sampler", sampler, y, 2.0F, 64U));
    CHECK(refused("binding 1 (y) has no argument", x, 2.0F, 64U));
    CHECK(refused("argument 3 has no binding left", x, y, y, 2.0F, 64U));
    CHECK(refused("binding 1 (y) is written", x, Span<const float>(y), 2.0F, 64U));
    CHECK(refused("binding 0 (x) has elements of 4 bytes", odd, y, 2.0F, 64U));
    CHECK(refused("binding 0 (x) was given an empty range", x.subspan(0, 0), y.span(), 2.0F, 64U));
    CHECK(refused("binding 0 (x) was given offset 4", x.subspan(1), y.span(), 2.0F, 64U));
    CHECK(refused("take 8 bytes, but 4", x, y, 2.0F));
    CHECK(refused("take 8 bytes, but 16", x, y, 2.0F, std::uint64_t{1} << 32U));
    CHECK(refused("take 8 bytes, but 12", x, y, 2.0F, 64U, 1U));
    saxpy(cmd, Threads{64}, x, y, 2.0F, 64U);
  });
  CHECK(gpu.queue.download(y) == std::vector(64, 7.0F));
}

TEST_CASE("bindings in several sets, arrays of them, uniform buffers and constants") {
  test::FakeDriver fake;
  const Gpu gpu(fake);
  const Kernel sum(gpu.device, shader(R"(layout(local_size_x_id = 3) in;
    layout(constant_id = 0) const uint count = 4;
    layout(constant_id = 1) const bool negate = false;
    layout(constant_id = 2) const float scale = 1.0;
    layout(set = 2, binding = 7) writeonly buffer Out { int result[]; };
    layout(set = 0, binding = 4) readonly buffer In { int at[]; } inputs[count];
    layout(set = 0, binding = 9) uniform Weights { ivec4 weights; };
    layout(push_constant) uniform Push { bool add; int extra; };
    void main() {
      uint i = gl_GlobalInvocationID.x;
      int total = inputs[0].at[i] * weights.x + inputs[1].at[i] * weights.y + inputs[2].at[i] * weights.z;
      result[i] = int(scale * float(negate ? -total : total)) + (add ? extra : 0);
    })"),
                   {.constants = {{0, 3U}, {1, true}, {2, 2.0F}, {3, 2U}, {99, 0}}});
  std::vector<Buffer<int>> inputs;
  inputs.reserve(3);
  for (int i = 1; i <= 3; ++i) inputs.push_back(gpu.queue.upload(std::vector{i, i + 3}));
  const Buffer<int> weights = gpu.queue.upload(std::vector{1, 10, 100, 0});
  const Buffer<int> result(gpu.device, 2);
  gpu.queue.submit([&](Commands& cmd) {
    CHECK(refuses([&] { sum(cmd, Groups{1}, inputs, weights.subspan(0, 3), result, true, 1); },
                  ErrorKind::invalid_argument, {"binding 9 (Weights) takes 16 bytes"}));
    sum(cmd, Groups{1}, inputs, weights, result, true, 1);
  });
  CHECK(gpu.queue.download(result) == std::vector{-641, -1307});
}

TEST_CASE("an unsized array of bindings takes its length from the options") {
  const Gpu gpu;
  const Words words = shader(R"(#extension GL_EXT_nonuniform_qualifier : require
    layout(binding = 0) writeonly buffer Out { uint value; } outputs[];
    void main() { outputs[gl_WorkGroupID.x].value = gl_WorkGroupID.x + 5u; })");
  if (!gpu.device.has(Feature::unsized_binding_arrays)) {
    CHECK(refuses([&] { Kernel(gpu.device, words, {.array_length = 2}); }, ErrorKind::unsupported,
                  {"unsized_binding_arrays"}));
    return;
  }
  CHECK(refuses([&] { Kernel(gpu.device, words); }, ErrorKind::invalid_argument, {"outputs", "array_length"}));
  const Kernel kernel(gpu.device, words, {.array_length = 2});
  const std::array outputs{Buffer<std::uint32_t>(gpu.device, 1), Buffer<std::uint32_t>(gpu.device, 1)};
  gpu.queue.submit([&](Commands& cmd) { kernel(cmd, Groups{2}, outputs); });
  CHECK(gpu.queue.download(outputs[0]) == Words{5});
  CHECK(gpu.queue.download(outputs[1]) == Words{6});
}

TEST_CASE("dispatch by threads, by groups, indirectly and by a count on the device") {
  test::FakeDriver fake(test::FakeDevice{.limits = [](auto& limits) { limits.maxComputeWorkGroupCount[0] = 50; }});
  const Gpu gpu(fake);
  const Kernel count(gpu.device, shader(R"(#extension GL_EXT_buffer_reference : require
    layout(local_size_x = 8, local_size_y = 2) in;
    layout(buffer_reference, buffer_reference_align = 4) buffer Counter { uint value; };
    layout(push_constant) uniform Push { Counter groups; };
    void main() { if (gl_LocalInvocationIndex == 0u) atomicAdd(groups.value, 1u); })"));
  const Buffer<std::uint32_t> sizes = gpu.queue.upload(Words{0, 2, 3, 4, 17, 0xFFFFFFFF});
  const Buffer<std::uint32_t> made(gpu.device, 1);
  const Buffer<std::uint32_t> groups = gpu.queue.upload(Words(9, 0));
  gpu.queue.submit([&](Commands& cmd) {
    std::size_t next = 0;
    const auto run = [&](const auto& size) { count(cmd, size, updates(groups.subspan(next++, 1))); };
    run(Threads{9, 3, 2});
    run(Threads{0});
    run(Groups{5, 2});
    run(Indirect{sizes.subspan(1, 3)});
    run(IndirectThreads{sizes.subspan(0, 1)});
    run(IndirectThreads{sizes.subspan(4, 1)});
    run(IndirectThreads{sizes.subspan(5, 1), 33});
    run(IndirectThreads{sizes.subspan(5, 1)});
    cmd.fill(made, 64);
    run(IndirectThreads{made});
    next = 0;
    CHECK(refuses([&] { run(Threads{401}); }, ErrorKind::unsupported, {"51", "50"}));
    CHECK(refuses([&] { run(IndirectThreads{made, 401}); }, ErrorKind::unsupported, {"51", "50"}));
    CHECK(refuses([&] { run(IndirectThreads{sizes}); }, ErrorKind::invalid_argument, {"1 word"}));
  });
  CHECK(gpu.queue.download(groups) == Words{8, 0, 10, 24, 0, 3, 5, 50, 8});
}

TEST_CASE("a shader that the device or the options do not fit is refused before the driver sees it") {
  test::FakeDriver fake(test::FakeDevice{.features = [](auto& all) { all.features.shaderFloat64 = VK_FALSE; }});
  const Gpu gpu(fake);
  const auto refused = [&](const Words& words, const KernelOptions& options, ErrorKind kind, std::string_view text) {
    return refuses([&] { Kernel(gpu.device, words, options); }, kind, {text});
  };
  const Words sized = shader(R"(layout(local_size_x_id = 0) in;
    layout(constant_id = 1) const uint words = 1;
    shared uint tile[words];
    void main() { tile[0] = 1u; })");
  constexpr ErrorKind invalid = ErrorKind::invalid_argument;
  constexpr ErrorKind unsupported = ErrorKind::unsupported;
  CHECK(refused(sized, {.constants = {{1, 1U}, {1, 2U}}}, invalid, "twice"));
  CHECK(refused(sized, {.constants = {{1, 1.0F}}}, invalid, "(words) is an integer of 4 bytes, but was given a float"));
  CHECK(refused(sized, {.constants = {{1, std::uint64_t{1}}}}, invalid, "an integer of 8 bytes"));
  CHECK(refused(sized, {.constants = {{0, 0U}}}, invalid, "is 0"));
  CHECK(refused(sized, {.constants = {{0, 1U << 20U}}}, unsupported, "a side of the workgroup"));
  CHECK(refused(sized, {.constants = {{1, 1U << 20U}}}, unsupported, "shared memory is 4194304"));
  CHECK(refused(sized, {.subgroup_size = 3}, unsupported, "subgroup"));
  CHECK(refused(sized, {.constants = {{0, 3U}}, .full_subgroups = true}, invalid, "multiple"));
  CHECK(refused(sized, {.entry_point = "other"}, ErrorKind::shader, "\"main\""));
  CHECK(refused(shader("layout(binding = 0) buffer B { double x; }; void main() { x *= x; }"), {}, unsupported,
                "Feature::float64"));
  CHECK(refused(shader("layout(binding = 2) uniform samplerCube sky; void main() {}"), {}, unsupported,
                "binding 2 (sky)"));
  CHECK(refused(shader("#extension GL_EXT_shader_atomic_float : require\nlayout(binding = 0) buffer B { float x; }; "
                       "void main() { atomicAdd(x, 1.0); }"),
                {}, unsupported, "VK_EXT_shader_atomic_float"));
  CHECK(fake.calls("vkCreateShaderModule") == 0);
}

TEST_CASE("a kernel runs with the subgroup size it requires") {
  const Gpu gpu;
  const std::uint32_t lanes = gpu.device.info().smallest_subgroup_size;
  const Words words = shader(R"(#extension GL_KHR_shader_subgroup_arithmetic : require
    layout(local_size_x = 128) in;
    layout(binding = 0) writeonly buffer Out { uint lanes[]; };
    void main() { lanes[gl_LocalInvocationIndex] = subgroupAdd(1u); })");
  const Kernel kernel(gpu.device, words, {.subgroup_size = lanes, .full_subgroups = true});
  const Buffer<std::uint32_t> seen(gpu.device, 128);
  gpu.queue.submit([&](Commands& cmd) { kernel(cmd, Groups{1}, seen); });
  CHECK(gpu.queue.download(seen) == Words(128, lanes));
}

TEST_CASE("a workgroup of more subgroups than the device can be told to run is refused") {
  const auto two = [](VkPhysicalDeviceProperties2& all) {
    constexpr auto type = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES;
    if (auto* sizes = test::find_in_chain<VkPhysicalDeviceSubgroupSizeControlProperties>(all.pNext, type))
      sizes->maxComputeWorkgroupSubgroups = 2;
  };
  test::FakeDriver fake(test::FakeDevice{.properties = two});
  const Gpu gpu(fake);
  const Words words = shader("layout(local_size_x = 128) in; void main() {}");
  CHECK(refuses([&] { Kernel(gpu.device, words, {.subgroup_size = gpu.device.info().smallest_subgroup_size}); },
                ErrorKind::unsupported, {"number of subgroups", "allows 2"}));
}

TEST_CASE("a kernel that needs more than the host enabled is refused by name") {
  test::FakeDriver fake;
  test::Host host(fake, Requirements{{Feature::timeline_semaphore, Feature::buffer_device_address}, {}});
  host.about.api_version = VK_API_VERSION_1_2;
  const Device device = Device::wrap(host.about);
  // clang-format off
  const Words sized_by_id{0x07230203, 0x10500, 0, 7, 0, 0x20011, 1, 0x3000E, 0, 1, 0x5000F, 5, 1, 0x6E69616D, 0,
                          0x6014B, 1, 38, 5, 5, 5,  // OpExecutionModeId LocalSizeId
                          0x20013, 2, 0x30021, 3, 2, 0x40015, 4, 32, 0, 0x4002B, 4, 5, 1,
                          0x50036, 2, 1, 0, 3, 0x200F8, 6, 0x100FD, 0x10038};
  // clang-format on
  CHECK(refuses([&] { Kernel(device, sized_by_id); }, ErrorKind::unsupported, {"LocalSizeId", "maintenance4"}));
  const Words prints = shader("#extension GL_EXT_debug_printf : require\nvoid main() { debugPrintfEXT(\"one\"); }");
  CHECK(refuses([&] { Kernel(device, prints); }, ErrorKind::unsupported, {"VK_KHR_shader_non_semantic_info"}));
}

TEST_CASE("what a shader prints reaches the message callback") {
  const Words words = shader(R"(#extension GL_EXT_debug_printf : require
    layout(push_constant) uniform Push { int value; };
    void main() { debugPrintfEXT("the value is %d", value); })");
  std::vector<Message> messages;
  {
    const Device device(
        Instance({.on_message = [&](const Message& m) { messages.push_back(m); }, .shader_printf = true}));
    const Kernel kernel(device, words);
    const Queue queue(device);
    const CommandList list = queue.record([&](Commands& cmd) { kernel(cmd, Threads{1}, 42); });
    queue.submit(list);
    // The layer 1.4.309 reads a list's text after its event, but before the next one's.
    queue.submit([](Commands&) {}).wait();
  }
  // Newer layers warn that they have changed the device's features.
  std::erase_if(messages, [](const Message& message) { return message.severity == Severity::warning; });
  REQUIRE(messages.size() == 1);
  CHECK(messages[0].severity == Severity::info);
  CHECK(messages[0].text.find("the value is 42") != std::string::npos);
}

TEST_CASE("compiled pipelines are kept on disk, and a damaged or foreign file never reaches the driver") {
  const test::TemporaryFolder folder;
  std::size_t offered = 0;
  const auto run = [&](std::uint32_t driver_version) {
    test::FakeDriver fake(
        test::FakeDevice{.properties = [=](auto& all) { all.properties.driverVersion = driver_version; }});
    fake.replace<PFN_vkCreatePipelineCache>("vkCreatePipelineCache",
                                            [&](auto next, VkDevice device, const auto* info, auto... rest) {
                                              offered = info->initialDataSize;
                                              return next(device, info, rest...);
                                            });
    const Gpu gpu(fake, {.cache_directory = folder.path()});
    CHECK(run_saxpy(gpu.queue, Kernel(gpu.device, saxpy_shader())) == saxpy_result);
    return offered;
  };
  CHECK(run(1) == 0);
  CHECK(run(1) > 0);
  const std::filesystem::path file = folder.entries().at(0);
  std::filesystem::resize_file(file, std::filesystem::file_size(file) - 1);
  CHECK(run(1) == 0);
  CHECK(run(1) > 0);
  CHECK(run(2) == 0);
}

TEST_CASE("SCORIA_CACHE_DIR turns the caches on where the program names no folder") {
  const test::TemporaryFolder given;
  const test::TemporaryFolder own;
  const test::TemporaryFolder sources;
  sources.write("file.comp", "#version 460\nvoid main() {}");
  const test::ScopedVariable variable("SCORIA_CACHE_DIR", given.path().string());
  const Words words = shader("void main() {}");
  CHECK(given.entries().size() == 1);
  static_cast<void>(compile_glsl_file(sources.path() / "file.comp"));
  CHECK(given.entries().size() == 2);
  static_cast<void>(Kernel(Gpu().device, words));
  CHECK(given.entries().size() == 3);

  const Words other =
      compile_glsl("#version 450\nlayout(local_size_x = 2) in; void main() {}", {.cache_directory = own.path()});
  static_cast<void>(Kernel(Gpu({.cache_directory = own.path()}).device, other));
  CHECK(own.entries().size() == 2);
  CHECK(given.entries().size() == 3);
}
