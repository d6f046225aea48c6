// Users' own operators, maps and predicates.
#include <scoria/algorithm/reduce_by_key.hpp>

#include <snippets/compose.hpp>
#include <snippets/multiple.hpp>

#include "algorithm/scan_trial.hpp"
#include "support/refusal.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;
using std::uint32_t;

struct Affine {
  uint32_t scale = 1;
  uint32_t shift = 0;
};

Affine then(Affine a, Affine b) { return {b.scale * a.scale, b.scale * a.shift + b.shift}; }

std::vector<Affine> random_steps(Trials& trials, std::size_t count) {
  const std::vector<uint32_t> words = trials.terms<uint32_t>(2 * count);
  std::vector<Affine> steps(count);
  for (std::size_t i = 0; i < count; ++i) steps[i] = {words[2 * i] | 1U, words[2 * i + 1]};
  return steps;
}

template <class T>
void check_reduce(Trials& trials, const Reduce<T>& reduce, const ScanKind<T>& kind, const std::vector<T>& terms,
                  const Inputs& in) {
  const Count count = trials.count(terms.size());
  const DrawnCuts cuts(trials, kind.cut, terms.size());
  CAPTURE(terms.size(), count.value, kind.cut);
  std::vector<T> expected = Trials::blank<T>(cuts.segments ? cuts.segments->count_in(terms.size()) : 1);
  const Guarded<T> out = trials.guarded(expected);
  const ReduceOptions options{.count = count.span, .segment_count = cuts.segment_count};
  trials.queue.submit([&](Commands& cmd) {
    cuts.segments ? reduce(cmd, in, *cuts.segments, out.span(), options) : reduce(cmd, in, out.span(), options);
  });
  const auto at = [&](std::size_t i) { return terms.data() + std::min<std::size_t>(cuts.offsets[i], count.value); };
  for (std::size_t i = 0; i + 1 < cuts.offsets.size(); ++i) {
    expected[i] = std::accumulate(at(i), at(i + 1), kind.nothing, kind.combine);
  }
  REQUIRE(first_difference(out.download(), expected) == nowhere);
}

TEST_CASE("An operator that does not commute scans and reduces in order", "[operator][subgroups]") {
  const Gpu gpu;
  Trials trials(gpu, 1);
  const Operator<Affine> compose(gpu.device, snippets::compose, {});
  const Scan<Affine> scan(gpu.device, compose, tiny_tiles);
  const Reduce<Affine> reduce(gpu.device, compose, {.threads = 16, .items = 1});
  for (const std::size_t size : edge_sizes) {
    const std::vector<Affine> steps = random_steps(trials, size);
    check_scan(trials, scan, {.combine = then}, steps);
    check_scan(trials, scan, {.combine = then, .cut = Cut::keys, .initial = Initial::host}, steps);
    for (const Cut cut : {Cut::none, Cut::rows, Cut::offsets}) {
      check_reduce(trials, reduce, {.combine = then, .cut = cut}, steps, Inputs(trials.guarded(steps).span()));
    }
  }
}

TEST_CASE("An operator keeps its order through long segments, runs and silent tiles", "[operator]") {
  const Gpu gpu;
  Trials trials(gpu, 2);
  const Operator<Affine> compose(gpu.device, snippets::compose, {});
  const std::vector<Affine> steps = random_steps(trials, 70'000);
  const std::vector<uint32_t> offsets{0, 1, 4500, 69'003, 70'000};
  std::vector<std::uint8_t> keys;
  std::vector<Affine> expected;
  for (std::uint8_t run = 0; run < 4; ++run) {
    keys.resize(offsets[run + 1], run);
    expected.push_back(std::accumulate(&steps[offsets[run]], steps.data() + offsets[run + 1], Affine{}, then));
  }
  const Buffer<Affine> in = gpu.queue.upload(steps);
  const Buffer<Affine> of_segments(gpu.device, 4);
  const Buffer<Affine> of_runs(gpu.device, steps.size());
  const Buffer<std::uint8_t> run_keys(gpu.device, steps.size());
  const Buffer<uint32_t> runs(gpu.device, 1);
  const Segments segments = Segments::offsets(gpu.queue.upload(offsets));
  const Buffer<std::uint8_t> key_span = gpu.queue.upload(keys);
  gpu.queue.submit([&](Commands& cmd) {
    Reduce<Affine>(gpu.device, compose)(cmd, in, segments, of_segments);
    ReduceByKey<std::uint8_t, Affine>(gpu.device, compose)(cmd, key_span, in, run_keys, of_runs, runs);
  });
  CHECK(first_difference(gpu.queue.download(of_segments), expected) == nowhere);
  CHECK(first_difference(gpu.queue.download(of_runs.subspan(0, 4)), expected) == nowhere);
  CHECK(gpu.queue.download(run_keys.subspan(0, 4)) == std::vector<std::uint8_t>{0, 1, 2, 3});
  CHECK(gpu.queue.download(runs)[0] == 4);

  const Scan<Affine> scan(gpu.device, compose, impatient);
  for (int i = 0; i < 4; ++i) check_scan(trials, scan, {.combine = then, .cut = Cut::rows}, random_steps(trials, 3000));
}

/// The lowest point that a walk reaches, and when: three words, so no wide load applies.
struct Walk {
  std::int32_t end = 0;
  std::int32_t lowest = 0;
  uint32_t when = 0;
};

Walk join(Walk a, Walk b) {
  const bool is_lower = a.end + b.lowest < a.lowest;
  return {a.end + b.end, is_lower ? a.end + b.lowest : a.lowest, is_lower ? b.when : a.when};
}

TEST_CASE("A struct is scanned and reduced from a map of several inputs", "[operator]") {
  FakeDriver fake;
  const Gpu gpu(fake);
  Trials trials(gpu, 3);
  const Operator<Walk> walk(gpu.device,
                            {.type = "struct Sum { int end, lowest; uint when; }",
                             .body = R"(
    const bool is_lower = a.end + b.lowest < a.lowest;
    return Sum(a.end + b.end, min(a.end + b.lowest, a.lowest), is_lower ? b.when : a.when);)",
                             .inputs = "int8_t up, int scale, int down",
                             .map = "const int d = scale * up - down; return Sum(d, min(d, 0), d < 0 ? i : 0);"});
  const Scan<Walk> scan(gpu.device, walk, tiny_tiles);
  const Reduce<Walk> reduce(gpu.device, walk, {.threads = 16, .items = 1});
  const Buffer<std::int32_t> one = gpu.queue.upload(std::vector{1});
  for (const std::size_t size : {2U, 47U, 49U, 1000U, 3001U}) {
    const std::vector<std::int8_t> ups = trials.terms<std::int8_t>(size);
    std::vector<Walk> terms;
    for (const std::int8_t up : ups) {
      const int step = 3 * up - 1;
      terms.push_back({step, std::min(step, 0), step < 0 ? static_cast<uint32_t>(terms.size()) : 0});
    }
    const Inputs in(trials.guarded(ups).span(), 3, one);
    check_scan(trials, scan, {.combine = join, .initial = Initial::host}, terms, in);
    for (const Cut cut : {Cut::none, Cut::offsets})
      check_reduce(trials, reduce, {.combine = join, .cut = cut}, terms, in);
  }
}

// Its kernel takes lavapipe half a minute to compile.
TEST_CASE("The largest operator fits the least shared memory", "[.soak]") {
  FakeDriver fake(
      FakeDevice{.limits = [](VkPhysicalDeviceLimits& limits) { limits.maxComputeSharedMemorySize = 16384; }});
  const Gpu gpu(fake);
  Trials trials(gpu, 4);
  using Words = std::array<uint32_t, 16>;
  const Operator<Words> mask(gpu.device, {.type = "struct Words { uvec4 at[4]; };",
                                          .body = "for (int k = 0; k < 4; ++k) a.at[k] ^= b.at[k]; return a;"});
  const auto exclusive_or = [](Words a, const Words& b) {
    std::ranges::transform(a, b, a.begin(), std::bit_xor());
    return a;
  };
  std::vector<Words> terms(700);
  for (Words& term : terms) std::ranges::copy(trials.terms<uint32_t>(16), term.begin());
  check_scan(trials, Scan<Words>(gpu.device, mask, ScanTuning{}), {.combine = exclusive_or, .cut = Cut::rows}, terms);
}

TEST_CASE("A predicate selects and partitions", "[operator]") {
  const Gpu gpu;
  Trials trials(gpu, 5);
  const Predicate multiple(gpu.device, snippets::multiple);
  const Select<uint32_t> select(gpu.device, tiny_tiles);
  for (const std::size_t size : {0U, 2U, 192U, 2001U}) {
    const std::vector<std::uint8_t> bytes = trials.terms<std::uint8_t>(size);
    std::vector<uint32_t> indices(size);
    std::iota(indices.begin(), indices.end(), 0U);
    const Guarded<uint32_t> in = trials.guarded(indices);
    const Guarded<uint32_t> selected = trials.guarded(Trials::blank<uint32_t>(size));
    const Guarded<uint32_t> parted = trials.guarded(Trials::blank<uint32_t>(size));
    const Buffer<uint32_t> kept(gpu.device, 1);
    const Condition condition = multiple(trials.guarded(bytes).span(), 3);
    gpu.queue.submit([&](Commands& cmd) {
      select.flagged(cmd, in.span(), condition, selected.span(), kept);
      select.partition(cmd, in.span(), condition, parted.span(), kept);
    });
    const auto rest =
        std::stable_partition(indices.begin(), indices.end(), [&](uint32_t i) { return (bytes[i] + i) % 3 == 0; });
    CHECK(parted.download() == indices);
    CHECK(gpu.queue.download(kept)[0] == static_cast<uint32_t>(rest - indices.begin()));
    std::fill(rest, indices.end(), Trials::untouched);
    CHECK(selected.download() == indices);
  }
}

TEST_CASE("Operators and predicates that do not fit are refused", "[operator]") {
  const Gpu gpu;
  const Gpu other;
  const auto refused = [&](ErrorKind kind, std::string_view words, const OperatorOptions<float>& options) {
    return refuses([&] { static_cast<void>(Operator<float>(gpu.device, options)); }, kind, {words});
  };
  CHECK(refused(ErrorKind::shader, "body:2: 'c'", {.type = "float", .body = "\nreturn a + c;"}));
  CHECK(refused(ErrorKind::shader, "map:1: 'y'", {"float", "return a + b;", 0, "float x", "return y;"}));
  CHECK(refused(ErrorKind::shader, "only an Elementwise", {"float", "return a;", 0, "inout float x", "return x;"}));
  CHECK(refused(ErrorKind::shader, "a multiple of 4", {.type = "float16_t"}));
  CHECK(refused(ErrorKind::invalid_argument, "a named struct", {.type = "struct { float x; }"}));
  CHECK(refused(ErrorKind::invalid_argument, "go together", {.type = "float", .map = "return 1;"}));

  const Operator<Affine> compose(gpu.device, snippets::compose, {});
  const Reduce<Affine> reduce(gpu.device, compose);
  const Select<uint32_t> select(gpu.device, tiny_tiles);
  const Predicate odd(gpu.device, "uint x", "return x % 2 == 1;");
  const Buffer<Affine> steps(gpu.device, 10);
  const Buffer<uint32_t> words(gpu.device, 10);
  const Buffer<uint32_t> out(gpu.device, 10);
  const Buffer<uint32_t> kept(gpu.device, 1);
  const auto misused = [](std::string_view message, const std::function<void()>& call) {
    CHECK(refuses(call, ErrorKind::invalid_argument, {message}));
  };
  misused("`Affine` has 8 bytes", [&] { static_cast<void>(Operator<Walk>(gpu.device, snippets::compose, {})); });
  misused("same kind", [&] { static_cast<void>(Operator<double>(gpu.device, snippets::compose, 0)); });
  misused("defines `combine`", [&] { static_cast<void>(Predicate(gpu.device, snippets::compose)); });
  misused("another Device", [&] { static_cast<void>(Scan<Affine>(other.device, compose)); });
  gpu.queue.submit([&](Commands& cmd) {
    misused("it has an Operator", [&] { reduce.sum(cmd, steps, steps.subspan(9)); });
    misused("without a map", [&] { reduce(cmd, Inputs(words), steps.subspan(9)); });
    misused("needs 10", [&] { select.flagged(cmd, words, odd(words.subspan(1)), out, kept); });
    misused("overlaps the argument for `uint x`", [&] { select.flagged(cmd, words, odd(out), out, kept); });
  });
}

}  // namespace
