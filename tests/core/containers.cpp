#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <cstdint>
#include <map>
#include <memory>
#include <new>
#include <random>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include <scoria/core/error.hpp>
#include <scoria/detail/core/int_map.hpp>
#include <scoria/detail/core/packed_spirv.hpp>
#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/core/side_by_side.hpp>
#include <scoria/detail/core/vector.hpp>

namespace detail = scoria::detail;

TEST_CASE("A Vector does what a std::vector does, and destroys each element once") {
  using Item = std::shared_ptr<const int>;
  std::mt19937 random(1);
  std::vector<Item> made;
  {
    detail::Vector<Item> ours;
    std::vector<Item> reference;
    for (int step = 0; step < 2000; ++step) {
      const std::size_t at = random() % (reference.size() + 1);
      const std::size_t count = random() % (reference.size() - at + 1) % 4;
      const auto matches = [&](const Item& item) { return item && *item % 31 == step % 31; };
      switch (random() % 12) {
        case 0:
          ours.erase(at, count);
          reference.erase(reference.begin() + std::ptrdiff_t(at), reference.begin() + std::ptrdiff_t(at + count));
          break;
        case 1:
          ours.erase_if(matches);
          std::erase_if(reference, matches);
          break;
        case 2:
          ours.resize(ours.size() + 2 - count);
          reference.resize(reference.size() + 2 - count);
          break;
        case 3:
          ours = detail::Vector<Item>(ours);
          break;
        case 4:
          if (at == reference.size()) break;
          ours.push_back(ours[at]);
          reference.push_back(reference[at]);
          break;
        default:
          made.push_back(detail::new_shared<const int>(step));
          ours.push_back(made.back());
          reference.push_back(made.back());
      }
      REQUIRE(std::vector(ours.begin(), ours.end()) == reference);
    }
    CHECK_THROWS_AS(ours.reserve(SIZE_MAX / 8), std::bad_alloc);
    CHECK(ours.size() == reference.size());
  }
  for (const Item& item : made) REQUIRE(item.use_count() == 1);
}

TEST_CASE("An IntMap finds what a std::map does, and sorts by key") {
  std::mt19937_64 random(2);
  detail::IntMap<std::uint64_t> ours;
  std::map<std::uint64_t, std::uint64_t> reference;
  for (std::uint64_t step = 1; step < 500; ++step) {
    const std::uint64_t key = random() % 200 << 56U;
    REQUIRE(ours.contains(key) == reference.contains(key));
    REQUIRE((ours.find(key) != nullptr ? *ours.find(key) : 0) == reference[key]);
    ours[key] += step;
    reference[key] += step;
  }
  std::vector<std::uint64_t> values;
  for (const auto& entry : reference) values.push_back(entry.second);  // NOLINT(performance-*)
  CHECK(std::move(ours).sorted() == values);
}

TEST_CASE("Tasks side by side all run, and the first failure is thrown after them") {
  std::atomic<std::size_t> seen = 0;
  const auto task = [&](std::size_t i) {
    seen += std::size_t{1} << i;
    if (i % 2 == 1) throw std::runtime_error(std::to_string(i));
  };
  CHECK_THROWS_WITH(detail::run_side_by_side(5, task), "1");
  CHECK(seen == 31);
}

TEST_CASE("A message takes every kind of string and integer") {
  CHECK(detail::concat("a", std::string("b\0c", 3), std::string_view(), INT64_MIN, " ", UINT64_MAX, " ", short{-1}) ==
        std::string("ab\0c", 4) + "-9223372036854775808 18446744073709551615 -1");
}

TEST_CASE("Packed SPIR-V unpacks across its pieces") {
  const char* const pieces[]{"aHCDAC", "AdPPPPPPPpBa", nullptr};
  std::uint32_t words[4]{};
  const std::span<const std::uint32_t> unpacked = detail::PackedSpirv(pieces, words, 4);
  CHECK(std::vector(unpacked.begin(), unpacked.end()) == std::vector<std::uint32_t>{0, 0x07230203, UINT32_MAX, 16});
}
