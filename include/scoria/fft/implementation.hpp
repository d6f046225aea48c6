#pragma once

// With SCORIA_FFT_COMPILED, one source file of the program includes this to compile the FFT, VkFFT included.

#include <scoria/detail/fft/plans.ipp>
#include <scoria/detail/fft/vkfft/generate.hpp>
