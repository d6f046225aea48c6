#include "faults/workloads.hpp"

#include <algorithm>
#include <complex>
#include <numbers>
#include <numeric>

#include <scoria/fft.hpp>
#include <scoria/scoria.hpp>

#include "support/kernels.hpp"

using namespace scoria;
using namespace scoria::test;

namespace {

using WordBuffer = Buffer<std::uint32_t>;
using WordSpan = Span<std::uint32_t>;
using Complex = std::complex<float>;

Words scrambled(std::size_t count, unsigned bits = 32) {
  Words words = counting(count);
  for (std::uint32_t& word : words) word = (word + 1) * 2654435761U >> (32 - bits);
  return words;
}

/// Every input starts at an odd element, so nothing can rely on its alignment.
template <class T>
Span<T> upload(const Venue& venue, const std::vector<T>& values) {
  Span<T> span = Buffer<T>(venue.queue.device(), values.size() + 1).subspan(1);
  venue.queue.upload(values, span);
  return span;
}

Workload::Check expect(const Queue& queue, const WordSpan& span, const Words& expected) {
  return [=] { return queue.download(span) == expected; };
}

Workload::Start core(const Device& device) {
  return [add_one = AddOne(device), blend = Blend(device)](const Venue& venue, std::size_t count) {
    const Device& used = venue.queue.device();
    const WordBuffer values = venue.queue.upload(counting(count), {.name = "values"});
    const Image<std::uint32_t, 2> image(used, {10, 10});
    const QueryPool<Timestamp> stamps(used, 1);
    venue.submit([&](Commands& cmd) {
      const Scratch scratch = cmd.scratch(values.size_bytes());
      cmd.reset(stamps);
      cmd.fill(scratch.span().as<std::uint16_t>().subspan(0, 1), 0);
      cmd.fill(scratch.span().as<std::uint16_t>().subspan(1), 0);
      cmd.copy(values.subspan(0, 100), image);
      cmd.fill(values.subspan(0, 100), 0U);
      cmd.copy(image, values.subspan(0, 100));
      add_one(cmd, values);
      blend(cmd, scratch.span().as<std::uint32_t>(), values);
      cmd.timestamp(stamps, 0);
    });
    Words expected = counting(count, 1);
    for (std::uint32_t& word : expected) word *= 3;
    return expect(Queue(used, {.kind = QueueKind::transfer}), values, expected);
  };
}

Workload::Start scan(const Device& device) {
  return [scan = Scan<std::uint32_t>(device)](const Venue& venue, std::size_t count) {
    Words words = scrambled(count);
    const WordSpan values = upload(venue, words);
    venue.submit([&](Commands& cmd) { scan.inclusive(cmd, values, values); });
    std::partial_sum(words.begin(), words.end(), words.begin());
    return expect(venue.queue, values, words);
  };
}

Workload::Start reduce(const Device& device) {
  return [reduce = Reduce<std::uint32_t>(device)](const Venue& venue, std::size_t count) {
    const Words words = scrambled(count);
    const WordSpan values = upload(venue, words);
    const WordBuffer sum(venue.queue.device(), 1);
    venue.submit([&](Commands& cmd) { reduce.sum(cmd, values, sum); });
    return expect(venue.queue, sum, {std::accumulate(words.begin(), words.end(), 0U)});
  };
}

Workload::Start select_flagged(const Device& device) {
  return [select = Select<std::uint32_t>(device)](const Venue& venue, std::size_t count) {
    Words words = scrambled(count, 2);
    const WordSpan values = upload(venue, words);
    const WordBuffer out(venue.queue.device(), 1 + count);
    venue.submit([&](Commands& cmd) { select.flagged(cmd, values, values, out.subspan(1), out.subspan(0, 1)); });
    std::erase(words, 0U);
    words.insert(words.begin(), static_cast<std::uint32_t>(words.size()));
    return expect(venue.queue, out.subspan(0, words.size()), words);
  };
}

Workload::Start search(const Device& device) {
  return [search = Search<std::uint32_t>(device)](const Venue& venue, std::size_t count) {
    Words words = scrambled(count, 12);
    const WordSpan sorted = upload(venue, counting(1000));
    const WordSpan values = upload(venue, words);
    const WordBuffer positions(venue.queue.device(), count);
    venue.submit([&](Commands& cmd) { search.lower_bound(cmd, sorted, values, positions); });
    for (std::uint32_t& word : words) word = std::min(word, 1000U);
    return expect(venue.queue, positions, words);
  };
}

Workload::Start radix_sort(const Device& device) {
  return [sort = RadixSort<std::uint32_t, std::uint32_t>(device)](const Venue& venue, std::size_t count) {
    const Words words = scrambled(count, 14);
    Words order = counting(count);
    const WordSpan keys = upload(venue, words);
    const WordSpan values = upload(venue, order);
    venue.submit([&](Commands& cmd) { sort(cmd, keys, values); });
    std::ranges::stable_sort(order, [&](std::uint32_t a, std::uint32_t b) { return words[a] < words[b]; });
    return expect(venue.queue, values, order);
  };
}

Workload::Start segmented_sort(const Device& device) {
  return [sort = SegmentedSort<std::uint32_t>(device)](const Venue& venue, std::size_t count) {
    Words words = scrambled(count);
    const Words offsets{0, 5, 100, static_cast<std::uint32_t>(count)};
    const WordSpan keys = upload(venue, words);
    const Segments segments = Segments::offsets(upload(venue, offsets));
    venue.submit([&](Commands& cmd) { sort(cmd, keys, segments); });
    for (std::size_t i = 0; i < 3; ++i) std::sort(words.begin() + offsets[i], words.begin() + offsets[i + 1]);
    return expect(venue.queue, keys, words);
  };
}

/// The spectrum of an impulse at position 1 is the roots of unity. The length is fixed, whatever the count.
template <std::size_t Length>
Workload::Start fft(const Device& device) {
  return [fft = Fft<float>(device, {.shape = {Length}})](const Venue& venue, std::size_t) -> Workload::Check {
    std::vector<Complex> impulse(Length);
    impulse[1] = 1;
    const Span<Complex> data = upload(venue, impulse);
    venue.submit([&](Commands& cmd) { fft.forward(cmd, data); });
    return [queue = venue.queue, data] {
      const std::vector<Complex> spectrum = queue.download(data);
      for (std::size_t k = 0; k < Length; ++k) {
        const std::complex<double> root = std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(k) / Length);
        if (!(std::abs(std::complex<double>(spectrum[k]) - root) < 1e-4)) return false;
      }
      return true;
    };
  };
}

}  // namespace

const std::vector<Workload>& scoria::test::workloads() {
  static const std::vector<Workload> all{
      {"core", core},
      {"scan", scan},
      {"reduce", reduce},
      {"select", select_flagged},
      {"search", search},
      {"sort", radix_sort},
      {"segmented sort", segmented_sort},
      {"fft", fft<64>},
      // Its planning allocates, submits and waits.
      {"fft of a prime length", fft<107>},
  };
  return all;
}
