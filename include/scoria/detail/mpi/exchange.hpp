// Moves data between the ranks' devices, in pieces: while MPI carries some, the device packs and unpacks others.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <functional>
#include <optional>
#include <vector>

#include <scoria/command/queue.hpp>
#include <scoria/detail/dispatch/bytes.hpp>
#include <scoria/detail/mpi/communicator.hpp>
#include <scoria/memory/mapping.hpp>
#include <scoria/mpi/exchange_options.hpp>

namespace scoria::detail::mpi {

/// Bytes for another rank, or from one.
struct Parcel {
  std::size_t peer = 0;
  std::size_t bytes = 0;
  /// Records the copy between `piece` and the parcel's bytes from `at` on.
  std::function<void(Commands&, std::size_t at, const Bytes& piece)> copy;
};

/// One rank's side of an exchange. Two ranks list the parcels between them in the same order.
struct Traffic {
  std::vector<Parcel> sends;
  std::vector<Parcel> receives;
  /// Records the copy of what stays on this rank.
  std::function<void(Commands&)> keep;
};

/// The rank that `ranks.rank()` sends to, and the one that it receives from, in round `shift` of an exchange. Parcels
/// must be listed by rising shift. Then the earliest piece that is unfinished anywhere is at the head of both its
/// sender's and its receiver's list, so a bounded number of pieces in flight cannot deadlock.
[[nodiscard]] inline std::size_t receiver_at(const Communicator& ranks, std::size_t shift) noexcept {
  return (ranks.rank() + shift) % ranks.size();
}
[[nodiscard]] inline std::size_t sender_at(const Communicator& ranks, std::size_t shift) noexcept {
  return (ranks.rank() + ranks.size() - shift) % ranks.size();
}

/// All the memory that exchanges need, so that none is allocated once data moves.
class Staging {
 public:
  static constexpr std::size_t depth = 3;

  /// MPI is given ordinary memory: a driver's mapping may be of a kind that the kernel cannot pin for a network card
  /// or read from another process.
  struct Slot {
    Buffer<std::byte> mapped;
    std::vector<std::byte> message;
  };

  Staging(const Device& device, const ExchangeOptions& options) : piece_bytes(options.piece_bytes) {
    if (piece_bytes == 0 || piece_bytes % 16 != 0 || piece_bytes > (std::size_t{1} << 30U)) {
      fail(ErrorKind::invalid_argument, "piece_bytes is ", piece_bytes, ". Give a multiple of 16, from 16 to 2^30.");
    }
    const auto slot = [&](Memory memory) {
      return Slot{{device, piece_bytes, {.memory = memory, .name = "exchange staging"}},
                  std::vector<std::byte>(piece_bytes)};
    };
    for (Slot& each : outgoing) each = slot(Memory::readback);
    for (Slot& each : incoming) each = slot(Memory::upload);
  }

  std::size_t piece_bytes;
  std::array<Slot, depth> outgoing;
  std::array<Slot, depth> incoming;
};

class Exchange {
 public:
  /// Collective. The last pieces may still be unpacking on `queue` at the end. A rank whose device fails goes on
  /// sending and receiving, so that no other waits for ever; then all throw.
  static void run(const Communicator& ranks, const Queue& queue, Staging& staging, const Traffic& traffic) {
    Exchange exchange(ranks, queue, staging, traffic);
    exchange.pack_ahead();
    exchange.on_device([&] { queue.submit(traffic.keep); });
    while (exchange.advance()) exchange.pack_ahead();
    ranks.agree(exchange.failure_);
  }

 private:
  static constexpr std::size_t depth = Staging::depth;

  struct Piece {
    const Parcel* parcel = nullptr;
    std::size_t at = 0;
    std::size_t bytes = 0;
  };

  /// Cuts parcels into pieces.
  class Cursor {
   public:
    Cursor(const std::vector<Parcel>& parcels, std::size_t piece_bytes) noexcept
        : parcels_(parcels), piece_bytes_(piece_bytes) {}

    [[nodiscard]] std::optional<Piece> next() noexcept {
      for (; index_ < parcels_.size(); ++index_, at_ = 0) {
        const Parcel& parcel = parcels_[index_];
        if (at_ == parcel.bytes) continue;
        const Piece piece{&parcel, at_, (std::min)(piece_bytes_, parcel.bytes - at_)};
        at_ += piece.bytes;
        return piece;
      }
      return std::nullopt;
    }

   private:
    const std::vector<Parcel>& parcels_;
    std::size_t piece_bytes_;
    std::size_t index_ = 0;
    std::size_t at_ = 0;
  };

  Exchange(const Communicator& ranks, const Queue& queue, Staging& staging, const Traffic& traffic)
      : comm_(ranks.handle()),
        queue_(queue),
        staging_(staging),
        to_pack_(traffic.sends, staging.piece_bytes),
        to_receive_(traffic.receives, staging.piece_bytes) {
    requests_.fill(MPI_REQUEST_NULL);
  }

  void on_device(FunctionRef<> work) {
    if (!failure_) failure_ = failure_of(work);
  }

  void submit_copy(const Piece& piece, const Staging::Slot& slot) const {
    queue_.submit([&](Commands& cmd) { piece.parcel->copy(cmd, piece.at, slot.mapped.subspan(0, piece.bytes)); });
  }

  void pack_ahead() {
    for (; packed_ < sent_ + depth; ++packed_) {
      const std::optional<Piece> piece = to_pack_.next();
      if (!piece) return;
      outgoing_[packed_ % depth] = *piece;
      on_device([&] { submit_copy(outgoing_[packed_ % depth], staging_.outgoing[packed_ % depth]); });
    }
  }

  void post_receives() {
    for (std::size_t slot = 0; slot < depth; ++slot) {
      if (requests_[slot] != MPI_REQUEST_NULL) continue;
      const std::optional<Piece> piece = to_receive_.next();
      if (!piece) return;
      incoming_[slot] = *piece;
      MPI_Irecv(staging_.incoming[slot].message.data(), static_cast<int>(piece->bytes), MPI_BYTE,
                static_cast<int>(piece->parcel->peer), 0, comm_, &requests_[slot]);
    }
  }

  /// False if nothing is packed, or its slot's last message is still on its way.
  bool send_next() {
    const std::size_t slot = sent_ % depth;
    if (sent_ == packed_ || requests_[depth + slot] != MPI_REQUEST_NULL) return false;
    const Piece& piece = outgoing_[slot];
    Staging::Slot& memory = staging_.outgoing[slot];
    on_device([&] {
      const Mapping<const std::byte> packed(memory.mapped.subspan(0, piece.bytes));
      std::memcpy(memory.message.data(), packed.data(), piece.bytes);
    });
    MPI_Isend(memory.message.data(), static_cast<int>(piece.bytes), MPI_BYTE, static_cast<int>(piece.parcel->peer), 0,
              comm_, &requests_[depth + slot]);
    ++sent_;
    return true;
  }

  void unpack(std::size_t slot) {
    const Piece& piece = incoming_[slot];
    const Staging::Slot& memory = staging_.incoming[slot];
    on_device([&] {
      const Mapping<std::byte> target(memory.mapped.subspan(0, piece.bytes));
      std::memcpy(target.data(), memory.message.data(), piece.bytes);
      target.flush();
    });
    on_device([&] { submit_copy(piece, memory); });
  }

  /// Sends a piece, or else waits until one has left or come. False at the end.
  bool advance() {
    post_receives();
    if (send_next()) return true;
    int finished = MPI_UNDEFINED;
    MPI_Waitany(static_cast<int>(requests_.size()), requests_.data(), &finished, MPI_STATUS_IGNORE);
    if (finished == MPI_UNDEFINED) return false;
    if (const auto slot = static_cast<std::size_t>(finished); slot < depth) unpack(slot);
    return true;
  }

  MPI_Comm comm_;
  const Queue& queue_;
  Staging& staging_;
  Cursor to_pack_;
  Cursor to_receive_;
  std::size_t packed_ = 0;
  std::size_t sent_ = 0;
  std::array<Piece, depth> outgoing_;
  std::array<Piece, depth> incoming_;
  /// The receives, then the sends.
  std::array<MPI_Request, 2 * depth> requests_{};
  std::optional<Error> failure_;
};

}  // namespace scoria::detail::mpi
