# It calls glslang, which has no type information, to compile HLSL.
set_source_files_properties(kernel/arguments.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=vptr)
