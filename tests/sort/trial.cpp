#include "sort/trial.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#include <catch2/catch_test_macros.hpp>
#include <scoria/detail/sort/launcher.hpp>

#include "support/guarded.hpp"

namespace scoria::test {
namespace {

using ByteVector = std::vector<std::byte>;
using Indices = std::vector<std::uint32_t>;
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

/// Each element's index in its segment.
ByteVector make_indices(std::size_t count, const Indices& bounds) {
  Indices indices(count);
  for (std::size_t i = 1; i < bounds.size(); ++i)
    std::iota(indices.data() + bounds[i - 1], indices.data() + bounds[i], 0U);
  const auto bytes = std::as_bytes(std::span(indices));
  return {bytes.begin(), bytes.end()};
}

/// One column of a trial, at an offset that is only aligned to its elements.
class Column {
 public:
  Column(const Queue& queue, std::size_t size, std::size_t element_bytes, bool in_place, std::size_t skew)
      : queue_(queue),
        input_(size * element_bytes),
        bytes_(element_bytes),
        source_(queue, input_, (64 + skew) * element_bytes) {
    if (!in_place) result_.emplace(queue, input_, (71 - skew) * element_bytes);
  }

  [[nodiscard]] Span<std::byte> source() const { return bytes_ != 0 ? source_.span() : Span<std::byte>{}; }
  [[nodiscard]] Span<std::byte> result() const { return result_ && bytes_ != 0 ? result_->span() : source(); }

  void load(ByteVector input) {
    if (input.empty()) return;
    input_ = std::move(input);
    queue_.upload(input_, source());
    if (result_) queue_.upload(ByteVector(input_.size(), unwritten), result());
  }

  /// Returns the result.
  ByteVector check_surroundings() const {
    if (bytes_ == 0) return {};
    if (!result_) return source_.download();
    CHECK((source_.download() == input_));
    return result_->download();
  }

  /// Only the elements from `begin` to `end` may have been written.
  void check(const Indices& order, std::size_t begin, std::size_t end) const {
    if (bytes_ == 0) return;
    const ByteVector found = check_surroundings();
    ByteVector expected = result_ ? ByteVector(input_.size(), unwritten) : input_;
    for (std::size_t i = begin; i < end; ++i)
      std::memcpy(expected.data() + i * bytes_, input_.data() + order[i] * bytes_, bytes_);
    const auto agreed =
        found == expected ? found.end() : std::mismatch(found.begin(), found.end(), expected.begin()).first;
    const std::size_t right_elements = static_cast<std::size_t>(agreed - found.begin()) / bytes_;
    REQUIRE(right_elements == found.size() / bytes_);
  }

 private:
  Queue queue_;
  ByteVector input_;
  std::size_t bytes_;
  Guarded<std::byte> source_;
  std::optional<Guarded<std::byte>> result_;
};

Indices bounds_of(const Trial& trial, std::uint32_t count) {
  Indices bounds = trial.offsets.empty() ? Indices{0, count} : trial.offsets;
  if (trial.row_length != 0) {
    bounds.clear();
    for (std::uint32_t at = 0; at <= trial.size; at += trial.row_length) bounds.push_back(at);
  }
  for (std::uint32_t& bound : bounds) bound = std::min(bound, count);
  return bounds;
}

/// Words that pass for lengths and flags, or for nothing, repeated.
ByteVector make_noise(std::size_t bytes, std::mt19937_64& random) {
  const std::uint64_t mask = random() % 2 == 0 ? UINT64_MAX : 0x0000001F0000001F;
  Bits words(509);
  for (std::uint64_t& word : words) word = random() & mask;
  ByteVector noise(bytes);
  for (std::size_t at = 0; at < bytes; at += 8 * words.size())
    std::memcpy(noise.data() + at, words.data(), std::min(8 * words.size(), bytes - at));
  return noise;
}

std::uint32_t draw_count(std::size_t size, std::mt19937_64& random) {
  const std::uint64_t count = random() % (size + size / 4 + 2);
  return static_cast<std::uint32_t>(count >> (random() % 2 * 5));
}

}  // namespace

Course run_trial(const Queue& queue, const detail::SortKernels& kernels, const Trial& trial, std::mt19937_64& random,
                 const Oracle& oracle) {
  const SortTypes& types = kernels.types();
  const std::uint32_t end_bit = trial.end_bit.value_or(8 * types.key.bytes);
  INFO(describe(types) << ", " << to_string(kernels.tuning().path) << ", size " << trial.size << ", form "
                       << static_cast<int>(trial.form) << ", order " << static_cast<int>(trial.order) << ", bits "
                       << trial.begin_bit << " to " << end_bit << ", " << trial.offsets.size() << " offsets, rows of "
                       << trial.row_length);
  const auto size = static_cast<std::uint32_t>(trial.size);
  const bool argsort = trial.form == Form::argsort;
  const bool in_place = trial.form == Form::in_place;
  Column keys(queue, size, types.key.bytes, in_place, random() % 8);
  Column values(queue, size, types.value_bytes, in_place, random() % 8);

  std::optional<Segments> segments;
  if (!trial.offsets.empty()) segments = Segments::offsets(Guarded(queue, trial.offsets).span());
  if (trial.row_length != 0) segments = Segments::rows(trial.row_length);
  const Request request{size, segments ? &*segments : nullptr, end_bit - trial.begin_bit, in_place, argsort};
  const SortOptions ordering{.order = trial.order, .begin_bit = trial.begin_bit, .end_bit = trial.end_bit};
  SortOptions options = ordering;
  const Span<std::uint32_t> device_count = Guarded(queue, Indices{0}).span();
  if (trial.device_count) options.count = device_count;
  std::optional<Guarded<std::byte>> scratch;
  if (trial.own_scratch)
    options.scratch = scratch.emplace(queue, make_noise(scratch_for(kernels, request), random), 80).span();

  const CommandList list = queue.record([&](Commands& cmd) {
    const detail::SortData sort{{keys.source(), values.source()}, {keys.result(), values.result()}};
    const detail::SortData index_sort{{keys.source()}, {{}, values.result()}, true};
    detail::record_sort(kernels, cmd, argsort ? index_sort : sort, request.segments, options);
  });

  for (int run = 0; run <= trial.replays; ++run) {
    const Spread spread = run == 0 ? trial.spread : static_cast<Spread>(random() % spread_count);
    const std::uint32_t count = !trial.device_count ? size : run == 0 ? *trial.device_count : draw_count(size, random);
    INFO("run " << run << ", spread " << static_cast<int>(spread) << ", count " << count);
    const Indices bounds = bounds_of(trial, std::min(size, count));
    const bool falls = !std::is_sorted(bounds.begin(), bounds.end());
    Bits bits = make_keys(types, size, spread, random);
    for (std::uint64_t& key : bits) key &= trial.mask;
    keys.load(pack_keys(bits, types.key.bytes));
    values.load(argsort && !falls ? make_indices(size, bounds) : make_values(size, types.value_bytes));
    queue.upload(Indices{count}, device_count);
    queue.submit(list);

    if (falls) {
      keys.check_surroundings();
      values.check_surroundings();
      continue;
    }
    const Indices order = oracle(types, bits, ordering, bounds);
    keys.check(order, bounds.front(), argsort ? 0 : bounds.back());
    values.check(order, bounds.front(), bounds.back());
  }
  return scratch ? read_course(kernels, request, scratch->download()) : Course{};
}

Trial draw_trial(const SortTypes& types, std::size_t size, std::mt19937_64& random) {
  Trial trial{.size = size};
  trial.spread = random() % 4 == 0 ? Spread::uniform : static_cast<Spread>(random() % spread_count);
  trial.form = random() % 2 == 0                             ? Form::in_place
               : types.value_bytes == 4 && random() % 2 == 0 ? Form::argsort
                                                             : Form::copy;
  trial.order = random() % 2 == 0 ? Order::ascending : Order::descending;
  if (types.key.kind == ScalarKind::unsigned_integer && random() % 3 == 0) {
    trial.end_bit = static_cast<std::uint32_t>(random() % (8 * types.key.bytes + 1));
    if (random() % 2 == 0) trial.begin_bit = static_cast<std::uint32_t>(random() % (*trial.end_bit + 1));
  }
  if (random() % 4 == 0) trial.device_count = draw_count(size, random);
  trial.own_scratch = random() % 3 != 0;
  trial.replays = random() % 4 == 0 ? 1 : 0;
  return trial;
}

Trial draw_segments(const SortTypes& types, std::size_t size, std::uint32_t longest, std::mt19937_64& random) {
  Trial trial = draw_trial(types, size, random);
  const auto draw_length = [&](std::uint64_t magnitudes) {
    const std::uint64_t length = random() % (longest + 1);
    return static_cast<std::uint32_t>(length >> random() % magnitudes);
  };
  if (random() % 4 == 0) {
    trial.row_length = std::max(draw_length(8), 1U);
    trial.size -= size % trial.row_length;
    return trial;
  }
  // The first segment need not start at 0, and the last may stop short or overshoot.
  trial.offsets = {static_cast<std::uint32_t>(random() % 3)};
  while (trial.offsets.back() + std::size_t{2} < size)
    trial.offsets.push_back(trial.offsets.back() + draw_length(std::bit_width(longest)));
  return trial;
}

SortTuning small_tuning(const Device& device, SortPath path) {
  SortTuning tuning = sort_tuning(device.info());
  tuning.path = path;
  const std::uint32_t threads = std::max(64U, tuning.lanes);
  tuning.pass = tuning.short_pass = tuning.partition = {threads, 3};
  tuning.short_pass_below = 0;
  tuning.pass_groups = 3;
  tuning.most_tiles = 8;
  tuning.look_ahead = 2;
  tuning.patience = 4;
  tuning.tickets = true;
  tuning.sweep_up_to = 0;
  // Few groups bring indirect dispatches and batches of jobs, and many bring neither.
  tuning.partition_groups = path == SortPath::atomic_sweep ? 3 : path == SortPath::ballot_sweep ? 24 : 4096;
  tuning.partition_batch = 4;
  tuning.histogram = {threads, 2};
  tuning.histogram_copies = 2;
  tuning.histogram_groups = 5;
  tuning.small_local = {threads, 1};
  tuning.local = tuning.large_local = {threads, 2};
  tuning.merge_up_to = 2 * tuning.local.keys();
  tuning.merge_pieces_below = 0;
  return tuning;
}

SortTuning sweeping_tuning(const Device& device, SortPath path) {
  SortTuning tuning = small_tuning(device, path);
  tuning.sweep_up_to = UINT32_MAX;
  tuning.finish_from = 4000;
  return tuning;
}

SortTuning nvidia_like_tuning(const Device& device) {
  SortTuning tuning = sweeping_tuning(device, SortPath::atomic_sweep);
  tuning.tickets = false;
  tuning.most_tiles = 0;
  tuning.short_pass.rows = 1;
  tuning.short_pass_below = 2000;
  tuning.merge_pieces_below = 2000;
  tuning.large_local = {2 * tuning.local.threads, tuning.local.rows};
  return tuning;
}

}  // namespace scoria::test
