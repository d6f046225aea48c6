# The tests of an optional library are built where that library is found.
function(scoria_leave_out library)
  message(STATUS "test_interop leaves out its tests of ${library}, which was not found")
  list(TRANSFORM ARGN PREPEND "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/")
  set_source_files_properties(${ARGN} PROPERTIES HEADER_FILE_ONLY ON)
endfunction()

# vma.cpp steers its includes with macros.
set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)

find_path(SCORIA_VMA_DIR vk_mem_alloc.h HINTS "${PROJECT_SOURCE_DIR}/.deps/conda" PATH_SUFFIXES include/vma vma)
if(SCORIA_VMA_DIR)
  target_include_directories(${target} SYSTEM PRIVATE "${SCORIA_VMA_DIR}")
else()
  scoria_leave_out(VulkanMemoryAllocator vma.cpp)
endif()

find_package(CUDAToolkit QUIET)
if(TARGET CUDA::cudart_static)
  target_link_libraries(${target} PRIVATE CUDA::cudart_static)

  add_library(fake_cuda SHARED interop/contexts/fake_cuda.cpp)
  set_target_properties(fake_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/fake_cuda")
  target_include_directories(fake_cuda SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
  add_executable(test_cuda_contexts interop/contexts/main.cpp)
  target_link_libraries(test_cuda_contexts PRIVATE fake_cuda test_support Catch2::Catch2WithMain)
  scoria_add_test_run(interop.cuda_contexts test_cuda_contexts)
else()
  scoria_leave_out(CUDA cuda.cpp)
endif()

if(NOT SCORIA_VMA_DIR AND NOT TARGET CUDA::cudart_static)
  set_tests_properties(interop PROPERTIES DISABLED ON)
endif()
