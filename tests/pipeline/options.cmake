scoria_add_shaders(${target} SOURCES "pipeline/embedded/saved on windows.comp" NAMESPACE embedded::shaders DEFINES HEIGHT=3 FLAG)
