#include "sort/trial.hpp"

#include <algorithm>
#include <cstring>

#include <catch2/catch_test_macros.hpp>
#include <scoria/sort/plan.hpp>
#include <scoria/sort/segment_plan.hpp>

#include "support/guarded.hpp"

namespace scoria::test {
namespace {

using ByteVector = std::vector<std::byte>;
using Order32 = std::vector<std::uint32_t>;
constexpr std::byte unwritten{0x3C};

ByteVector pack_keys(const Bits& keys, std::size_t bytes) {
  ByteVector packed(keys.size() * bytes);
  for (std::size_t i = 0; i < keys.size(); ++i) std::memcpy(packed.data() + i * bytes, &keys[i], bytes);
  return packed;
}

/// The first word of a value is its index.
ByteVector make_values(std::size_t count, std::size_t bytes) {
  ByteVector values(count * bytes);
  for (std::size_t word = 0; word < values.size() / 4; ++word) {
    const auto value = static_cast<std::uint32_t>(word / (bytes / 4) + word % (bytes / 4) * 0x9E3779B9U);
    std::memcpy(values.data() + 4 * word, &value, 4);
  }
  return values;
}

/// One column of a trial, at an offset that is only aligned to its elements.
class Column {
 public:
  Column(const Queue& queue, ByteVector input, std::size_t element_bytes, bool in_place, std::size_t skew)
      : input_(std::move(input)), bytes_(element_bytes), source_(queue, input_, (64 + skew) * element_bytes) {
    if (!in_place) result_.emplace(queue, ByteVector(input_.size(), unwritten), (71 - skew) * element_bytes);
  }

  [[nodiscard]] Span<std::byte> source() const { return bytes_ != 0 ? source_.span() : Span<std::byte>{}; }
  [[nodiscard]] Span<std::byte> result() const { return result_ && bytes_ != 0 ? result_->span() : source(); }

  void check_input_kept() const { CHECK((source_.download() == input_)); }

  void check(const Order32& order, std::size_t sorted) const {
    if (bytes_ == 0) return;
    if (result_) check_input_kept();
    const ByteVector found = result_ ? result_->download() : source_.download();
    ByteVector expected = result_ ? ByteVector(input_.size(), unwritten) : input_;
    for (std::size_t i = 0; i < sorted; ++i)
      std::memcpy(expected.data() + i * bytes_, input_.data() + order[i] * bytes_, bytes_);
    const auto agreed =
        found == expected ? found.end() : std::mismatch(found.begin(), found.end(), expected.begin()).first;
    const std::size_t right_elements = static_cast<std::size_t>(agreed - found.begin()) / bytes_;
    REQUIRE(right_elements == found.size() / bytes_);
  }

 private:
  ByteVector input_;
  std::size_t bytes_;
  Guarded<std::byte> source_;
  std::optional<Guarded<std::byte>> result_;
};

Order32 bounds_of(const Trial& trial, std::uint32_t count) {
  Order32 bounds{0, count};
  if (trial.form == Form::segments) bounds = trial.cuts;
  if (trial.form == Form::rows) {
    bounds.clear();
    for (std::uint32_t at = 0; at <= trial.size; at += trial.cuts.front()) bounds.push_back(at);
  }
  for (std::uint32_t& bound : bounds) bound = std::min(bound, count);
  return bounds;
}

}  // namespace

void run_trial(const Queue& queue, const detail::SortKernels& kernels, const Trial& trial, std::mt19937_64& random) {
  const SortTypes& types = kernels.types();
  INFO(describe(types) << ", " << to_string(kernels.tuning().path) << ", size " << trial.size << ", spread "
                       << static_cast<int>(trial.spread) << ", form " << static_cast<int>(trial.form) << ", order "
                       << static_cast<int>(trial.order) << ", bits " << trial.begin_bit << " to "
                       << trial.end_bit.value_or(8 * types.key_bytes) << ", count "
                       << trial.device_count.value_or(~0U));
  const auto size = static_cast<std::uint32_t>(trial.size);
  const bool argsort = trial.form == Form::argsort;
  const bool in_place = trial.form != Form::copy && !argsort;
  const Bits bits = make_keys(types, size, trial.spread, random);
  const Column keys(queue, pack_keys(bits, types.key_bytes), types.key_bytes, in_place, random() % 8);
  const Column values(queue, make_values(size, types.value_bytes), types.value_bytes, in_place, random() % 8);

  SortOptions options{.order = trial.order, .begin_bit = trial.begin_bit, .end_bit = trial.end_bit};
  if (trial.device_count) options.count = queue.upload(Order32{0, *trial.device_count}).subspan(1, 1);
  std::optional<Segments> segments;
  if (trial.form == Form::segments) segments = Segments::offsets(queue.upload(trial.cuts));
  if (trial.form == Form::rows) segments = Segments::rows(trial.cuts.front());
  std::optional<Guarded<std::byte>> scratch;
  if (trial.own_scratch) {
    const std::uint64_t bytes = segments ? detail::SegmentPlan(kernels, size, *segments, {}).scratch_bytes()
                                         : detail::SortPlan(kernels, size, {}, true, argsort).scratch_bytes();
    options.scratch = scratch.emplace(queue, ByteVector(bytes, std::byte{0xFF}), 80).span();
  }

  queue.submit([&](Commands& cmd) {
    if (segments)
      return detail::record_segmented_sort(kernels, cmd, {keys.source(), values.source()}, *segments, options);
    if (argsort) return detail::record_sort(kernels, cmd, {{keys.source()}, {{}, values.result()}, true}, options);
    detail::record_sort(kernels, cmd, {{keys.source(), values.source()}, {keys.result(), values.result()}}, options);
  });

  const std::uint32_t count = std::min(size, trial.device_count.value_or(size));
  const Order32 order = stable_order(types, bits, options, bounds_of(trial, count));
  argsort ? keys.check_input_kept() : keys.check(order, count);
  values.check(order, count);
  if (scratch) static_cast<void>(scratch->download());
}

Trial draw_trial(const SortTypes& types, std::size_t size, std::mt19937_64& random) {
  Trial trial{.size = size};
  trial.spread = random() % 4 == 0 ? Spread::uniform : static_cast<Spread>(random() % spread_count);
  trial.form = random() % 2 == 0                             ? Form::in_place
               : types.value_bytes == 4 && random() % 2 == 0 ? Form::argsort
                                                             : Form::copy;
  trial.order = random() % 2 == 0 ? Order::ascending : Order::descending;
  if (types.kind == SortTypes::Kind::unsigned_integer && random() % 3 == 0) {
    trial.end_bit = static_cast<std::uint32_t>(random() % (8 * types.key_bytes + 1));
    trial.begin_bit = static_cast<std::uint32_t>(random() % 2 * (random() % (*trial.end_bit + 1)));
  }
  if (random() % 4 == 0)
    trial.device_count = static_cast<std::uint32_t>(random() % (size + size / 4 + 2) >> (random() % 2 * 5));
  trial.own_scratch = random() % 3 == 0;
  return trial;
}

Trial draw_segments(const SortTypes& types, std::size_t size, std::uint32_t longest, std::mt19937_64& random) {
  Trial trial = draw_trial(types, size, random);
  if (random() % 4 == 0) {
    trial.form = Form::rows;
    trial.cuts = {static_cast<std::uint32_t>(1 + (random() % longest >> random() % 8))};
    trial.size -= size % trial.cuts.front();
    return trial;
  }
  // Lengths of every magnitude. The first segment need not start at 0, and the last may overshoot.
  trial.form = Form::segments;
  trial.cuts = {static_cast<std::uint32_t>(random() % 3)};
  while (trial.cuts.back() + std::size_t{2} < size) {
    const std::uint64_t length = random() % (longest + 1) >> random() % std::bit_width(longest);
    trial.cuts.push_back(trial.cuts.back() + static_cast<std::uint32_t>(length));
  }
  return trial;
}

std::vector<std::size_t> boundary_sizes(const SortTuning& tuning, std::size_t largest) {
  const std::size_t past_merging = std::max(tuning.merge_up_to, tuning.large_local.keys());
  const auto next_multiple = [](std::size_t size, std::size_t tile) { return (size / tile + 2) * tile; };
  std::vector<std::size_t> sizes;
  for (const std::size_t edge :
       {std::size_t{1}, std::size_t{tuning.lanes}, std::size_t{tuning.small_local.keys()},
        std::size_t{tuning.local.keys()}, std::size_t{tuning.large_local.keys()},
        std::size_t{8} * tuning.large_local.keys(), past_merging, next_multiple(past_merging, tuning.short_pass.keys()),
        next_multiple(past_merging, tuning.histogram.keys()), std::size_t{tuning.short_pass_below},
        next_multiple(std::max<std::size_t>(past_merging, tuning.short_pass_below), tuning.pass.keys()),
        16 * std::size_t{tuning.pass.keys()}, std::size_t{tuning.finish_from}}) {
    if (edge != 0 && edge <= largest) sizes.insert(sizes.end(), {edge - 1, edge, edge + 1});
  }
  std::sort(sizes.begin(), sizes.end());
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  return sizes;
}

SortTuning small_tuning(const Device& device, SortPath path) {
  SortTuning tuning = sort_tuning(device.info());
  tuning.path = path;
  const std::uint32_t threads = std::max(64U, tuning.lanes);
  tuning.pass = tuning.short_pass = {threads, 3};
  tuning.short_pass_below = 0;
  tuning.pass_groups = path == SortPath::atomic_sweep ? 3 : 12;
  tuning.most_tiles = path == SortPath::atomic_sweep ? 0 : 4;
  tuning.histogram = {threads, 2};
  tuning.histogram_copies = 2;
  tuning.histogram_groups = 5;
  tuning.small_local = tuning.local = tuning.large_local = {threads, 2};
  tuning.short_segment = 3;
  tuning.look_ahead = 2;
  tuning.patience = 16;
  tuning.merge_up_to = 1500;
  tuning.finish_from = 4000;
  return tuning;
}

}  // namespace scoria::test
