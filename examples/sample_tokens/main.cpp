// Draws the next token for each of a batch of sequences, as a language model does: temperature, top-k, top-p and a
// random choice. The list is recorded once, and each run takes new logits and new random numbers.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <numeric>
#include <random>
#include <vector>

#include <scoria/glsl.hpp>
#include <scoria/scoria.hpp>

namespace {

using std::uint32_t;
using Floats = scoria::Buffer<float>;
using Words = scoria::Buffer<uint32_t>;

constexpr uint32_t batch = 8;
constexpr uint32_t vocabulary = 50'257;
constexpr uint32_t top_k = 50;
constexpr float top_p = 0.9F;
constexpr float temperature = 0.8F;

/// Records a draw from each row of `logits` into `tokens`. `draws` receives the random numbers that decided.
auto record_sampling(const scoria::Queue& queue, const Floats& logits, const Floats& draws, const Words& tokens) {
  const scoria::Device& device = queue.device();
  const scoria::TopK<float> top(device);
  const scoria::Scan<float> scan(device);
  const scoria::Reduce<float> reduce(device);
  const scoria::Permute<float> permute(device);
  const scoria::Permute<uint32_t> permute_words(device);
  const scoria::Random random(device);
  const scoria::Elementwise number_rows(device, "uint row_length, out uint row", "row = i / row_length;");
  const scoria::Elementwise weigh(device, "float temperature, float greatest, inout float x",
                                  "x = exp((x - greatest) / temperature);");
  const scoria::Elementwise reach(device, "float share, float sum, inout float total",
                                  "if (sum >= share * total) total = sum;");
  const scoria::Elementwise multiply(device, "float a, inout float b", "b *= a;");
  const scoria::Elementwise mark(device, "float sum, inout float x", "x = sum > x ? 1.0 : 0.0;");

  // A candidate is one of a row's top k.
  const scoria::Segments rows = scoria::Segments::rows(top_k);
  const Words candidates(device, batch * top_k);
  const Words row_of_candidate(device, candidates.size());
  const Floats sums(device, candidates.size());
  const Floats of_candidate(device, candidates.size());
  const Floats of_row(device, batch);
  const Words chosen(device, batch);
  const scoria::Buffer<std::uint64_t> position = queue.upload(std::vector<std::uint64_t>{0});
  queue.submit([&](scoria::Commands& cmd) { number_rows(cmd, top_k, row_of_candidate); });

  return queue.record([&](scoria::Commands& cmd) {
    const auto spread = [&] { permute.gather(cmd, of_row, row_of_candidate, of_candidate); };

    // The candidates, most likely first, and the running sums of their weights.
    top(cmd, logits, scoria::Segments::rows(vocabulary), top_k, sums, candidates);
    reduce.maximum(cmd, sums, rows, of_row);
    spread();
    weigh(cmd, temperature, of_candidate, sums);
    scan.inclusive(cmd, sums, rows, sums);

    // Top-p: the weight of the fewest candidates that have that share of the total.
    reduce.maximum(cmd, sums, rows, of_row);
    spread();
    reach(cmd, top_p, sums, of_candidate);
    reduce.minimum(cmd, of_candidate, rows, of_row);

    // A random part of that weight, and the first candidate whose sum is above it.
    random.uniform(cmd, draws, {.seed = 7, .device_offset = position});
    random.advance(cmd, position, batch);
    multiply(cmd, draws, of_row);
    spread();
    mark(cmd, sums, of_candidate);
    reduce.maximum(cmd, of_candidate, rows, of_row, {.positions = chosen});
    permute_words.gather(cmd, candidates, chosen, tokens);
  });
}

/// They stand in for a model's. One token in ten is ruled out.
std::vector<float> make_logits(std::mt19937& random) {
  std::normal_distribution<float> logit(0, 3);
  std::vector<float> logits(std::size_t{batch} * vocabulary);
  for (float& x : logits) x = random() % 10 == 0 ? -INFINITY : logit(random);
  return logits;
}

/// Whether `draw` picks `token` from the row on the host too, but for rounding.
bool agrees_with_the_host(const float* row, float draw, uint32_t token) {
  std::vector<uint32_t> order(vocabulary);
  std::iota(order.begin(), order.end(), 0U);
  std::partial_sort(order.begin(), order.begin() + top_k, order.end(),
                    [&](uint32_t a, uint32_t b) { return row[a] != row[b] ? row[a] > row[b] : a < b; });
  order.resize(top_k);
  std::vector<double> sums{0};
  for (const uint32_t candidate : order) {
    sums.push_back(sums.back() + std::exp(double{row[candidate] - row[order[0]]} / temperature));
  }
  const double target = draw * *std::ranges::lower_bound(sums, top_p * sums.back());
  const auto rank = static_cast<std::size_t>(std::ranges::find(order, token) - order.begin());
  return rank < top_k && sums[rank] <= target + 1e-4 && target - 1e-4 <= sums[rank + 1];
}

}  // namespace

int main() try {
  const scoria::Device device;
  const scoria::Queue queue(device);
  const Floats logits(device, std::size_t{batch} * vocabulary);
  const Floats draws(device, batch);
  const Words tokens(device, batch);
  const auto sampling = record_sampling(queue, logits, draws, tokens);

  std::cout << batch << " sequences over " << vocabulary << " tokens, on " << device.info().name << '\n';
  std::mt19937 random(1);
  bool right = true;
  for (int step = 0; step < 4; ++step) {
    const std::vector<float> next = make_logits(random);
    queue.upload(next, logits);
    queue.submit(sampling);
    const std::vector<uint32_t> drawn = queue.download(tokens);
    const std::vector<float> numbers = queue.download(draws);
    std::cout << "step " << step << ':';
    for (std::size_t row = 0; row < batch; ++row) {
      std::cout << ' ' << drawn[row];
      right = right && agrees_with_the_host(&next[row * vocabulary], numbers[row], drawn[row]);
    }
    std::cout << '\n';
  }
  std::cout << (right ? "The tokens equal the host's.\n" : "The tokens differ from the host's.\n");
  return right ? 0 : 1;
} catch (const scoria::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
