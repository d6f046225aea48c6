// Where to cut each rank's sorted keys so that every rank gets back exactly as many as it has.
#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <type_traits>
#include <vector>

#include <scoria/algorithm/search.hpp>
#include <scoria/command/queue.hpp>
#include <scoria/detail/mpi/communicator.hpp>
#include <scoria/memory/mapping.hpp>

namespace scoria::detail::mpi {

template <Number Key>
using KeyBits = std::conditional_t<sizeof(Key) == 8, std::uint64_t, std::uint32_t>;

/// Numbers all keys so that a higher `ordinal` never gives a lower key.
template <Number Key>
[[nodiscard]] Key key_at(KeyBits<Key> ordinal) noexcept {
  constexpr KeyBits<Key> sign = KeyBits<Key>{1} << (8 * sizeof(Key) - 1);
  if constexpr (std::floating_point<Key>) {
    // What lies below -infinity are NaNs, which sort last.
    constexpr auto lowest = std::bit_cast<KeyBits<Key>>(-std::numeric_limits<Key>::infinity());
    return std::bit_cast<Key>(ordinal >= sign ? ordinal ^ sign : std::min<KeyBits<Key>>(~ordinal, lowest));
  } else {
    return std::bit_cast<Key>(std::is_signed_v<Key> ? ordinal ^ sign : ordinal);
  }
}

/// Finds the key at each boundary between two ranks, one digit in each round: every rank counts its keys below each
/// candidate, and the counts are summed. Keys equal to a boundary's are then shared out in the order of their ranks.
template <Number Key>
class Splitters {
  using Counts = Communicator::Counts;

 public:
  /// Takes all the device memory that `shares` needs. There must be at least two ranks.
  Splitters(const Communicator& ranks, const Queue& queue, const Search<Key>& search, const Span<const Key>& sorted)
      : ranks_(ranks),
        queue_(queue),
        count_(sorted.size()),
        boundaries_(ranks.size() - 1),
        probes_(queue.device(), boundaries_ * digits, {.memory = Memory::upload, .name = "splitters"}),
        positions_(queue.device(), probes_.size(), {.memory = Memory::readback, .name = "splitters' positions"}),
        below_(queue.record([&](Commands& cmd) { search.lower_bound(cmd, sorted, probes_, positions_); })),
        up_to_(queue.record([&](Commands& cmd) { search.upper_bound(cmd, sorted, probes_, positions_); })) {}

  /// How many of this rank's keys go to each rank. Collective.
  [[nodiscard]] Counts shares() const {
    Counts ends = ranks_.gather(count_);
    std::partial_sum(ends.begin(), ends.end(), ends.begin());

    // For each boundary, the highest ordinal with no more keys below it than belong below the boundary.
    std::vector<KeyBits<Key>> ordinals(boundaries_);
    Counts own_below(boundaries_);
    Counts all_below(boundaries_);
    for (std::size_t shift = 8 * sizeof(Key); shift != 0;) {
      shift -= digit_bits;
      const Counts own = count(below_, ordinals, shift, digits);
      const Counts all = ranks_.sum(own);
      for (std::size_t boundary = 0; boundary < boundaries_; ++boundary) {
        const std::uint64_t* row = &all[boundary * digits];
        const auto digit = static_cast<std::size_t>(std::upper_bound(row + 1, row + digits, ends[boundary]) - row - 1);
        ordinals[boundary] |= static_cast<KeyBits<Key>>(digit) << shift;
        own_below[boundary] = own[boundary * digits + digit];
        all_below[boundary] = row[digit];
      }
    }

    Counts equal = count(up_to_, ordinals, 0, 1);
    for (std::size_t boundary = 0; boundary < boundaries_; ++boundary) equal[boundary] -= own_below[boundary];
    const Counts equal_so_far = ranks_.running_sum(equal);
    Counts cuts(ranks_.size(), count_);
    for (std::size_t boundary = 0; boundary < boundaries_; ++boundary) {
      const std::uint64_t before = equal_so_far[boundary] - equal[boundary];
      const std::uint64_t wanted = ends[boundary] - all_below[boundary];
      cuts[boundary] = own_below[boundary] + std::clamp(wanted, before, equal_so_far[boundary]) - before;
    }
    std::adjacent_difference(cuts.begin(), cuts.end(), cuts.begin());
    return cuts;
  }

 private:
  static constexpr std::size_t digit_bits = 8;
  static constexpr std::size_t digits = std::size_t{1} << digit_bits;

  /// What `search` finds for each ordinal with each of the first `tried` digits at `shift`.
  [[nodiscard]] Counts count(const CommandList& search, const std::vector<KeyBits<Key>>& ordinals, std::size_t shift,
                             std::size_t tried) const {
    Counts found;
    ranks_.together([&] {
      const std::size_t length = boundaries_ * tried;
      {
        const Mapping<Key> probes(probes_.span());
        for (std::size_t i = 0; i < length; ++i) {
          probes[i] = key_at<Key>(ordinals[i / tried] | (static_cast<KeyBits<Key>>(i % tried) << shift));
        }
        probes.flush();
      }
      queue_.submit(search);
      const Mapping<const std::uint32_t> positions(positions_.subspan(0, length));
      found.assign(positions.begin(), positions.end());
    });
    return found;
  }

  const Communicator& ranks_;
  const Queue& queue_;
  std::size_t count_;
  std::size_t boundaries_;
  Buffer<Key> probes_;
  Buffer<std::uint32_t> positions_;
  CommandList below_;
  CommandList up_to_;
};

}  // namespace scoria::detail::mpi
