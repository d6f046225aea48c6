#include "sort/sorter.hpp"

#include <type_traits>

#include <scoria/sort/radix_sort.hpp>
#include <scoria/sort/segmented_sort.hpp>

namespace bench {
namespace {

/// `segments` is none or one.
template <class Key, class Value, class Sort, class... Segments>
void call_sort(const Sort& sort, scoria::Commands& cmd, const SortArguments& call, const Segments&... segments) {
  if constexpr (std::is_void_v<Value>) {
    sort(cmd, call.keys.as<Key>(), segments..., call.options);
  } else {
    sort(cmd, call.keys.as<Key>(), call.values, segments..., call.options);
  }
}

template <class Key, class Value>
Sorter typed_sorter(const scoria::Device& device, bool is_segmented, const std::optional<scoria::SortTuning>& tuning) {
  if (is_segmented) {
    const scoria::SegmentedSort<Key, Value> sort(device, tuning);
    return {
        [=](scoria::Commands& cmd, const SortArguments& call) {
          call_sort<Key, Value>(sort, cmd, call, *call.segments);
        },
        [=](const SortArguments& call) { return sort.scratch_bytes(call.keys.size() / sizeof(Key), *call.segments); }};
  }
  const scoria::RadixSort<Key, Value> sort(device, tuning);
  return {[=](scoria::Commands& cmd, const SortArguments& call) { call_sort<Key, Value>(sort, cmd, call); },
          [=](const SortArguments& call) { return sort.scratch_bytes(call.keys.size() / sizeof(Key)); }};
}

}  // namespace

Sorter make_sorter(const scoria::Device& device, const Problem& problem,
                   const std::optional<scoria::SortTuning>& tuning) {
  return with_key<scoria::half>(problem.type, [&](auto key) {
    return problem.has_values ? typed_sorter<decltype(key), std::uint32_t>(device, problem.is_segmented(), tuning)
                              : typed_sorter<decltype(key), void>(device, problem.is_segmented(), tuning);
  });
}

}  // namespace bench
