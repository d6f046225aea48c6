// Every algorithm on 2^32 - 1 elements. "[huge]" is for a GPU with 80 GB.
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <scoria/scoria.hpp>

#include "support/huge.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;

TEST_CASE("Huge: the algorithms are right up to their limit", "[.huge]") {
  using std::uint32_t;
  using Numbers = std::vector<uint32_t>;
  constexpr uint32_t n = UINT32_MAX;
  const Device device;
  if (!can_hold(device, 16 * gib, 74 * gib)) SKIP("The device cannot hold four buffers of 16 GiB.");
  const Queue queue(device);
  const Buffer<uint32_t> a(device, n);
  const Buffer<uint32_t> b(device, n);
  const Buffer<uint32_t> c(device, n);
  const Buffer<uint32_t> d(device, n);
  const Buffer<uint32_t> one(device, 1);
  const Buffer<uint32_t> position(device, 1);
  const auto fill = [&](const Span<uint32_t>& span, const std::string& value) {
    Formula(device, "A(i) = " + value + "; return 0;").sum(queue, span.size(), span.bytes());
  };
  const auto wrong = [&](const Span<uint32_t>& span, const std::string& value) {
    return Formula(device, "return uint(A(i) != (" + value + "));").sum(queue, span.size(), span.bytes());
  };
  const auto number_in = [&](const Span<uint32_t>& span) { return queue.download(span).front(); };
  const auto run = [&](const std::function<void(Commands&)>& record) { queue.submit(record); };

  const Sequence<uint32_t> sequence(device);
  run([&](Commands& cmd) { sequence.iota(cmd, a); });
  CHECK(wrong(a, "i") == 0);
  CHECK(wrong(a, "i / 2") == n - 1);
  const Buffer<uint32_t> offsets = queue.upload(Numbers{0, 3'000'000'000, n - 5, n});
  run([&](Commands& cmd) { sequence.expand(cmd, offsets, b, c); });
  CHECK(wrong(b, "uint(i >= 3000000000u) + uint(i >= n - 5)") == 0);
  CHECK(wrong(c, "i - (i >= n - 5 ? n - 5 : i >= 3000000000u ? 3000000000u : 0u)") == 0);

  const Scan<uint32_t> scan(device);
  fill(b, "3");
  run([&](Commands& cmd) { scan.exclusive(cmd, b, c); });
  CHECK(wrong(c, "3 * i") == 0);
  run([&](Commands& cmd) { scan.inclusive(cmd, b, Segments::rows(65537), c); });
  CHECK(wrong(c, "3 * (i % 65537 + 1)") == 0);

  const Reduce<uint32_t> reduce(device);
  run([&](Commands& cmd) { reduce.sum(cmd, b, one); });
  CHECK(number_in(one) == 3 * n);
  run([&](Commands& cmd) { reduce.maximum(cmd, a, one, {.positions = position}); });
  CHECK(number_in(position) == n - 1);
  run([&](Commands& cmd) { reduce.maximum(cmd, a, Segments::rows(257), c.subspan(0, n / 257)); });
  CHECK(wrong(c.subspan(0, n / 257), "257 * i + 256") == 0);
  run([&](Commands& cmd) { reduce.maximum(cmd, a, Segments::offsets(offsets), c.subspan(0, 3)); });
  CHECK(queue.download(c.subspan(0, 3)) == Numbers{2'999'999'999, n - 6, n - 1});

  const Select<uint32_t> select(device);
  fill(b, "i % 5");
  run([&](Commands& cmd) { select.partition(cmd, a, b, c, one); });
  CHECK(number_in(one) == n / 5 * 4);
  CHECK(wrong(c, "i < n / 5 * 4 ? i + i / 4 + 1 : (i - n / 5 * 4) * 5") == 0);
  fill(b, "i - i / 5");
  run([&](Commands& cmd) { select.runs(cmd, b, c, one); });
  CHECK(number_in(one) == n / 5 * 4 + 1);
  CHECK(wrong(c.subspan(0, n / 5 * 4 + 1), "i") == 0);

  const ReduceByKey<uint32_t> by_key(device);
  run([&](Commands& cmd) { by_key.maximum(cmd, b, a, c, d, one); });
  CHECK(number_in(one) == n / 5 * 4 + 1);
  CHECK(wrong(d.subspan(0, n / 5 * 4), "i + i / 4") == 0);

  const Search<uint32_t> search(device);
  run([&](Commands& cmd) { search.upper_bound(cmd, a, b, c); });
  CHECK(wrong(c, "i - i / 5 + 1") == 0);

  const Permute<uint32_t> permute(device);
  fill(c, "n - 1 - i");
  run([&](Commands& cmd) { permute.gather(cmd, a, c, d); });
  CHECK(wrong(d, "n - 1 - i") == 0);
  run([&](Commands& cmd) { permute.scatter(cmd, c, c, d); });
  CHECK(wrong(d, "i") == 0);

  const Merge<uint32_t> merge(device);
  fill(b.subspan(0, n / 5 * 4), "i + i / 4 + 1");
  fill(b.subspan(n / 5 * 4), "5 * i");
  run([&](Commands& cmd) { merge(cmd, b.subspan(0, n / 5 * 4), b.subspan(n / 5 * 4), c); });
  CHECK(wrong(c, "i") == 0);

  const Histogram<uint32_t> histogram(device);
  run([&](Commands& cmd) { histogram.edges(cmd, a, offsets, c.subspan(0, 3)); });
  CHECK(queue.download(c.subspan(0, 3)) == Numbers{3'000'000'000, n - 5 - 3'000'000'000U, 5});

  const Elementwise twice(device, "uint x, out uint y", "y = x + i;");
  run([&](Commands& cmd) { twice(cmd, a, c); });
  CHECK(wrong(c, "2 * i") == 0);

  const Random random(device);
  run([&](Commands& cmd) {
    random.bits(cmd, c);
    random.bits(cmd, d.subspan(0, 9999), {.offset = n - 9999});
  });
  CHECK(queue.download(c.subspan(n - 9999)) == queue.download(d.subspan(0, 9999)));

  // The last k is past 2^30 results, which are sorted.
  const TopK<uint32_t> top(device);
  for (const std::size_t k : {std::size_t{100}, std::size_t{100'000}, gib + 1}) {
    CAPTURE(k);
    run([&](Commands& cmd) { top(cmd, a, k, c.subspan(0, k), c.subspan(n - k)); });
    CHECK(wrong(c.subspan(0, k), "~1u - i") == 0);
    CHECK(wrong(c.subspan(n - k), "~1u - i") == 0);
  }
}

TEST_CASE("Huge: top-k takes all of 2^32 - 1 elements", "[.huge]") {
  constexpr std::size_t n = UINT32_MAX;
  const Device device;
  if (!can_hold(device, 24 * gib, 52 * gib)) SKIP("The device cannot hold 48 GiB.");
  const Queue queue(device);
  const Buffer<std::uint8_t> in(device, n);
  const Buffer<std::uint8_t> values(device, n);
  const Buffer<std::uint32_t> indices(device, n);
  const TopK<std::uint8_t> top(device);
  queue.submit([&](Commands& cmd) {
    cmd.fill(in.subspan(0, gib), std::uint8_t{7});
    cmd.fill(in.subspan(gib), std::uint8_t{9});
    top(cmd, in, n, values, indices);
  });
  const Formula wrong(device, "return uint(A(i) != (i < n - (1u << 30) ? i + (1u << 30) : i - (n - (1u << 30))));");
  CHECK(wrong.sum(queue, n, indices.bytes()) == 0);
  CHECK(queue.download(values.subspan(n - gib - 1, 2)) == std::vector<std::uint8_t>{9, 7});
}

}  // namespace
