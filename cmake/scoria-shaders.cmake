# The compiler is a small program around compile_glsl, so that a shader compiles alike at build time and at run time.
# A cross build cannot run it: there, set SCORIA_SHADER_COMPILER to a scoria_embed_shader built for the build machine.
function(_scoria_shader_compiler result)
  if(SCORIA_SHADER_COMPILER)
    set(${result} "${SCORIA_SHADER_COMPILER}" PARENT_SCOPE)
    return()
  endif()
  if(NOT TARGET scoria::glsl)
    message(FATAL_ERROR "scoria_add_shaders needs scoria::glsl. Install glslang (glslang-dev, glslang-tools and \
spirv-tools on Debian), or add its prefix to CMAKE_PREFIX_PATH.")
  endif()
  if(NOT TARGET scoria_embed_shader)
    add_executable(scoria_embed_shader EXCLUDE_FROM_ALL "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/sources/embed_shader.cpp")
    target_link_libraries(scoria_embed_shader PRIVATE scoria::glsl scoria::headers)
    if(MINGW)
      target_link_options(scoria_embed_shader PRIVATE -municode)
    endif()
  endif()
  set(${result} scoria_embed_shader PARENT_SCOPE)
endfunction()

# scoria_add_shaders(<target> [SOURCES <file>...] [SNIPPETS <file>...] [NAMESPACE <name>]
#                    [DEFINES <name>[=<value>]...] [INCLUDE_DIRECTORIES <folder>...])
#
# Compiles GLSL compute shaders when <target> is built. blur.comp becomes the header <NAMESPACE>/blur.hpp, on the
# target's include path, with the array NAMESPACE::blur. NAMESPACE defaults to shaders; a::b is the folder a/b.
# SNIPPETS are files with the functions of an Elementwise, an Operator or a Predicate, which takes their array.
function(scoria_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAMESPACE" "SOURCES;SNIPPETS;DEFINES;INCLUDE_DIRECTORIES")
  if(arg_UNPARSED_ARGUMENTS OR NOT (arg_SOURCES OR arg_SNIPPETS))
    message(FATAL_ERROR "scoria_add_shaders: write scoria_add_shaders(${target} SOURCES <file>...).")
  endif()
  if(NOT arg_NAMESPACE)
    set(arg_NAMESPACE shaders)
  endif()
  _scoria_shader_compiler(compiler)

  list(TRANSFORM arg_DEFINES PREPEND -D OUTPUT_VARIABLE flags)
  foreach(folder IN LISTS arg_INCLUDE_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH folder)
    list(APPEND flags "-I${folder}")
  endforeach()
  set(root "${CMAKE_CURRENT_BINARY_DIR}/${target}_shaders")
  string(REPLACE "::" "/" folder "${arg_NAMESPACE}")

  foreach(source IN LISTS arg_SOURCES arg_SNIPPETS)
    set(mode "")
    if(source IN_LIST arg_SNIPPETS)
      set(mode --snippet)
    endif()
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM stem)
    string(MAKE_C_IDENTIFIER "${stem}" name)
    set(header "${root}/${folder}/${name}.hpp")
    add_custom_command(
      OUTPUT "${header}"
      COMMAND "${compiler}" "${source}" "${header}" "${arg_NAMESPACE}" "${name}" ${mode} ${flags}
      DEPENDS "${source}" "${compiler}"
      DEPFILE "${header}.d"
      COMMENT "Compiling the shader ${name}"
      VERBATIM)
    target_sources(${target} PRIVATE "${header}")
  endforeach()
  target_include_directories(${target} PRIVATE "${root}")
endfunction()
