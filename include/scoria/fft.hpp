#pragma once

// Fourier, cosine and sine transforms, short-time transforms, and convolution. Link scoria::fft.

#include <scoria/fft/convolution.hpp>
#include <scoria/fft/helpers.hpp>
#include <scoria/fft/stft.hpp>
#include <scoria/fft/transforms.hpp>
