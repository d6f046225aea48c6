scoria_add_shaders(${target} SOURCES "pipeline/embedded/saved on windows.comp" NAMESPACE test::embedded DEFINES HEIGHT=3 FLAG)
