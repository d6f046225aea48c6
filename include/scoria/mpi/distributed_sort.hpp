#pragma once

#include <memory>
#include <type_traits>

#include <scoria/detail/mpi/sort_plan.hpp>
#include <scoria/mpi/exchange_options.hpp>

namespace scoria {

/// A stable, ascending sort of the ranks' spans as if they were laid end to end: rank 0 gets the lowest keys, and each
/// rank keeps its count, which may be 0. Keys order as in RadixSort.
///
/// Making, calling and destroying one are collective, and an Error on one rank is thrown on all. A call returns when
/// the sort is done. Copies share their state, which serves one call at a time.
template <Number Key, SortValue Value = void>
class DistributedSort {
 public:
  DistributedSort(const Device& device, MPI_Comm comm, const ExchangeOptions& options = {})
      : plan_(std::make_shared<const detail::mpi::SortPlan<Key, Value>>(device, comm, options)) {}

  // Copies only, so that no sort is ever empty.
  DistributedSort(const DistributedSort&) = default;
  DistributedSort& operator=(const DistributedSort&) = default;

  void operator()(const Queue& queue, const Span<Key>& keys) const requires std::is_void_v<Value> {
    plan_->run(queue, keys, {});
  }

  /// Moves each value with its key. The spans must have one length and must not overlap.
  void operator()(const Queue& queue, const Span<Key>& keys, const Span<detail::ValueOrNone<Value>>& values) const
      requires(!std::is_void_v<Value>) {
    plan_->run(queue, keys, values);
  }

 private:
  std::shared_ptr<const detail::mpi::SortPlan<Key, Value>> plan_;
};

}  // namespace scoria
