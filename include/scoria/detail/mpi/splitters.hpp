// Where to cut each rank's sorted keys so that every rank gets back exactly as many as it has.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include <scoria/command/queue.hpp>
#include <scoria/detail/algorithm/tile_kernel.hpp>
#include <scoria/detail/mpi/communicator.hpp>
#include <scoria/detail/mpi/generated/count_before.hpp>
#include <scoria/memory/mapping.hpp>
#include <scoria/sort/options.hpp>

namespace scoria::detail::mpi {

/// Finds the key at each boundary between two ranks, one digit in each round: every rank counts its keys before each
/// candidate, and the counts are summed. Keys equal to a boundary's are then shared out in the order of their ranks.
class Splitters {
  using Counts = Communicator::Counts;

 public:
  Splitters(const Communicator& ranks, const Device& device, NumberType key)
      : ranks_(ranks),
        key_bytes_(key.bytes),
        kernel_(device, spirv::count_before, tile_kernel("count before", {threads, 1}, key)),
        probes_(device, (ranks.size() - 1) * digits, {.memory = Memory::upload, .name = "splitters"}),
        counts_(device, probes_.size(), {.memory = Memory::readback, .name = "splitters' counts"}) {}

  /// How many of this rank's keys go to each rank. Collective.
  [[nodiscard]] Counts shares(const Queue& queue, const ConstBytes& sorted, Order order) const {
    const std::size_t count = sorted.size() / key_bytes_;
    const Counts counts = ranks_.gather(count);
    std::vector<Boundary> boundaries;
    for (std::uint64_t end = 0; boundaries.size() + 1 < ranks_.size();) {
      end += counts[boundaries.size()];
      boundaries.push_back({.wanted = end, .own_up_to = count});
    }
    const auto is_open = [](const Boundary& boundary) { return boundary.all_before != boundary.wanted; };
    for (std::size_t shift = 8 * key_bytes_;
         shift != 0 && std::any_of(boundaries.begin(), boundaries.end(), is_open);) {
      shift -= digit_bits;
      const Counts own = count_before(queue, sorted, order, boundaries, shift);
      const Counts all = ranks_.sum(own);
      for (std::size_t i = 0; i < boundaries.size(); ++i)
        boundaries[i].narrow(&own[i * digits], &all[i * digits], shift);
    }

    Counts equal;
    for (const Boundary& boundary : boundaries) equal.push_back(boundary.own_up_to - boundary.own_before);
    const Counts equal_so_far = ranks_.running_sum(equal);
    Counts cuts(ranks_.size(), count);
    for (std::size_t i = 0; i < boundaries.size(); ++i) {
      const std::uint64_t earlier = equal_so_far[i] - equal[i];
      const std::uint64_t missing = boundaries[i].wanted - boundaries[i].all_before;
      cuts[i] = boundaries[i].own_before + std::clamp(missing, earlier, equal_so_far[i]) - earlier;
    }
    std::adjacent_difference(cuts.begin(), cuts.end(), cuts.begin());
    return cuts;
  }

 private:
  static constexpr std::uint32_t threads = 64;
  static constexpr std::size_t digit_bits = 8;
  static constexpr std::size_t digits = std::size_t{1} << digit_bits;

  struct Boundary {
    /// How many keys of all ranks belong before it.
    std::uint64_t wanted = 0;
    /// The known digits of the highest ordinal that has no more than that before it.
    std::uint64_t ordinal = 0;
    /// The keys before those that start with these digits, and this rank's up to the last of them.
    std::uint64_t all_before = 0;
    std::uint64_t own_before = 0;
    std::uint64_t own_up_to = 0;

    /// Given the keys before each value of the digit at `shift`.
    void narrow(const std::uint64_t* own, const std::uint64_t* all, std::size_t shift) noexcept {
      const auto digit = static_cast<std::size_t>(std::upper_bound(all + 1, all + digits, wanted) - all - 1);
      ordinal |= std::uint64_t{digit} << shift;
      all_before = all[digit];
      own_before = own[digit];
      if (digit + 1 < digits) own_up_to = own[digit + 1];
    }
  };

  [[nodiscard]] Counts count_before(const Queue& queue, const ConstBytes& sorted, Order order,
                                    const std::vector<Boundary>& boundaries, std::size_t shift) const {
    Counts found;
    ranks_.together([&] {
      {
        const Mapping<std::uint64_t> probes(probes_.span());
        for (std::size_t i = 0; i < probes.size(); ++i)
          probes[i] = boundaries[i / digits].ordinal | std::uint64_t{i % digits} << shift;
        probes.flush();
      }
      queue.submit([&](Commands& cmd) {
        kernel_(cmd, grid_for(queue.device(), probes_.size() / threads), reads(sorted), reads(probes_), writes(counts_),
                sorted.size() / key_bytes_, probes_.size(), order == Order::descending ? ~0U : 0U);
      });
      const Mapping<const std::uint32_t> counts(counts_.span());
      found.assign(counts.begin(), counts.end());
    });
    return found;
  }

  const Communicator& ranks_;
  std::size_t key_bytes_;
  Kernel kernel_;
  Buffer<std::uint64_t> probes_;
  Buffer<std::uint32_t> counts_;
};

}  // namespace scoria::detail::mpi
