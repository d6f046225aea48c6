cmake_minimum_required(VERSION 3.21...3.25)

file(STRINGS include/scoria/core/version.hpp scoria_version REGEX "^#define SCORIA_VERSION_[A-Z]+ [0-9]+")
list(TRANSFORM scoria_version REPLACE "[^0-9]" "")
list(JOIN scoria_version "." scoria_version)
project(scoria VERSION ${scoria_version}
  DESCRIPTION "GPU compute on Vulkan: sort, scan, FFT and your own kernels" LANGUAGES CXX)

set(scoria_include_dir "${PROJECT_SOURCE_DIR}/include")
set(scoria_hints "${PROJECT_SOURCE_DIR}/.deps/usr")
set(scoria_seeks_mpi ${PROJECT_IS_TOP_LEVEL})
include(cmake/scoria-targets.cmake)

if(NOT TARGET scoria::headers)
  message(FATAL_ERROR "${scoria_headers_missing}")
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT TARGET scoria::scoria)
  message(WARNING "No example can be built. ${scoria_scoria_missing}")
endif()
foreach(component IN ITEMS scoria glsl fft)
  if(NOT TARGET scoria::${component})
    message(STATUS "${scoria_${component}_missing}")
  endif()
endforeach()

# A parent project gets the targets and nothing else.
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
  include(cmake/develop.cmake)
endif()
