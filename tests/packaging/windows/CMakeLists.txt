cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

set(CMAKE_DISABLE_FIND_PACKAGE_glslang ON) # the build machine's is for Linux
add_subdirectory(third_party/scoria)
get_property(flags TARGET scoria::common PROPERTY INTERFACE_COMPILE_OPTIONS)
if(NOT flags MATCHES "-mbig-obj")
  message(FATAL_ERROR "An unoptimised file with Scoria's definitions would have too many sections")
endif()
add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE scoria::scoria)
