# Tests, examples and benchmarks: only when Scoria is the top-level project.

find_package(Catch2 3 CONFIG QUIET HINTS ${scoria_hints})
set(can_test OFF)
if(Catch2_FOUND AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(can_test ON)
endif()
option(SCORIA_BUILD_TESTS "Build the tests (default: on Linux, when Catch2 3 is found)" ${can_test})
option(SCORIA_BUILD_EXAMPLES "Build the examples whose dependencies are found" ON)
option(SCORIA_BUILD_CUDA_EXAMPLE "Build examples/cuda_interop, with nvcc 12 or later" OFF)
option(SCORIA_BUILD_BENCHMARKS "Build the benchmark" OFF)
option(SCORIA_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# Linked into every program of the project.
add_library(scoria_warnings INTERFACE)
target_compile_options(scoria_warnings INTERFACE
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-Wall;-Wextra;-Wpedantic;-Wconversion>"
  "$<$<AND:$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>,$<BOOL:${SCORIA_WERROR}>>:-Werror>")

# Lists the current folder's subfolders that hold sources or a CMakeLists.txt.
function(scoria_source_folders result)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.cpp */CMakeLists.txt)
  list(TRANSFORM files REPLACE "/.*" "")
  list(REMOVE_DUPLICATES files)
  set(${result} ${files} PARENT_SCOPE)
endfunction()

function(scoria_add_mpi_test name ranks target label)
  add_test(NAME ${name} COMMAND "${PROJECT_SOURCE_DIR}/scripts/run-ranks" ${ranks} $<TARGET_FILE:${target}>)
  set_tests_properties(${name} PROPERTIES LABELS ${label} TIMEOUT 600 PROCESSORS ${ranks}
    ENVIRONMENT "MPIEXEC=${MPIEXEC_EXECUTABLE}")
endfunction()

if(SCORIA_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(SCORIA_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(SCORIA_BUILD_BENCHMARKS AND EXISTS "${PROJECT_SOURCE_DIR}/benchmarks/CMakeLists.txt")
  add_subdirectory(benchmarks)
endif()
