// What the algorithms refuse, and how they fare on devices with tight limits.
#include <scoria/algorithm/reduce_by_key.hpp>
#include <scoria/algorithm/scan.hpp>
#include <scoria/algorithm/search.hpp>
#include <scoria/detail/algorithm/generated/scan.hpp>
#include <scoria/detail/algorithm/generated/select.hpp>
#include <scoria/detail/algorithm/scan_plan.hpp>

#include "algorithm/trial.hpp"
#include "support/refusal.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;
using std::uint32_t;
using Words = Buffer<uint32_t>;

/// A chain in which each call needs the one before: the numbers 0, 1, 2, ..., their odd ones, and so on. It runs three
/// times. Returns its commands.
std::multiset<std::string> check_chain(const Gpu& gpu, uint32_t size, bool gives_scratch = false) {
  const Scan<uint32_t> scan(gpu.device, tiny_tiles);
  const Select<uint32_t> select(gpu.device, tiny_tiles);
  const Reduce<uint32_t> reduce(gpu.device, {.threads = 16, .items = 2});
  const ReduceByKey<uint32_t, uint32_t> by_key(gpu.device, tiny_tiles);
  const Search<uint32_t> search(gpu.device);
  const Words numbers(gpu.device, size);
  const Buffer<std::array<uint32_t, 2>> flags(gpu.device, size / 2);
  const Words odd(gpu.device, size);
  const Words ranks(gpu.device, size);
  const Words run_keys(gpu.device, size);
  const Words sums(gpu.device, size);
  const Words scalars(gpu.device, 3);
  const Span<uint32_t> kept = scalars.subspan(0, 1);
  const Span<uint32_t> runs = scalars.subspan(1, 1);
  // Each call gets just what it asks for, from one buffer that starts as junk.
  const Buffer<std::byte> room(gpu.device, gives_scratch ? 8 * size : 0);
  const auto scratch = [&](std::size_t bytes) { return gives_scratch ? room.subspan(0, bytes) : Span<std::byte>(); };
  const auto names = std::make_shared<CommandNames>();
  const CommandList list = gpu.queue.record([&](Commands& cmd) {
    cmd.observe(names);
    cmd.fill(room, std::byte{0xFF});
    cmd.fill(numbers, 1U);
    cmd.fill(flags, {0, 1});
    scan.exclusive(cmd, numbers, numbers, {.scratch = scratch(scan.scratch_bytes(size))});
    select.flagged(cmd, numbers, flags.as<uint32_t>(), odd, kept, {.scratch = scratch(select.scratch_bytes(size))});
    search.lower_bound(cmd, odd, numbers, ranks, {.sorted_count = kept});
    by_key.sum(cmd, ranks, numbers, run_keys, sums, runs, {.scratch = scratch(by_key.scratch_bytes(size))});
    reduce.maximum(cmd, sums, scalars.subspan(2), {.count = runs, .scratch = scratch(reduce.scratch_bytes(size))});
  });
  for (int run = 0; run < 3; ++run) gpu.queue.submit(list);
  if (gives_scratch) CHECK(gpu.queue.download(room) != std::vector(room.size(), std::byte{0xFF}));
  CHECK(gpu.queue.download(scalars) == std::vector{size / 2, size / 2, 2 * size - 3});
  const uint32_t tail = 3000;
  std::vector<uint32_t> expected;
  for (uint32_t pair = size / 2 - tail; pair < size / 2; ++pair) expected.push_back(4 * pair + 1);
  CHECK(gpu.queue.download(sums.subspan(size / 2 - tail, tail)) == expected);
  return names->seen;
}

TEST_CASE("The algorithms chain with the right barriers on a device with tight limits", "[limits]") {
  FakeDriver fake(FakeDevice{.limits = [](VkPhysicalDeviceLimits& limits) {
    limits.maxComputeWorkGroupCount[0] = 5;
    limits.maxComputeWorkGroupInvocations = 128;
    limits.maxComputeSharedMemorySize = 16384;
    limits.maxStorageBufferRange = 4096;
    limits.minStorageBufferOffsetAlignment = 256;
  }});
  const Gpu gpu(fake);
  CHECK(check_chain(gpu, 6000).count("clear") == 0);
  CHECK(check_chain(gpu, 6000, true).count("clear") == 3);
  CHECK_NOTHROW(Scan<uint32_t>(gpu.device, ScanTuning{}));
  CHECK_NOTHROW(Scan<std::uint64_t>(gpu.device, ScanTuning{}));
}

TEST_CASE("A board is cleared by a step if it is large, or if the host cannot write the device's memory", "[limits]") {
  CHECK(check_chain(Gpu(), 140'000).count("clear") == 3);
  FakeDriver fake(FakeDevice{.memory_types = {{}, {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT}}});
  CHECK(check_chain(Gpu(fake), 6000).count("clear") == 3);
}

TEST_CASE("The algorithms reach past 2 GiB", "[.soak]") { check_chain(Gpu(), 600'000'000); }

TEST_CASE("Only sums of doubles need a device feature", "[limits]") {
  FakeDriver fake(FakeDevice{.features = [](VkPhysicalDeviceFeatures2& all) {
    all.features.shaderFloat64 = VK_FALSE;
    all.features.shaderInt64 = VK_FALSE;
  }});
  const Gpu gpu(fake);
  CHECK(refuses([&] { static_cast<void>(Scan<double>(gpu.device)); }, ErrorKind::unsupported,
                {"Scan<double>", "float64"}));
  CHECK(refuses([&] { static_cast<void>(Reduce<double>(gpu.device)); }, ErrorKind::unsupported, {"float64"}));
  CHECK_NOTHROW(Select<double>(gpu.device));
  CHECK_NOTHROW(Search<double>(gpu.device));
  CHECK_NOTHROW(Scan<std::int64_t>(gpu.device));
  CHECK_NOTHROW(Reduce<std::int64_t>(gpu.device));
}

TEST_CASE("Each row of the tuning table fits its devices' shared memory", "[limits]") {
  using namespace detail::algorithm_constants;
  // Sums of floats take the most.
  const auto shared_bytes = [](detail::SpirvWords words, const ScanTuning& tuning) {
    KernelOptions options = detail::LookBack(tuning, 4, 1, UINT32_MAX).kernel_options("");
    options.constants.emplace_back(id_kind, detail::number_type<float>.kind_constant());
    return reflect(words, "main", options.constants).shared_bytes;
  };
  for (const auto& [architecture, limit] : {std::pair{Architecture::unknown, 16384U},
                                            {Architecture::unknown, 32768U},
                                            {Architecture::cpu, 16384U},
                                            {Architecture::nvidia_hopper, 16384U},
                                            {Architecture::nvidia_hopper, 49152U}}) {
    DeviceInfo info;
    info.architecture = architecture;
    info.limits.maxComputeWorkGroupInvocations = 1024;
    info.limits.maxComputeSharedMemorySize = limit;
    const AlgorithmTuning row = algorithm_tuning(info);
    CHECK(shared_bytes(detail::spirv::scan, row.scan) <= limit);
    CHECK(shared_bytes(detail::spirv::scan_wide, row.wide_scan) <= limit);
    CHECK(shared_bytes(detail::spirv::select, row.select) <= limit);
  }
}

TEST_CASE("A scan by segment takes the largest like shape that fits", "[limits]") {
  FakeDriver fake(
      FakeDevice{.limits = [](VkPhysicalDeviceLimits& limits) { limits.maxComputeSharedMemorySize = 16384; }});
  const Gpu gpu(fake);
  using namespace detail;
  const Combiner doubles(gpu.device, "Scan", sum_types<double, double>());
  for (const auto& [operation, words] :
       {std::pair<Operation, SpirvWords>{Operation::sum, detail::spirv::scan_segmented_f64},
        {Operation::minimum, detail::spirv::scan_segmented_extreme_f64}}) {
    const ScanPlan plan(doubles, Combiner::Shader::segmented_scan, operation, algorithm_constants::output_prefixes,
                        {.threads = 1024, .items = 31}, UINT32_MAX);
    KernelOptions options = plan.look_back().kernel_options("");
    options.constants.emplace_back(algorithm_constants::id_kind, number_type<double>.kind_constant());
    const uint32_t bytes = reflect(words, "main", options.constants).shared_bytes;
    CHECK((bytes > 4096 && bytes <= 16384));
  }
}

TEST_CASE("Bad tuning is refused", "[limits]") {
  const Gpu gpu;
  const auto refused = [&](const ScanTuning& tuning, std::string_view word) {
    return refuses([&] { static_cast<void>(Scan<float>(gpu.device, tuning)); }, ErrorKind::invalid_argument, {word});
  };
  CHECK(refused({.threads = 200}, "threads is 200"));
  CHECK(refused({.items = 0}, "items is 0"));
  CHECK(refused({.window = 256}, "window is 256"));
  CHECK(refused({.patience = 5000}, "patience is 5000"));
  CHECK(refuses([&] { static_cast<void>(Reduce<float>(gpu.device, {.items = 0})); }, ErrorKind::invalid_argument,
                {"items"}));
  CHECK(refuses([&] { static_cast<void>(Scan<float>(gpu.device, {.threads = 1024, .items = 32})); },
                ErrorKind::unsupported, {"shared memory"}));
}

TEST_CASE("A tuning that would outrun a CPU device's loops is refused", "[limits]") {
  FakeDriver fake(FakeDevice{.type = VK_PHYSICAL_DEVICE_TYPE_CPU});
  const Gpu gpu(fake);
  const Words data(gpu.device, 100'000);
  const Scan<uint32_t> scan(gpu.device, impatient);
  CHECK(refuses([&] { gpu.queue.submit([&](Commands& cmd) { scan.exclusive(cmd, data, data); }); },
                ErrorKind::unsupported, {"128 tiles"}));
}

TEST_CASE("Empty braces mean the device's row, and a dispatcher tells its tuning", "[limits]") {
  FakeDriver fake(FakeDevice{.type = VK_PHYSICAL_DEVICE_TYPE_CPU});
  const Gpu gpu(fake);
  const AlgorithmTuning row = algorithm_tuning(gpu.device.info());
  CHECK(Scan<uint32_t>(gpu.device, {}).tuning().items == row.scan.items);
  CHECK(Scan<uint32_t>(gpu.device, ScanTuning{}).tuning().items == ScanTuning{}.items);
  CHECK(Select<uint32_t>(gpu.device, {}).tuning().items == row.select.items);
  CHECK(Reduce<uint32_t>(gpu.device, {}).tuning().items == row.reduce.items);
  CHECK(ReduceByKey<uint32_t, uint32_t>(gpu.device, {}).tuning().items == row.reduce_by_key.items);
  CHECK(Search<uint32_t>(gpu.device, {}).tuning().threads == row.search.threads);
  CHECK(Search<uint32_t>(gpu.device, {.threads = 32}).tuning().threads == 32);
}

TEST_CASE("Bad spans are refused with nothing recorded", "[limits]") {
  const Gpu gpu;
  const Gpu other;
  const Scan<uint32_t> scan(gpu.device, tiny_tiles);
  const Select<uint32_t> select(gpu.device, tiny_tiles);
  const Reduce<uint32_t> reduce(gpu.device);
  const ReduceByKey<uint32_t, uint32_t> by_key(gpu.device, tiny_tiles);
  const Search<uint32_t> search(gpu.device);
  const Words a(gpu.device, 1000);
  const Words b(gpu.device, 1000);
  const Words c(gpu.device, 1000);
  const Words d(gpu.device, 1000);
  const Words one(gpu.device, 1);
  const Words foreign(other.device, 1000);
  const auto counter = std::make_shared<CommandNames>();
  const auto refused = [&](std::string_view words, const std::function<void()>& call) {
    CHECK(refuses(call, ErrorKind::invalid_argument, {words}));
  };

  gpu.queue.submit([&](Commands& cmd) {
    cmd.observe(counter);
    refused("the output has 999 elements, but needs 1000", [&] { scan.exclusive(cmd, a, b.subspan(1)); });
    refused("the output overlaps the input", [&] { scan.exclusive(cmd, a.subspan(1), a.subspan(0, 999)); });
    refused("the output overlaps the count", [&] { scan.exclusive(cmd, a, a, {.count = a.subspan(5, 1)}); });
    refused("the count has 0 elements", [&] { scan.exclusive(cmd, a, b, {.count = one.subspan(1)}); });
    refused("another Device", [&] { scan.exclusive(cmd, a, foreign); });
    refused("the output has 1000 elements, but needs 999", [&] { scan.inclusive(cmd, a.subspan(1), b); });
    refused("without loss", [&] { scan.exclusive(cmd, a, b, {.initial = 0.5}); });
    refused("the total is a 4-byte float", [&] { scan.exclusive(cmd, a, b, {.total = one.as<float>()}); });
    refused("must be a span", [&] { scan.exclusive(cmd, a, b, {.total = 0U}); });
    refused("the total overlaps the output", [&] { scan.exclusive(cmd, a, b, {.total = b.subspan(999)}); });
    refused("no one total", [&] { scan.exclusive(cmd, a, Segments::rows(10), b, {.total = one}); });
    refused("needs Segments::offsets", [&] { scan.exclusive(cmd, a, b, {.segment_count = one}); });
    refused("keys has 999", [&] { scan.exclusive(cmd, a, Runs(c.subspan(1)), b); });
    refused("overlaps the span of keys", [&] { scan.exclusive(cmd, a, Runs(b), b); });
    refused("it has no Operator", [&] { reduce(cmd, a, one); });
    refused("Leave the capacity out", [&] { select.partition(cmd, a, b, c, one, {.capacity = 5}); });
    refused("at least 5", [&] { select.flagged(cmd, a, b, c.subspan(996), one, {.capacity = 5}); });
    refused("flags has 999", [&] { select.flagged(cmd, a, b.subspan(1), c, one); });
    refused("the output overlaps the input", [&] { select.flagged(cmd, a, b, a, one); });
    refused("at least 1000", [&] { select.runs(cmd, a, b.subspan(1), one); });
    refused("at least 1001", [&] { select.runs(cmd, a, b, one, {.positions = c}); });
    refused("the number kept has 1000", [&] { select.runs(cmd, a, b, c); });
    refused("the number kept overlaps the output", [&] { select.runs(cmd, a, b, b.subspan(0, 1)); });
    refused("one result", [&] { reduce.sum(cmd, a, b); });
    refused("overlaps the input", [&] { reduce.sum(cmd, a, a.subspan(0, 1)); });
    refused("a sum has no position", [&] { reduce.sum(cmd, a, one, {.positions = b.subspan(0, 1)}); });
    refused("needs Segments", [&] { reduce.sum(cmd, a, one, {.segment_count = b.subspan(0, 1)}); });
    refused("Rows of 7 do not divide", [&] { reduce.sum(cmd, a, Segments::rows(7), b); });
    refused("needs 999: one for each segment", [&] { reduce.minimum(cmd, a, Segments::offsets(b), c); });
    refused("one for each result", [&] { reduce.minimum(cmd, a, Segments::rows(1), b, {.positions = one}); });
    refused("values has 999", [&] { by_key.sum(cmd, a, b.subspan(1), c, d, one); });
    refused("results overlaps the span of values", [&] { by_key.sum(cmd, a, b, c, b, one); });
    refused("another Device", [&] { by_key.sum(cmd, a, foreign, c, d, one); });
    refused("see scratch_bytes", [&] { scan.exclusive(cmd, a, b, {.scratch = one.as<std::byte>()}); });
    refused("scratch overlaps the output", [&] { select.runs(cmd, a, b, one, {.scratch = b.as<std::byte>()}); });
    refused("a multiple of 16", [&] { reduce.sum(cmd, a, one, {.scratch = b.subspan(1).as<std::byte>()}); });
    refused("see scratch_bytes",
            [&] { by_key.sum(cmd, a, a, b, c, one, {.scratch = d.as<std::byte>().subspan(0, 0)}); });
    refused("one for each value", [&] { search.lower_bound(cmd, a, b, one); });
    refused("overlaps the sorted span", [&] { search.lower_bound(cmd, a, b, a); });
  });
  other.queue.submit([&](Commands& cmd) {
    cmd.observe(counter);
    refused("another Device", [&] { scan.inclusive(cmd, foreign, foreign); });
  });
  refused("the length is 0", [] { static_cast<void>(Segments::rows(0)); });
  refused("negative", [] { static_cast<void>(Segments::rows(-4)); });
  refused("n + 1 offsets", [] { static_cast<void>(Segments::offsets({})); });
  CHECK(counter->seen.empty());
}

}  // namespace
