#include "faults/workloads.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>
#include <snippets/add_triples.hpp>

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

Workload::Start elementwise(const Device& device) {
  return [add = Elementwise(device, "uint x, inout uint y", "y += x;")](const Venue& venue, std::size_t count) {
    const WordSpan values = upload(venue, counting(count));
    venue.submit([&](Commands& cmd) { add(cmd, 5, values); });
    return expect(venue.queue, values, counting(count, 5));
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

/// With offsets and an initial value that is too large to push, it takes every step that a scan has.
Workload::Start scan_with_operator(const Device& device) {
  using Triple = std::array<std::uint32_t, 3>;
  static const Triple initial{1, 2, 3};
  const Operator<Triple> add(device, snippets::add_triples, {});
  return [scan = Scan<Triple>(device, add)](const Venue& venue, std::size_t count) {
    const auto size = static_cast<std::uint32_t>(count / 3);
    const WordSpan values = upload(venue, Words(3 * size, 1));
    const Span<Triple> triples = values.as<Triple>();
    const Segments segments = Segments::offsets(upload(venue, Words{0, 100, size}));
    venue.submit([&](Commands& cmd) { scan.exclusive(cmd, triples, segments, triples, {.initial = initial}); });
    Words expected;
    for (std::uint32_t i = 0; i < size; ++i) {
      for (const std::uint32_t start : initial) expected.push_back(start + (i < 100 ? i : i - 100));
    }
    return expect(venue.queue, values, expected);
  };
}

Workload::Start partition(const Device& device) {
  const Predicate below(device, "uint x, uint limit", "return x < limit;");
  return [below, select = Select<std::uint32_t>(device)](const Venue& venue, std::size_t count) {
    Words words = scrambled(count, 8);
    const WordSpan values = upload(venue, words);
    const WordBuffer out(venue.queue.device(), 1 + count);
    venue.submit(
        [&](Commands& cmd) { select.partition(cmd, values, below(values, 99), out.subspan(1), out.subspan(0, 1)); });
    std::stable_partition(words.begin(), words.end(), [](std::uint32_t word) { return word < 99; });
    return expect(venue.queue, out.subspan(1), words);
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

Workload::Start reduce_by_key(const Device& device) {
  return [reduce = ReduceByKey<std::uint32_t, std::uint32_t>(device)](const Venue& venue, std::size_t count) {
    constexpr std::uint32_t run = 700;
    const Words words = scrambled(count);
    Words keys = counting(count);
    Words sums(detail::divide_up(count, run));
    for (std::size_t i = 0; i < count; ++i) sums[keys[i] /= run] += words[i];
    const WordSpan key_span = upload(venue, keys);
    const WordSpan values = upload(venue, words);
    const WordBuffer run_keys(venue.queue.device(), count);
    const WordBuffer out(venue.queue.device(), 1 + count);
    venue.submit(
        [&](Commands& cmd) { reduce.sum(cmd, key_span, values, run_keys, out.subspan(1), out.subspan(0, 1)); });
    sums.insert(sums.begin(), static_cast<std::uint32_t>(sums.size()));
    return expect(venue.queue, out.subspan(0, sums.size()), sums);
  };
}

Workload::Start search(const Device& device) {
  return [search = Search<std::uint32_t>(device, {.indexed_from = 1000})](const Venue& venue, std::size_t count) {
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

template <bool InPieces>
Workload::Start segmented_sort(const Device& device) {
  SortTuning tuning = sort_tuning(device);
  if (!InPieces) tuning.merge_pieces_below = 0;
  return [sort = SegmentedSort<std::uint32_t>(device, tuning)](const Venue& venue, std::size_t count) {
    Words words = scrambled(count);
    const Words offsets{0, 5, 100, static_cast<std::uint32_t>(count)};
    const WordSpan keys = upload(venue, words);
    const Segments segments = Segments::offsets(upload(venue, offsets));
    venue.submit([&](Commands& cmd) { sort(cmd, keys, segments); });
    for (std::size_t i = 0; i < 3; ++i) std::sort(words.begin() + offsets[i], words.begin() + offsets[i + 1]);
    return expect(venue.queue, keys, words);
  };
}

/// Each word goes back to where it came from.
Workload::Start permute(const Device& device) {
  return
      [permute = Permute<std::uint32_t>(device), sequence = Sequence(device)](const Venue& venue, std::size_t count) {
        const Words words = scrambled(count);
        const WordSpan values = upload(venue, words);
        const WordBuffer indices(venue.queue.device(), count);
        const WordBuffer reversed(venue.queue.device(), count);
        venue.submit([&](Commands& cmd) {
          sequence.iota(cmd, indices, static_cast<std::uint32_t>(count - 1), ~0U);
          permute.gather(cmd, values, indices, reversed);
          sequence.iota(cmd, values);
          permute.scatter(cmd, reversed, indices, values);
        });
        return expect(venue.queue, values, words);
      };
}

Workload::Start expand_and_count(const Device& device) {
  return [sequence = Sequence(device), histogram = Histogram<std::uint32_t>(device)](const Venue& venue,
                                                                                     std::size_t count) {
    const auto last = static_cast<std::uint32_t>(count);
    const WordSpan offsets = upload(venue, Words{0, 5, 5, last});
    const WordBuffer owners(venue.queue.device(), count);
    const WordBuffer counts(venue.queue.device(), 6);
    venue.submit([&](Commands& cmd) {
      sequence.expand(cmd, offsets, owners);
      histogram.even(cmd, owners, counts.subspan(0, 3), {.low = 0, .high = 3});
      histogram.even(cmd, owners, Segments::offsets(offsets), counts.subspan(3), {.low = 0, .high = 3});
    });
    return expect(venue.queue, counts, {5, 0, last - 5, 5, 0, last - 5});
  };
}

/// The stream's first word, which is known, comes last.
Workload::Start random_bits(const Device& device) {
  return [random = Random(device)](const Venue& venue, std::size_t count) {
    const WordSpan out = upload(venue, Words(count));
    const Span<std::uint64_t> offset = upload(venue, std::vector<std::uint64_t>{0 - std::uint64_t{count}});
    venue.submit([&](Commands& cmd) {
      random.advance(cmd, offset, 1);
      random.bits(cmd, out, {.device_offset = offset});
    });
    return expect(venue.queue, out.subspan(count - 1), {0x6627e8d5});
  };
}

Workload::Start merge(const Device& device) {
  return [merge = Merge<std::uint32_t>(device)](const Venue& venue, std::size_t count) {
    Words words = counting(count);
    const WordSpan keys = upload(venue, words);
    const WordBuffer out(venue.queue.device(), count);
    venue.submit([&](Commands& cmd) { merge(cmd, keys.subspan(count / 3), keys.subspan(0, count / 3), out); });
    return expect(venue.queue, out, words);
  };
}

/// A small k and a large one, which go different ways.
Workload::Start top_k(const Device& device) {
  return [top = TopK<std::uint32_t>(device)](const Venue& venue, std::size_t count) {
    const std::size_t k = std::min<std::size_t>(count, 200);
    Words words = scrambled(count);
    const WordSpan in = upload(venue, words);
    const WordBuffer values(venue.queue.device(), 5 + k);
    const WordBuffer indices(venue.queue.device(), k);
    venue.submit([&](Commands& cmd) {
      top(cmd, in, 5, values.subspan(k), indices.subspan(0, 5));
      top(cmd, in, k, values.subspan(0, k), indices, {.order = Order::ascending});
    });
    std::ranges::sort(words);
    Words expected(words.data(), words.data() + k);
    expected.insert(expected.end(), words.rbegin(), words.rbegin() + 5);
    return expect(venue.queue, values, expected);
  };
}

// A transform's length is fixed, whatever the count, and its input is an impulse at position 1.

template <class T>
Span<T> impulse(const Venue& venue, std::size_t length) {
  std::vector<T> values(length);
  values[1] = 1;
  return upload(venue, values);
}

/// Element `k` must be near `expected(k)`.
template <class T, class Expected>
Workload::Check expect_near(const Queue& queue, const Span<T>& span, Expected expected) {
  return [=] {
    double k = 0;
    const auto is_near = [&](T value) { return std::abs(std::complex<double>(value) - expected(k++)) < 1e-4; };
    return std::ranges::all_of(queue.download(span), is_near);
  };
}

auto roots_of_unity(double length) {
  return [=](double k) { return std::polar(1.0, -2 * std::numbers::pi * k / length); };
}

template <std::size_t Length>
Workload::Start fft(const Device& device) {
  return [fft = Fft<float>(device, {.shape = {Length}})](const Venue& venue, std::size_t) {
    const Span<Complex> data = impulse<Complex>(venue, Length);
    venue.submit([&](Commands& cmd) { fft.forward(cmd, data); });
    return expect_near(venue.queue, data, roots_of_unity(Length));
  };
}

/// The way back has two axes, and so takes scratch.
Workload::Start real_fft(const Device& device) {
  return [fft = RealFft<float>(device, {.shape = {4, 8}})](const Venue& venue, std::size_t) {
    const Span<float> signal = impulse<float>(venue, fft.signal_size());
    const Buffer<Complex> spectrum(venue.queue.device(), fft.spectrum_size());
    venue.submit([&](Commands& cmd) {
      fft.forward(cmd, signal, spectrum);
      cmd.fill(signal, 7.0F);
      fft.inverse(cmd, spectrum, signal);
    });
    const auto bins = expect_near(venue.queue, spectrum.subspan(0, 5), roots_of_unity(8));
    const auto back = expect_near(venue.queue, signal, [](double k) { return k == 1 ? 1.0 : 0.0; });
    return [=] { return bins() && back(); };
  };
}

template <class Transform, class Expected>
Workload::Start trigonometric(const Device& device, Expected expected) {
  return [=, transform = Transform(device, TrigType::ii, {.shape = {16}})](const Venue& venue, std::size_t) {
    const Span<float> data = impulse<float>(venue, 16);
    venue.submit([&](Commands& cmd) { transform.forward(cmd, data); });
    return expect_near(venue.queue, data, expected);
  };
}

Workload::Start cosine(const Device& device) {
  return trigonometric<Dct<float>>(device, [](double k) { return 2 * std::cos(std::numbers::pi * k * 3 / 32); });
}

Workload::Start sine(const Device& device) {
  return trigonometric<Dst<float>>(device, [](double k) { return 2 * std::sin(std::numbers::pi * (k + 1) * 3 / 32); });
}

/// Its plan is made by its first call. Every frame of a constant has only bin 0.
Workload::Start stft(const Device& device) {
  return [stft = Stft<float>(device, {.length = 4, .hop = 2})](const Venue& venue, std::size_t) {
    const Span<float> ones = upload(venue, std::vector<float>(8, 1));
    const Buffer<float> powers(venue.queue.device(), stft.spectrum_size(8));
    venue.submit([&](Commands& cmd) { stft.power(cmd, ones, ones.subspan(4), powers); });
    return expect_near(venue.queue, powers.span(), [](double k) { return std::fmod(k, 3) == 0 ? 16.0 : 0.0; });
  };
}

Workload::Start convolution(const Device& device) {
  const ConvolutionOptions options{.shape = {14}, .kernel_shape = {3}, .mode = ConvolutionMode::full};
  return [convolve = Convolution<float>(device, options)](const Venue& venue, std::size_t) {
    const Span<float> signal = impulse<float>(venue, 14);
    const Span<float> taps = upload(venue, std::vector<float>{1, 2, 3});
    const Buffer<float> output(venue.queue.device(), convolve.output_size());
    venue.submit([&](Commands& cmd) { convolve(cmd, signal, convolve.transform_kernel(cmd, taps), output); });
    return expect_near(venue.queue, output.span(), [](double k) { return k <= 3 ? k : 0; });
  };
}

}  // namespace

const std::vector<Workload>& scoria::test::workloads() {
  static const std::vector<Workload> all{
      {"core", core},
      {"elementwise", elementwise},
      {"scan", scan},
      {"scan with an operator", scan_with_operator},
      {"partition", partition},
      {"reduce", reduce},
      {"select", select_flagged},
      {"reduce by key", reduce_by_key},
      {"search", search},
      {"sort", radix_sort},
      {"segmented sort in pieces", segmented_sort<true>},
      {"segmented sort in passes", segmented_sort<false>},
      {"iota, gather and scatter", permute},
      {"expand and histogram", expand_and_count},
      {"random", random_bits},
      {"merge", merge},
      {"top-k", top_k},
      {"fft", fft<64>},
      // Its planning allocates, submits and waits.
      {"fft of a prime length", fft<107>},
      {"real fft", real_fft},
      {"dct", cosine},
      {"dst", sine},
      {"convolution", convolution},
      {"stft", stft},
  };
  return all;
}
