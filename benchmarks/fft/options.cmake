target_link_libraries(${target} PRIVATE scoria::fft scoria::vkfft)
# Only the shaders that it writes are timed, and optimising it takes long.
set_source_files_properties(fft/plain_vkfft.cpp PROPERTIES COMPILE_OPTIONS -O0)
if(with_cuda)
  target_link_libraries(${target} PRIVATE CUDA::cufft)
endif()
