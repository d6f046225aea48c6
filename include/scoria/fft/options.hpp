#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <vector>

#include <scoria/core/half.hpp>
#include <scoria/detail/core/size.hpp>
#include <scoria/dispatch/argument.hpp>
#include <scoria/memory/span.hpp>

namespace scoria {

/// What a transform's numbers are stored as. Arithmetic on `half` is done in `float`.
template <class T>
concept FftNumber = std::same_as<T, half> || std::same_as<T, float> || std::same_as<T, double>;

/// A number of elements, from any integer type.
class Length {
 public:
  template <std::integral Integer>
  Length(Integer value) : value_(detail::checked_cast<std::size_t>(value, "A length")) {}
  operator std::size_t() const noexcept { return value_; }

 private:
  std::size_t value_;
};

/// A length for each axis. The last axis is the one whose elements are adjacent.
using Shape = std::vector<Length>;

/// Where the elements of a batch of arrays lie, counted in elements of their own type.
struct FftLayout {
  /// For each axis. Empty: no gaps, row-major.
  Shape strides = {};
  /// From one array of the batch to the next. 0: the largest product of an axis's length and stride.
  Length distance = 0;
};

/// NumPy's `norm`, which names the direction that is divided by the length; `none` divides neither.
enum class Scaling { backward, ortho, forward, none };

enum class Planning {
  estimate,  ///< Chooses by an estimate of the time.
  measure,   ///< Times several settings on the device and keeps the fastest.
};

struct FftOptions {
  /// Of one signal: 1 to 4 axes.
  Shape shape = {};
  Length batch = 1;
  /// The axes to transform; negative ones count from the end. Empty: all. RealFft halves the last one listed.
  std::vector<int> axes = {};
  /// What `forward` reads and `inverse` writes.
  FftLayout signal = {};
  /// What `forward` writes and `inverse` reads.
  FftLayout spectrum = {};
  Scaling scaling = Scaling::backward;
  /// Keeps frequency zero in the middle of the spectrum, as `fftshift` would, on every axis that is not halved.
  bool centered = false;
  Planning planning = Planning::estimate;
};

/// For one call of a plan.
struct FftCallOptions {
  /// How many arrays to transform, up to the plan's batch. The spans need room only for those. Empty: all.
  std::optional<Length> batch = {};
  /// A span or a value for each of FftCallbacks::parameters.
  std::vector<Argument> arguments = {};
  /// At least `scratch_bytes` bytes at a multiple of 16, with any contents. Empty: taken from the list.
  Span<std::byte> scratch = {};
};

/// The four kinds of cosine and sine transform, numbered as in SciPy and FFTW.
enum class TrigType { i = 1, ii, iii, iv };

/// Which part of the result to keep. All but `circular` are SciPy's, and take the signal to be zero beyond its ends.
enum class ConvolutionMode { circular, full, same, valid };

struct ConvolutionOptions {
  /// Of one signal: 1 to 4 axes.
  Shape shape = {};
  /// Empty: the signal's. For `circular` it must fit inside the signal, and for `valid` either inside the other.
  Shape kernel_shape = {};
  Length batch = 1;
  ConvolutionMode mode = ConvolutionMode::circular;
  /// Slides the conjugate of the kernel along the signal without reversing it.
  bool correlate = false;
  Planning planning = Planning::estimate;
};

/// What lies beyond the ends of the samples: torch's `pad_mode`.
enum class StftPadding { reflect, constant, replicate, circular };

struct StftOptions {
  /// Of a frame: torch's `n_fft`.
  Length length = 0;
  /// From one frame to the next. 0: a quarter of the length.
  Length hop = 0;
  Length channels = 1;
  /// Whether the channels' samples alternate, as in a sound file, rather than follow each other.
  bool interleaved = false;
  /// Puts the middle of frame t, rather than its start, on sample t * hop.
  bool center = true;
  StftPadding padding = StftPadding::reflect;
  /// Divides the spectrum by the square root of the length.
  bool normalized = false;
  Planning planning = Planning::estimate;
};

struct StftCallOptions {
  /// At least `scratch_bytes` or `inverse_scratch_bytes` at a multiple of 16, with any contents. Empty: from the list.
  Span<std::byte> scratch = {};
};

}  // namespace scoria
