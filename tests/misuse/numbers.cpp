// Every call that takes a size, a count or a duration, given the numbers at which integers end.

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <fstream>
#include <functional>
#include <limits>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <scoria/fft.hpp>
#include <scoria/glsl.hpp>
#include <scoria/scoria.hpp>

#include "support/gpu.hpp"
#include "support/kernels.hpp"

using namespace scoria;
using namespace scoria::test;

namespace {

using Size = std::uint64_t;
using WordBuffer = Buffer<std::uint32_t>;

constexpr std::array<Size, 6> extremes{0, 1, Size{1} << 31U, Size{1} << 32U, Size{1} << 63U, UINT64_MAX};

/// Lets the process map 1.5 GiB more while it lives. Sanitizers that map shadow memory cannot run under a cap.
class MemoryCap {
 public:
  MemoryCap() {
    getrlimit(RLIMIT_AS, &before_);
    rlim_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    const rlim_t mapped = pages * static_cast<rlim_t>(sysconf(_SC_PAGESIZE));
    const rlimit cap{std::min(before_.rlim_cur, mapped + (rlim_t{3} << 29U)), before_.rlim_max};
    holds_ = pages != 0 && mapped < rlim_t{1} << 40U && setrlimit(RLIMIT_AS, &cap) == 0;
  }
  MemoryCap(const MemoryCap&) = delete;
  MemoryCap& operator=(const MemoryCap&) = delete;
  ~MemoryCap() { setrlimit(RLIMIT_AS, &before_); }

  [[nodiscard]] bool holds() const { return holds_; }

 private:
  rlimit before_{};
  bool holds_ = false;
};

/// For a 32-bit parameter, whose largest value stands in for those beyond.
std::uint32_t word(Size n) { return static_cast<std::uint32_t>(std::min<Size>(n, UINT32_MAX)); }

void use(const auto& /*result*/) {}

struct Row {
  const char* name;
  /// For each of `extremes`: '+' if it works, '-' if it is refused, '~' if that depends on the device, and 'm' if
  /// only the cap on memory stops it. '.' is not tried, since it compiles for too long.
  std::string expected;
  std::function<void(Size)> call;
};

/// Whether `message` has a number other than `given`, 0 and 1: the limit, or what there is.
bool names_limit(const std::string& message, Size given) {
  constexpr const char* digits = "0123456789";
  for (std::size_t at = message.find_first_of(digits); at != std::string::npos;) {
    const std::size_t end = message.find_first_not_of(digits, at);
    const Size figure = std::stoull(message.substr(at, end - at));
    if (figure > 1 && figure != given) return true;
    at = message.find_first_of(digits, end);
  }
  return false;
}

void check_rows(const std::vector<Row>& rows) {
  const MemoryCap cap;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < extremes.size(); ++i) {
      if (row.expected[i] == '.' || (row.expected[i] == 'm' && !cap.holds())) continue;
      std::string message;
      try {
        row.call(extremes[i]);
      } catch (const Error& error) {
        message = error.what();
        if (error.kind() == ErrorKind::vulkan || error.kind() == ErrorKind::device_lost) throw;
      }
      INFO(row.name << " given " << extremes[i] << ": " << message);
      if (row.expected[i] != '~') CHECK(message.empty() == (row.expected[i] == '+'));
      if (!message.empty() && extremes[i] > 1) CHECK(names_limit(message, extremes[i]));
    }
  }
}

}  // namespace

TEST_CASE("Memory, commands and queries take any number or refuse it") {
  const Gpu gpu;
  const Device& device = gpu.device;
  const WordBuffer four(device, 4);
  const Image<float, 2> image(device, {4, 4}, {.layers = 2, .levels = 2});
  const QueryPool<Timestamp> stamps(device, 4);
  const Kernel blend(device, spirv::blend);
  const Words sized = compile_glsl(R"(#version 460
    layout(local_size_x_id = 0) in;
    layout(constant_id = 1) const uint LENGTH = 1;
    shared uint words[LENGTH > 0u ? LENGTH : 1u];
    void main() { words[gl_WorkGroupID.x] = 1u; })");
  const Words unsized = compile_glsl(R"(#version 460
    #extension GL_EXT_nonuniform_qualifier : require
    layout(binding = 0) buffer All { uint word; } all[];
    void main() { all[gl_WorkGroupID.x].word = 1u; })");
  const auto record = [&](const std::function<void(Commands&)>& commands) { use(gpu.queue.record(commands)); };
  const auto run = [&](const auto& size) {
    record([&](Commands& cmd) { blend(cmd, size, reads(four), updates(four), 0U); });
  };
  const auto profile = [&](const ProfilerOptions& options) {
    const Profiler profiler(device, options);
    gpu.queue.submit([&](Commands& cmd) { use(profiler.zone(cmd, "zone")); }).wait();
    CHECK(profiler.report().zones.size() == 1);
  };
  check_rows({
      {"Buffer", "++m---", [&](Size n) { use(Buffer<std::array<char, 1024>>(device, n)); }},
      {"Buffer of bytes", "++~~~~", [&](Size n) { use(Buffer<char>(device, n)); }},
      {"Buffer::wrap", "++----", [&](Size n) { use(WordBuffer::wrap(device, four.handle(), n)); }},
      {"HostBuffer::offset", "+-----", [&](Size n) { use(WordBuffer::wrap(device, four.handle(), 1, {.offset = n})); }},
      {"subspan's start", "++----", [&](Size n) { use(four.subspan(n)); }},
      {"subspan's length", "++----", [&](Size n) { use(four.subspan(1, n)); }},
      {"an image's width", "-+----", [&](Size n) { use(Image<float, 1>(device, {n})); }},
      {"an image's sides", "-+----",
       [&](Size n) {
         use(Image<float, 3>(device, {n, n, n}));
       }},
      {"an image's layers", "-+----",
       [&](Size n) {
         use(Image<float, 2>(device, {1, 1}, {.layers = word(n)}));
       }},
      {"an image's levels", "-+----",
       [&](Size n) {
         use(Image<float, 2>(device, {2, 2}, {.levels = word(n)}));
       }},
      {"levels", "-+----", [&](Size n) { use(image.levels(word(n), word(n))); }},
      {"layers", "-+----", [&](Size n) { use(image.layers(word(n), word(n))); }},
      {"region", "++----",
       [&](Size n) {
         use(image.region({n, n}, {n, n}));
       }},
      {"a region's start", "++----",
       [&](Size n) {
         use(image.region({n}, {1, 1}));
       }},
      {"Image::wrap", "-+----",
       [&](Size n) {
         use(Image<float, 2>::wrap(device, image.handle(), {n, n}));
       }},
      {"HostImage::layers", "-+----",
       [&](Size n) {
         use(Image<float, 2>::wrap(device, image.handle(), {4, 4}, {.layers = word(n)}));
       }},
      {"HostImage::levels", "-+----",
       [&](Size n) {
         use(Image<float, 2>::wrap(device, image.handle(), {4, 4}, {.levels = word(n)}));
       }},
      {"scratch", "++~~--", [&](Size n) { record([&](Commands& cmd) { use(cmd.scratch(n)); }); }},
      {"scratch_image", "-+----",
       [&](Size n) { record([&](Commands& cmd) {
                       use(cmd.scratch_image<float, 2>({n, n}));
                     }); }},
      {"Threads", "++~---", [&](Size n) { run(Threads{n}); }},
      {"Groups", "++----",
       [&](Size n) {
         run(Groups{n, n, n});
       }},
      {"Elements", "+++---", [&](Size n) { run(Elements{n}); }},
      {"the limit of Elements", "+++---", [&](Size n) { run(Elements(four.subspan(3), n)); }},
      {"IndirectThreads::limit", "++~---",
       [&](Size n) {
         run(IndirectThreads{four.subspan(3), n});
       }},
      {"array_length", "-~----", [&](Size n) { use(Kernel(device, unsized, {.array_length = word(n)})); }},
      {"a workgroup's size", "-+----",
       [&](Size n) {
         use(Kernel(device, sized, {.constants = {{0, word(n)}}}));
       }},
      {"a shared array's length", "++----",
       [&](Size n) {
         use(Kernel(device, sized, {.constants = {{1, word(n)}}}));
       }},
      {"a push constant", "+++---",
       [&](Size n) { record([&](Commands& cmd) { blend(cmd, Groups{1}, reads(four), updates(four), n); }); }},
      {"subgroup_size", "+~----", [&](Size n) { use(Kernel(device, spirv::add_one, {.subgroup_size = word(n)})); }},
      {"QueryPool", "-+----", [&](Size n) { use(QueryPool<Timestamp>(device, n)); }},
      {"QueryPool of 32 bits", "-+----", [&](Size n) { use(QueryPool<Timestamp>(device, word(n))); }},
      {"QueryPool::wrap", "-+~---", [&](Size n) { use(QueryPool<Timestamp>::wrap(device, stamps.handle(), n)); }},
      {"interval", "++----", [&](Size n) { use(stamps.interval(0, word(n))); }},
      {"timestamp", "++----",
       [&](Size n) {
         record([&](Commands& cmd) {
           cmd.reset(stamps);
           cmd.timestamp(stamps, word(n));
         });
       }},
      {"a query's index", "++----", [&](Size n) { use(stamps.try_result(word(n))); }},
      {"reset", "++----", [&](Size n) { record([&](Commands& cmd) { cmd.reset(stamps, word(n), word(n)); }); }},
      {"StampOptions", "++----",
       [&](Size n) { record([&](Commands& cmd) {
                       stamp_steps(cmd, stamps, {word(n), n}, [] {});
                     }); }},
      {"median_of", "-+++++", [&](Size n) { profile({.median_of = word(n)}); }},
      {"trace_events", "++++++", [&](Size n) { profile({.trace_events = n}); }},
      {"QueueOptions::index", "++++++", [&](Size n) { use(Queue(device, {.index = word(n)})); }},
      {"DeviceOptions::index", "~~----", [&](Size n) { use(Device(gpu.instance, {.index = n})); }},
      {"compute_queues", "-+----", [&](Size n) { use(Device(gpu.instance, {.compute_queues = word(n)})); }},
      {"transfer_queues", "++----", [&](Size n) { use(Device(gpu.instance, {.transfer_queues = word(n)})); }},
  });
}

TEST_CASE("Dispatchers and their helpers take any number or refuse it") {
  const Gpu gpu;
  const Device& device = gpu.device;
  const Scan<float> scan(device);
  const Select<float> select(device);
  const Reduce<float> reduce(device);
  const ReduceByKey<std::uint32_t, float> by_key(device);
  const RadixSort<std::uint32_t> sort(device);
  const SegmentedSort<std::uint32_t> row_sort(device);
  const Segments rows = Segments::rows(1);
  const auto tuned = [&](const ScanTuning& tuning) { use(Scan<float>(device, tuning)); };
  const auto plan_sort = [&](const SortTuning& tuning) {
    const RadixSort<std::uint32_t> own(device, tuning);
    CHECK((!own.steps(sort_limit).empty() && own.scratch_bytes(sort_limit) >= 4 * Size{sort_limit}));
  };
  const auto tune_sort = [&](std::uint32_t SortTuning::*field) {
    return [&, field](Size n) {
      SortTuning tuning = sort.tuning();
      tuning.*field = word(n);
      plan_sort(tuning);
    };
  };
  const auto convolve = [&](const ConvolutionOptions& options) { use(Convolution<float>(device, options)); };
  const Stft<float> stft(device, {.length = 1});
  const FftCallbacks adds{.parameters = "uint n", .store = "value += n;"};
  const Fft<float> adding(device, {.shape = {2}, .batch = 2}, adds);
  const Buffer<std::complex<float>> points(device, 4);
  const auto call_back = [&](const FftCallOptions& options) {
    use(gpu.queue.record([&](Commands& cmd) { adding.forward(cmd, points, points, options); }));
  };
  const auto tune_fft = [&](std::uint32_t FftTuning::*field) {
    return [&, field](Size n) {
      FftTuning tuning;
      tuning.*field = word(n);
      use(Fft<float>(device, {.shape = {2}}, tuning));
    };
  };
  check_rows({
      {"Scan::scratch_bytes", "+++---", [&](Size n) { use(scan.scratch_bytes(n)); }},
      {"Select::scratch_bytes", "+++---", [&](Size n) { use(select.scratch_bytes(n)); }},
      {"Reduce::scratch_bytes", "+++---", [&](Size n) { use(reduce.scratch_bytes(n)); }},
      {"Reduce::scratch_bytes of rows", "+++---", [&](Size n) { use(reduce.scratch_bytes(n, rows)); }},
      {"ReduceByKey::scratch_bytes", "+++---", [&](Size n) { use(by_key.scratch_bytes(n)); }},
      {"RadixSort::scratch_bytes", "+++---", [&](Size n) { use(sort.scratch_bytes(n)); }},
      {"argsort_scratch_bytes", "+++---", [&](Size n) { use(sort.argsort_scratch_bytes(n)); }},
      {"RadixSort::steps", "+++---", [&](Size n) { use(sort.steps(n)); }},
      {"RadixSort::prepare", "++.---", [&](Size n) { sort.prepare(n); }},
      {"begin_bit", "++----", [&](Size n) { use(sort.steps(9, {.begin_bit = word(n)})); }},
      {"end_bit", "++----", [&](Size n) { use(sort.steps(9, {.end_bit = word(n)})); }},
      {"SegmentedSort::scratch_bytes", "+++---", [&](Size n) { use(row_sort.scratch_bytes(n, rows)); }},
      {"SegmentedSort::argsort_scratch_bytes", "+++---", [&](Size n) { use(row_sort.argsort_scratch_bytes(n, rows)); }},
      {"SegmentedSort::steps", "+++---", [&](Size n) { use(row_sort.steps(n, rows)); }},
      {"SegmentedSort::prepare", "++.---", [&](Size n) { row_sort.prepare(n); }},
      {"a sort of no rows", "-++---", [&](Size n) { use(row_sort.steps(0, Segments::rows(n))); }},
      {"sort_tuning", "++++++", [&](Size n) { plan_sort(sort_tuning(device, n, n)); }},
      {"SortTuning::lanes", "------", tune_sort(&SortTuning::lanes)},
      {"SortTuning::short_pass_below", "++++++", tune_sort(&SortTuning::short_pass_below)},
      {"SortTuning::pass_groups", "-+++++", tune_sort(&SortTuning::pass_groups)},
      {"SortTuning::most_tiles", "++++++", tune_sort(&SortTuning::most_tiles)},
      {"SortTuning::look_ahead", "-+----", tune_sort(&SortTuning::look_ahead)},
      {"SortTuning::patience", "++++++", tune_sort(&SortTuning::patience)},
      {"SortTuning::histogram_copies", "-+----", tune_sort(&SortTuning::histogram_copies)},
      {"SortTuning::histogram_groups", "-+++++", tune_sort(&SortTuning::histogram_groups)},
      {"SortTuning::short_segment", "-+----", tune_sort(&SortTuning::short_segment)},
      {"SortTuning::merge_up_to", "++++++", tune_sort(&SortTuning::merge_up_to)},
      {"SortTuning::finish_from", "++++++", tune_sort(&SortTuning::finish_from)},
      {"SortTuning::sweep_up_to", "++++++", tune_sort(&SortTuning::sweep_up_to)},
      {"SortTuning::sweep_above", "++++++", tune_sort(&SortTuning::sweep_above)},
      {"SortTuning::partition_groups", "-+++++", tune_sort(&SortTuning::partition_groups)},
      {"SortTuning::partition_batch", "-+----", tune_sort(&SortTuning::partition_batch)},
      {"SortTile::threads", "------", [&](Size n) { plan_sort({.histogram = {.threads = word(n)}}); }},
      {"SortTile::rows", "-+----", [&](Size n) { plan_sort({.histogram = {.rows = word(n)}}); }},
      {"Segments::count_in", "++++++", [&](Size n) { CHECK(rows.count_in(n) == n); }},
      {"Segments::rows", "-++---", [&](Size n) { use(Segments::rows(n)); }},
      {"ScanTuning::threads", "------", [&](Size n) { tuned({.threads = word(n)}); }},
      {"ScanTuning::items", "-+----", [&](Size n) { tuned({.items = word(n)}); }},
      {"ScanTuning::window", "------", [&](Size n) { tuned({.window = word(n)}); }},
      {"ScanTuning::patience", "++----", [&](Size n) { tuned({.patience = word(n)}); }},
      {"ReduceTuning", "------",
       [&](Size n) {
         use(Reduce<float>(device, {word(n), word(n)}));
       }},
      {"fft_frequencies", "-+m---", [&](Size n) { use(fft_frequencies(n)); }},
      {"real_fft_frequencies", "-+m---", [&](Size n) { use(real_fft_frequencies(n)); }},
      {"next_fast_length", "++++--", [&](Size n) { use(next_fast_length(n)); }},
      {"spectrum_shape", "-+++++", [&](Size n) { use(spectrum_shape({n})); }},
      {"padded_layout", "-++---",
       [&](Size n) {
         use(padded_layout({n, n}));
       }},
      {"fft_shift", "-+----",
       [&](Size n) {
         use(fft_shift(std::vector{1, 2}, {n, n}));
       }},
      {"an Fft's length", "-+----", [&](Size n) { use(Fft<float>(device, {.shape = {n}})); }},
      {"an Fft's sides", "-+----",
       [&](Size n) {
         use(Fft<float>(device, {.shape = {n, n}}));
       }},
      {"an Fft's batch", "~+~~--", [&](Size n) { use(Fft<float>(device, {.shape = {2}, .batch = n})); }},
      {"a RealFft's length", "-+----", [&](Size n) { use(RealFft<float>(device, {.shape = {n}})); }},
      {"a Dct's length", "-+----", [&](Size n) { use(Dct<float>(device, TrigType::ii, {.shape = {n}})); }},
      {"a Dst's length", "-+----", [&](Size n) { use(Dst<float>(device, TrigType::i, {.shape = {n}})); }},
      {"an Fft's stride", "~+~~--",
       [&](Size n) { use(Fft<float>(device, {.shape = {2}, .signal = {.strides = {n}}})); }},
      {"an Fft's distance", "++~~--",
       [&](Size n) { use(Fft<float>(device, {.shape = {2}, .batch = 2, .signal = {.distance = n}})); }},
      {"a Convolution's length", "-+----", [&](Size n) { convolve({.shape = {n}}); }},
      {"a Convolution's kernel", "-+----",
       [&](Size n) { convolve({.shape = {2}, .kernel_shape = {n}, .mode = ConvolutionMode::full}); }},
      {"a Convolution's batch", "~+~~--", [&](Size n) { convolve({.shape = {2}, .batch = n}); }},
      {"an Stft's length", "-+----", [&](Size n) { use(Stft<float>(device, {.length = n})); }},
      {"an Stft's hop", "++----", [&](Size n) { use(Stft<float>(device, {.length = 2, .hop = n})); }},
      {"an Stft's channels", "-+----", [&](Size n) { use(Stft<float>(device, {.length = 2, .channels = n})); }},
      {"Stft::spectrum_size", "-+----", [&](Size n) { use(stft.spectrum_size(n)); }},
      {"Stft::frame_count", "-+----", [&](Size n) { use(stft.frame_count(n)); }},
      {"Stft::inverse_scratch_bytes", "-+----", [&](Size n) { use(stft.inverse_scratch_bytes(n)); }},
      {"a call's batch", "++----", [&](Size n) { call_back({.batch = n, .arguments = {0}}); }},
      {"a callback's value", "+++---", [&](Size n) { call_back({.arguments = {n}}); }},
      {"a batch with callbacks", "-+----", [&](Size n) { use(Fft<float>(device, {.shape = {2}, .batch = n}, adds)); }},
      {"FftTuning::thread_bytes", "+-----", tune_fft(&FftTuning::thread_bytes)},
      {"FftTuning::tile_bytes", "+-----", tune_fft(&FftTuning::tile_bytes)},
      {"FftTuning::shared_bytes", "+-++++", tune_fft(&FftTuning::shared_bytes)},
  });
}

TEST_CASE("Top-k, histograms, merges, searches and random numbers take any number or refuse it") {
  const Gpu gpu;
  const Device& device = gpu.device;
  const TopK<std::uint32_t> top(device);
  const Histogram<float> histogram(device);
  const Merge<std::uint32_t> merge(device);
  const Search<std::uint32_t> search(device);
  const Random random(device);
  const WordBuffer four(device, 4);
  const WordBuffer value(device, 1);
  const WordBuffer index(device, 1);
  const Buffer<std::uint64_t> position(device, 1);
  const auto record = [&](const std::function<void(Commands&)>& commands) { use(gpu.queue.record(commands)); };
  check_rows({
      {"TopK's k", "-+----", [&](Size n) { record([&](Commands& cmd) { top(cmd, four, n, value, index); }); }},
      {"TopK::scratch_bytes", "-+~---", [&](Size n) { use(top.scratch_bytes(n, 1)); }},
      {"TopK::scratch_bytes of all", "+++---", [&](Size n) { use(top.scratch_bytes(n, n)); }},
      {"TopK::scratch_bytes of rows", "++~---", [&](Size n) { use(top.scratch_bytes(n, Segments::rows(1), 1)); }},
      {"TopK::scratch_bytes of segments", "++~---",
       [&](Size n) { use(top.scratch_bytes(4, Segments::offsets(four), n)); }},
      {"TopK::prepare", "++.---", [&](Size n) { top.prepare(n, n); }},
      {"TopKTuning::groups", "++++++",
       [&](Size n) { use(TopK<float>(device, TopKTuning{.groups = word(n)}).scratch_bytes(1 << 20, 1 << 12)); }},
      {"Histogram::scratch_bytes", "+++---", [&](Size n) { use(histogram.scratch_bytes(n)); }},
      {"shared_counters", "------",
       [&](Size n) { use(Histogram<float>(device, HistogramTuning{.shared_counters = word(n)})); }},
      {"Merge::scratch_bytes", "+++---", [&](Size n) { use(merge.scratch_bytes(n)); }},
      {"Search::scratch_bytes", "+++---", [&](Size n) { use(search.scratch_bytes(n, n)); }},
      {"RandomOptions", "++++++",
       [&](Size n) { record([&](Commands& cmd) { random.bits(cmd, four, {.seed = n, .offset = n, .stream = n}); }); }},
      {"Random::advance", "++++++", [&](Size n) { record([&](Commands& cmd) { random.advance(cmd, position, n); }); }},
      {"TileTuning::threads", "------", [&](Size n) { use(Random(device, TileTuning{.threads = word(n)})); }},
      {"TileTuning::items", "-+----", [&](Size n) { use(Random(device, TileTuning{.items = word(n)})); }},
  });
}

TEST_CASE("A timeout of any length and unit reaches the driver whole, or as endless") {
  using std::chrono::duration;
  FakeDriver fake(FakeOptions{.slow = true});
  Size asked = 0;
  fake.replace<PFN_vkWaitSemaphores>("vkWaitSemaphores", [&](auto next, VkDevice device, auto info, Size timeout) {
    asked = timeout;
    return next(device, info, timeout);
  });
  const Gpu gpu(fake);
  const auto nanoseconds_waited = [&](auto timeout) {
    asked = 0;
    const bool done = gpu.queue.submit([](Commands& /*cmd*/) {}).wait_for(timeout);
    CHECK(done == (asked != 0));
    return asked;
  };
  // A GPU's wait polls for a moment first.
  const auto is_about = [](Size given, Size wanted) { return given <= wanted && wanted - given < 1'000'000; };
  for (const Size n : extremes) {
    const Size wanted = n <= Size{1} << 32U ? n * 1'000'000'000 : UINT64_MAX;
    CHECK(is_about(nanoseconds_waited(duration<Size>(n)), wanted));
  }
  CHECK(nanoseconds_waited(std::chrono::seconds::max()) == UINT64_MAX);
  CHECK(nanoseconds_waited(std::chrono::hours::max()) == UINT64_MAX);
  CHECK(nanoseconds_waited(std::chrono::nanoseconds::max()) == UINT64_MAX);
  CHECK(nanoseconds_waited(duration<double>(std::numeric_limits<double>::infinity())) == UINT64_MAX);
  CHECK(nanoseconds_waited(std::chrono::seconds::min()) == 0);
  CHECK(CounterOptions{.lock_timeout = std::chrono::seconds::max()}.lock_timeout == std::chrono::nanoseconds::max());
  CHECK(CounterOptions{}.lock_timeout == std::chrono::seconds(1));
}
