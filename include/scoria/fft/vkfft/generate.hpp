// With SCORIA_FFT_COMPILED, one source file of the program includes this to compile VkFFT.
#pragma once

#include <scoria/detail/fft/vkfft/generate.hpp>
