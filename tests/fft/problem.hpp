#pragma once

#include <cstddef>
#include <vector>

#include <scoria/command/queue.hpp>
#include <scoria/fft/tuning.hpp>

#include "fft/reference.hpp"

namespace scoria::test {

/// A transform to compare with FFTW, in both directions.
struct Problem {
  Family family = Family::complex;
  std::size_t number_bytes = 4;
  FftOptions options = {};
  bool in_place = false;
  int type = 2;
  FftTuning tuning = {};
};

/// A convolution to compare with the sum that defines it.
struct ConvolutionProblem {
  bool is_complex = false;
  std::size_t number_bytes = 4;
  ConvolutionOptions options = {};
  bool in_place = false;
  FftTuning tuning = {};
};

/// Checks the error of each, and that nothing but its output changed. Returns the errors.
std::vector<double> check_all(const Queue& queue, const std::vector<Problem>& problems);
std::vector<double> check_all(const Queue& queue, const std::vector<ConvolutionProblem>& problems);

}  // namespace scoria::test
