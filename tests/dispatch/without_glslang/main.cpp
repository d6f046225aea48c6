// Links no shader compiler, so it builds only if snippets from build time need none.

#include <cstdint>
#include <exception>
#include <iostream>
#include <snippets/mix_in.hpp>
#include <vector>

#include <scoria/scoria.hpp>

int main() try {
  const scoria::Device device;
  const scoria::Queue queue(device);
  const scoria::Elementwise mix_in(device, snippets::mix_in);
  const scoria::Buffer<std::uint32_t> y = queue.upload(std::vector<std::uint32_t>{10, 20});
  queue.submit([&](scoria::Commands& cmd) { mix_in(cmd, 100, y); });
  return queue.download(y) == std::vector<std::uint32_t>{310, 321} ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
