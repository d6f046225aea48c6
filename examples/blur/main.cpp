// Blurs a picture through a sampler:  example_blur INPUT OUTPUT.png [SIGMA]
// The shader is compiled when the program is built; see CMakeLists.txt.

#include <stb_image.h>
#include <stb_image_write.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <memory>
#include <shaders/blur.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include <scoria/scoria.hpp>

namespace {

using scoria::Rgba8;

struct Picture {
  int width = 0;
  int height = 0;
  std::vector<Rgba8> texels;
};

struct Pass {
  std::array<float, 2> direction;
  float sigma;
};

Picture read_picture(const std::string& path) {
  Picture picture;
  const std::unique_ptr<stbi_uc, void (*)(void*)> data(
      stbi_load(path.c_str(), &picture.width, &picture.height, nullptr, 4), stbi_image_free);
  if (!data) throw std::runtime_error("Cannot read the picture " + path + ": " + stbi_failure_reason() + ".");
  picture.texels.resize(static_cast<std::size_t>(picture.width) * static_cast<std::size_t>(picture.height));
  std::memcpy(picture.texels.data(), data.get(), picture.texels.size() * sizeof(Rgba8));
  return picture;
}

void write_png(const std::string& path, const Picture& picture) {
  if (stbi_write_png(path.c_str(), picture.width, picture.height, 4, picture.texels.data(), 0) == 0) {
    throw std::runtime_error("Cannot write " + path + ".");
  }
}

float parse_sigma(const std::string& text) {
  char* end = nullptr;
  const float sigma = std::strtof(text.c_str(), &end);
  if (*end == '\0' && sigma > 0 && sigma <= 100) return sigma;
  throw std::runtime_error("SIGMA is \"" + text + "\". Give a number of pixels above 0 and at most 100.");
}

void blur_picture(Picture& picture, float sigma) {
  const scoria::Device device;
  const scoria::Queue queue(device);
  const scoria::Kernel blur(device, shaders::blur, {.name = "blur"});
  const scoria::Sampler linear(device, {.filter = VK_FILTER_LINEAR, .unnormalized = true});
  const scoria::Image<Rgba8, 2> image(device, {picture.width, picture.height});
  queue.upload(picture.texels, image);
  queue.submit([&](scoria::Commands& cmd) {
    const scoria::Threads threads{picture.width, picture.height};
    const auto across = cmd.scratch_image<Rgba8, 2>(image.extent());
    blur(cmd, threads, scoria::sampled(image, linear), across, Pass{{1, 0}, sigma});
    blur(cmd, threads, scoria::sampled(across, linear), image, Pass{{0, 1}, sigma});
  });
  queue.download(image, picture.texels);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.size() != 2 && arguments.size() != 3)
    throw std::runtime_error("Usage: example_blur INPUT OUTPUT.png [SIGMA]");
  const float sigma = arguments.size() == 3 ? parse_sigma(arguments[2]) : 3.0F;
  Picture picture = read_picture(arguments[0]);
  blur_picture(picture, sigma);
  write_png(arguments[1], picture);
  std::cout << "Wrote " << arguments[1] << ", " << picture.width << " x " << picture.height << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
