// Draws the spectrogram of a sound file: time runs to the right, frequency upwards.
//
//   example_spectrogram [SOUND.wav [PICTURE.png]]
//
// Without a file it draws a rising sweep and a warbling tone.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <numbers>
#include <sndfile.hh>
#include <stdexcept>
#include <string>
#include <vector>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb_image_write.h>

#include <scoria/fft.hpp>
#include <scoria/glsl.hpp>
#include <scoria/scoria.hpp>

namespace {

constexpr std::uint32_t frame_length = 1024;
constexpr std::uint32_t bins = frame_length / 2 + 1;
constexpr std::size_t widest = 2048;

constexpr const char* paint_source = R"(#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) readonly buffer Powers { float powers[]; };
layout(binding = 1) buffer Peaks { float peaks[]; };
layout(binding = 2) writeonly buffer Pixels { uint pixels[]; };
layout(push_constant) uniform Size { uint frames; uint bins; };

void main() {
  const uint frame = gl_GlobalInvocationID.x;
  const int k = int(gl_GlobalInvocationID.y);
  if (frame >= frames || k >= bins) return;
  const uint at = frame * bins + k;
  const float peak = peaks[at] = max(peaks[at], powers[at]);
  const float level = clamp(1 + 10 * log(max(peak, 1e-18)) / log(10) / 90, 0, 1);  // -90 dB to full scale
  const vec3 colour = vec3(2 * level, 2.5 * level - 1.2, 0.6 * sin(5 * level) + max(4 * level - 2.6, 0));
  pixels[(bins - 1 - k) * frames + frame] = packUnorm4x8(vec4(colour, 1));
})";

struct Sound {
  std::vector<float> samples;
  int rate = 16000;
};

/// Mixes the channels down to one.
Sound read_sound(const std::string& path) {
  SndfileHandle file(path);
  if (file.error() != 0) throw std::runtime_error("Cannot read \"" + path + "\": " + file.strError());
  Sound sound{{}, file.samplerate()};
  const auto channels = static_cast<std::size_t>(file.channels());
  std::vector<float> block(4096 * channels);
  while (const auto count = static_cast<std::size_t>(std::max<sf_count_t>(file.readf(block.data(), 4096), 0))) {
    const std::size_t first = sound.samples.size();
    sound.samples.resize(first + count);
    for (std::size_t i = 0; i < count * channels; ++i) {
      sound.samples[first + i / channels] += block[i] / static_cast<float>(channels);
    }
  }
  return sound;
}

Sound make_sound() {
  Sound sound;
  for (int i = 0; i < 8 * sound.rate; ++i) {
    const double t = static_cast<double>(i) / sound.rate;
    const auto wave = [](double turns) { return std::sin(2 * std::numbers::pi * turns); };
    sound.samples.push_back(static_cast<float>(0.5 * wave(480 * t * t) + 0.05 * wave(5000 * t + 100 * wave(t))));
  }
  return sound;
}

/// Scaled so that a sine of amplitude 1 has a power of 1.
std::vector<float> hann_window() {
  std::vector<float> window(frame_length);
  for (std::size_t i = 0; i < window.size(); ++i) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(i) / frame_length;
    window[i] = static_cast<float>(2 * (1 - std::cos(angle)) / frame_length);
  }
  return window;
}

void write_png(const std::string& path, std::uint32_t width, const std::vector<std::uint32_t>& pixels) {
  std::ofstream file(path, std::ios::binary);
  const auto write = [](void* to, void* data, int bytes) {
    static_cast<std::ofstream*>(to)->write(static_cast<const char*>(data), bytes);
  };
  const int encoded = stbi_write_png_to_func(write, &file, static_cast<int>(width), bins, 4, pixels.data(), 0);
  if (encoded == 0 || !file.flush()) throw std::runtime_error("Cannot write \"" + path + "\".");
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc > 3 || (argc > 1 && argv[1][0] == '-'))
    throw std::runtime_error("Usage: example_spectrogram [SOUND.wav [PICTURE.png]]");
  const std::string picture = argc > 2 ? argv[2] : "spectrogram.png";
  if (!picture.ends_with(".png") && !picture.ends_with(".PNG"))
    throw std::runtime_error("The picture would replace \"" + picture + "\". Give a name that ends in .png.");
  Sound sound = argc > 1 ? read_sound(argv[1]) : make_sound();
  const double seconds = static_cast<double>(sound.samples.size()) / sound.rate;
  sound.samples.resize(std::max<std::size_t>(sound.samples.size(), frame_length));
  const std::size_t hop = std::max<std::size_t>(frame_length / 8, sound.samples.size() / widest + 1);
  const std::size_t count = sound.samples.size();
  sound.samples.resize(count + hop);

  const scoria::Device device;
  const scoria::Queue queue(device);
  const scoria::Stft<float> stft(device, {.length = frame_length, .hop = hop});
  const auto frames = static_cast<std::uint32_t>(stft.frame_count(count));
  const scoria::Kernel paint(device, scoria::compile_glsl(paint_source));

  const scoria::Buffer<float> samples = queue.upload(sound.samples);
  const scoria::Buffer<float> window = queue.upload(hann_window());
  const scoria::Buffer<float> powers(device, stft.spectrum_size(count));
  const scoria::Buffer<float> peaks(device, powers.size());
  const scoria::Buffer<std::uint32_t> pixels(device, powers.size());
  queue.submit([&](scoria::Commands& cmd) {
    cmd.fill(peaks, 0.0F);
    // In a long sound the frames leave gaps, so they are shifted along, and each column shows the peak.
    for (std::size_t shift = 0; shift < hop; shift += frame_length / 2) {
      stft.power(cmd, samples.subspan(shift, count), window, powers);
      paint(cmd, scoria::Threads{frames, bins}, powers, peaks, pixels, frames, bins);
    }
  });

  write_png(picture, frames, queue.download(pixels));
  std::printf("Wrote %s: %.1f s across, 0 to %d Hz upwards.\n", picture.c_str(), seconds, sound.rate / 2);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
