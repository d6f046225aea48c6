#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <vector>

#include <scoria/algorithm/search.hpp>
#include <scoria/detail/mpi/exchange.hpp>
#include <scoria/detail/mpi/splitters.hpp>
#include <scoria/sort/radix_sort.hpp>

namespace scoria::detail::mpi {

/// The keys or the values of a sort, and the room for those that this rank is given.
struct SortColumn {
  Bytes sorted;
  Bytes received;
  std::size_t element_bytes = 0;
};

/// Each rank's share lands behind those of the lower ranks, which keeps equal keys in order.
[[nodiscard]] inline Traffic sort_traffic(const Communicator& ranks, const std::vector<SortColumn>& columns,
                                          const Communicator::Counts& sent, const Communicator::Counts& received) {
  const auto split = [](const Bytes& all, const Communicator::Counts& counts, std::size_t element_bytes) {
    std::vector<Bytes> parts;
    std::size_t at = 0;
    for (const std::uint64_t count : counts) {
      parts.push_back(all.subspan(at, static_cast<std::size_t>(count) * element_bytes));
      at += parts.back().size();
    }
    return parts;
  };
  std::vector<std::vector<Bytes>> sources;
  std::vector<std::vector<Bytes>> targets;
  for (const SortColumn& column : columns) {
    sources.push_back(split(column.sorted, sent, column.element_bytes));
    targets.push_back(split(column.received, received, column.element_bytes));
  }

  Traffic traffic;
  for (std::size_t shift = 1; shift < ranks.size(); ++shift) {
    const std::size_t to = receiver_at(ranks, shift);
    const std::size_t from = sender_at(ranks, shift);
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const Bytes& source = sources[column][to];
      const Bytes& target = targets[column][from];
      traffic.sends.push_back({to, source.size(), [source](Commands& cmd, std::size_t at, const Bytes& piece) {
                                 cmd.copy(source.subspan(at, piece.size()), piece);
                               }});
      traffic.receives.push_back({from, target.size(), [target](Commands& cmd, std::size_t at, const Bytes& piece) {
                                    cmd.copy(piece, target.subspan(at, piece.size()));
                                  }});
    }
  }
  traffic.keep = [sources, targets, own = ranks.rank()](Commands& cmd) {
    for (std::size_t column = 0; column < sources.size(); ++column)
      cmd.copy(sources[column][own], targets[column][own]);
  };
  return traffic;
}

/// Sorts in place, exchanges into a copy, and sorts that back. So the caller's spans hold the caller's pairs until
/// every rank has all that it needs.
template <Number Key, SortValue Value>
class SortPlan {
  static constexpr bool has_values = !std::is_void_v<Value>;
  using Item = ValueOrNone<Value>;

 public:
  SortPlan(const Device& device, MPI_Comm comm, const ExchangeOptions& options)
      : ranks_("DistributedSort", comm), device_(device) {
    const SortTypes types = sort_types<Key, Value>();
    const char* kind = std::floating_point<Key> ? "floating" : std::is_signed_v<Key> ? "signed" : "unsigned";
    ranks_.expect_same(concat("a sort of ", kind, " keys of ", types.key_bytes, " bytes with values of ",
                              types.value_bytes, ", in pieces of ", options.piece_bytes));
    ranks_.together([&] {
      tools_ = std::make_unique<Tools>(Tools{RadixSort<Key, Value>(device), Search<Key>(device), {device, options}});
    });
  }

  void run(const Queue& queue, const Span<Key>& keys, const Span<Item>& values) const {
    std::unique_ptr<Prepared> call;
    ranks_.together([&] { call = prepare(queue, keys, values); });
    if (call->splitters) {
      ranks_.together([&] { queue.submit(call->lists.front()); });
      const Communicator::Counts sent = call->splitters->shares();
      const Communicator::Counts received = ranks_.transpose(sent);
      Traffic traffic;
      ranks_.together([&] { traffic = sort_traffic(ranks_, call->columns, sent, received); });
      Exchange::run(ranks_, queue, tools_->staging, traffic);
    }
    ranks_.together([&] { queue.submit(call->lists.back()).wait(); });
  }

 private:
  struct Tools {
    RadixSort<Key, Value> sort;
    Search<Key> search;
    Staging staging;
  };

  /// A call's memory and commands. One rank alone has only the first list.
  struct Prepared {
    std::vector<CommandList> lists;
    std::vector<SortColumn> columns;
    std::unique_ptr<Splitters<Key>> splitters;
  };

  /// Everything that can refuse the arguments or run out of memory.
  [[nodiscard]] std::unique_ptr<Prepared> prepare(const Queue& queue, const Span<Key>& keys,
                                                  const Span<Item>& values) const {
    const RadixSort<Key, Value>& sort = tools_->sort;
    const Buffer<std::byte> scratch(device_, sort.scratch_bytes(keys.size()), {.name = "sort scratch"});
    const auto sort_from = [&](const Span<Key>& from_keys, const Span<Item>& from_values) {
      return queue.record([&](Commands& cmd) {
        cmd.check_computes("the sort", device_);
        cmd.check_usable("sending keys", keys.bytes(), VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
        cmd.check_usable("sending values", values.bytes(), VK_BUFFER_USAGE_TRANSFER_SRC_BIT);
        if (keys.empty() && values.empty()) return;
        if constexpr (has_values) {
          sort.sort_copy(cmd, from_keys, from_values, keys, values, {.scratch = scratch});
        } else {
          sort.sort_copy(cmd, from_keys, keys, {.scratch = scratch});
        }
      });
    };
    auto call = std::make_unique<Prepared>();
    call->lists.push_back(sort_from(keys, values));
    if (ranks_.size() == 1) return call;

    const Buffer<Key> new_keys(device_, keys.size(), {.name = "received keys"});
    const Buffer<Item> new_values(device_, values.size(), {.name = "received values"});
    call->lists.push_back(sort_from(new_keys, new_values));
    call->columns.push_back({bytes_of(keys), bytes_of(new_keys.span()), sizeof(Key)});
    if (has_values) call->columns.push_back({bytes_of(values), bytes_of(new_values.span()), sizeof(Item)});
    call->splitters = std::make_unique<Splitters<Key>>(ranks_, queue, tools_->search, keys);
    return call;
  }

  Communicator ranks_;
  Device device_;
  std::unique_ptr<Tools> tools_;
};

}  // namespace scoria::detail::mpi
