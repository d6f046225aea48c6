// Scoria inside a program that owns the Vulkan objects.

#include <atomic>
#include <mutex>
#include <thread>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <scoria/memory/pool.hpp>

#include "support/host.hpp"
#include "support/kernels.hpp"
#include "support/refusal.hpp"

using namespace scoria;
using namespace scoria::test;

namespace {

using WordBuffer = Buffer<std::uint32_t>;

FakeOptions two_families() { return {.devices = {{.families = {{}, {VK_QUEUE_COMPUTE_BIT}}}}, .slow = true}; }

Words words_of(const Host::Memory& memory, std::size_t count) { return {memory.words, memory.words + count}; }

}  // namespace

TEST_CASE("Work is recorded between the host's own commands, with the barriers at both borders") {
  FakeDriver fake(two_families());
  const bool baseline_only = GENERATE(false, true);
  const Requirements baseline{{Feature::timeline_semaphore, Feature::buffer_device_address}, {}};
  Host host(fake, baseline_only ? std::optional(baseline) : std::nullopt);
  const Host::Memory data = host.buffer(300);
  const Host::Memory result = host.buffer(300);
  const Device device = Device::wrap(host.about);
  const auto addresses = report_addresses(device, fake);
  CHECK(device.has(Feature::float64) != baseline_only);

  Retained held;
  VkCommandBuffer frame = host.record([&](VkCommandBuffer commands) {
    host.vk->vkCmdFillBuffer(commands, data.buffer, 0, VK_WHOLE_SIZE, 5);
    const auto values = WordBuffer::wrap(device, data.buffer, 100, {.offset = 256});
    Commands cmd =
        Commands::wrap(device, commands, {.after = {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT}});
    const Scratch ones = cmd.scratch(400);
    cmd.fill(ones.span().as<std::uint32_t>(), 1U);
    AddOne{device}(cmd, values);
    Blend{device}(cmd, ones.span().as<std::uint32_t>(), values);
    held = cmd.finish({VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT});
    CHECK(refuses([&] { cmd.fill(values, 0U); }, ErrorKind::invalid_argument, {"finished"}));

    const VkBufferCopy all{0, 0, 1200};
    host.vk->vkCmdCopyBuffer(commands, data.buffer, result.buffer, 1, &all);
    const VkMemoryBarrier done{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
    host.vk->vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                  VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &done, 0, nullptr,
                                  0, nullptr);
  });
  host.submit(host.about.queue.queue, frame);
  host.wait(host.submit(host.about.queue.queue, frame));

  Words expected(300, 5);
  std::fill_n(expected.begin() + 64, 100, 3 * 6 + 1);
  CHECK(words_of(result, 300) == expected);
}

TEST_CASE("A host's command buffer follows Scoria's own earlier work, however little it says it follows") {
  FakeDriver fake(two_families());
  Host host(fake);
  const Device device = Device::wrap(host.about);
  const Queue queue(device);
  const WordBuffer values(device, 100);
  queue.submit([&](Commands& cmd) { cmd.fill(values, 1U); });
  Retained held;
  VkCommandBuffer frame = host.record([&](VkCommandBuffer commands) {
    Commands cmd = Commands::wrap(device, commands, {.after = {0, 0}});
    AddOne{device}(cmd, values);
    held = cmd.finish({VK_PIPELINE_STAGE_VERTEX_INPUT_BIT, VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT});
  });
  host.submit(host.about.queue.queue, frame);
  host.wait(host.submit(host.about.queue.queue, frame));
  CHECK(queue.download(values) == Words(100, 3));
}

TEST_CASE("Submissions wait for and signal the host's semaphores and fence") {
  FakeDriver fake(two_families());
  Host host(fake, {}, 2);
  VkQueue other = host.about.more_queues.front().queue;
  const Device device = Device::wrap(host.about);
  const Queue queue(device);
  const WordBuffer values(device, 100);
  const WordBuffer copy(device, 100);
  const VkSemaphoreType kind = GENERATE(VK_SEMAPHORE_TYPE_BINARY, VK_SEMAPHORE_TYPE_TIMELINE);
  const SemaphorePoint filled{host.semaphore(kind), 7};
  const SemaphorePoint added{host.semaphore(kind), 9};
  VkFence fence = host.fence();

  const auto fill = [&](VkCommandBuffer commands) { host.vk->vkCmdFillBuffer(commands, values.handle(), 0, 400, 4); };
  const auto take = [&](VkCommandBuffer commands) {
    const VkBufferCopy all{0, 0, 400};
    host.vk->vkCmdCopyBuffer(commands, values.handle(), copy.handle(), 1, &all);
  };
  host.submit(other, host.record(fill, 1), {}, filled);
  const Event event = queue.submit([&](Commands& cmd) { AddOne{device}(cmd, values); },
                                   {.wait_for = {filled, Event{}.semaphore()}, .signal = {added}, .fence = fence});
  host.wait(host.submit(other, host.record(take, 1), kind == VK_SEMAPHORE_TYPE_BINARY ? added : event.semaphore()));
  host.wait(fence);
  CHECK(queue.download(copy) == Words(100, 5));
  device.drain();
}

TEST_CASE("Work stays in flight until the host signals") {
  FakeDriver fake;
  Host host(fake);
  const Device device = Device::wrap(host.about);
  const SemaphorePoint gate{host.semaphore(VK_SEMAPHORE_TYPE_TIMELINE), 1};
  const Event event =
      Queue(device).submit([&](Commands& cmd) { cmd.fill(WordBuffer(device, 100), 1U); }, {.wait_for = {gate}});
  CHECK_FALSE(event.ready());
  CHECK_FALSE(event.wait_for(std::chrono::milliseconds(2)));
  CHECK_FALSE(event.wait_for(std::chrono::seconds(-1)));
  CHECK(MemoryPool(device).statistics().allocations == 1);
  const VkSemaphoreSignalInfo open{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr, gate.semaphore, gate.value};
  host.vk->vkSignalSemaphore(host.about.device, &open);
  CHECK(event.wait_for(std::chrono::hours(1)));
  CHECK(MemoryPool(device).statistics().allocations == 0);
}

TEST_CASE("A queue that the host uses from another thread is taken under its lock") {
  FakeDriver fake;
  Host host(fake);
  std::mutex mutex;
  host.about.queue.lock = [&] { mutex.lock(); };
  host.about.queue.unlock = [&] { mutex.unlock(); };
  const Device device = Device::wrap(host.about);
  const Queue queue(device);
  const AddOne add_one(device);
  const WordBuffer values = queue.upload(Words(10, 0));
  std::atomic<bool> done = false;
  std::thread renderer([&] {
    for (; !done; std::this_thread::yield()) {
      const std::lock_guard lock(mutex);
      host.vk->vkQueueSubmit(host.about.queue.queue, 0, nullptr, VK_NULL_HANDLE);
    }
  });
  for (int i = 0; i < 50; ++i) queue.submit([&](Commands& cmd) { add_one(cmd, values); });
  done = true;
  renderer.join();
  CHECK(queue.download(values) == Words(10, 50));
}

TEST_CASE("What is adopted is destroyed, after its work") {
  FakeDriver fake(two_families());
  {
    Host host(fake);
    fake.fail_call(0, VK_ERROR_OUT_OF_HOST_MEMORY, "vkCreateSemaphore");
    CHECK(refuses([&] { (void)Device::adopt(host.about); }, ErrorKind::out_of_memory));
    CHECK(fake.calls("vkDestroyDevice") == 0);

    const Device device = Device::adopt(host.instance, host.about);
    host.owns_device = false;
    const Host::Memory memory = host.buffer(100, HostBuffer{}.usage, false);
    Queue(device).submit(
        [&](Commands& cmd) { cmd.fill(WordBuffer::adopt(device, memory.buffer, 100, {.memory = memory.memory}), 1U); });
    CHECK(fake.calls("vkDestroyBuffer") == 0);
    device.drain();
    CHECK(fake.calls("vkDestroyBuffer") == 1);
  }
  CHECK(fake.live_objects().empty());

  const VkApplicationInfo application{VK_STRUCTURE_TYPE_APPLICATION_INFO, nullptr, "", 0, "", 0, VK_API_VERSION_1_2};
  const VkInstanceCreateInfo info{
      VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application, 0, nullptr, 0, nullptr};
  HostInstance raw{.get_instance_proc_addr = fake.loader()};
  REQUIRE(detail::GlobalFunctions(fake.loader()).vkCreateInstance(&info, nullptr, &raw.instance) == VK_SUCCESS);
  CHECK(Device(Instance::wrap(raw)).info().api_version < VK_API_VERSION_1_3);
  CHECK(fake.live_objects() == "1 Instance");
  CHECK(Device(Instance::adopt(raw)).handle() != VK_NULL_HANDLE);
  CHECK(fake.live_objects().empty());
}

TEST_CASE("A description of the host that cannot be right is refused") {
  FakeDriver fake(two_families());
  Host host(fake, Requirements{{Feature::timeline_semaphore, Feature::buffer_device_address}, {}}, 2);
  const auto with = [&](const std::function<void(HostDevice&)>& change) -> std::function<void()> {
    HostDevice about = host.about;
    change(about);
    return [about] { (void)Device::wrap(about); };
  };
  constexpr auto invalid = ErrorKind::invalid_argument;
  constexpr auto unsupported = ErrorKind::unsupported;
  CHECK(refuses(with([](auto& h) { h.instance = nullptr; }), invalid, {"VkInstance"}));
  CHECK(refuses(with([](auto& h) { h.physical_device = nullptr; }), invalid, {"VkPhysicalDevice"}));
  CHECK(refuses(with([](auto& h) { h.device = nullptr; }), invalid, {"VkDevice"}));
  CHECK(refuses(with([](auto& h) { h.queue = {}; }), invalid, {"VkQueue"}));
  CHECK(refuses(with([](auto& h) { h.queue.family = 2; }), invalid, {"family 2"}));
  CHECK(refuses(with([](auto& h) { h.queue.lock = [] {}; }), invalid, {"unlock"}));
  CHECK(refuses(with([](auto& h) { h.more_queues.resize(8, h.queue); }), invalid, {"limit"}));
  CHECK(refuses(with([](auto& h) { h.api_version = VK_API_VERSION_1_1; }), unsupported, {"1.2"}));
  CHECK(refuses(with([](auto& h) { h.features = {Feature::timeline_semaphore}; }), unsupported,
                {"buffer_device_address"}));
  CHECK(refuses(with([](auto& h) { h.features.insert(Feature::memory_model); }), unsupported, {"device_scope"}));
  CHECK(refuses(with([](auto& h) { h.features.insert(Feature::performance_counters); }), unsupported,
                {"VK_KHR_performance_query"}));
  CHECK(refuses(with([](auto& h) { h.extensions = {"VK_KHR_push_descriptor"}; }), unsupported,
                {"VK_KHR_push_descriptor"}));

  const Device device = Device::wrap(host.about);
  const Host::Memory memory = host.buffer(64, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
  const auto plain = WordBuffer::wrap(device, memory.buffer, 64, {.usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT});
  const auto recording = [&](std::uint32_t index, const std::function<void(Commands&)>& record) {
    return [&device, index, record] { Queue(device, {.index = index}).submit(record); };
  };
  CHECK(refuses([&] { (void)WordBuffer::wrap(device, VK_NULL_HANDLE, 1); }, invalid, {"VkBuffer"}));
  CHECK(refuses([&] { (void)WordBuffer::wrap(device, memory.buffer, 1 << 20); }, invalid, {"4194304"}));
  CHECK(refuses([&] { (void)WordBuffer::wrap(device, memory.buffer, 1, {.offset = 2}); }, invalid, {"alignment"}));
  CHECK(refuses([&] { (void)Commands::wrap(device, VK_NULL_HANDLE); }, invalid, {"VkCommandBuffer"}));
  CHECK(refuses(recording(0, [&](Commands& cmd) { AddOne{device}(cmd, plain); }), invalid, {"STORAGE_BUFFER_BIT"}));
  CHECK(refuses(recording(1, [&](Commands& cmd) { cmd.fill(plain, 1U); }), invalid, {"exclusive"}));
  CHECK(refuses(recording(0, [&](Commands& cmd) { (void)cmd.finish(); }), invalid, {"Commands::wrap"}));
}

TEST_CASE("Everything is made with the host's allocation callbacks") {
  CountingCallbacks counting_callbacks;
  FakeDriver fake;
  {
    InstanceOptions options = Validation(&fake).options();
    options.allocation_callbacks = &counting_callbacks.callbacks;
    const Device device{Instance(options)};
    const Queue queue(device);
    const WordBuffer values = queue.upload(counting(10));
    const QueryPool<Timestamp> stamps(device, 2);
    queue.submit([&](Commands& cmd) { AddOne{device}(cmd, values); });
    CHECK(queue.download(values) == counting(10, 1));
    CHECK(counting_callbacks.live > 0);
  }
  CHECK(fake.calls_without_callbacks().empty());
}

TEST_CASE("Pipelines are compiled through the host's cache") {
  FakeDriver fake;
  std::vector<VkPipelineCache> used;
  fake.replace<PFN_vkCreateComputePipelines>("vkCreateComputePipelines",
                                             [&](auto next, auto device, auto cache, auto... rest) {
                                               used.push_back(cache);
                                               return next(device, cache, rest...);
                                             });
  Host host(fake);
  host.about.pipeline_cache = host.make(host.vk->vkCreatePipelineCache, host.vk->vkDestroyPipelineCache,
                                        {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO, nullptr, 0, 0, nullptr});
  std::optional<AddOne>(Device::wrap(host.about)).reset();
  CHECK(used == std::vector{host.about.pipeline_cache});
  CHECK(fake.calls("vkDestroyPipelineCache") == 0);
}
