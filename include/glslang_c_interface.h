// Upstream's VkFFT includes glslang's C interface by this bare name, under which glslang does not install it.
#if __has_include(<glslang/Include/glslang_c_interface.h>)
#include <glslang/Include/glslang_c_interface.h>
#elif defined(__GNUC__)
#pragma GCC system_header
#include_next <glslang_c_interface.h>
#else
#error "Put the folder that holds glslang/ on the include path."
#endif
