# One program, scoria_bench. Each folder beside harness/ is a topic: its .cpp files register cases, its .cu files hold
# their CUDA peers, and its options.cmake, if any, adds libraries to ${target}.

set(target scoria_bench)
scoria_source_folders(all_topics)
list(REMOVE_ITEM all_topics harness)
set(SCORIA_BENCH_TOPICS "" CACHE STRING "The folders of benchmarks/ to build (default: all)")
option(SCORIA_BENCH_CUDA "Build the CUDA peers if a CUDA toolkit is found" ON)

set(topics ${all_topics})
if(SCORIA_BENCH_TOPICS)
  set(topics ${SCORIA_BENCH_TOPICS})
endif()

set(with_cuda OFF)
if(SCORIA_BENCH_CUDA)
  find_package(CUDAToolkit QUIET)
  if(CUDAToolkit_NVCC_EXECUTABLE)
    set(with_cuda ON)
    set(CMAKE_CUDA_COMPILER "${CUDAToolkit_NVCC_EXECUTABLE}" CACHE FILEPATH "The CUDA compiler")
    set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "The GPUs to compile the peers for; newer ones use the PTX")
    enable_language(CUDA)
  endif()
endif()
message(STATUS "Benchmark topics: ${topics}; CUDA peers: ${with_cuda}")

add_executable(${target})
target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(${target} PRIVATE SCORIA_BENCH_CUDA=$<BOOL:${with_cuda}>)
find_package(Threads REQUIRED)
target_link_libraries(${target} PRIVATE scoria::scoria scoria_warnings Threads::Threads)

if(with_cuda)
  # The peers see none of Scoria, so they are compiled again only when they change.
  add_library(scoria_bench_peers OBJECT)
  target_include_directories(scoria_bench_peers PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
  target_compile_definitions(scoria_bench_peers PRIVATE SCORIA_BENCH_CUDA=1)
  set_target_properties(scoria_bench_peers PROPERTIES CUDA_STANDARD 17)
  target_link_libraries(${target} PRIVATE scoria_bench_peers CUDA::cudart_static)
endif()

foreach(folder IN ITEMS harness ${topics})
  if(NOT IS_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/${folder}")
    message(FATAL_ERROR "SCORIA_BENCH_TOPICS names \"${folder}\", but the topics are: ${all_topics}.")
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  target_sources(${target} PRIVATE ${sources})
  if(with_cuda)
    file(GLOB peers CONFIGURE_DEPENDS ${folder}/*.cu)
    target_sources(scoria_bench_peers PRIVATE ${peers})
  endif()
  include(${folder}/options.cmake OPTIONAL)
endforeach()

execute_process(COMMAND git describe --always --dirty WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
                OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
set_source_files_properties(harness/report.cpp PROPERTIES COMPILE_DEFINITIONS "SCORIA_COMMIT=\"${commit}\"")
