#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <numeric>
#include <random>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include <scoria/mpi/distributed_sort.hpp>

#include "mpi/ranks.hpp"
#include "support/gpu.hpp"
#include "support/refusal.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;

/// The same on every rank. Values are the keys' places in the whole.
template <class Key>
class SortProblem {
 public:
  SortProblem(const std::vector<std::size_t>& counts, const std::function<Key(std::size_t)>& key_of,
              Order wanted = Order::ascending)
      : order(wanted), count_(counts[own_rank()]) {
    for (std::size_t rank = 0; rank < rank_count(); ++rank) {
      if (rank == own_rank()) first_ = all_.size();
      for (std::size_t i = 0; i < counts[rank]; ++i) all_.push_back(key_of(all_.size()));
    }
  }

  [[nodiscard]] std::vector<std::uint32_t> values(bool sorted) const {
    std::vector<std::uint32_t> places(all_.size());
    std::iota(places.begin(), places.end(), 0U);
    const auto is_before = [&](std::uint32_t a, std::uint32_t b) {
      if (order == Order::descending) std::swap(a, b);
      return all_[a] < all_[b] || (std::isnan(all_[b]) && !std::isnan(all_[a]));
    };
    if (sorted) std::stable_sort(places.begin(), places.end(), is_before);
    return {places.data() + first_, places.data() + first_ + count_};
  }

  [[nodiscard]] std::vector<Key> keys(bool sorted) const {
    std::vector<Key> own;
    for (const std::uint32_t place : values(sorted)) own.push_back(all_[place]);
    return own;
  }

  Order order;

 private:
  std::vector<Key> all_;
  std::size_t first_ = 0;
  std::size_t count_;
};

template <class Key>
bool have_same_bits(const std::vector<Key>& a, const std::vector<Key>& b) {
  return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
}

template <class Key, class Value>
void check_sort(const Queue& queue, const DistributedSort<Key, Value>& sort, const SortProblem<Key>& problem) {
  const Buffer<Key> keys = problem.keys(false).empty() ? Buffer<Key>() : queue.upload(problem.keys(false));
  if constexpr (std::is_void_v<Value>) {
    sort(queue, keys, {.order = problem.order});
  } else {
    const Buffer<Value> values = queue.upload(problem.values(false));
    sort(queue, keys, values, {.order = problem.order});
    CHECK(queue.download(values) == problem.values(true));
  }
  CHECK(have_same_bits(queue.download(keys), problem.keys(true)));
}

/// Even, uneven, and with empty ranks at the ends, in the middle and everywhere.
std::vector<std::vector<std::size_t>> shares_to_try() {
  return {{200, 200, 200, 200}, {250, 1, 77, 130}, {0, 201, 150, 0}, {99, 0, 0, 160}, {0, 0, 0, 0}};
}

template <class Key>
std::function<Key(std::size_t)> drawn_from(std::vector<Key> keys) {
  return [keys, random = std::minstd_rand(7)](std::size_t) mutable { return keys[random() % keys.size()]; };
}

TEST_CASE("Pairs are sorted stably across ranks, and each rank keeps its count") {
  FakeDriver fake(with_separate_memory());
  const Gpu gpu(fake);
  // Small pieces, so that every slot is used again and again.
  const DistributedSort<std::uint64_t, std::uint32_t> sort(gpu.device, MPI_COMM_WORLD, {.piece_bytes = 112});
  std::mt19937_64 random(1);
  const std::vector<std::function<std::uint64_t(std::size_t)>> kinds{
      [&](std::size_t) { return random(); },
      [&](std::size_t) { return std::uint64_t{1} << (random() % 8 * (random() % 9)); },
      [](std::size_t place) { return 1000 - place; },
      drawn_from<std::uint64_t>({42}),
      drawn_from<std::uint64_t>({0, UINT64_MAX}),
  };
  const auto shares = shares_to_try();
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    for (const std::size_t share : {kind, (kind + 2) % shares.size()}) {
      CAPTURE(kind, share);
      check_sort(gpu.queue, sort, {shares[share], kinds[kind], share == kind ? Order::ascending : Order::descending});
    }
  }
}

// Each type of key is slow to compile, so each gets one run.
TEST_CASE("Floats and signed keys are split in the sort's order") {
  if (rank_count() != 2 && rank_count() != 3) return;
  const Gpu gpu(importing());
  if (rank_count() == 2) {
    const DistributedSort<std::int32_t> sort(gpu.device, MPI_COMM_WORLD, {.piece_bytes = 16});
    for (const auto& counts : shares_to_try()) {
      for (const Order order : {Order::ascending, Order::descending})
        check_sort(gpu.queue, sort, {counts, drawn_from<std::int32_t>({INT32_MIN, -300, -1, 0, 5, INT32_MAX}), order});
    }
    return;
  }
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const std::vector<std::vector<float>> kinds{
      {-infinity, -2.5F, 1, 3e9F, infinity},
      {-0.0F, 0.0F, -0.0F, 0.0F, -1e-45F, 1e-45F},
      {std::bit_cast<float>(0xFFC00001U), std::bit_cast<float>(0x7FC00002U), -infinity},
  };
  const DistributedSort<float> sort(gpu.device, MPI_COMM_WORLD);
  for (const auto& kind : kinds) {
    for (const Order order : {Order::ascending, Order::descending})
      check_sort(gpu.queue, sort, {shares_to_try()[1], drawn_from(kind), order});
  }
}

TEST_CASE("One rank's mistake or failure in a sort is thrown on every rank") {
  FakeDriver fake;
  const Gpu gpu(fake);
  using Sort = DistributedSort<std::uint64_t, std::uint32_t>;
  CHECK(refuses([&] { Sort(gpu.device, MPI_COMM_WORLD, {.piece_bytes = 24}); }, ErrorKind::invalid_argument,
                {"piece_bytes is 24"}));
  for (const std::uint64_t bytes : extremes) {
    CHECK(refuses([&] { Sort(gpu.device, MPI_COMM_WORLD, {.piece_bytes = bytes}); }, ErrorKind::invalid_argument,
                  {"piece_bytes is " + std::to_string(bytes), "16 to 1073741824"}));
  }
  if (rank_count() > 1) {
    const auto make = [&] {
      if (is_last_rank()) return static_cast<void>(DistributedSort<float>(gpu.device, MPI_COMM_WORLD));
      static_cast<void>(Sort(gpu.device, MPI_COMM_WORLD));
    };
    CHECK(refuses(make, ErrorKind::invalid_argument, {on_last_rank(), "floating keys of 4", "unsigned keys of 8"}));
  }

  const Sort sort(gpu.device, MPI_COMM_WORLD, {.piece_bytes = 256});
  const SortProblem<std::uint64_t> problem(shares_to_try()[0], [](std::size_t place) { return place * 37 % 101; });
  const Buffer<std::uint64_t> keys = gpu.queue.upload(problem.keys(false));
  const Buffer<std::uint32_t> values = gpu.queue.upload(problem.values(false));
  CHECK(refuses([&] { sort(gpu.queue, keys, values.subspan(is_last_rank() ? 1 : 0)); }, ErrorKind::invalid_argument,
                {"DistributedSort", on_last_rank(), "199"}));
  const Span<std::uint32_t> within_keys = keys.as<std::uint32_t>().subspan(200);
  CHECK(refuses([&] { sort(gpu.queue, keys, is_last_rank() ? within_keys : values.span()); },
                ErrorKind::invalid_argument, {on_last_rank(), "values overlaps keys"}));
  if (rank_count() > 1) {
    CHECK(refuses([&] { sort(gpu.queue, keys, values, {is_last_rank() ? Order::descending : Order::ascending}); },
                  ErrorKind::invalid_argument, {on_last_rank(), "descending order, but rank 0 for ascending"}));
  }

  // Fails each call of `function` in turn on the last rank, until the sort needs no more. Gives their number.
  const auto fail_each = [&](const char* function, const std::function<void(const Refusal&)>& after_failure) {
    for (std::uint64_t skip = 0;; ++skip) {
      if (is_last_rank()) fake.fail_call(skip, VK_ERROR_OUT_OF_DEVICE_MEMORY, function);
      const Refusal refusal =
          refuses([&] { sort(gpu.queue, keys, values); }, ErrorKind::out_of_memory, {on_last_rank()});
      int failed = fake.take_failure() ? 1 : 0;
      MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
      if (failed == 0) return skip;
      CHECK(refusal);
      CHECK(refusal.result == VK_ERROR_OUT_OF_DEVICE_MEMORY);
      after_failure(refusal);
    }
  };
  CHECK(fail_each("vkCreateBuffer", [&](const Refusal&) {
          CHECK(gpu.queue.download(keys) == problem.keys(false));
          CHECK(gpu.queue.download(values) == problem.values(false));
        }) > 0);
  const auto start_again = [&] {
    gpu.queue.upload(problem.keys(false), keys);
    gpu.queue.upload(problem.values(false), values);
  };
  start_again();
  if (rank_count() <= 2) {
    // Only the last submission writes the spans, and then the other rank's has run.
    std::uint64_t changes = 0;
    std::uint64_t warnings = 0;
    const auto count_change = [&](const Refusal& refusal) {
      const bool is_changed = gpu.queue.download(values) != problem.values(false);
      const bool warns = refusal.message.find("The spans may no longer hold the input.") != std::string::npos;
      CHECK((warns || !is_changed));
      changes += is_changed ? 1U : 0U;
      warnings += warns ? 1U : 0U;
      start_again();
    };
    CHECK(fail_each("vkQueueSubmit", count_change) > (rank_count() - 1) * 15);
    CHECK(changes == (is_last_rank() ? 0 : 1));
    CHECK(warnings == 1);
  } else {
    sort(gpu.queue, keys, values);
  }
  CHECK(gpu.queue.download(keys) == problem.keys(true));
  CHECK(gpu.queue.download(values) == problem.values(true));
}

}  // namespace
