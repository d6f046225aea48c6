target_link_libraries(${target} PRIVATE scoria::glsl)
if(with_cuda)
  target_link_libraries(${target} PRIVATE CUDA::curand)
endif()
