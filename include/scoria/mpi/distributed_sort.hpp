#pragma once

#include <memory>
#include <type_traits>

#include <scoria/algorithm/number.hpp>
#include <scoria/detail/mpi/sort_plan.hpp>
#include <scoria/mpi/exchange_options.hpp>
#include <scoria/sort/options.hpp>

namespace scoria {

/// Every rank must give the same.
struct DistributedSortOptions {
  Order order = Order::ascending;
};

/// A stable sort of the ranks' spans as if they were laid end to end: rank 0 gets the first keys, and each rank keeps
/// its count, which may be 0. Keys order as in RadixSort.
///
/// Making, calling and destroying one are collective, and an Error on one rank is thrown on all. A call returns when
/// the sort is done. Copies share their state, which serves one call at a time.
template <Number Key, SortValue Value = void>
class DistributedSort {
 public:
  DistributedSort(const Device& device, MPI_Comm comm, const ExchangeOptions& options = {})
      : plan_(std::make_shared<const detail::mpi::SortPlan>(device, comm, detail::number_type<Key>,
                                                            detail::sort_types<Key, Value>().value_bytes, options)) {}

  // Copies only, so that no sort is ever empty.
  DistributedSort(const DistributedSort&) = default;
  DistributedSort& operator=(const DistributedSort&) = default;

  void operator()(const Queue& queue, const Span<Key>& keys,
                  const DistributedSortOptions& options = {}) const requires std::is_void_v<Value> {
    plan_->run(queue, {detail::bytes_of(keys)}, options.order);
  }

  /// Moves each value with its key. The spans must have one length and must not overlap.
  void operator()(const Queue& queue, const Span<Key>& keys, const Span<detail::ValueOrNone<Value>>& values,
                  const DistributedSortOptions& options = {}) const requires(!std::is_void_v<Value>) {
    plan_->run(queue, {detail::bytes_of(keys), detail::bytes_of(values)}, options.order);
  }

 private:
  std::shared_ptr<const detail::mpi::SortPlan> plan_;
};

}  // namespace scoria
