# It calls glslang, which has no type information, to compile HLSL.
set_source_files_properties(kernel/arguments.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)

find_package(SPIRV-Tools CONFIG REQUIRED)
target_link_libraries(${target} PRIVATE SPIRV-Tools-static)
