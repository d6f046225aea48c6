// What an array needs on each side of the exchange that takes it from one distribution to another.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <scoria/detail/algorithm/tile_kernel.hpp>
#include <scoria/detail/mpi/communicator.hpp>
#include <scoria/detail/mpi/decomposition.hpp>
#include <scoria/detail/mpi/generated/pack_box.hpp>
#include <scoria/kernel/kernel.hpp>

namespace scoria::detail::mpi {

/// This rank's box in one stage, cut into the parts that each rank holds in another.
struct BoxParts {
  BoxParts(const Communicator& ranks, const Lengths& shape, const FftStage& own, const FftStage& other)
      : whole(own.box(shape, ranks.rank())) {
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
      parts.push_back(intersection(whole, other.box(shape, rank)));
      counts.push_back(parts.back().size());
    }
  }

  /// Whether the parts lie one after another already, as they do if only the first axis is cut.
  [[nodiscard]] bool is_packed() const {
    return std::all_of(parts.begin(), parts.end(), [&](const Box& part) {
      return part.size() == 0 || std::equal(part.shape.begin() + 1, part.shape.end(), whole.shape.begin() + 1);
    });
  }

  Box whole;
  std::vector<Box> parts;
  Communicator::Counts counts;
};

/// Lays the parts of a box one after another, or puts them back.
class Packer {
 public:
  /// The kernel counts units of this many bytes in 32 bits.
  static constexpr std::size_t unit_bytes = 8;
  enum class Way { unpack, pack };

  Packer(const Device& device, std::size_t element_bytes)
      : kernel_(device, spirv::pack_box, tile_kernel("pack box", {threads, items})),
        units_(element_bytes / unit_bytes) {}

  [[nodiscard]] const Device& device() const noexcept { return kernel_.device(); }

  void record(Commands& cmd, Way way, const BoxParts& box, const Bytes& from, const Bytes& to) const {
    const bool packs = way == Way::pack;
    const Box& whole = box.whole;
    std::size_t at = 0;
    for (const Box& part : box.parts) {
      const std::size_t count = part.size() * units_;
      if (count == 0) continue;
      std::size_t origin = 0;
      for (std::size_t axis = 0; axis < whole.shape.size(); ++axis)
        origin = origin * whole.shape[axis] + part.first[axis] - whole.first[axis];
      const Bytes dense = (packs ? to : from).subspan(at, count * unit_bytes);
      kernel_(cmd, grid_for(device(), divide_up(count, threads * items)), reads(packs ? from : dense),
              writes(packs ? dense : to), packs ? 1U : 0U, origin * units_, width(whole), width(whole) * rows(whole),
              width(part), rows(part), count);
      at += dense.size();
    }
  }

 private:
  static constexpr std::uint32_t threads = 128;
  static constexpr std::uint32_t items = 4;

  [[nodiscard]] std::size_t width(const Box& box) const noexcept { return box.shape.back() * units_; }
  [[nodiscard]] static std::size_t rows(const Box& box) noexcept { return box.shape[box.shape.size() - 2]; }

  Kernel kernel_;
  std::size_t units_;
};

}  // namespace scoria::detail::mpi
