// Buffers, spans and the pool they are cut from.

#include <algorithm>
#include <map>
#include <random>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <scoria/detail/memory/buffer_record.hpp>
#include <scoria/detail/memory/free_list.hpp>
#include <scoria/memory/pool.hpp>

#include "support/gpu.hpp"
#include "support/kernels.hpp"
#include "support/refusal.hpp"

using namespace scoria;
using namespace scoria::test;

namespace {

constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
constexpr VkMemoryPropertyFlags coherent = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
constexpr VkMemoryPropertyFlags cached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
constexpr std::size_t mebibyte = 1 << 20;

}  // namespace

TEST_CASE("A buffer that cannot exist is refused before anything is made") {
  FakeDriver fake;
  Gpu gpu(fake);
  CHECK(refuses([&] { Buffer<double>(gpu.device, 1ULL << 61); }, ErrorKind::invalid_argument, {"2305843009213693952"}));
  CHECK(refuses([&] { Buffer<double>(gpu.device, -1); }, ErrorKind::invalid_argument, {"negative"}));
  CHECK(refuses([&] { Buffer<char>(gpu.device, UINT64_MAX, {.name = "all"}); }, ErrorKind::out_of_memory,
                {"\"all\"", "at most"}));
  CHECK(fake.calls("vkCreateBuffer") == 0);
}

TEST_CASE("Spans stay inside their buffer and keep it alive") {
  Gpu gpu;
  Buffer<std::uint32_t> buffer = gpu.queue.upload(counting(10));
  const Span<std::uint32_t> part = buffer.subspan(3, 4);
  CHECK(part.offset() == 12);
  CHECK(part.address() == buffer.address() + 12);
  CHECK(buffer.subspan(10).empty());
  CHECK(part.as<std::uint16_t>().size() == 8);
  CHECK(refuses([&] { (void)buffer.subspan(11); }, ErrorKind::invalid_argument, {"10 elements"}));
  CHECK(refuses([&] { (void)part.subspan(2, SIZE_MAX); }, ErrorKind::invalid_argument, {"4 elements"}));
  CHECK(refuses([&] { (void)part.as<double>(); }, ErrorKind::invalid_argument, {"offset 12"}));
  CHECK(refuses([&] { (void)buffer.subspan(0, 3).as<double>(); }, ErrorKind::invalid_argument, {"12 bytes"}));

  buffer = {};
  const Buffer<std::uint32_t> other = gpu.queue.upload(Words(10, 0));
  CHECK(gpu.queue.download(part) == counting(4, 3));
  CHECK(gpu.queue.download(buffer).empty());
  CHECK(gpu.queue.download(gpu.queue.upload(Words{})).empty());
}

TEST_CASE("The free list never hands out a byte twice, and merges what comes back") {
  std::mt19937 random(1);
  detail::FreeList space(4096);
  std::map<VkDeviceSize, VkDeviceSize> taken;
  std::vector<int> owners(4096);
  const auto mark = [&](VkDeviceSize offset, VkDeviceSize bytes, int change) {
    for (VkDeviceSize i = offset; i < offset + bytes; ++i) owners.at(i) += change;
  };
  bool sound = true;
  for (int step = 0; step < 3000 || !taken.empty(); ++step) {
    const VkDeviceSize bytes = 1 + random() % 300;
    const VkDeviceSize alignment = 1U << random() % 8;
    if (const auto offset = step < 3000 && random() % 3 != 0 ? space.take(bytes, alignment) : std::nullopt) {
      mark(*offset, bytes, 1);
      taken[*offset] = bytes;
      sound = sound && *offset % alignment == 0 && *std::max_element(owners.begin(), owners.end()) == 1;
    } else if (!taken.empty()) {
      const auto victim = std::next(taken.begin(), static_cast<long>(random() % taken.size()));
      mark(victim->first, victim->second, -1);
      space.give_back(victim->first, victim->second);
      taken.erase(victim);
    }
  }
  CHECK(sound);
  CHECK(space.take(4096, 1) == 0);
}

TEST_CASE("Many small buffers share a few allocations, which a trim returns") {
  FakeDriver fake(FakeDevice{.limits = [](auto& limits) { limits.maxMemoryAllocationCount = 8; }});
  Gpu gpu(fake);
  const MemoryPool pool(gpu.device);
  std::vector<Buffer<std::uint32_t>> buffers;
  buffers.reserve(1000);
  for (int i = 0; i < 1000; ++i) buffers.emplace_back(gpu.device, 4096);
  CHECK(pool.statistics().allocations == 1000);
  CHECK(pool.statistics().used_bytes == 1000 * 16384);
  CHECK(pool.statistics().reserved_bytes == fake.allocated_bytes());
  CHECK(fake.allocated_bytes() <= 2 * 1000 * 16384);
  buffers.clear();
  pool.trim();
  CHECK(fake.allocated_bytes() == 0);
}

TEST_CASE("The pool keeps at most a quarter of the memory that there is in empty blocks") {
  const bool heap_tells = GENERATE(true, false);
  FakeDriver fake(FakeDevice{.memory_types = {{local, (heap_tells ? 64 : 4096) * mebibyte}, {visible | coherent}}});
  Gpu gpu(fake);
  fake.limit_memory(64 * mebibyte);
  std::vector<Buffer<char>> buffers;
  CHECK(refuses(
      [&] {
        while (buffers.size() < 100) buffers.emplace_back(gpu.device, 3 * mebibyte);
      },
      ErrorKind::out_of_memory));
  CHECK(fake.allocated_bytes() > 60 * mebibyte);
  buffers.clear();
  CHECK(fake.allocated_bytes() <= 17 * mebibyte);

  buffers.emplace_back(gpu.device, 10 * mebibyte);
  buffers.clear();
  const std::uint64_t allocations = fake.calls("vkAllocateMemory");
  buffers.emplace_back(gpu.device, 10 * mebibyte);
  CHECK(fake.calls("vkAllocateMemory") == allocations);
}

TEST_CASE("Device memory goes on into the host's heaps on an integrated GPU, and on no other") {
  const bool integrated = GENERATE(true, false);
  FakeDriver fake(FakeDevice{
      .type = integrated ? VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU : VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
      .hidden_extensions = {VK_EXT_MEMORY_BUDGET_EXTENSION_NAME},
      .memory_types = {
          {visible | coherent | cached, 32 * mebibyte}, {visible | coherent, 64 * mebibyte}, {local, 8 * mebibyte}}});
  Gpu gpu(fake);
  const auto properties = [](const Buffer<std::uint32_t>& buffer) {
    return buffer.bytes().owner->record->allocation.get().properties;
  };
  const auto make = [&] { return Buffer<std::uint32_t>(gpu.device, 6 * mebibyte / 4); };
  const Buffer<std::uint32_t> first = make();
  CHECK(properties(first) == local);
  CHECK(MemoryPool(gpu.device).budget().budget_bytes == (integrated ? 104 : 8) * mebibyte);
  if (!integrated) {
    CHECK(refuses(make, ErrorKind::out_of_memory));
    return;
  }
  CHECK(properties(make()) == (visible | coherent));
  const std::uint64_t allocations = fake.calls("vkAllocateMemory");
  const Buffer<std::uint32_t> second = make();
  CHECK(fake.calls("vkAllocateMemory") == allocations);
  CHECK(MemoryPool(gpu.device).budget().used_bytes == 12 * mebibyte);
  gpu.queue.upload(counting(100), second.subspan(0, 100));
  gpu.queue.submit([&](Commands& cmd) { cmd.copy(second.subspan(0, 100), first.subspan(0, 100)); });
  CHECK(gpu.queue.download(first.subspan(0, 100)) == counting(100));
}

TEST_CASE("Memory that only unfinished work holds is waited for, not reported as full") {
  FakeDriver fake(
      FakeOptions{.devices = {{.memory_types = {{local, 12 * mebibyte}, {visible | coherent}}}}, .slow = true});
  Gpu gpu(fake);
  for (std::size_t size = 7; size <= 12; ++size) {
    const Buffer<std::uint32_t> large(gpu.device, size * mebibyte / 4);
    gpu.queue.submit([&](Commands& cmd) { cmd.fill(large.subspan(0, 4), 1U); });
    CHECK(refuses([&] { Buffer<char>(gpu.device, 6 * mebibyte); }, ErrorKind::out_of_memory, {"6291456 bytes"}));
    gpu.queue.submit([&](Commands& cmd) { cmd.fill(large.subspan(0, 4), 2U); });
  }
}

TEST_CASE("Transfers through memory that is not coherent flush and invalidate whole atoms") {
  FakeDriver fake(FakeDevice{.limits = [](auto& limits) { limits.nonCoherentAtomSize = 64; },
                             .memory_types = {{local}, {visible | cached}}});
  Gpu gpu(fake);
  for (const Memory memory : {Memory::device, Memory::upload, Memory::readback}) {
    const Buffer<std::uint32_t> buffer(gpu.device, 1001, {.memory = memory});
    gpu.queue.submit([&](Commands& cmd) { cmd.fill(buffer, 9U); });
    gpu.queue.upload(counting(19), buffer.subspan(3, 19));
    gpu.queue.upload(counting(2), buffer.subspan(999));
    Words expected(1001, 9);
    std::iota(expected.begin() + 3, expected.begin() + 22, 0U);
    std::iota(expected.begin() + 999, expected.end(), 0U);
    CHECK(gpu.queue.download(buffer.subspan(5, 3)) == counting(3, 2));
    CHECK(gpu.queue.download(buffer) == expected);
  }
  const Words large = counting(3'000'001);
  CHECK((gpu.queue.download(gpu.queue.upload(large)) == large));
  CHECK(fake.calls("vkFlushMappedMemoryRanges") > 0);
  CHECK(fake.calls("vkInvalidateMappedMemoryRanges") > 0);
}

TEST_CASE("Staging stays bounded, and downloads use cached memory") {
  FakeDriver fake(FakeOptions{
      .devices = {{.memory_types =
                       {{local}, {local | visible | coherent}, {visible | coherent}, {visible | coherent | cached}}}},
      .slow = true});
  std::vector<std::uint32_t> types;
  fake.replace<PFN_vkAllocateMemory>("vkAllocateMemory", [&](auto next, auto device, auto info, auto... rest) {
    types.push_back(info->memoryTypeIndex);
    return next(device, info, rest...);
  });
  Gpu gpu(fake);
  const Buffer<std::uint32_t> buffer(gpu.device, mebibyte / 4);
  CHECK(types == Words{0});
  gpu.queue.submit([&](Commands& cmd) { cmd.fill(buffer, 1U); });
  CHECK(gpu.queue.download(buffer).back() == 1);
  CHECK(types.back() == 3);

  Words values(buffer.size());
  VkDeviceSize after_half = 0;
  for (std::uint32_t i = 0; i < 100; ++i) {
    values.back() = i;
    gpu.queue.upload(values, buffer);
    if (i == 50) after_half = fake.allocated_bytes();
  }
  CHECK(fake.allocated_bytes() == after_half);
  CHECK(after_half < 64 * mebibyte);
  CHECK(gpu.queue.download(buffer).back() == 99);
}
