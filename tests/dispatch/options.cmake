scoria_add_shaders(${target} SNIPPETS dispatch/snippets/mix_in.glsl NAMESPACE snippets DEFINES FACTOR=3u)

add_executable(test_without_glslang dispatch/without_glslang/main.cpp)
target_link_libraries(test_without_glslang PRIVATE scoria::scoria scoria_warnings)
scoria_add_shaders(test_without_glslang SNIPPETS dispatch/snippets/mix_in.glsl NAMESPACE snippets DEFINES FACTOR=3u)
scoria_add_test_run(dispatch.without_glslang test_without_glslang)
