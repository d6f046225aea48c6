#pragma once

// Every definition of the FFT but VkFFT's.

#include <scoria/detail/fft/convolution.ipp>
#include <scoria/detail/fft/stft.ipp>
#include <scoria/detail/fft/transforms.ipp>
