#pragma once

// VkFFT, unchanged, inside the namespace of its stand-in device.

#include <scoria/detail/fft/vkfft/stand_in.hpp>

// Everything that vkFFT.h includes, so that none of it lands in the namespace.
// NOLINTBEGIN(modernize-deprecated-headers)
#include <glslang/Include/glslang_c_interface.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <memory.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>
// NOLINTEND(modernize-deprecated-headers)

#if defined(VKFFT_H)
#error "This file also includes vkFFT.h. Link scoria::fft, or define SCORIA_FFT_COMPILED: see docs/install.md."
#endif

// VkFFT's hundreds of warnings are not the user's.
#if defined(__GNUC__) && __INCLUDE_LEVEL__ > 0
#pragma GCC system_header
#endif

#pragma push_macro("VKFFT_BACKEND")
#undef VKFFT_BACKEND
#define VKFFT_BACKEND 0

namespace scoria::detail::vkfft {
#include <vkFFT.h>
}  // namespace scoria::detail::vkfft

#pragma pop_macro("VKFFT_BACKEND")
#undef pfLD
#undef pfUINT
#undef pfINT
#undef pfsin
#undef pfcos
#undef pfceil
#undef pffloor
#undef pfsqrt
#undef pfFPinit
