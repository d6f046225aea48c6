// The exchange that takes an array from one distribution to another.
#pragma once

#include <cstddef>
#include <cstdint>

#include <scoria/detail/dispatch/call.hpp>
#include <scoria/detail/mpi/decomposition.hpp>
#include <scoria/detail/mpi/exchange.hpp>
#include <scoria/detail/mpi/generated/copy_box.hpp>
#include <scoria/kernel/kernel.hpp>

namespace scoria::detail::mpi {

class Reshape {
 public:
  /// A distribution, and this rank's part of the array in it: fewer than 2^32 words.
  struct Side {
    const FftStage& stage;
    Bytes data;
  };

  Reshape(const Device& device, std::size_t element_bytes)
      : kernel_(device, spirv::copy_box, {.name = "copy box", .constants = {{0, threads}}}),
        element_words_(element_bytes / 4) {}

  [[nodiscard]] const Device& device() const noexcept { return kernel_.device(); }

  /// The result refers to this.
  [[nodiscard]] Traffic traffic(const Communicator& ranks, const Lengths& shape, const Side& from,
                                const Side& to) const {
    const Box held = from.stage.box(shape, ranks.rank());
    const Box wanted = to.stage.box(shape, ranks.rank());
    const auto parcel = [&](std::size_t peer, const Box& part, const Window& array, bool packs) {
      return Parcel{peer, 4 * words(part),
                    [this, part, array, packs](Commands& cmd, std::size_t at, const Bytes& piece) {
                      Window dense = window(piece, part, part);
                      dense.origin -= static_cast<std::uint32_t>(at / 4);
                      copy(cmd, packs ? array : dense, packs ? dense : array, part, at / 4, piece.size() / 4);
                    }};
    };
    Traffic traffic;
    for (std::size_t shift = 1; shift < ranks.size(); ++shift) {
      const std::size_t receiver = receiver_at(ranks, shift);
      const std::size_t sender = sender_at(ranks, shift);
      const Box out = intersection(held, to.stage.box(shape, receiver));
      const Box in = intersection(wanted, from.stage.box(shape, sender));
      if (out.size() != 0) traffic.sends.push_back(parcel(receiver, out, window(from.data, held, out), true));
      if (in.size() != 0) traffic.receives.push_back(parcel(sender, in, window(to.data, wanted, in), false));
    }
    const Box kept = intersection(held, wanted);
    traffic.keep = [this, kept, source = window(from.data, held, kept),
                    target = window(to.data, wanted, kept)](Commands& cmd) {
      if (kept.size() != 0) copy(cmd, source, target, kept, 0, words(kept));
    };
    return traffic;
  }

 private:
  static constexpr std::uint32_t threads = 128;

  /// Where a box lies in an array, in words.
  struct Window {
    Bytes data;
    std::uint32_t origin = 0;
    std::uint32_t row = 0;
    std::uint32_t plane = 0;
  };

  [[nodiscard]] std::size_t words(const Box& box) const noexcept { return box.size() * element_words_; }
  [[nodiscard]] std::size_t width(const Box& box) const noexcept { return box.shape.back() * element_words_; }
  [[nodiscard]] static std::size_t rows(const Box& box) noexcept { return box.shape[box.shape.size() - 2]; }

  [[nodiscard]] Window window(const Bytes& data, const Box& array, const Box& part) const {
    std::size_t origin = 0;
    for (std::size_t axis = 0; axis < array.shape.size(); ++axis) {
      origin = origin * array.shape[axis] + part.first[axis] - array.first[axis];
    }
    return {data, static_cast<std::uint32_t>(origin * element_words_), static_cast<std::uint32_t>(width(array)),
            static_cast<std::uint32_t>(width(array) * rows(array))};
  }

  void copy(Commands& cmd, const Window& from, const Window& to, const Box& part, std::size_t first,
            std::size_t count) const {
    kernel_(cmd, grid_for(device(), divide_up(count, threads)), reads(from.data), writes(to.data), from.origin,
            from.row, from.plane, to.origin, to.row, to.plane, width(part), rows(part), first, count);
  }

  Kernel kernel_;
  std::size_t element_words_;
};

}  // namespace scoria::detail::mpi
