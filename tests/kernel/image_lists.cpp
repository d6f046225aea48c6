// Images across commands, lists and hosts: layouts, barriers, shared memory and failures.

#include <array>
#include <catch2/catch_test_macros.hpp>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <scoria/detail/memory/block_allocator.hpp>
#include <scoria/memory/pool.hpp>

#include "kernel/image_kernels.hpp"
#include "support/gpu.hpp"
#include "support/host.hpp"
#include "support/refusal.hpp"

using namespace scoria;
using namespace scoria::test;

TEST_CASE("lists on new images can run in any order, and again") {
  test::FakeDriver fake(test::FakeDevice{.families = {{.queues = 2}, {.flags = VK_QUEUE_TRANSFER_BIT}}});
  const Gpu gpu(fake);
  const Kernel add = add_one(gpu.device);
  const Image<float, 2> a(gpu.device, {3, 2});
  const Image<float, 2> b(gpu.device, {3, 2});
  const CommandList there_and_back = gpu.queue.record([&](Commands& cmd) {
    cmd.discard(b);
    add(cmd, Groups{3, 2}, a, b);
    cmd.transition(b, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    cmd.copy(b, a);
    CHECK(cmd.layout(b) == VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
  });
  const Queue transfer(gpu.device, {.kind = QueueKind::transfer});
  transfer.upload(ramp(6), a);
  gpu.queue.submit(there_and_back);
  Queue(gpu.device, {.index = 1}).submit(there_and_back);
  CHECK(transfer.download(a) == ramp(6, 2));
  CHECK(transfer.download(b) == ramp(6, 2));
}

TEST_CASE("commands on other layers of an image need no barrier") {
  test::FakeDriver fake;
  const Gpu gpu(fake);
  const Kernel add = add_one(gpu.device);
  const Image<float, 2> image(gpu.device, {1, 1}, {.layers = 4});
  gpu.queue.upload(ramp(4), image);
  gpu.queue.submit([&](Commands& cmd) {
    const std::uint64_t before = fake.calls("vkCmdPipelineBarrier");
    add(cmd, Groups{1}, image.layer(3), image.layer(0));
    add(cmd, Groups{1}, image.layer(3), image.layer(1));
    CHECK(fake.calls("vkCmdPipelineBarrier") == before);
    add(cmd, Groups{1}, image.layer(1), image.layer(2));
    CHECK(fake.calls("vkCmdPipelineBarrier") == before + 1);
  });
  CHECK(gpu.queue.download(image) == Floats{4, 4, 5, 3});
  fake.take_problems();  // Its checker sees an image as one range; synchronisation validation tells layers apart.
}

TEST_CASE("a chain of scratch images needs the memory of two") {
  test::FakeDriver fake;
  const Gpu gpu(fake);
  const Kernel add = add_one(gpu.device);
  const Image<float, 2> ends(gpu.device, {4, 4});
  gpu.queue.upload(ramp(16), ends);
  gpu.queue.wait();
  const MemoryPool pool(gpu.device);
  const std::uint64_t before = pool.statistics().allocations;
  Image<float, 2> current;
  const CommandList chain = gpu.queue.record([&](Commands& cmd) {
    for (int i = 0; i < 9; ++i) {
      Image<float, 2> next = cmd.scratch_image<float, 2>({4, 4});
      add(cmd, Groups{4, 4}, i == 0 ? ends : current, next);
      current = std::move(next);
    }
    cmd.copy(current, ends);
  });
  CHECK(pool.statistics().allocations == before + 2);
  gpu.queue.submit(chain);
  gpu.queue.submit(chain);
  CHECK(gpu.queue.download(ends) == ramp(16, 18));
  CHECK(
      refuses([&] { static_cast<void>(gpu.queue.download(current)); }, ErrorKind::invalid_argument, {"another list"}));
}

TEST_CASE("a host's image is found and left in the layout it names") {
  const Gpu gpu;
  const Kernel add = add_one(gpu.device);
  const Image<float, 2> hosts(gpu.device, {2, 1});
  constexpr VkImageLayout resting = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
  const auto image = Image<float, 2>::wrap(gpu.device, hosts.handle(), {2, 1}, {.layout = resting});
  const Image<float, 2> other(gpu.device, {2, 1});
  gpu.queue.upload(ramp(2), other);
  gpu.queue.submit([&](Commands& cmd) {
    cmd.discard(image);
    add(cmd, Groups{2}, other, image);
    CHECK(cmd.layout(image) == VK_IMAGE_LAYOUT_GENERAL);
  });
  const Buffer<float> point = gpu.queue.upload(Floats{0.75F, 0.5F});
  gpu.queue.submit([&](Commands& cmd) {
    probe(gpu.device)(cmd, Groups{1}, sampled(image, Sampler(gpu.device)), point, 0.0F);
    CHECK(cmd.layout(image) == resting);
  });
  CHECK(gpu.queue.download(point)[0] == 2);
  CHECK(gpu.queue.download(image) == ramp(2, 1));
}

TEST_CASE("a host's command buffer uses a new image, and an adopted image and sampler") {
  test::FakeDriver fake;
  test::Host host(fake);
  {
    VkImageCreateInfo info{};
    info.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO;
    info.imageType = VK_IMAGE_TYPE_2D;
    info.format = VK_FORMAT_R32_SFLOAT;
    info.extent = {1, 1, 1};
    info.mipLevels = info.arrayLayers = 1;
    info.samples = VK_SAMPLE_COUNT_1_BIT;
    info.usage = HostImage{}.usage;
    VkImage raw = host.make(host.vk->vkCreateImage, host.vk->vkDestroyImage, info, false);
    const Device device = Device::wrap(host.about);
    VkMemoryRequirements needs{};
    host.vk->vkGetImageMemoryRequirements(device.handle(), raw, &needs);
    const std::uint32_t type = detail::rank_memory_types(device.info(), {needs})[0];
    VkDeviceMemory memory = host.make(host.vk->vkAllocateMemory, host.vk->vkFreeMemory,
                                      {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type}, false);
    host.vk->vkBindImageMemory(device.handle(), raw, memory, 0);
    VkSamplerCreateInfo nearest{};
    nearest.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO;

    const auto adopted =
        Image<float, 2>::adopt(device, raw, {1, 1}, {.layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, .memory = memory});
    const Sampler sampler =
        Sampler::adopt(device, host.make(host.vk->vkCreateSampler, host.vk->vkDestroySampler, nearest, false));
    const Image<float, 2> fresh(device, {1, 1});
    const Queue queue(device);
    const Buffer<float> point = queue.upload(Floats{0.5F, 0.5F});
    Retained held;
    host.wait(host.submit(host.about.queue.queue, host.record([&](VkCommandBuffer buffer) {
      Commands cmd = Commands::wrap(device, buffer);
      cmd.clear(fresh, 4);
      cmd.discard(adopted);
      cmd.copy(fresh, adopted);
      probe(device)(cmd, Groups{1}, sampled(adopted, sampler), point, 0.0F);
      held = cmd.finish();
    })));
    CHECK(queue.download(point)[0] == 4);
    CHECK(queue.download(adopted) == Floats{4});
    CHECK(queue.download(fresh) == Floats{4});
  }
  CHECK(fake.live_objects().find("Image") == std::string::npos);
  CHECK(fake.live_objects().find("Sampler") == std::string::npos);
}

TEST_CASE("each call of work on images fails in turn, and the same image then serves") {
  test::FakeDriver fake(test::FakeOptions{.devices = {{.type = VK_PHYSICAL_DEVICE_TYPE_CPU}}, .slow = true});
  const Gpu gpu(fake);
  const Kernel add = add_one(gpu.device);
  std::set<std::string> failed;
  for (std::uint64_t k = 0;; ++k) {
    Image<float, 2> image;
    Floats result(2);
    const auto work = [&] {
      if (image.empty()) image = {gpu.device, {2, 1}};
      gpu.queue.upload(ramp(2), image);
      gpu.queue.submit([&](Commands& cmd) {
        const auto between = cmd.scratch_image<float, 2>({2, 1});
        add(cmd, Groups{2}, image, between);
        add(cmd, Groups{2}, between, image);
      });
      result = gpu.queue.download(image);
    };
    fake.fail_call(k, VK_ERROR_UNKNOWN);
    const bool refused = static_cast<bool>(refuses(work, ErrorKind::vulkan));
    const std::optional<std::string> function = fake.take_failure();
    CAPTURE(k, function);
    if (refused) work();
    REQUIRE(result == ramp(2, 2));
    if (!function) break;
    failed.insert(*function);
  }
  for (const char* function : {"vkCreateImage", "vkBindImageMemory", "vkCreateImageView", "vkQueueSubmit"}) {
    CHECK(failed.contains(function));
  }
}
