// VkFFT, compiled once for everything that links scoria::fft.
#include <scoria/fft/vkfft/generate.hpp>
