target_link_libraries(${target} PRIVATE scoria::fft)
