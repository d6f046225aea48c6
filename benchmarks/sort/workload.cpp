#include "sort/workload.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "harness/repeat.hpp"
#include "harness/result.hpp"
#include "sort/parallel_sort.hpp"

namespace bench {
namespace {

constexpr std::size_t aligned_length(std::size_t elements) { return (elements + 255) / 256 * 256; }

HostColumns columns_for(const Problem& problem, std::size_t batch, std::size_t stride) {
  const std::size_t elements = (batch - 1) * stride + aligned_length(problem.count);
  return {HostArray<std::byte>(elements * problem.type.bytes()),
          HostArray<std::uint32_t>(problem.has_values ? elements : 0)};
}

template <class Word>
Word* words_of(const HostColumns& columns) {
  return reinterpret_cast<Word*>(columns.keys.data());
}

/// Maps a key's bits to an unsigned word of the same order, and back.
template <class Word>
class Ordering {
 public:
  explicit Ordering(KeyType type)
      : if_clear_(type.kind == KeyType::Kind::unsigned_integer ? Word{0} : sign),
        if_set_(type.is_floating() ? static_cast<Word>(~Word{0}) : if_clear_) {}

  [[nodiscard]] Word rank(Word key) const { return key ^ (key >= sign ? if_set_ : if_clear_); }
  [[nodiscard]] Word key(Word rank) const { return rank ^ (rank >= sign ? if_clear_ : if_set_); }

 private:
  static constexpr Word sign = Word{1} << (8 * sizeof(Word) - 1);

  Word if_clear_;
  Word if_set_;
};

/// The part of a segment that one thread works on, in indices of the columns.
struct Stretch {
  std::size_t run;
  std::size_t segment_first;
  std::size_t segment_end;
  std::size_t first;
  std::size_t end;
};

/// The sum of `term(stretch)` over stretches that cover all runs.
template <class Term>
std::uint64_t sum_of_stretches(const Workload& work, const Term& term) {
  const std::size_t count = work.problem.count;
  const std::size_t pieces = pieces_for(count);
  std::atomic<std::uint64_t> total = 0;
  for_each_task(work.batch * pieces, [&](std::size_t task) {
    const std::size_t run = task % work.batch;
    const std::size_t base = run * work.stride;
    const std::size_t first = count * (task / work.batch) / pieces;
    const std::size_t end = count * (task / work.batch + 1) / pieces;
    std::uint64_t sum = 0;
    for (auto at = std::upper_bound(work.offsets.begin(), work.offsets.end(), first) - 1; *at < end; ++at) {
      sum += term(Stretch{run, base + at[0], base + at[1], base + std::max<std::size_t>(at[0], first),
                          base + std::min<std::size_t>(at[1], end)});
    }
    total += sum;
  });
  return total;
}

template <class Body>
void for_stretches(const Workload& work, const Body& body) {
  sum_of_stretches(work, [&](const Stretch& stretch) {
    body(stretch);
    return 0U;
  });
}

/// Calls `body(stretch, index in the columns, index for KeyAt)` for every element.
template <class Body>
void for_elements(const Workload& work, const Body& body) {
  for_stretches(work, [&](const Stretch& stretch) {
    const std::size_t padding = stretch.run * (work.stride - work.problem.count);
    for (std::size_t i = stretch.first; i < stretch.end; ++i) body(stretch, i, i - padding);
  });
}

/// Where in its sorted segment of `length` the key at `place` comes from.
std::size_t source_of(Arrangement arrangement, std::size_t place, std::size_t length) {
  if (arrangement == Arrangement::falling) return length - 1 - place;
  if (arrangement != Arrangement::jittered || (place | 31U) >= length) return place;
  const std::uint64_t bits = random_bits(place / 32);
  return place / 32 * 32 + (place * (bits | 1U) + (bits >> 32U)) % 32;
}

template <class Word>
void fill_keys(const Workload& work) {
  const Problem& problem = work.problem;
  const KeyAt key_at = problem.keys(problem.count);
  Word* const keys = words_of<Word>(work.input);
  if (problem.arrangement == Arrangement::as_drawn) {
    for_elements(work,
                 [&](const Stretch&, std::size_t i, std::size_t index) { keys[i] = static_cast<Word>(key_at(index)); });
    return;
  }
  const Ordering<Word> ordering(problem.type);
  Word* const ranks = words_of<Word>(work.output);
  for_elements(work, [&](const Stretch&, std::size_t i, std::size_t index) {
    ranks[i] = ordering.rank(static_cast<Word>(key_at(index)));
  });
  if (work.batch == 1 && !problem.is_segmented()) {
    parallel_sort(ranks, keys, problem.count);
  } else {
    for_stretches(work, [&](const Stretch& part) {
      if (part.first == part.segment_first) std::sort(ranks + part.segment_first, ranks + part.segment_end);
    });
  }
  for_elements(work, [&](const Stretch& part, std::size_t i, std::size_t index) {
    const std::size_t source =
        source_of(problem.arrangement, i - part.segment_first, part.segment_end - part.segment_first);
    const bool straggles = problem.arrangement == Arrangement::stragglers && random_bits(index, 9) % 100 == 0;
    keys[i] = straggles ? static_cast<Word>(key_at(index)) : ordering.key(ranks[part.segment_first + source]);
  });
}

/// A sum of hashes of each key with its value and segment, which does not depend on the order within segments.
template <class Word>
std::uint64_t fingerprint_of(const Workload& work, const HostColumns& columns) {
  const Word* const keys = words_of<Word>(columns);
  return sum_of_stretches(work, [&](const Stretch& part) {
    std::uint64_t sum = 0;
    for (std::size_t i = part.first; i < part.end; ++i) {
      const std::uint32_t value = work.problem.has_values ? columns.values[i] : 0;
      sum += random_bits(random_bits(keys[i]) + (std::uint64_t{part.segment_first} << 32U | value));
    }
    return sum;
  });
}

/// Equal keys must have rising values, as they had in the input.
template <class Word>
std::uint64_t count_disorder(const Workload& work) {
  const Ordering<Word> ordering(work.problem.type);
  const Word* const keys = words_of<Word>(work.output);
  const HostArray<std::uint32_t>& values = work.output.values;
  return sum_of_stretches(work, [&](const Stretch& part) {
    std::uint64_t faults = 0;
    for (std::size_t i = std::max(part.first, part.segment_first + 1); i < part.end; ++i) {
      const bool is_unstable = work.problem.has_values && keys[i - 1] == keys[i] && values[i - 1] >= values[i];
      if (is_unstable || ordering.rank(keys[i - 1]) > ordering.rank(keys[i])) ++faults;
    }
    return faults;
  });
}

}  // namespace

Workload::Workload(Problem made_for)
    : problem(std::move(made_for)),
      offsets(problem.offsets()),
      batch(batch_for(problem.count)),
      stride(aligned_length(problem.capacity())),
      input(columns_for(problem, batch, stride)),
      output(columns_for(problem, batch, stride)) {
  if (problem.has_values) {
    for_elements(*this, [&](const Stretch& part, std::size_t i, std::size_t) {
      input.values[i] = static_cast<std::uint32_t>(i - part.run * stride);
    });
  }
  with_word(problem.type, [&](auto word) {
    fill_keys<decltype(word)>(*this);
    fingerprint_ = fingerprint_of<decltype(word)>(*this, input);
  });
}

void Workload::check_output(const std::string& side) const {
  with_word(problem.type, [&](auto word) {
    require(fingerprint_of<decltype(word)>(*this, output) == fingerprint_, side + " result has other elements");
    const std::uint64_t faults = count_disorder<decltype(word)>(*this);
    require(faults == 0, side + " result is out of order in " + std::to_string(faults) + " places");
  });
}

}  // namespace bench
