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
else()
  scoria_leave_out(CUDA cuda.cpp)
endif()
