// Finds the shift between two pictures of one size, by phase correlation.
//
//   example_register_images [FIRST SECOND]
//
// It reads PNG and JPEG. Without files it cuts two noisy views from a made-up scene, and checks the answer.

#include <algorithm>
#include <array>
#include <complex>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_NO_SIMD
#include <stb_image.h>

#include <scoria/fft.hpp>
#include <scoria/scoria.hpp>

namespace {

struct Picture {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> grey = {};
};

struct Shift {
  int right = 0;
  int down = 0;
  /// 1 for a perfect match, and near 0 for none.
  float peak = 0;
};

Picture read_picture(const std::string& path) {
  Picture picture;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load(path.c_str(), &picture.width, &picture.height, nullptr, 1), stbi_image_free);
  if (!pixels) throw std::runtime_error("Cannot read \"" + path + "\" as PNG or JPEG: " + stbi_failure_reason() + ".");
  picture.grey.assign(pixels.get(), pixels.get() + std::ptrdiff_t{picture.width} * picture.height);
  return picture;
}

/// A patchwork of random tiles, moved by `shift`, under noise of its own.
Picture make_picture(const Shift& shift, std::uint32_t seed) {
  Picture picture{240, 160};
  std::mt19937 noise(seed);
  for (int y = 0; y < picture.height; ++y) {
    for (int x = 0; x < picture.width; ++x) {
      const auto tile = static_cast<std::uint32_t>((x - shift.right + 700) / 7 * 1000 + (y - shift.down + 500) / 5);
      picture.grey.push_back(static_cast<std::uint8_t>((tile * tile * 2654435761U >> 16U) % 200 + noise() % 50));
    }
  }
  return picture;
}

/// A shift only turns the phases of a spectrum. So the inverse transform of their differences is a peak at the shift.
Shift find_shift(const Picture& first, const Picture& second) {
  const scoria::Device device;
  const scoria::Queue queue(device);
  // The Hann window keeps the pictures' borders from matching each other.
  const scoria::FftCallbacks faded{
      .parameters = "uint8_t grey[], uvec2 size",
      .load =
          "const vec2 fade = sin(radians(180) * (vec2(i % size.x, i / size.x) + 0.5) / size);"
          "value = (int(grey[index]) - 128) * pow(fade.x * fade.y, 2);",
      .reads_input = false};
  const scoria::FftCallbacks phases{.parameters = "vec2 second[]",
                                    .load =
                                        "value = multiply(second[i], conjugate(value));"
                                        "value /= max(length(value), 1e-6);"};
  const scoria::RealFft<float> fft(device, {.shape = {first.height, first.width}, .batch = 2}, faded, phases);

  std::vector<std::uint8_t> both = first.grey;
  both.insert(both.end(), second.grey.begin(), second.grey.end());
  const scoria::Buffer<std::uint8_t> grey = queue.upload(both);
  const scoria::Buffer<std::complex<float>> spectra(device, fft.spectrum_size());
  const scoria::Buffer<float> correlation(device, first.grey.size());
  queue.submit([&](scoria::Commands& cmd) {
    fft.forward(cmd, {}, spectra, {.arguments = {grey, std::array{first.width, first.height}}});
    fft.inverse(cmd, spectra, correlation, {.batch = 1, .arguments = {spectra.subspan(spectra.size() / 2)}});
  });

  const std::vector<float> scores = queue.download(correlation);
  const auto best = std::max_element(scores.begin(), scores.end());
  const auto at = static_cast<int>(best - scores.begin());
  const auto nearest = [](int position, int length) { return position > length / 2 ? position - length : position; };
  return {nearest(at % first.width, first.width), nearest(at / first.width, first.height), *best};
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 1 && argc != 3) throw std::runtime_error("Usage: example_register_images [FIRST SECOND]");
  constexpr Shift made{23, -11};
  const Picture first = argc == 3 ? read_picture(argv[1]) : make_picture({}, 1);
  const Picture second = argc == 3 ? read_picture(argv[2]) : make_picture(made, 2);
  if (first.width != second.width || first.height != second.height) {
    const auto size = [](const Picture& p) { return std::to_string(p.width) + " x " + std::to_string(p.height); };
    throw std::runtime_error("The pictures are " + size(first) + " and " + size(second) + ". Crop them to one size.");
  }
  const Shift shift = find_shift(first, second);
  std::printf(
      "The second picture is the first moved %d right and %d down. The peak is %.2f, of 1 for a perfect match.\n",
      shift.right, shift.down, static_cast<double>(shift.peak));
  if (argc == 1 && (shift.right != made.right || shift.down != made.down)) throw std::runtime_error("That is wrong.");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
