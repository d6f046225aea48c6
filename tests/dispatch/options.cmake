scoria_add_shaders(${target} SNIPPETS dispatch/snippets/mix_in.glsl NAMESPACE snippets DEFINES FACTOR=3u)
