// Draws the spectrogram of a sound file: time runs to the right, frequency upwards.
//
//   example_spectrogram [SOUND.wav [PICTURE.png]]
//
// Without a file it draws a rising sweep and a warbling tone.

#include <algorithm>
#include <cmath>
#include <complex>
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

// A Hann window is a mix of three neighbouring bins, so the frames need no copy to apply it to.
constexpr const char* paint_source = R"(#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) readonly buffer Spectra { vec2 spectra[]; };
layout(binding = 1) buffer Peaks { float peaks[]; };
layout(binding = 2) writeonly buffer Pixels { uint pixels[]; };
layout(push_constant) uniform Size { uint frames; uint bins; };

vec2 bin(uint frame, int k) {
  const int mirrored = k < 0 ? -k : k < bins ? k : 2 * int(bins - 1) - k;
  return spectra[frame * bins + mirrored] * vec2(1, mirrored == k ? 1 : -1);
}

void main() {
  const uint frame = gl_GlobalInvocationID.x;
  const int k = int(gl_GlobalInvocationID.y);
  if (frame >= frames || k >= bins) return;
  const float amplitude = length(2 * bin(frame, k) - bin(frame, k - 1) - bin(frame, k + 1));
  const float peak = peaks[frame * bins + k] = max(peaks[frame * bins + k], amplitude);
  const float level = clamp(1 + 20 * log(max(peak, 1e-9)) / log(10) / 90, 0, 1);  // -90 dB to full scale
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
  const auto frames = static_cast<std::uint32_t>((sound.samples.size() - frame_length) / hop + 1);
  sound.samples.resize(sound.samples.size() + hop);

  const scoria::Device device;
  const scoria::Queue queue(device);
  // Each frame starts `hop` samples after the one before.
  const scoria::RealFft<float> fft(
      device,
      {.shape = {frame_length}, .batch = frames, .signal = {.distance = hop}, .scaling = scoria::Scaling::forward});
  const scoria::Kernel paint(device, scoria::compile_glsl(paint_source));

  const scoria::Buffer<float> samples = queue.upload(sound.samples);
  const scoria::Buffer<std::complex<float>> spectra(device, fft.spectrum_size());
  const scoria::Buffer<float> peaks(device, spectra.size());
  const scoria::Buffer<std::uint32_t> pixels(device, spectra.size());
  queue.submit([&](scoria::Commands& cmd) {
    cmd.fill(peaks, 0.0F);
    // In a long sound the frames leave gaps, so they are shifted along, and each column shows the peak.
    for (std::size_t shift = 0; shift < hop; shift += frame_length / 2) {
      fft.forward(cmd, samples.subspan(shift), spectra);
      paint(cmd, scoria::Threads{frames, bins}, spectra, peaks, pixels, frames, bins);
    }
  });

  write_png(picture, frames, queue.download(pixels));
  std::printf("Wrote %s: %.1f s across, 0 to %d Hz upwards.\n", picture.c_str(), seconds, sound.rate / 2);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
