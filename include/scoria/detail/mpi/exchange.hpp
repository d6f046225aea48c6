// Moves data between the ranks' devices, in pieces: while MPI carries some, the device sends others down to the host
// and fetches others from there.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <optional>
#include <thread>
#include <vector>

#include <scoria/command/queue.hpp>
#include <scoria/detail/mpi/communicator.hpp>
#include <scoria/detail/mpi/staging.hpp>
#include <scoria/mpi/exchange_options.hpp>

namespace scoria::detail::mpi {

/// One rank's side of an MPI_Alltoallv between spans on the devices, which every queue must be able to use.
class Traffic {
 public:
  /// `from` holds the elements for each rank in turn, and `to` receives those of each in turn.
  struct Column {
    Bytes from;
    Bytes to;
    std::size_t element_bytes = 0;
  };

  struct Parcel {
    std::size_t peer = 0;
    Bytes data;
  };

  /// In round n each rank sends to the one n after it. So the earliest piece that is unfinished anywhere is at the head
  /// of both its sender's and its receiver's list, and a bounded number of pieces in flight cannot deadlock.
  Traffic(const Communicator& ranks, const std::vector<Column>& columns, const Communicator::Counts& sent,
          const Communicator::Counts& received) {
    const Communicator::Counts sent_at = starts_of(sent);
    const Communicator::Counts received_at = starts_of(received);
    for (std::size_t round = 0; round < ranks.size(); ++round) {
      const std::size_t to = (ranks.rank() + round) % ranks.size();
      const std::size_t from = (ranks.rank() + ranks.size() - round) % ranks.size();
      for (const Column& column : columns) {
        const std::size_t bytes = column.element_bytes;
        const Bytes source = column.from.subspan(sent_at[to] * bytes, sent[to] * bytes);
        const Bytes target = column.to.subspan(received_at[from] * bytes, received[from] * bytes);
        if (round == 0 && !source.empty()) kept.push_back({source, target});
        if (round != 0 && !source.empty()) sends.push_back({to, source});
        if (round != 0 && !target.empty()) receives.push_back({from, target});
      }
    }
  }

  std::vector<Parcel> sends;
  std::vector<Parcel> receives;
  /// What stays on this rank.
  std::vector<Column> kept;

 private:
  [[nodiscard]] static Communicator::Counts starts_of(Communicator::Counts counts) {
    std::exclusive_scan(counts.begin(), counts.end(), counts.begin(), std::size_t{0});
    return counts;
  }
};

/// Holds all the memory that exchanges need, so that none is allocated once data moves.
class Exchange {
 public:
  Exchange(const Device& device, const ExchangeOptions& options)
      : piece_bytes_(checked_piece_bytes(options)),
        outgoing_(Queue(device, {.kind = QueueKind::transfer, .index = 0}), piece_bytes_, Memory::readback),
        incoming_(Queue(device, {.kind = QueueKind::transfer, .index = 1}), piece_bytes_, Memory::upload) {}

  /// Collective. The last pieces may still be on their way to the device at the end. A rank whose device fails goes on
  /// sending and receiving, so that no other waits for ever; then all throw.
  void run(const Communicator& ranks, const Queue& queue, const Traffic& traffic) {
    failure_.reset();
    outgoing_.start(traffic.sends);
    incoming_.start(traffic.receives);
    on_device([&] {
      queue.submit([&](Commands& cmd) {
        for (const Traffic::Column& own : traffic.kept) cmd.copy(own.from, own.to);
      });
    });
    while (!outgoing_.is_done() || !incoming_.is_done()) {
      const bool sent = send(ranks);
      if (!receive(ranks) && !sent) std::this_thread::yield();
    }
    ranks.agree(failure_);
  }

 private:
  static constexpr std::size_t depth = 3;

  struct Slot {
    Staging staging;
    Traffic::Parcel piece = {};
    Event copied = {};
    MPI_Request request = MPI_REQUEST_NULL;

    [[nodiscard]] Bytes buffer() const { return staging.buffer(piece.data.size()); }
    [[nodiscard]] int bytes() const noexcept { return static_cast<int>(piece.data.size()); }
    [[nodiscard]] int peer() const noexcept { return static_cast<int>(piece.peer); }

    [[nodiscard]] bool has_travelled() {
      int done = 0;
      MPI_Test(&request, &done, MPI_STATUS_IGNORE);
      return done != 0;
    }
  };

  /// One direction, with a queue of its own so that both can run at once. Pieces take the slots in turn.
  class Lane {
   public:
    Lane(const Queue& own, std::size_t piece_bytes, Memory memory) : queue(own) {
      for (std::size_t i = 0; i < depth; ++i) slots_.push_back({{own.device(), own.family(), piece_bytes, memory}});
    }

    void start(const std::vector<Traffic::Parcel>& parcels) noexcept {
      parcels_ = &parcels;
      index_ = at_ = begun = posted = ended = 0;
    }

    [[nodiscard]] Slot& slot(std::size_t piece) noexcept { return slots_[piece % depth]; }
    [[nodiscard]] bool can_begin() const noexcept { return index_ < parcels_->size() && begun < ended + depth; }
    [[nodiscard]] bool is_done() const noexcept { return index_ == parcels_->size() && ended == begun; }

    /// Gives the next piece its slot.
    Slot& begin(std::size_t piece_bytes) {
      const Traffic::Parcel& parcel = (*parcels_)[index_];
      Slot& next = slot(begun++);
      next.piece = {parcel.peer, parcel.data.subspan(at_, (std::min)(piece_bytes, parcel.data.size() - at_))};
      at_ += next.piece.data.size();
      if (at_ == parcel.data.size()) {
        at_ = 0;
        ++index_;
      }
      return next;
    }

    /// Frees the oldest piece's slot, which then keeps none of the caller's memory alive.
    void end() { slot(ended++).piece = {}; }

    Queue queue;
    /// How many pieces have been given a slot, have been given to MPI, and have travelled.
    std::size_t begun = 0;
    std::size_t posted = 0;
    std::size_t ended = 0;

   private:
    std::vector<Slot> slots_;
    const std::vector<Traffic::Parcel>* parcels_ = nullptr;
    std::size_t index_ = 0;
    std::size_t at_ = 0;
  };

  [[nodiscard]] static std::size_t checked_piece_bytes(const ExchangeOptions& options) {
    constexpr std::size_t most = std::size_t{1} << 30U;
    if (options.piece_bytes == 0 || options.piece_bytes % 16 != 0 || options.piece_bytes > most) {
      fail(ErrorKind::invalid_argument, "piece_bytes is ", options.piece_bytes, ". Give a multiple of 16, from 16 to ",
           most, ".");
    }
    return options.piece_bytes;
  }

  void on_device(FunctionRef<> work) {
    if (!failure_) failure_ = failure_of(work);
  }

  [[nodiscard]] bool is_copied(const Slot& slot) {
    bool ready = true;
    on_device([&] { ready = slot.copied.ready(); });
    return ready;
  }

  // Neither waits, for the device or for MPI. Each tells whether a piece has travelled.

  bool send(const Communicator& ranks) {
    Lane& lane = outgoing_;
    while (lane.can_begin()) {
      Slot& slot = lane.begin(piece_bytes_);
      on_device(
          [&] { slot.copied = lane.queue.submit([&](Commands& cmd) { cmd.copy(slot.piece.data, slot.buffer()); }); });
    }
    while (lane.posted < lane.begun && is_copied(lane.slot(lane.posted))) {
      Slot& slot = lane.slot(lane.posted++);
      on_device([&] { slot.staging.buffer_to_message(slot.piece.data.size()); });
      MPI_Isend(slot.staging.message(), slot.bytes(), MPI_BYTE, slot.peer(), 0, ranks.handle(), &slot.request);
    }
    if (lane.ended == lane.posted || !lane.slot(lane.ended).has_travelled()) return false;
    lane.end();
    return true;
  }

  bool receive(const Communicator& ranks) {
    Lane& lane = incoming_;
    while (lane.can_begin() && is_copied(lane.slot(lane.begun))) {
      Slot& slot = lane.begin(piece_bytes_);
      MPI_Irecv(slot.staging.message(), slot.bytes(), MPI_BYTE, slot.peer(), 0, ranks.handle(), &slot.request);
    }
    Slot& slot = lane.slot(lane.ended);
    if (lane.ended == lane.begun || !slot.has_travelled()) return false;
    on_device([&] {
      slot.staging.message_to_buffer(slot.piece.data.size());
      slot.copied = lane.queue.submit([&](Commands& cmd) { cmd.copy(slot.buffer(), slot.piece.data); });
    });
    lane.end();
    return true;
  }

  std::size_t piece_bytes_;
  Lane outgoing_;
  Lane incoming_;
  std::optional<Error> failure_;
};

}  // namespace scoria::detail::mpi
