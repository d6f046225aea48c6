target_link_libraries(${target} PRIVATE scoria::fft)
scoria_add_shaders(${target} SNIPPETS faults/snippets/add_triples.glsl NAMESPACE snippets)
