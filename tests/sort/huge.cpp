// Sorts past 2^32 bytes, past 2^31 keys and of 2^32 - 1, on each route. "[huge]" is for a GPU with 80 GB.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <future>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <scoria/detail/sort/untyped_sort.hpp>

#include "support/huge.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;

struct HugeSort {
  std::size_t count = sort_limit;
  std::uint32_t key_bytes = 4;
  /// Each key's index.
  bool has_values = false;
  /// The two words of key `i`, in GLSL.
  std::string key = "mixed(i), mixed(~i)";
  /// A step that must be taken.
  std::string step;
  void (*retune)(SortTuning&) = nullptr;
  /// Of the segments, which are rows unless `has_offsets`; 0 for none.
  std::uint32_t length = 0;
  bool has_offsets = false;
};

/// It is compiled and recorded when it is made. With values, the checks leave only the stable order.
class HugeTrial {
 public:
  HugeTrial(const Queue& queue, const HugeSort& sort, const detail::UntypedSort& untyped, const Span<std::byte>& data,
            const Span<std::byte>& scratch)
      : sort_(sort),
        keys_(data.subspan(0, sort.count * sort.key_bytes)),
        values_(sort.has_values ? data.subspan(data.size() - 4 * sort.count) : Span<std::byte>()),
        fill_(queue.device(), words() + R"(
            if (BYTES == 8) Words2(advance(a, i, 8u)).at[0] = KEY(i);
            if (BYTES == 4) A(i) = KEY(i).x;
            if (BYTES == 1 && i % 4 == 0)
              A(i / 4) = KEY(i).x | KEY(i + 1).x << 8 | KEY(i + 2).x << 16 | KEY(i + 3).x << 24;
            if (!is_null(b)) B(i) = i;
            return HASH(KEY(i));)"),
        hash_(queue.device(), words() + "return HASH(AT(i));"),
        faults_(queue.device(), words() + R"(
            if (!is_null(b) && (AT(i) != KEY(B(i)) || B(i) >= n || B(i) / LENGTH != i / LENGTH)) return 1;
            if (i % LENGTH == 0) return 0;
            const uvec2 before = AT(i - 1);
            const uvec2 own = AT(i);
            if (before == own) return uint(!is_null(b) && B(i - 1) >= B(i));
            return uint(before.y != own.y ? before.y > own.y : before.x > own.x);)") {
    const std::optional<Segments> segments = segments_of(queue);
    const Segments* cuts = segments ? &*segments : nullptr;
    steps_ = untyped.steps(sort.count, cuts, {});
    list_ = queue.record([&](Commands& cmd) {
      untyped.record(cmd, {{keys_, values_}, {keys_, values_}}, cuts, {.scratch = scratch});
    });
  }

  void run(const Queue& queue) const {
    CAPTURE(sort_.count, sort_.key_bytes, sort_.has_values, sort_.key, sort_.length, steps_);
    CHECK(std::find(steps_.begin(), steps_.end(), sort_.step) != steps_.end());
    const auto sum = [&](const Formula& formula) {
      return formula.sum(queue, sort_.count, keys_.bytes(), values_.bytes());
    };
    const std::uint64_t fingerprint = sum(fill_);
    CHECK(sum(faults_) != 0);
    queue.submit(list_.value());
    CHECK(sum(hash_) == fingerprint);
    CHECK(sum(faults_) == 0);
  }

 private:
  [[nodiscard]] std::string words() const {
    return "const uint BYTES = " + std::to_string(sort_.key_bytes) +
           "; const uint LENGTH = " + std::to_string(sort_.length != 0 ? sort_.length : sort_.count) +
           "u;\n#define KEY_OF(i) uvec2(" + sort_.key + R"()
        #define KEY(i) (KEY_OF((i)) & uvec2(BYTES == 1 ? 255u : ~0u, BYTES == 8 ? ~0u : 0u))
        #define NARROW(i) uvec2(BYTES == 4 ? A(i) : A((i) / 4) >> (i) % 4 * 8 & 255u, 0)
        #define AT(i) (BYTES == 8 ? Words2(advance(a, i, 8u)).at[0] : NARROW(i))
        #define HASH(key) mixed(mixed(key.y + i / LENGTH) + key.x)
    )";
  }

  [[nodiscard]] std::optional<Segments> segments_of(const Queue& queue) const {
    if (sort_.length == 0) return std::nullopt;
    if (!sort_.has_offsets) return Segments::rows(sort_.length);
    std::vector<std::uint32_t> offsets;
    for (std::size_t at = 0; at < sort_.count; at += sort_.length) offsets.push_back(static_cast<std::uint32_t>(at));
    offsets.push_back(static_cast<std::uint32_t>(sort_.count));
    return Segments::offsets(queue.upload(offsets));
  }

  HugeSort sort_;
  Span<std::byte> keys_;
  Span<std::byte> values_;
  Formula fill_;
  Formula hash_;
  Formula faults_;
  std::vector<std::string> steps_;
  std::optional<CommandList> list_;
};

std::vector<HugeSort> huge_sorts() {
  constexpr std::size_t two_31 = std::size_t{1} << 31U;
  const auto sweep = [](SortTuning& tuning) { tuning.sweep_up_to = UINT32_MAX; };
  const auto partition = [](SortTuning& tuning) {
    tuning.sweep_up_to = 0;
    tuning.sweep_above = UINT32_MAX;
  };
  const auto large_tables = [](SortTuning& tuning) {
    tuning.sweep_up_to = 0;
    tuning.sweep_above = UINT32_MAX;
    tuning.partition.rows = 2;
  };
  const auto ballots = [](SortTuning& tuning) {
    tuning = {.path = SortPath::ballot_sweep,
              .lanes = tuning.lanes,
              .pass = {256, 16},
              .pass_groups = 1024,
              .local = {256, 16},
              .large_local = {256, 16},
              .sweep_up_to = UINT32_MAX};
  };
  const auto merge = [](SortTuning& tuning) { tuning.merge_up_to = UINT32_MAX; };
  return {
      {.count = two_31 / 4, .step = "histogram", .retune = sweep},
      {.count = two_31 / 4 + 1, .key = "n - i, 0", .step = "histogram", .retune = sweep},
      {.count = two_31 - 1, .has_values = true, .step = "histogram", .retune = sweep},
      {.count = two_31, .step = "histogram", .retune = sweep},
      {.step = "histogram", .retune = sweep},
      // An odd number of sweeps, after which another only copies.
      {.has_values = true, .key = "mixed(i) >> 8, 0", .step = "histogram", .retune = sweep},
      {.key_bytes = 1, .step = "histogram"},
      {.has_values = true, .key = "mixed(i) & mixed(~i), 0", .step = "histogram", .retune = ballots},
      {.count = two_31 / 2 + 3, .has_values = true, .step = "split 2", .retune = partition},
      {.has_values = true, .key = "mixed(i) & mixed(~i), 0", .step = "split 2", .retune = partition},
      // One bucket of more than 2^31 keys.
      {.has_values = true, .key = "i % 4 == 1 ? mixed(i) : 77777u, 0", .step = "split 2", .retune = partition},
      {.step = "split 2", .retune = large_tables},
      {.key_bytes = 8, .step = "split 2"},
      {.count = two_31 + 5, .key_bytes = 8, .has_values = true, .key = "mixed(i), i % 1000", .step = "split 2"},
      {.has_values = true, .step = "rows", .length = 3 * 5},
      {.has_values = true, .step = "split 0", .length = 65537},
      {.has_values = true, .step = "short segments", .length = 200, .has_offsets = true},
      {.step = "segments", .length = 3000, .has_offsets = true},
      {.has_values = true, .step = "split 2", .length = 3'000'000'000, .has_offsets = true},
      {.key = "mixed(i / 4096), 0", .step = "merge 0", .retune = merge},
  };
}

TEST_CASE("Huge: every route sorts up to the limit", "[.huge]") {
  const Device device;
  if (!can_hold(device, 40 * gib, 74 * gib)) SKIP("The device cannot hold 72 GiB.");
  const Queue queue(device);
  const Buffer<std::byte> data(device, 32 * gib);
  const Buffer<std::byte> scratch(device, 40 * gib);
  std::map<std::tuple<std::uint32_t, bool, void (*)(SortTuning&)>, detail::UntypedSort> sorters;
  std::vector<std::future<HugeTrial>> trials;
  for (const HugeSort& sort : huge_sorts()) {
    const detail::SortTypes types{{sort.key_bytes, ScalarKind::unsigned_integer}, sort.has_values ? 4U : 0U};
    SortTuning tuning = sort_tuning(device, types.key.bytes, types.value_bytes);
    if (sort.retune != nullptr) sort.retune(tuning);
    const detail::UntypedSort untyped =
        sorters.try_emplace({sort.key_bytes, sort.has_values, sort.retune}, device, types, tuning).first->second;
    trials.push_back(
        std::async(std::launch::async, [&, sort, untyped] { return HugeTrial(queue, sort, untyped, data, scratch); }));
  }
  for (std::future<HugeTrial>& trial : trials) CHECK_NOTHROW(trial.get().run(queue));
}

}  // namespace
