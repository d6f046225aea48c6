// Draws 3D Gaussian splats from a few sides and writes the last picture. The frame is recorded once, and nothing in it
// goes through the host: see renderer.cpp.

#include <atomic>
#include <charconv>
#include <cstdint>
#include <exception>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#include <scoria/scoria.hpp>

#include "png.hpp"
#include "reference.hpp"
#include "renderer.hpp"
#include "scene.hpp"

namespace {

using namespace splatting;

constexpr const char* usage = "Usage: example_splat_order [--validate] [--keys CAPACITY] [PICTURE.png]\n";

std::uint32_t parse_capacity(const std::string& text) {
  std::uint32_t capacity = 0;
  const char* end = text.data() + text.size();
  const bool whole = std::from_chars(text.data(), end, capacity).ptr == end;
  if (whole && capacity > 0) return capacity;
  throw std::runtime_error("CAPACITY is \"" + text + "\". Give a number of keys from 1 to 2^32 - 1.");
}

bool render(const scoria::Device& device, std::uint32_t capacity, const std::string& path) {
  const scoria::Queue queue(device);
  const std::vector<Splat> splats = make_toadstools();
  Renderer renderer(queue, splats, capacity);
  std::cout << splats.size() << " splats on " << device.info().name << '\n';

  bool all_right = true;
  int number = 0;
  for (const Camera& camera : {orbit(4, 9), orbit(2, 7), orbit(0.1F, 4.8F)}) {
    renderer.draw(camera);
    const std::uint32_t keys = renderer.keys_needed();
    std::cout << "frame " << number++ << ": " << keys << " keys";
    if (keys > renderer.capacity()) {
      std::cout << " overflow the room for " << renderer.capacity() << ". Drawn again with more";
      renderer = Renderer(queue, splats, 2 * keys);
      renderer.draw(camera);
    }
    const bool right = matches_reference(splats, camera, renderer.depths(), renderer.pixels());
    std::cout << (right ? ", as on the host\n" : ", WRONG\n");
    all_right = all_right && right;
  }
  write_png(path, renderer.pixels());
  std::cout << "Wrote " << path << '\n';
  return all_right;
}

}  // namespace

int main(int argc, char** argv) try {
  std::string path = "splats.png";
  std::uint32_t capacity = 100'000;
  bool validate = false;
  for (int i = 1; i < argc; ++i) {
    const std::string argument = argv[i];
    if (argument == "--validate") {
      validate = true;
    } else if (argument == "--keys" && i + 1 < argc) {
      capacity = parse_capacity(argv[++i]);
    } else if (argument.starts_with('-')) {
      std::cout << usage;
      return argument == "--help" ? 0 : 2;
    } else {
      path = argument;
    }
  }

  std::atomic<int> messages = 0;
  const auto report = [&](const scoria::Message& message) {
    std::cerr << "Vulkan: " << message.text << '\n';
    ++messages;
  };
  scoria::InstanceOptions options;
  if (validate) options = {.validation = true, .on_message = report};
  const bool right = render(scoria::Device(scoria::Instance(options)), capacity, path);
  return right && messages == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
