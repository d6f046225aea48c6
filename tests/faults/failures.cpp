// Failing calls, full memory, lost devices and tight limits, over every dispatcher.

#include <functional>
#include <set>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "faults/workloads.hpp"
#include "support/host.hpp"
#include "support/kernels.hpp"
#include "support/refusal.hpp"

using namespace scoria;
using namespace scoria::test;

namespace {

constexpr std::size_t count = 70'000;

/// Has all that makes extra calls: several families, and memory that needs flushing. As a CPU it is not polled, so
/// the number of calls does not depend on timing.
FakeOptions demanding_device() {
  return {.devices = {{.type = VK_PHYSICAL_DEVICE_TYPE_CPU,
                       .families = {{}, {VK_QUEUE_TRANSFER_BIT}},
                       .memory_types = {{}, {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT}}}},
          .slow = true};
}

constexpr std::uint32_t binding_bytes = 1 << 20;

void tighten(VkPhysicalDeviceLimits& limits) {
  // 256 groups stand for Vulkan's least of 65,535, which only a huge input would reach.
  std::fill_n(limits.maxComputeWorkGroupCount, 3, 256);
  limits.maxStorageBufferRange = binding_bytes;
  limits.minStorageBufferOffsetAlignment = 256;
  limits.maxComputeSharedMemorySize = 16384;
  limits.maxPushConstantsSize = 128;
}

/// Runs `action` with its first fallible call failing, then its second, and so on until it has none left, and
/// `afterwards` each time. Returns the functions that failed.
std::set<std::string> fail_each_call(
    FakeDriver& fake, VkResult result, const std::function<bool()>& action,
    const std::function<void()>& afterwards = [] {}) {
  std::set<std::string> failed;
  for (std::uint64_t k = 0;; ++k) {
    fake.fail_call(k, result);
    std::optional<Error> error;
    bool right = false;
    try {
      right = action();
    } catch (const Error& thrown) {
      error = thrown;
    }
    const std::optional<std::string> function = fake.take_failure();
    INFO("call " << k << ", " << function.value_or("none") << ": " << (error ? error->what() : "no error"));
    // A failure may be overcome, as by trying other memory. It may not give a wrong answer or another error.
    REQUIRE((error ? function && error->result() == result : right));
    afterwards();
    if (!function) return failed;
    failed.insert(*function);
  }
}

/// Forbids more memory, and takes what is left of it in small pieces.
std::vector<Buffer<std::uint32_t>> fill_memory(const Device& device, FakeDriver& fake) {
  fake.limit_memory(fake.allocated_bytes());
  std::vector<Buffer<std::uint32_t>> ballast;
  while (!refuses([&] { ballast.emplace_back(device, count / 2); }, ErrorKind::out_of_memory)) {
  }
  while (!refuses([&] { ballast.emplace_back(device, 64); }, ErrorKind::out_of_memory)) {
  }
  return ballast;
}

}  // namespace

TEST_CASE("Each call of setting up fails in turn, and nothing is left behind") {
  FakeDriver fake(demanding_device());
  const auto failed = fail_each_call(
      fake, VK_ERROR_OUT_OF_HOST_MEMORY, [&] { return Gpu(fake).device.handle() != VK_NULL_HANDLE; },
      [&] { REQUIRE(fake.live_objects().empty()); });
  CHECK(failed.contains("vkCreateDebugUtilsMessengerEXT"));
  CHECK(failed.contains("vkCreateSemaphore"));
}

TEST_CASE("Each call of a device's first work fails in turn, and the device can do it again") {
  FakeDriver fake(demanding_device());
  const Instance instance(Validation(&fake).options());
  const std::string before = fake.live_objects();
  std::optional<Device> device(instance);
  const auto work = [&] { return workloads().front().prepare(*device)({Queue(*device)}, 100)(); };
  const auto failed = fail_each_call(fake, VK_ERROR_OUT_OF_DEVICE_MEMORY, work, [&] {
    REQUIRE(work());
    device.reset();
    REQUIRE(fake.live_objects() == before);
    device.emplace(instance);
  });
  for (const char* function : {"vkAllocateMemory", "vkMapMemory", "vkCreateComputePipelines", "vkEndCommandBuffer",
                               "vkQueueSubmit", "vkWaitSemaphores", "vkInvalidateMappedMemoryRanges"}) {
    CHECK(failed.contains(function));
  }
}

TEST_CASE("Each dispatcher comes through every fault") {
  const Workload workload = GENERATE(from_range(workloads()));
  CAPTURE(workload);
  FakeDriver fake(demanding_device());
  {
    // One device and one dispatcher serve all the faults, since compiling takes longer than all of them.
    Gpu gpu(fake);
    Workload::Start start;
    const auto work = [&] { return start({gpu.queue}, count)(); };
    const auto settle = [&] { gpu.device.drain(); };

    auto failed = fail_each_call(fake, VK_ERROR_UNKNOWN, [&] {
      start = nullptr;
      return bool(start = workload.prepare(gpu.device));
    });
    // First an error that cannot be overcome, so that kernels which are compiled at first use meet it too.
    failed.merge(fail_each_call(fake, VK_ERROR_UNKNOWN, work, settle));
    failed.merge(fail_each_call(fake, VK_ERROR_OUT_OF_HOST_MEMORY, work, settle));
    CHECK(failed.contains("vkCreateComputePipelines"));
    CHECK(failed.contains("vkQueueSubmit"));

    // Memory runs out at each of the workload's allocations in turn.
    std::vector<Buffer<std::uint32_t>> ballast = fill_memory(gpu.device, fake);
    std::size_t refusals = 0;
    bool right = false;
    for (; refuses([&] { right = work(); }, ErrorKind::out_of_memory, {"bytes"}); ++refusals) {
      REQUIRE_FALSE(ballast.empty());
      ballast.resize(ballast.size() - std::min(ballast.size(), 1 + refusals));
    }
    CHECK(refusals > 0);
    CHECK(right);

    gpu.queue.submit([&](Commands& cmd) { cmd.fill(Buffer<std::uint32_t>(gpu.device, 1), 1U); });
    fake.lose_device();
    for (int i = 0; i < 2; ++i) CHECK(refuses(work, ErrorKind::device_lost, {"new Device"}));
  }
  CHECK(fake.live_objects().empty());
}

TEST_CASE("A device that is lost at a submit or at a wait says so from then on") {
  const std::string moment = GENERATE("submit", "wait");
  FakeDriver fake(demanding_device());
  bool lose_while_waiting = moment == "wait";
  fake.replace<PFN_vkWaitSemaphores>("vkWaitSemaphores", [&](auto next, auto... arguments) {
    if (lose_while_waiting) fake.lose_device();
    return next(arguments...);
  });
  {
    Gpu gpu(fake);
    const AddOne add_one(gpu.device);
    const Buffer<std::uint32_t> values(gpu.device, 64);
    const auto submit = [&] { return gpu.queue.submit([&](Commands& cmd) { add_one(cmd, values); }); };
    constexpr auto lost = ErrorKind::device_lost;
    Event event;
    if (moment == "submit") {
      fake.lose_device();
    } else {
      event = submit();
      CHECK(refuses([&] { event.wait(); }, lost, {"vkWaitSemaphores"}));
      CHECK(refuses([&] { (void)event.ready(); }, lost));
      CHECK(refuses([&] { gpu.device.drain(); }, lost));
    }
    CHECK(refuses(submit, lost));
    CHECK(refuses([&] { (void)gpu.queue.download(values); }, lost));
  }
  CHECK(fake.live_objects().empty());
}

TEST_CASE("A device whose loss shows only in its semaphores' values delivers nothing") {
  const bool lost_before_waiting = GENERATE(false, true);
  FakeDriver fake(demanding_device());
  bool lost = false;
  fake.replace<PFN_vkWaitSemaphores>("vkWaitSemaphores", [&](auto next, auto... arguments) {
    lost = true;
    return next(arguments...);
  });
  fake.replace<PFN_vkGetSemaphoreCounterValue>("vkGetSemaphoreCounterValue",
                                               [&](auto next, auto device, auto semaphore, auto* value) {
                                                 const VkResult result = next(device, semaphore, value);
                                                 if (lost) *value = UINT64_MAX;
                                                 return result;
                                               });
  Words target(16, 0);
  {
    Gpu gpu(fake);
    const Event done = gpu.queue.download_async(gpu.queue.upload(Words(16, 1)), target);
    lost = lost_before_waiting;
    CHECK(refuses([&] { done.wait(); }, ErrorKind::device_lost));
  }
  CHECK(target == Words(16, 0));
}

TEST_CASE("A download that failed leaves its target alone from then on") {
  FakeDriver fake(demanding_device());
  Gpu gpu(fake);
  const Image<std::uint32_t, 2> image(gpu.device, {4, 4});
  gpu.queue.upload(Words(16, 1), image);
  Words target(16, 0);
  fake.fail_call(0, VK_ERROR_OUT_OF_HOST_MEMORY, "vkWaitSemaphores");
  CHECK(refuses([&] { gpu.queue.download(image, target); }, ErrorKind::out_of_memory));
  gpu.device.drain();
  CHECK(target == Words(16, 0));
}

TEST_CASE("A wait that fails in the last owner's destructor still lets the work finish") {
  FakeDriver fake(demanding_device());
  fake.replace<PFN_vkWaitSemaphores>("vkWaitSemaphores", [](auto...) { return VK_ERROR_OUT_OF_HOST_MEMORY; });
  {
    Gpu gpu(fake);
    gpu.queue.submit([&](Commands& cmd) { cmd.fill(Buffer<std::uint32_t>(gpu.device, 64), 1U); });
  }
  CHECK(fake.calls("vkQueueWaitIdle") == 1);
  CHECK(fake.live_objects().empty());
}

TEST_CASE("Each dispatcher records into the command buffer of a host that enabled the least, on a tight device") {
  const Workload workload = GENERATE(from_range(workloads()));
  CAPTURE(workload);
  CountingCallbacks counting_callbacks;
  // Of no known vendor, so it gets the tuning for any GPU.
  FakeDriver fake(
      FakeOptions{.devices = {{.type = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, .vendor = 0xFFFF, .limits = tighten}},
                  .slow = true});
  Host host(fake, Requirements{{Feature::timeline_semaphore, Feature::buffer_device_address}, {}});
  host.about.allocation_callbacks = &counting_callbacks.callbacks;
  const Device device = Device::wrap(host.about);
  const auto addresses = report_addresses(device, fake);

  Retained held;
  VkFence fence = VK_NULL_HANDLE;
  const Venue venue{Queue(device), [&](const Venue::Record& record) {
                      fence = host.submit(host.about.queue.queue, host.record([&](VkCommandBuffer commands) {
                        Commands cmd = Commands::wrap(device, commands);
                        record(cmd);
                        held = cmd.finish();
                      }));
                    }};
  Workload::Start start = workload.prepare(device);
  // Above the largest binding. The users' kernels of the first workload cannot go that far.
  if (workload.name != "core") CHECK(start({venue.queue}, binding_bytes / 4 + 1000)());
  const Workload::Check check = start(venue, 10'000);
  start = nullptr;
  host.wait(fence);
  held = {};
  CHECK(check());
  // These are the host's own calls.
  CHECK(fake.calls_without_callbacks() == std::vector<std::string>{"vkCreateCommandPool",
                                                                   "vkCreateDebugUtilsMessengerEXT", "vkCreateDevice",
                                                                   "vkCreateFence", "vkCreateInstance"});
}

TEST_CASE("A user's kernel that exceeds a limit is refused by that limit, before anything is submitted") {
  FakeDriver fake(FakeDevice{.limits = tighten});
  Gpu gpu(fake);
  const Buffer<std::uint32_t> values(gpu.device, binding_bytes);
  const Kernel kernel(gpu.device, spirv::add_one);
  const auto refused = [&](Groups groups, const Span<std::uint32_t>& span, std::string_view limit) {
    const std::uint64_t submissions = fake.calls("vkQueueSubmit");
    CHECK_THROWS_WITH(gpu.queue.submit([&](Commands& cmd) { kernel(cmd, groups, span); }),
                      Catch::Matchers::ContainsSubstring(std::string(limit)));
    CHECK(fake.calls("vkQueueSubmit") == submissions);
  };
  refused(Groups{257}, values.subspan(0, 64), "256");
  refused(Groups{1}, values, "1048576");
  refused(Groups{1}, values.subspan(16, 64), "256");
}
