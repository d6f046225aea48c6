#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <scoria/core/error.hpp>
#include <scoria/core/half.hpp>
#include <scoria/detail/core/functions.hpp>
#include <scoria/detail/core/handle.hpp>
#include <scoria/detail/core/loader.hpp>
#include <scoria/detail/core/size.hpp>
#include <scoria/detail/core/small_vector.hpp>

#include "support/refusal.hpp"

using scoria::ErrorKind;
using scoria::half;
using scoria::test::refuses;
namespace detail = scoria::detail;

TEST_CASE("A failed call keeps its result and gets the kind that says what to do") {
  const std::pair<VkResult, ErrorKind> cases[] = {{VK_ERROR_OUT_OF_HOST_MEMORY, ErrorKind::out_of_memory},
                                                  {VK_ERROR_OUT_OF_DEVICE_MEMORY, ErrorKind::out_of_memory},
                                                  {VK_ERROR_DEVICE_LOST, ErrorKind::device_lost},
                                                  {VK_ERROR_FEATURE_NOT_PRESENT, ErrorKind::unsupported},
                                                  {VK_ERROR_UNKNOWN, ErrorKind::vulkan}};
  for (const auto& entry : cases) {
    const auto refusal = refuses([&] { detail::check(entry.first, "vkThing"); }, entry.second, {"vkThing"});
    CHECK(refusal);
    CHECK(refusal.result == entry.first);
  }
  CHECK(detail::check(VK_TIMEOUT, "vkThing") == VK_TIMEOUT);
}

TEST_CASE("Sizes that would wrap are refused") {
  constexpr auto invalid = ErrorKind::invalid_argument;
  CHECK(detail::checked_add(UINT64_MAX - 1, 1, "size") == UINT64_MAX);
  CHECK(refuses([] { (void)detail::checked_add(UINT64_MAX, 1, "size"); }, invalid, {"size"}));
  CHECK(detail::checked_multiply(UINT64_MAX, 0, "size") == 0);
  CHECK(refuses([] { (void)detail::checked_multiply(1ULL << 61, 8, "size"); }, invalid, {"64 bits"}));
  CHECK(refuses([] { (void)detail::checked_cast<std::uint32_t>(-1, "n"); }, invalid, {"negative"}));
  CHECK(refuses([] { (void)detail::checked_cast<std::uint32_t>(1ULL << 32, "n"); }, invalid, {"32 bits"}));
  CHECK(detail::divide_up(UINT32_MAX, 2) == 1U << 31);
  CHECK(detail::round_up(65U, 64) == 128);
}

TEST_CASE("Every half converts exactly, and floats round to the nearest with ties to even") {
  unsigned wrong = 0;
  for (std::uint16_t bits = 0; bits < 0x7C00; ++bits) {
    const auto value_of = [](int b) {
      return std::ldexp(float(b & 0x3FF) + (b >> 10 ? 1024 : 0), std::max(b >> 10, 1) - 25);
    };
    const float value = value_of(bits);
    const float tie = (value + value_of(bits + 1)) / 2;
    wrong += float(half::from_bits(bits)) != value || half(value).bits() != bits ||
             half(-value).bits() != (bits | 0x8000) || half(tie).bits() != bits + (bits & 1) ||
             half(std::nextafter(tie, 0.0F)).bits() != bits || half(std::nextafter(tie, 1e9F)).bits() != bits + 1;
  }
  CHECK(wrong == 0);
  CHECK(std::isinf(float(half(1e10F))));
  CHECK(std::isnan(float(half(std::bit_cast<float>(0x7F800001U)))));
}

TEST_CASE("A handle destroys what it owns once, and nothing that it borrows") {
  using Handle = detail::Handle<int, std::vector<int>*>;
  std::vector<int> destroyed;
  const Handle::Destroy destroy = [](std::vector<int>* log, int object, auto) { log->push_back(object); };
  {
    Handle first(1, &destroyed, destroy, nullptr);
    Handle second(2, &destroyed, destroy, nullptr);
    const Handle borrowed(3);
    second = std::move(first);
    CHECK(destroyed == std::vector{2});
  }
  CHECK(destroyed == std::vector{2, 1});
}

TEST_CASE("A list that grows between the count and the fill is fetched again") {
  std::uint32_t available = 1;
  const auto list = [&](std::uint32_t* count, int* items) {
    if (items == nullptr) *count = std::exchange(available, 3);
    for (std::uint32_t i = 0; items != nullptr && i < *count; ++i) items[i] = static_cast<int>(i);
    return items != nullptr && *count < available ? VK_INCOMPLETE : VK_SUCCESS;
  };
  CHECK(std::ranges::equal(detail::enumerate<int>("list", list), std::vector{0, 1, 2}));
}

TEST_CASE("A missing loader says what to install") {
  PFN_vkGetInstanceProcAddr none = nullptr;
  const detail::Loader missing{[] { return VK_ERROR_INITIALIZATION_FAILED; }, &none};
  CHECK(refuses([&] { (void)missing.open(); }, ErrorKind::no_device, {"libvulkan1"}));
  CHECK(refuses([] { (void)detail::Loader{}.open(); }, ErrorKind::invalid_argument, {"get_instance_proc_addr"}));
}

TEST_CASE("A small vector keeps its elements wherever it outgrows its own room") {
  const std::vector<int> all{1, 2, 3, 4, 5, 6, 7};
  for (std::size_t single = 0; single <= all.size(); ++single) {
    detail::SmallVector<int, 4> items;
    for (std::size_t i = 0; i < single; ++i) items.push_back(all[i]);
    items.extend(all.size() - single);
    for (std::size_t i = single; i < all.size(); ++i) items[i] += all[i];
    CHECK(std::vector(items.begin(), items.end()) == all);
  }
}

TEST_CASE("The version macros give the package's version") {
  CHECK(scoria::detail::concat(SCORIA_VERSION / 10000, ".", SCORIA_VERSION / 100 % 100, ".", SCORIA_VERSION % 100) ==
        TEST_PACKAGE_VERSION);
}
