// VkFFT, compiled once for everything that links scoria::fft.
#include <scoria/detail/fft/vkfft/generate.hpp>
