#pragma once

#include <complex>
#include <vector>

#include <scoria/fft.hpp>
#include <scoria/scoria.hpp>

inline bool transforms(const scoria::Device& device) {
  using Signal = std::vector<std::complex<float>>;
  scoria::Queue queue(device);
  auto data = queue.upload(Signal{1, 2, 3, 4});
  scoria::Fft<float> fft(device, {.shape = {4}});
  queue.submit([&](scoria::Commands& cmd) { fft.forward(cmd, data); });
  return queue.download(data) == Signal{{10, 0}, {-2, 2}, {-2, 0}, {-2, -2}};
}
