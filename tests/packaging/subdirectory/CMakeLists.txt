# A parent with its own Vulkan-Headers, volk and glslang, which checks that Scoria uses them and changes nothing.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C CXX)
enable_testing()

find_path(vulkan_dir vulkan/vulkan.h REQUIRED)
add_library(Vulkan-Headers INTERFACE)
add_library(Vulkan::Headers ALIAS Vulkan-Headers)
target_include_directories(Vulkan-Headers INTERFACE "${vulkan_dir}")
target_compile_definitions(Vulkan-Headers INTERFACE PARENT_HEADERS)

find_path(volk_dir volk.c REQUIRED)
add_library(volk STATIC "${volk_dir}/volk.c")
target_include_directories(volk SYSTEM PUBLIC "${volk_dir}")
target_compile_definitions(volk INTERFACE PARENT_VOLK)

find_package(Threads REQUIRED)
find_package(glslang CONFIG REQUIRED)
set(CMAKE_DISABLE_FIND_PACKAGE_glslang ON) # so Scoria has only the targets

function(describe_settings result)
  get_property(names DIRECTORY PROPERTY CACHE_VARIABLES)
  foreach(name IN LISTS names)
    get_property(type CACHE ${name} PROPERTY TYPE)
    if(type MATCHES "BOOL|STRING")
      string(APPEND text "${name}=$CACHE{${name}}\n")
    endif()
  endforeach()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

describe_settings(before)
add_subdirectory(third_party/scoria)
describe_settings(after)
if(NOT before STREQUAL after)
  message(FATAL_ERROR "Scoria changed the parent's options from\n${before}\nto\n${after}")
endif()
foreach(target IN ITEMS common headers scoria glsl fft)
  get_property(flags TARGET scoria::${target} PROPERTY INTERFACE_COMPILE_OPTIONS)
  if(flags)
    message(FATAL_ERROR "scoria::${target} passes on ${flags}")
  endif()
endforeach()
if(TARGET scoria_volk)
  message(FATAL_ERROR "Scoria compiles a second volk")
endif()

file(CONFIGURE OUTPUT flags.cpp CONTENT [[
#if !defined(PARENT_HEADERS) || !defined(PARENT_VOLK)
#error "Scoria does not link the parent's targets"
#endif
int narrow(long value) { return value; }  // fails if Scoria passes on its own -Wconversion
]])
add_executable(consumer ../consumer.cpp "${CMAKE_CURRENT_BINARY_DIR}/flags.cpp")
target_link_libraries(consumer PRIVATE scoria::scoria scoria::fft)
target_compile_definitions(consumer PRIVATE WITH_FFT)
