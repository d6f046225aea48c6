// The real rows, and the way from a measured row to the dispatchers and the disk.

#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <scoria/scoria.hpp>
#include <scoria/tune.hpp>

#include "support/gpu.hpp"
#include "support/refusal.hpp"
#include "support/temporary_folder.hpp"

namespace scoria::test {
namespace {

template <class Tuning>
bool keep_row(const Device& device, const std::string& name, const Tuning& table, const Tuning& row) {
  return device.state().slot<detail::MeasuredRows>().keep(name, detail::row_text(table), detail::row_text(row));
}

/// Twice the table's items for Reduce, which it gives back.
std::uint32_t keep_reduce_row(const Device& device, bool reaches_disk) {
  const ReduceTuning table = algorithm_tuning(device.info()).reduce;
  CHECK(keep_row(device, "reduce", table, {table.threads, 2 * table.items}) == reaches_disk);
  return 2 * table.items;
}

}  // namespace

TEST_CASE("Each family's rows are measured, and the dispatchers take what was chosen") {
  const Gpu gpu;
  const TuningReport report = tune(
      gpu.device, {.rows = {"scan", "select", "reduce", "sort.32.pairs", "fft"}, .time_limit = std::chrono::hours(1)});
  INFO(to_string(report));
  CHECK(report.all_right());
  const AlgorithmTuning algorithms = algorithm_tuning(gpu.device);
  const std::vector<std::pair<std::string, std::string>> taken{
      {"scan.32", detail::row_text(Scan<float>(gpu.device).tuning())},
      {"scan.64", detail::row_text(algorithms.wide_scan)},
      {"scan.segments", detail::row_text(algorithms.segmented_scan)},
      {"select", detail::row_text(algorithms.select)},
      {"reduce", detail::row_text(algorithms.reduce)},
      {"fft", detail::row_text(Fft<float>(gpu.device, {.shape = {4}}).tuning())},
      {"sort.32.pairs", detail::row_text(RadixSort<float, std::uint32_t>(gpu.device).tuning())}};
  REQUIRE(report.rows.size() == taken.size());
  for (std::size_t i = 0; i < taken.size(); ++i) {
    CHECK(std::pair(report.rows[i].name, report.rows[i].chosen) == taken[i]);
    CHECK(report.rows[i].tried >= 2);
  }
  CHECK(refuses([&] { tune(gpu.device, {.rows = {"sort.3"}}); }, ErrorKind::invalid_argument,
                {"\"sort.3\"", "sort.64.keys"}));
}

TEST_CASE("Cases take a quarter of the memory that is free when they are made") {
  FakeDriver fake(FakeDevice{.type = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
                             .hidden_extensions = {VK_EXT_MEMORY_BUDGET_EXTENSION_NAME},
                             .memory_types = {{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 64U << 20U}}});
  const Gpu gpu(fake);
  const detail::Tuner tuner(gpu.device, {});
  CHECK(tuner.most_elements(1U << 25U, 16) == 1U << 20U);
  {
    const Buffer<std::byte> taken(gpu.device, 48U << 20U);
    CHECK(tuner.most_elements(1U << 25U, 16) == 1U << 18U);
  }
  CHECK(tuner.most_elements(1U << 25U, 16) == 1U << 20U);
}

TEST_CASE("The checks of the rows' work notice a result that was not written") {
  const Gpu gpu;
  const auto notices = [&](const detail::TuningJob& job) {
    gpu.queue.submit(job.reset);
    return !job.is_right();
  };
  const AlgorithmTuning table = algorithm_tuning(gpu.device.info());
  constexpr std::size_t count = 1U << 16U;
  CHECK(notices(detail::scan_jobs<float>(gpu.queue, count, 0)(table.scan)({count})));
  CHECK(notices(detail::reduce_jobs<float>(gpu.queue, count)(table.reduce)({count})));
  CHECK(notices(detail::select_jobs(gpu.queue, count)(table.select)({count})));
  CHECK(notices(
      detail::SortTrial<std::uint32_t, void>::work(gpu.queue, count).dispatcher(sort_tuning(gpu.device))({count})));
  CHECK(notices(detail::Tones<float>::jobs(gpu.queue, 1, 4, 8)({})));
}

TEST_CASE("A measured row reaches the dispatchers that are made later, and only those that it is for") {
  const Gpu gpu;
  const Device& device = gpu.device;
  const Reduce<float> earlier(device);
  const std::uint32_t items = keep_reduce_row(device, false);
  CHECK(Reduce<float>(device).tuning().items == items);
  CHECK(earlier.tuning().items == items / 2);
  CHECK(Reduce<float>(device, earlier.tuning()).tuning().items == items / 2);

  const auto marked = [&](const char* name, const ScanTuning& table, std::uint32_t mark) {
    ScanTuning row = table;
    row.fewest_tiles = mark;
    keep_row(device, name, table, row);
    return mark;
  };
  const AlgorithmTuning table = algorithm_tuning(device.info());
  const std::vector marks{marked("scan.32", table.scan, 1), marked("scan.64", table.wide_scan, 2),
                          marked("scan.segments", table.segmented_scan, 3), marked("select", table.select, 4)};
  CHECK(marks ==
        std::vector{Scan<float>(device).tuning().fewest_tiles, Scan<std::uint64_t>(device).tuning().fewest_tiles,
                    algorithm_tuning(device).segmented_scan.fewest_tiles, Select<float>(device).tuning().fewest_tiles});

  const SortTuning usual = sort_tuning(device, 8, 4);
  const std::vector others{sort_tuning(device, 8, 0), sort_tuning(device, 8, 8)};
  SortTuning sort = usual;
  sort.path = SortPath::portable;
  sort.tickets = !sort.tickets;
  sort.sweep_up_to = UINT32_MAX;
  keep_row(device, "sort.64.pairs", usual, sort);
  CHECK(SegmentedSort<double, float>(device).tuning() == sort);
  CHECK(others == std::vector{sort_tuning(device, 8, 0), sort_tuning(device, 8, 8)});

  FftTuning fft = detail::table_fft_tuning(device.info());
  fft.shared_bytes /= 2;
  keep_row(device, "fft", detail::table_fft_tuning(device.info()), fft);
  CHECK(Fft<float>(device, {.shape = {4}}).tuning() == fft);
  CHECK(Fft<float>(device, {.shape = {4}}, {.shared_bytes = 2048}).tuning().shared_bytes == 2048);
}

TEST_CASE("A row outlives its device in the cache, unless its file is damaged or foreign") {
  const TemporaryFolder cache;
  const DeviceOptions options{.cache_directory = cache.path()};
  const std::uint32_t items = keep_reduce_row(Gpu(options).device, true);
  const auto items_on = [&](const FakeDevice& device) {
    FakeDriver fake(device);
    return algorithm_tuning(Gpu(fake, options).device).reduce.items;
  };
  CHECK(algorithm_tuning(Gpu(options).device).reduce.items == items);
  CHECK(items_on({}) == items);
  CHECK(items_on({.properties = [](VkPhysicalDeviceProperties2& all) { ++all.properties.driverVersion; }}) ==
        items / 2);
  CHECK(items_on({.properties = [](VkPhysicalDeviceProperties2& all) { ++all.properties.deviceID; }}) == items / 2);
  // The table's row has changed since.
  CHECK(detail::measured_row(Gpu(options).device, "reduce", ReduceTuning{32, 3}).items == 3);

  REQUIRE(cache.entries().size() == 1);
  const std::filesystem::path file = cache.entries()[0];
  const std::string good = detail::read_file(file, 10'000).value();
  std::string changed = good;
  changed[changed.rfind("items = ") + 8] ^= 1;
  for (const std::string& bad : {std::string(), good.substr(0, good.size() - 1), good + "\r\n", changed}) {
    cache.write(file.filename(), bad);
    CHECK(algorithm_tuning(Gpu(options).device).reduce.items == items / 2);
  }

  // A cache that cannot be written loses only the copy on disk.
  const Gpu gpu({.cache_directory = file / "below a file"});
  keep_reduce_row(gpu.device, false);
  CHECK(algorithm_tuning(gpu.device).reduce.items == items);
}

}  // namespace scoria::test
