// Permute, Sequence and Random.
#include <numbers>
#include <numeric>

#include <catch2/catch_template_test_macros.hpp>
#include <scoria/algorithm/permute.hpp>
#include <scoria/algorithm/random.hpp>
#include <scoria/algorithm/sequence.hpp>

#include "algorithm/any_type.hpp"
#include "support/refusal.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;
using std::uint32_t;
using std::uint64_t;

constexpr TileTuning tiny_tile{.threads = 16, .items = 3};

template <std::size_t Size>
using Blob = std::array<std::byte, Size>;

/// Works on bytes, so that each size costs little to compile.
template <std::size_t Size>
void check_permute(const Gpu& gpu) {
  Trials trials(gpu, Size);
  const Permute<Blob<Size>> permute(gpu.device, tiny_tile);
  for (int trial = 0; trial < 24; ++trial) {
    const bool scatters = trial % 2 != 0;
    const std::size_t size = trials.size(500);
    const std::size_t bound = trial < 2 ? 0 : trials.size(500);
    const Count count = trials.count(size);
    CAPTURE(Size, scatters, size, bound, count.value);
    // Distinct, and some of them bad.
    std::vector<uint32_t> indices(std::max(size, bound) + 9);
    std::iota(indices.begin(), indices.end(), uint32_t{UINT32_MAX - 3});
    for (uint32_t& index : indices) std::swap(index, indices[trials.below(indices.size())]);
    indices.resize(size);
    if (!scatters && size > 1) indices[0] = indices[1];

    const auto in = random_elements<std::byte>(trials, (scatters ? size : bound) * Size);
    auto expected = random_elements<std::byte>(trials, (scatters ? bound : size) * Size);
    const std::size_t alignment = std::size_t{1} << trials.below(5);
    const Guarded<std::byte> source(gpu.queue, in, 64 + alignment * trials.below(2));
    const Guarded<std::byte> target(gpu.queue, expected, 64 + alignment * trials.below(4));
    const Span<const uint32_t> index_span = trials.guarded(indices).span();
    gpu.queue.submit([&](Commands& cmd) {
      (permute.*(scatters ? &Permute<Blob<Size>>::scatter : &Permute<Blob<Size>>::gather))(
          cmd, source.span().as<Blob<Size>>(), index_span, target.span().as<Blob<Size>>(), {.count = count.span});
    });
    for (std::size_t i = 0; i < count.value; ++i) {
      if (indices[i] >= bound) continue;
      std::memcpy(&expected[(scatters ? indices[i] : i) * Size], &in[(scatters ? i : indices[i]) * Size], Size);
    }
    REQUIRE(first_difference(target.download(), expected) == nowhere);
  }
}

TEST_CASE("Gather and scatter move elements of any size and alignment", "[permute][subgroups]") {
  const Gpu gpu;
  check_permute<4>(gpu);
  check_permute<80>(gpu);
  check_permute<2>(gpu);
}

TEST_CASE("Gather and scatter need no narrow stores", "[permute]") {
  FakeDriver plain(FakeDevice{.features = [](VkPhysicalDeviceFeatures2& all) {
    constexpr VkStructureType type = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES;
    if (auto* found = find_in_chain<VkPhysicalDevice8BitStorageFeatures>(all.pNext, type)) {
      found->storageBuffer8BitAccess = VK_FALSE;
    }
  }});
  const Gpu gpu(plain);
  REQUIRE_FALSE(gpu.device.has(Feature::storage_8bit));
  check_permute<6>(gpu);
}

TEMPLATE_TEST_CASE("Iota equals a loop", "[sequence]", std::int32_t, uint64_t, float, double) {
  const Gpu gpu;
  Trials trials(gpu, 1);
  const Sequence<TestType> sequence(gpu.device, tiny_tile);
  for (int trial = 0; trial < 10; ++trial) {
    std::vector<TestType> expected = Trials::blank<TestType>(trials.size(1000));
    const Count count = trials.count(expected.size());
    const std::vector<TestType> terms = trials.terms<TestType>(2);
    const TestType step = terms[1] / 3;
    const Guarded<TestType> out = trials.guarded(expected);
    gpu.queue.submit([&](Commands& cmd) { sequence.iota(cmd, out.span(), terms[0], step, {.count = count.span}); });
    TestType running = terms[0];
    for (std::size_t i = 0; i < count.value; ++i) {
      expected[i] = running;
      running = wrapping_sum(running, step);
      if constexpr (std::is_floating_point_v<TestType>) {
        const volatile TestType product = static_cast<TestType>(i) * step;
        expected[i] = terms[0] + product;
      }
    }
    REQUIRE(out.download() == expected);
  }
}

TEST_CASE("Expand gives each position its segment and its rank", "[sequence][subgroups]") {
  const Gpu gpu;
  Trials trials(gpu, 2);
  const Sequence sequence(gpu.device, tiny_tile);
  for (int trial = 0; trial < 40; ++trial) {
    std::vector<uint32_t> offsets{static_cast<uint32_t>(trials.below(2) * trials.size(200))};
    const std::size_t longest = trials.size(300);
    const std::size_t filled_one_in = 1 + trials.below(2) * trials.size(100);
    for (std::size_t left = trials.size(400); left != 0; --left) {
      offsets.push_back(offsets.back() +
                        static_cast<uint32_t>(trials.below(filled_one_in) == 0 ? trials.size(longest) : 0));
    }
    const Count count = trials.count(offsets.size() - 1);
    std::vector<uint32_t> owners = Trials::blank<uint32_t>(offsets.back() / (1 + trials.below(2)) + trials.below(60));
    std::vector<uint32_t> ranks = owners;
    const bool has_ranks = trial % 4 != 0;
    CAPTURE(trial, offsets.size(), count.value, owners.size());
    const Span<const uint32_t> offset_span = trials.guarded(offsets).span();
    const Guarded<uint32_t> out_owners = trials.guarded(owners);
    const Guarded<uint32_t> out_ranks = trials.guarded(ranks);
    gpu.queue.submit([&](Commands& cmd) {
      sequence.expand(cmd, offset_span, out_owners.span(), has_ranks ? out_ranks.span() : Span<uint32_t>(),
                      {.count = count.span});
    });
    for (uint32_t segment = 0; segment < count.value; ++segment) {
      for (uint32_t i = offsets[segment]; i < offsets[segment + 1] && i < owners.size(); ++i) {
        owners[i] = segment;
        if (has_ranks) ranks[i] = i - offsets[segment];
      }
    }
    REQUIRE(first_difference(out_owners.download(), owners) == nowhere);
    REQUIRE(first_difference(out_ranks.download(), ranks) == nowhere);
  }
  // Offsets that fall give unspecified owners, but nothing outside the span changes.
  const Span<const uint32_t> falling = trials.guarded<uint32_t>({900, 3, UINT32_MAX, 70, 0, 500}).span();
  const Guarded<uint32_t> owners = trials.guarded(std::vector<uint32_t>(300));
  gpu.queue.submit([&](Commands& cmd) { sequence.expand(cmd, falling, owners.span()); });
  CHECK(std::ranges::max(owners.download()) < 5);
}

using Block = std::array<uint32_t, 4>;

Block philox(Block counter, std::array<uint32_t, 2> key) {
  for (int round = 0; round < 10; ++round) {
    const uint64_t first = uint64_t{0xD2511F53} * counter[0];
    const uint64_t second = uint64_t{0xCD9E8D57} * counter[2];
    counter = {static_cast<uint32_t>(second >> 32U) ^ counter[1] ^ key[0], static_cast<uint32_t>(second),
               static_cast<uint32_t>(first >> 32U) ^ counter[3] ^ key[1], static_cast<uint32_t>(first)};
    key = {key[0] + 0x9E3779B9, key[1] + 0xBB67AE85};
  }
  return counter;
}

/// The stream's bits at `position`, in elements of `T`.
template <class T>
T bits_at(const RandomOptions& options, uint64_t position) {
  constexpr std::size_t per_block = sizeof(Block) / sizeof(T);
  const Block counter = std::bit_cast<Block>(std::array{position / per_block, options.stream});
  const Block block = philox(counter, std::bit_cast<std::array<uint32_t, 2>>(options.seed));
  return std::bit_cast<std::array<T, per_block>>(block)[position % per_block];
}

TEST_CASE("Philox gives the known answers of Random123's kat_vectors", "[random]") {
  const Block of_zeros{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8};
  CHECK(philox({}, {}) == of_zeros);
  CHECK(philox({~0U, ~0U, ~0U, ~0U}, {~0U, ~0U}) == Block{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd});
  CHECK(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, {0xa4093822, 0x299f31d0}) ==
        Block{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1});
  // Only the first counter lies within a stream. The next test holds the device to `philox` everywhere else.
  const Gpu gpu;
  const Random random(gpu.device);
  const Buffer<uint32_t> out(gpu.device, 4);
  gpu.queue.submit([&](Commands& cmd) { random.bits(cmd, out); });
  CHECK(std::ranges::equal(gpu.queue.download(out), of_zeros));
}

template <class T, class Expected>
void check_draws(Trials& trials, const Random& random,
                 void (Random::*draw)(Commands&, const Span<T>&, const RandomOptions&) const, Expected expected_at,
                 double tolerance = 0) {
  for (int trial = 0; trial < 14; ++trial) {
    const std::vector<uint64_t> words = random_elements<uint64_t>(trials, 4);
    const std::array<uint64_t, 4> starts{0, words[2], UINT64_MAX - trials.below(300),
                                         (1ULL << 34U) - trials.below(300)};
    const uint64_t start = starts[trials.below(starts.size())];
    const std::vector<T> blank = Trials::blank<T>(trial < 4 ? trials.below(6) : trials.size(3000));
    const Count count = trials.count(blank.size());
    RandomOptions options{.seed = words[0], .offset = start, .stream = words[1], .count = count.span};
    if (trial % 2 != 0) {
      options.offset -= words[3];
      options.device_offset = trials.guarded(std::vector{words[3]}).span();
    }
    const Guarded<T> out = trials.guarded(blank);
    trials.queue.submit([&](Commands& cmd) { (random.*draw)(cmd, out.span(), options); });
    const std::vector<T> drawn = out.download();
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < drawn.size(); ++i) {
      const T expected = i < count.value ? expected_at(options, start + i) : blank[i];
      const auto distance = static_cast<double>(std::max(drawn[i], expected) - std::min(drawn[i], expected));
      wrong += distance <= tolerance ? 0 : 1;
    }
    CAPTURE(trial, start, blank.size(), count.value);
    REQUIRE(wrong == 0);
  }
}

float normal_at(const RandomOptions& options, uint64_t position) {
  const double radius = std::sqrt(-2 * std::log((bits_at<uint32_t>(options, position & ~1ULL) + 0.5) * 0x1p-32));
  const double angle = bits_at<std::int32_t>(options, position | 1U) * std::numbers::pi * 0x1p-31;
  return static_cast<float>(radius * (position % 2 == 0 ? std::cos(angle) : std::sin(angle)));
}

TEST_CASE("A random element depends only on the seed, the stream and its position", "[random][subgroups]") {
  const Gpu gpu;
  Trials trials(gpu, 3);
  const Random random(gpu.device, tiny_tile);
  check_draws<uint32_t>(trials, random, &Random::bits, bits_at<uint32_t>);
  check_draws<uint64_t>(trials, random, &Random::bits, bits_at<uint64_t>);
  check_draws<float>(trials, random, &Random::uniform, [](const RandomOptions& options, uint64_t position) {
    return static_cast<float>(bits_at<uint32_t>(options, position) >> 8U) * 0x1p-24F;
  });
  check_draws<double>(trials, random, &Random::uniform, [](const RandomOptions& options, uint64_t position) {
    return static_cast<double>(bits_at<uint64_t>(options, position) >> 11U) * 0x1p-53;
  });
  // Vulkan bounds sine and cosine to 2^-11, and the radius is under 7.
  check_draws<float>(trials, random, &Random::normal, normal_at, 7 * 0x1p-11);
}

TEST_CASE("A list that advances its offset draws on through a normal distribution", "[random]") {
  FakeDriver fake;
  const Gpu gpu(fake);
  const Random random(gpu.device, {});
  constexpr std::size_t size = 20'001;
  const Buffer<float> out(gpu.device, size);
  const Buffer<uint64_t> offset = gpu.queue.upload(std::vector<uint64_t>{UINT32_MAX});
  const auto list = gpu.queue.record([&](Commands& cmd) {
    random.normal(cmd, out, {.seed = 7, .device_offset = offset});
    random.advance(cmd, offset, size);
  });
  for (uint64_t run = 0; run < 2; ++run) {
    gpu.queue.submit(list);
    std::vector<float> drawn = gpu.queue.download(out);
    CHECK(std::abs(drawn[0] - normal_at({.seed = 7}, UINT32_MAX + run * size)) < 0.01);
    std::ranges::sort(drawn);
    double distance = 0;
    for (std::size_t i = 0; i < size; ++i) {
      const double below = std::erfc(-drawn[i] / std::numbers::sqrt2) / 2;
      distance = std::max(distance, std::abs(below - static_cast<double>(i) / size));
    }
    // Kolmogorov and Smirnov's bound at a level of 0.001.
    CHECK(distance < 1.95 / std::sqrt(size));
  }
}

TEST_CASE("Permute, Sequence and Random refuse spans that do not fit", "[permute][sequence][random]") {
  const Gpu gpu;
  const Permute<uint32_t> permute(gpu.device, {});
  const Sequence sequence(gpu.device);
  const Random random(gpu.device);
  const Buffer<uint32_t> a(gpu.device, 8);
  const Buffer<uint32_t> b(gpu.device, 8);
  const Buffer<uint32_t> c(gpu.device, 6);
  constexpr ErrorKind invalid = ErrorKind::invalid_argument;
  gpu.queue.submit([&](Commands& cmd) {
    CHECK(refuses([&] { permute.gather(cmd, a, b, c); }, invalid, {"the output has 6", "each index"}));
    CHECK(refuses([&] { permute.scatter(cmd, c, b, a); }, invalid, {"the input has 6", "each index"}));
    CHECK(refuses([&] { permute.gather(cmd, a, b, a); }, invalid, {"overlaps the input"}));
    CHECK(refuses([&] { sequence.iota(cmd, a, 0, 1, {.count = b}); }, invalid, {"the count"}));
    CHECK(refuses([&] { sequence.expand(cmd, a.subspan(0, 0), b); }, invalid, {"n + 1 offsets"}));
    CHECK(refuses([&] { sequence.expand(cmd, a, b, c); }, invalid, {"ranks has 6"}));
    CHECK(refuses([&] { random.bits(cmd, a, {.device_offset = b.as<uint64_t>()}); }, invalid, {"one position"}));
    CHECK(refuses([&] { random.advance(cmd, {}, 1); }, invalid, {"one position"}));
  });
  CHECK(refuses([&] { static_cast<void>(Random(gpu.device, {.threads = 24})); }, invalid, {"threads is 24"}));
}

}  // namespace
