scoria_add_shaders(${target} SNIPPETS algorithm/snippets/compose.glsl algorithm/snippets/multiple.glsl
                   NAMESPACE snippets)
