// A Windows program that sorts, scans and runs a kernel of its own.

#include <windows.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <numeric>
#include <random>
#include <vector>

#include <scoria/scoria.hpp>

#include "add_one.hpp"

int main() try {
  std::vector<std::uint32_t> expected(5000);
  std::generate(expected.begin(), expected.end(), std::mt19937(1));
  const scoria::Device device;
  const scoria::Queue queue(device);
  const scoria::Buffer<std::uint32_t> words = queue.upload(expected);
  const scoria::RadixSort<std::uint32_t> sort(device);
  const scoria::Scan<std::uint32_t> scan(device);
  const scoria::Kernel add_one(device, spirv::add_one);
  queue.submit([&](scoria::Commands& cmd) {
    sort(cmd, words);
    scan.inclusive(cmd, words, words);
    add_one(cmd, scoria::Threads{words.size()}, words);
  });

  std::sort(expected.begin(), expected.end());
  std::partial_sum(expected.begin(), expected.end(), expected.begin());
  for (std::uint32_t& word : expected) ++word;
  const bool is_right = queue.download(words) == expected;
  std::printf("%s on %s\n", is_right ? "Right" : "Wrong", device.info().name.c_str());
  return is_right ? 0 : 1;
} catch (const std::exception& error) {
  std::printf("%s\n", error.what());
  return 2;
}
