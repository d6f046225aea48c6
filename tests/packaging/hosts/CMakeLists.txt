# Programs that reach Vulkan in their own way, or hold Scoria more than once.
cmake_minimum_required(VERSION 3.21)
project(hosts LANGUAGES CXX)
enable_testing()

add_subdirectory(third_party/scoria)
find_package(Vulkan REQUIRED)

function(add_host name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${ARGN})
  add_test(NAME ${name} COMMAND ${name})
endfunction()

foreach(part IN ITEMS first second)
  add_library(${part}_object OBJECT ${part}.cpp)
  set_target_properties(${part}_object PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_link_libraries(${part}_object PUBLIC scoria::scoria scoria::glsl scoria::fft)
  add_library(${part} SHARED)
  target_link_libraries(${part} PRIVATE ${part}_object)
endforeach()
add_host(two_sources parts.cpp first_object second_object)
add_host(two_libraries parts.cpp first second)

add_host(linked_loader linked_loader.cpp scoria::headers scoria::fft Vulkan::Vulkan)
add_host(own_volk own_volk.cpp scoria::scoria)
add_host(vulkan_hpp vulkan_hpp.cpp scoria::headers Vulkan::Vulkan)
