#include "checks.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numbers>
#include <numeric>
#include <random>
#include <utility>

#include <scoria/fft.hpp>
#include <scoria/glsl.hpp>

namespace {

using scoria::Commands;
using scoria::Queue;
using Word = std::uint32_t;
using Words = std::vector<Word>;
using Array = scoria::Buffer<Word>;
using Complex = std::complex<float>;

/// Many tiles, and no multiple of any. On a GPU it is also past the sort's merges.
std::size_t count_for(const Queue& queue) {
  return queue.device().info().type == scoria::DeviceType::cpu ? 20'011 : 1'000'003;
}

Words random_words(std::size_t count, Word below, unsigned seed = 1) {
  std::mt19937 random(seed);
  Words words(count);
  for (Word& word : words) word = static_cast<Word>(random() % below);
  return words;
}

Words positions(std::size_t count) {
  Words words(count);
  std::iota(words.begin(), words.end(), 0U);
  return words;
}

Words sorted(Words words) {
  std::sort(words.begin(), words.end());
  return words;
}

/// What `record(cmd, out)` writes to `count` words.
Words result_of(const Queue& queue, std::size_t count, const std::function<void(Commands&, const Array&)>& record) {
  const Array out(queue.device(), count);
  queue.submit([&](Commands& cmd) { record(cmd, out); });
  return queue.download(out);
}

/// The positions in the order of a stable sort of each row.
Words stable_order(const Words& keys, std::size_t row) {
  Words order = positions(keys.size());
  std::stable_sort(order.begin(), order.end(),
                   [&](Word a, Word b) { return std::pair(a / row, keys[a]) < std::pair(b / row, keys[b]); });
  return order;
}

bool radix_sort(const Queue& queue) {
  const Words keys = random_words(count_for(queue), UINT32_MAX);
  const Array on_device = queue.upload(keys);
  const scoria::RadixSort<Word, Word> sort(queue.device());
  return result_of(queue, keys.size(), [&](Commands& cmd, const Array& out) { sort.argsort(cmd, on_device, out); }) ==
         stable_order(keys, keys.size());
}

bool segmented_sort(const Queue& queue) {
  constexpr std::size_t row = 300;
  const Words keys = random_words(count_for(queue) / row * row, 1000);
  const Array on_device = queue.upload(keys);
  const Array values = queue.upload(positions(keys.size()));
  const scoria::SegmentedSort<Word, Word> sort(queue.device());
  queue.submit([&](Commands& cmd) { sort(cmd, on_device, values, scoria::Segments::rows(row)); });
  return queue.download(values) == stable_order(keys, row);
}

bool merge(const Queue& queue) {
  Words both = sorted(random_words(count_for(queue), 50'000));
  const Words other = sorted(random_words(5000, 50'000, 2));
  const Array a = queue.upload(both);
  const Array b = queue.upload(other);
  both.insert(both.end(), other.begin(), other.end());
  const scoria::Merge<Word> merger(queue.device());
  return result_of(queue, both.size(), [&](Commands& cmd, const Array& out) { merger(cmd, a, b, out); }) ==
         sorted(both);
}

bool top_k(const Queue& queue) {
  constexpr std::size_t k = 10;
  const Words keys = random_words(count_for(queue), UINT32_MAX);
  const Array in = queue.upload(keys);
  const Array values(queue.device(), k);
  const scoria::TopK<Word> top(queue.device());
  Words order = stable_order(keys, keys.size());
  order.resize(k);
  return result_of(queue, k, [&](Commands& cmd, const Array& out) {
           top(cmd, in, k, values, out, {.order = scoria::Order::ascending});
         }) == order;
}

bool scan(const Queue& queue) {
  Words terms = random_words(count_for(queue), 1000);
  const Array in = queue.upload(terms);
  std::partial_sum(terms.begin(), terms.end(), terms.begin());
  const scoria::Scan<Word> sums(queue.device());
  return result_of(queue, terms.size(), [&](Commands& cmd, const Array& out) { sums.inclusive(cmd, in, out); }) ==
         terms;
}

bool reduce(const Queue& queue) {
  const Words terms = random_words(count_for(queue), 1000);
  const Array in = queue.upload(terms);
  const scoria::Reduce<Word> total(queue.device());
  return result_of(queue, 1, [&](Commands& cmd, const Array& out) { total.sum(cmd, in, out); }) ==
         Words{std::accumulate(terms.begin(), terms.end(), 0U)};
}

/// How often each number below `bins` occurs.
Words occurrences(const Words& words, std::size_t bins) {
  Words counts(bins);
  for (const Word word : words) ++counts[word];
  return counts;
}

bool reduce_by_key(const Queue& queue) {
  constexpr Word runs = 100;
  const Words keys = sorted(random_words(count_for(queue), runs));
  const Array in = queue.upload(keys);
  const Array run_keys(queue.device(), keys.size());
  const Array found(queue.device(), 1);
  const scoria::ReduceByKey<Word> by_key(queue.device());
  Words lengths = result_of(queue, keys.size(),
                            [&](Commands& cmd, const Array& out) { by_key.count(cmd, in, run_keys, out, found); });
  lengths.resize(runs);
  return queue.download(found) == Words{runs} && lengths == occurrences(keys, runs);
}

bool select_flagged(const Queue& queue) {
  const Words flags = random_words(count_for(queue), 2);
  Words wanted = positions(flags.size());
  const Array in = queue.upload(wanted);
  const Array marks = queue.upload(flags);
  const Array kept(queue.device(), 1);
  std::erase_if(wanted, [&](Word position) { return flags[position] == 0; });
  const scoria::Select<Word> select(queue.device());
  Words got = result_of(queue, flags.size(),
                        [&](Commands& cmd, const Array& out) { select.flagged(cmd, in, marks, out, kept); });
  got.resize(wanted.size());
  return got == wanted && queue.download(kept)[0] == wanted.size();
}

bool search(const Queue& queue) {
  const Words table = sorted(random_words(count_for(queue), 1'000'000));
  Words values = random_words(table.size(), 1'000'000, 2);
  const Array haystack = queue.upload(table);
  const Array needles = queue.upload(values);
  for (Word& value : values)
    value = static_cast<Word>(std::lower_bound(table.begin(), table.end(), value) - table.begin());
  const scoria::Search<Word> finder(queue.device());
  return result_of(queue, values.size(),
                   [&](Commands& cmd, const Array& out) { finder.lower_bound(cmd, haystack, needles, out); }) == values;
}

bool histogram(const Queue& queue) {
  constexpr Word bins = 256;
  const Words samples = random_words(count_for(queue), bins);
  const Array in = queue.upload(samples);
  const scoria::Histogram<Word> counter(queue.device());
  return result_of(queue, bins, [&](Commands& cmd, const Array& out) {
           counter.even(cmd, in, out, {.low = 0, .high = bins});
         }) == occurrences(samples, bins);
}

bool permute(const Queue& queue) {
  const Words table = random_words(1000, UINT32_MAX);
  Words picks = random_words(count_for(queue), 1000, 2);
  const Array in = queue.upload(table);
  const Array indices = queue.upload(picks);
  for (Word& pick : picks) pick = table[pick];
  const scoria::Permute<Word> mover(queue.device());
  return result_of(queue, picks.size(),
                   [&](Commands& cmd, const Array& out) { mover.gather(cmd, in, indices, out); }) == picks;
}

bool sequence(const Queue& queue) {
  const scoria::Sequence<Word> counter(queue.device());
  return result_of(queue, count_for(queue), [&](Commands& cmd, const Array& out) { counter.iota(cmd, out); }) ==
         positions(count_for(queue));
}

bool random_bits(const Queue& queue) {
  const scoria::Random generator(queue.device());
  // Philox4x32-10 of a counter and a key of zeros, from Random123's known answers.
  return result_of(queue, 4, [&](Commands& cmd, const Array& out) { generator.bits(cmd, out.span()); }) ==
         Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8};
}

bool elementwise(const Queue& queue) {
  Words words = random_words(count_for(queue), 1000);
  const Array in = queue.upload(words);
  for (Word& word : words) word = 3 * word + 1;
  const scoria::Elementwise triple(queue.device(), "uint x, out uint y", "y = 3u * x + 1u;");
  return result_of(queue, words.size(), [&](Commands& cmd, const Array& out) { triple(cmd, in, out); }) == words;
}

std::vector<float> noise(std::size_t count) {
  std::vector<float> samples;
  for (const Word word : random_words(count, 2001)) samples.push_back(static_cast<float>(word) / 1000 - 1);
  return samples;
}

/// The first `bins` of the discrete Fourier transform of the first `length` samples, by its definition.
std::vector<Complex> spectrum_of(const std::vector<float>& samples, std::size_t length, std::size_t bins) {
  std::vector<Complex> spectrum;
  for (std::size_t bin = 0; bin < bins; ++bin) {
    std::complex<double> sum;
    for (std::size_t i = 0; i < length; ++i) {
      const double turns = static_cast<double>(bin * i % length) / static_cast<double>(length);
      sum += double{samples[i]} * std::polar(1.0, -2 * std::numbers::pi * turns);
    }
    spectrum.emplace_back(sum);
  }
  return spectrum;
}

template <class T>
bool is_close(const std::vector<T>& got, const std::vector<T>& wanted) {
  return std::ranges::equal(got, wanted, [](T a, T b) { return std::abs(a - b) <= 2e-3F; });
}

template <std::size_t Length>
bool fft(const Queue& queue) {
  const std::vector<float> samples = noise(Length);
  const scoria::Buffer<Complex> data = queue.upload(std::vector<Complex>(samples.begin(), samples.end()));
  const scoria::Fft<float> plan(queue.device(), {.shape = {Length}});
  queue.submit([&](Commands& cmd) { plan.forward(cmd, data); });
  return is_close(queue.download(data), spectrum_of(samples, Length, Length));
}

bool real_fft(const Queue& queue) {
  constexpr std::size_t length = 360;
  const scoria::Buffer<float> in = queue.upload(noise(length));
  const scoria::Buffer<Complex> out(queue.device(), length / 2 + 1);
  const scoria::RealFft<float> plan(queue.device(), {.shape = {length}});
  queue.submit([&](Commands& cmd) { plan.forward(cmd, in, out); });
  return is_close(queue.download(out), spectrum_of(noise(length), length, out.size()));
}

/// Of type II, as SciPy scales it.
template <class Plan, bool IsSine>
bool trig_transform(const Queue& queue) {
  constexpr std::size_t length = 64;
  const std::vector<float> samples = noise(length);
  std::vector<float> wanted(length);
  for (std::size_t bin = 0; bin < length; ++bin) {
    for (std::size_t i = 0; i < length; ++i) {
      const double angle = std::numbers::pi * static_cast<double>((bin + IsSine) * (2 * i + 1)) / (2 * length);
      wanted[bin] += 2 * samples[i] * static_cast<float>(IsSine ? std::sin(angle) : std::cos(angle));
    }
  }
  const scoria::Buffer<float> data = queue.upload(samples);
  const Plan plan(queue.device(), scoria::TrigType::ii, {.shape = {length}});
  queue.submit([&](Commands& cmd) { plan.forward(cmd, data); });
  return is_close(queue.download(data), wanted);
}

bool convolution(const Queue& queue) {
  constexpr std::size_t length = 256;
  const std::vector<float> samples = noise(length);
  std::vector<float> wanted(length);
  for (std::size_t i = 0; i < length * length; ++i)
    wanted[(i / length + i) % length] += samples[i / length] * samples[i % length];
  const scoria::Buffer<float> in = queue.upload(samples);
  const scoria::Buffer<float> out(queue.device(), length);
  const scoria::Convolution<float> plan(queue.device(), {.shape = {length}});
  queue.submit([&](Commands& cmd) { plan(cmd, in, plan.transform_kernel(cmd, in), out); });
  return is_close(queue.download(out), wanted);
}

bool stft(const Queue& queue) {
  constexpr std::size_t length = 64;
  const scoria::Buffer<float> in = queue.upload(noise(length));
  const scoria::Buffer<float> window = queue.upload(std::vector<float>(length, 1));
  const scoria::Buffer<Complex> out(queue.device(), length / 2 + 1);
  const scoria::Stft<float> frames(queue.device(), {.length = length, .center = false});
  queue.submit([&](Commands& cmd) { frames.forward(cmd, in, window, out); });
  return is_close(queue.download(out), spectrum_of(noise(length), length, out.size()));
}

}  // namespace

std::vector<Check> all_checks() {
  return {{"RadixSort", radix_sort},
          {"SegmentedSort", segmented_sort},
          {"Merge", merge},
          {"TopK", top_k},
          {"Scan", scan},
          {"Reduce", reduce},
          {"ReduceByKey", reduce_by_key},
          {"Select", select_flagged},
          {"Search", search},
          {"Histogram", histogram},
          {"Permute", permute},
          {"Sequence", sequence},
          {"Random", random_bits},
          {"Elementwise", elementwise},
          {"Fft of 512", fft<512>},
          {"Fft of 107", fft<107>},
          {"RealFft", real_fft},
          {"Dct", trig_transform<scoria::Dct<float>, false>},
          {"Dst", trig_transform<scoria::Dst<float>, true>},
          {"Convolution", convolution},
          {"Stft", stft}};
}
