#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <scoria/detail/mpi/exchange.hpp>
#include <scoria/detail/mpi/splitters.hpp>
#include <scoria/detail/sort/untyped_sort.hpp>
#include <scoria/sort/merge.hpp>

namespace scoria::detail::mpi {

/// Sorts into a copy, exchanges that into the sort's scratch, and merges what arrived. Only the last merge writes the
/// caller's spans.
class SortPlan {
  using Columns = SortColumns<std::byte>;

 public:
  SortPlan(const Device& device, MPI_Comm comm, NumberType key, std::uint32_t value_bytes,
           const ExchangeOptions& options)
      : ranks_("DistributedSort", comm), device_(device), types_{key, value_bytes} {
    const char* kind = key.kind == ScalarKind::floating           ? "floating"
                       : key.kind == ScalarKind::unsigned_integer ? "unsigned"
                                                                  : "signed";
    ranks_.expect_same(concat("a sort of ", kind, " keys of ", key.bytes, " bytes with values of ", value_bytes,
                              ", in pieces of ", options.piece_bytes));
    ranks_.together([&] {
      tools_ = std::make_unique<Tools>(Tools{{device, options},
                                             {device, types_, std::nullopt},
                                             {device, key, value_bytes, std::nullopt},
                                             {ranks_, device, key}});
    });
  }

  void run(const Queue& queue, const Columns& data, Order order) const {
    ranks_.expect_same(order == Order::descending ? "descending order" : "ascending order");
    Rooms rooms;
    std::optional<CommandList> list;
    ranks_.together([&] {
      list = queue.record([&](Commands& cmd) {
        check(cmd, data);
        rooms = rooms_for(data);
        tools_->sort.record(cmd, {{data.keys, data.values}, rooms.sorted}, nullptr,
                            {.order = order, .scratch = rooms.scratch});
      });
    });
    if (ranks_.size() > 1) {
      ranks_.together([&] { queue.submit(list.value()); });
      const Communicator::Counts sent = tools_->splitters.shares(queue, rooms.sorted.keys, order);
      const Communicator::Counts received = ranks_.transpose(sent);
      std::optional<Traffic> traffic;
      ranks_.together([&] {
        traffic = Traffic(ranks_,
                          {{rooms.sorted.keys, rooms.received.keys, types_.key.bytes},
                           {rooms.sorted.values, rooms.received.values, types_.value_bytes}},
                          sent, received);
        list = queue.record([&](Commands& cmd) { merge(cmd, received, rooms.received, rooms.sorted, data, order); });
      });
      tools_->exchange.run(ranks_, queue, traffic.value());
    }
    try {
      ranks_.together([&] { queue.submit(list.value()).wait(); });
    } catch (const Error& error) {
      throw Error(error.kind(), concat(error.what(), " The spans may no longer hold the input."), error.result());
    }
  }

 private:
  struct Tools {
    Exchange exchange;
    UntypedSort sort;
    UntypedMerge merge;
    Splitters splitters;
  };

  /// A call's memory. One rank alone sorts in place.
  struct Rooms {
    Bytes scratch;
    Columns sorted;
    Columns received;
  };

  [[nodiscard]] std::size_t count_of(const Columns& data) const noexcept { return data.keys.size() / types_.key.bytes; }

  [[nodiscard]] Columns part_of(const Columns& all, std::size_t first, std::size_t count) const {
    return {all.keys.subspan(first * types_.key.bytes, count * types_.key.bytes),
            all.values.subspan(first * types_.value_bytes, count * types_.value_bytes)};
  }

  void check(Commands& cmd, const Columns& data) const {
    const Call call("the sort", device_, cmd);
    if (types_.value_bytes != 0)
      call.expect_size("values", data.values.size() / types_.value_bytes, count_of(data), "one for each key");
    call.expect_usable({}, {{"keys", data.keys.bytes()}, {"values", data.values.bytes()}});
  }

  [[nodiscard]] Rooms rooms_for(const Columns& data) const {
    const std::uint64_t scratch_bytes = tools_->sort.scratch_bytes(count_of(data), nullptr, false);
    const auto room = [&](std::uint64_t bytes, const char* name) {
      return Buffer<std::byte>(device_, bytes, {.name = name}).span();
    };
    if (ranks_.size() == 1) return {room(scratch_bytes, "sort scratch"), data, {}};
    const auto values_at = static_cast<std::size_t>(round_up(data.keys.size(), 256));
    const std::uint64_t copy_bytes = values_at + data.values.size();
    const auto columns_in = [&](const Bytes& bytes) {
      return Columns{bytes.subspan(0, data.keys.size()), bytes.subspan(values_at, data.values.size())};
    };
    const Bytes scratch = room((std::max)(scratch_bytes, copy_bytes), "sort scratch");
    return {scratch, columns_in(room(copy_bytes, "sorted copy")), columns_in(scratch)};
  }

  /// Neighbouring runs are merged in pairs, which keeps equal keys in the order of their ranks.
  void merge(Commands& cmd, Communicator::Counts runs, Columns from, Columns spare, const Columns& result,
             Order order) const {
    std::erase(runs, 0);
    for (bool is_last = false; !is_last; std::swap(from, spare)) {
      is_last = runs.size() <= 2;
      if (runs.size() % 2 != 0) runs.push_back(0);
      Communicator::Counts merged;
      for (std::size_t run = 0, at = 0; run < runs.size(); run += 2, at += merged.back()) {
        merged.push_back(runs[run] + runs[run + 1]);
        const Columns a = part_of(from, at, runs[run]);
        const Columns b = part_of(from, at + runs[run], runs[run + 1]);
        const Columns to = part_of(is_last ? result : spare, at, merged.back());
        tools_->merge.record(cmd, {a.keys, a.values}, {b.keys, b.values}, to.keys, to.values, {.order = order});
      }
      runs = std::move(merged);
    }
  }

  Communicator ranks_;
  Device device_;
  SortTypes types_;
  std::unique_ptr<Tools> tools_;
};

}  // namespace scoria::detail::mpi
