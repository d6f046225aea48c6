#pragma once

#include <string>

#include <scoria/fft/tuning.hpp>

#include "fft/peers.hpp"
#include "harness/case.hpp"

namespace bench {

/// Such as "c2c.1024x1024", without the precision and the batch.
std::string name_of(const FftProblem& problem);
/// The same with them, such as "float.c2c.1024x1024.64".
std::string key_of(const FftProblem& problem);

/// Plans our side of `against_cufft` ahead, for a Case's `compile`.
void compile_transform(Context& context, const FftProblem& problem);

/// These time both sides and check their results.
Result against_cufft(Context& context, const FftProblem& problem, const scoria::FftTuning& tuning = {});
/// Takes our time from the case `twin` if that has run.
Result against_vkfft(Context& context, const FftProblem& problem, const std::string& twin);
Result convolve(Context& context, const FftProblem& problem);
Result power_spectrogram(Context& context, const StftProblem& problem);

}  // namespace bench
