#pragma once

#include <cstddef>
#include <vector>

#include "harness/repeat.hpp"
#include "harness/result.hpp"

namespace bench {

/// A batch of transforms in place. A real one has padded rows.
struct FftProblem {
  std::vector<std::size_t> shape;
  std::size_t batch = 1;
  bool is_real = false;
  bool is_double = false;
  /// Only of a real transform.
  bool is_inverse = false;

  /// The complex numbers in one spectrum.
  [[nodiscard]] std::size_t bins() const {
    std::size_t count = is_real ? shape.back() / 2 + 1 : shape.back();
    for (std::size_t axis = 0; axis + 1 < shape.size(); ++axis) count *= shape[axis];
    return count;
  }
  [[nodiscard]] std::size_t bytes() const { return batch * bins() * (is_double ? 16 : 8); }
  /// How many runs are timed as one, each on a copy of the input.
  [[nodiscard]] std::size_t runs() const { return batch_for(batch * bins() * (is_real ? 2 : 1)); }
};

/// A power spectrogram of floats, centred and reflected at the ends.
struct StftProblem {
  std::size_t samples = 0;
  std::size_t length = 0;
  std::size_t hop = 0;

  [[nodiscard]] std::size_t frames() const { return samples / hop + 1; }
  [[nodiscard]] std::size_t bins() const { return length / 2 + 1; }
};

namespace peers {

/// `input` and `output` are on the host.
Measurement cufft_transform(const FftProblem& problem, const void* input, void* output);

/// Forward, a kernel that multiplies and scales, inverse. Complex float.
Measurement cufft_convolve(const FftProblem& problem, const void* input, const void* kernel, void* output);

/// A kernel that cuts and windows the frames, cuFFT, and a kernel that squares.
Measurement cufft_power(const StftProblem& problem, const float* samples, const float* window, float* powers);

}  // namespace peers
}  // namespace bench
