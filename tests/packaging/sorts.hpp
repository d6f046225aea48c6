#pragma once

#include <vector>

#include <scoria/scoria.hpp>

inline bool sorts(const scoria::Device& device) {
  scoria::Queue queue(device);
  scoria::Buffer<float> keys = queue.upload(std::vector<float>{3, -1, 2, 0});
  const scoria::RadixSort<float> sort(device);
  queue.submit([&](scoria::Commands& cmd) { sort(cmd, keys); });
  return queue.download(keys) == std::vector<float>{-1, 0, 2, 3};
}
