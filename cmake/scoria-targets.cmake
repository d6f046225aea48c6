# Defines Scoria's targets, in the checkout and in an installed package alike.
#
# In:  scoria_include_dir, scoria_hints (prefixes to search first), and scoria_seeks_mpi.
# Out: scoria::headers, scoria::scoria, scoria::glsl, scoria::fft and scoria::mpi. For each whose dependencies are
#      absent, scoria_<name>_missing says what to install.
#
# The targets are imported, so a library that links them can be exported without exporting Scoria. What is compiled
# once (sources/) is compiled by the consumer's toolchain, which keeps the package free of binaries.

include("${CMAKE_CURRENT_LIST_DIR}/scoria-shaders.cmake")

function(_scoria_add_target name)
  add_library(scoria::${name} INTERFACE IMPORTED GLOBAL)
  target_link_libraries(scoria::${name} INTERFACE ${ARGN})
endfunction()

# Hidden symbols keep volk's vk* variables and VkFFT out of the exports of a shared library.
function(_scoria_add_compiled name)
  add_library(scoria_${name} STATIC EXCLUDE_FROM_ALL "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/sources/${name}.cpp")
  set_target_properties(scoria_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
  target_link_libraries(scoria_${name} PRIVATE scoria::common)
  # Unoptimised, each inline function is a section, and every link would spend a minute on them.
  if(MINGW)
    target_compile_options(scoria_${name} PRIVATE "$<$<CONFIG:Debug>:-O1>")
  endif()
endfunction()

# Reports the reason to the includer and leaves the calling function.
macro(_scoria_give_up name reason)
  set(scoria_${name}_missing "scoria::${name} is not available: ${reason}" PARENT_SCOPE)
  return()
endmacro()

function(_scoria_define_headers)
  if(NOT TARGET Vulkan::Headers AND NOT SCORIA_VULKAN_INCLUDE_DIR)
    find_package(VulkanHeaders CONFIG QUIET)
  endif()
  if(TARGET Vulkan::Headers)
    set(vulkan Vulkan::Headers)
  else()
    find_path(SCORIA_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include)
    mark_as_advanced(SCORIA_VULKAN_INCLUDE_DIR)
    if(NOT SCORIA_VULKAN_INCLUDE_DIR)
      _scoria_give_up(headers "the Vulkan headers were not found. Install them (libvulkan-dev on Debian), or set \
SCORIA_VULKAN_INCLUDE_DIR to the folder that holds vulkan/.")
    endif()
    _scoria_add_target(vulkan)
    target_include_directories(scoria::vulkan INTERFACE "${SCORIA_VULKAN_INCLUDE_DIR}")
    set(vulkan scoria::vulkan)
  endif()
  find_package(Threads REQUIRED)

  _scoria_add_target(common ${vulkan} Threads::Threads ${CMAKE_DL_LIBS})
  if(scoria_IS_TOP_LEVEL)
    # An imported target's include folders are system ones, in which the compiler would hide our own warnings.
    target_compile_options(scoria::common INTERFACE "-I${scoria_include_dir}")
  else()
    target_include_directories(scoria::common INTERFACE "${scoria_include_dir}")
  endif()
  target_compile_features(scoria::common INTERFACE cxx_std_20)
  # Each inline function is a section, and an ordinary Windows object has too few for the definitions.
  if(MSVC)
    target_compile_options(scoria::common INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:/bigobj>")
  elseif(MINGW)
    target_compile_options(scoria::common INTERFACE "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wa,-mbig-obj>")
  endif()

  _scoria_add_target(headers scoria::common)
  target_compile_definitions(scoria::headers INTERFACE SCORIA_NO_VOLK)
endfunction()

function(_scoria_define_scoria)
  if(TARGET volk::volk)
    set(volk volk::volk)
  elseif(TARGET volk)
    set(volk volk)
  else()
    # volk.c tells this volk from GNU Radio's library of the same name.
    find_path(SCORIA_VOLK_DIR volk.c HINTS ${scoria_hints} ENV VULKAN_SDK PATH_SUFFIXES include include/volk)
    mark_as_advanced(SCORIA_VOLK_DIR)
    if(NOT EXISTS "${SCORIA_VOLK_DIR}/volk.c")
      _scoria_give_up(scoria "volk was not found. Install it (libvulkan-volk-dev on Debian), set SCORIA_VOLK_DIR to \
the folder that holds volk.h and volk.c, or link scoria::headers.")
    endif()
    _scoria_add_compiled(volk)
    target_include_directories(scoria_volk SYSTEM PUBLIC "${SCORIA_VOLK_DIR}")
    set(volk scoria_volk)
  endif()
  # The loader reaches the library as a default argument, so the library itself needs none.
  _scoria_add_compiled(library)
  target_compile_definitions(scoria_library PRIVATE SCORIA_NO_VOLK SCORIA_COMPILED)
  _scoria_add_target(scoria scoria::common scoria_library ${volk})
  target_compile_definitions(scoria::scoria INTERFACE VK_NO_PROTOTYPES SCORIA_COMPILED)
endfunction()

function(_scoria_define_glsl)
  if(NOT TARGET glslang::glslang)
    find_package(Threads REQUIRED) # glslang 12 links Threads::Threads without finding it
    find_package(glslang CONFIG QUIET)
  endif()
  if(NOT TARGET glslang::glslang)
    _scoria_give_up(glsl "glslang was not found. Install it (glslang-dev, glslang-tools and spirv-tools on Debian), \
or add its prefix to CMAKE_PREFIX_PATH.")
  endif()
  # Debian 13's names SPIRV-Tools-opt as a bare library, and leaves out the one that this needs in turn.
  get_target_property(needed glslang::glslang INTERFACE_LINK_LIBRARIES)
  if(";${needed};" MATCHES ";SPIRV-Tools-opt;" AND NOT TARGET SPIRV-Tools-opt)
    find_package(SPIRV-Tools-opt CONFIG QUIET)
  endif()
  set(glslang glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits)
  _scoria_add_compiled(glsl)
  target_link_libraries(scoria_glsl PRIVATE ${glslang})
  target_compile_definitions(scoria_glsl PRIVATE SCORIA_NO_VOLK SCORIA_GLSL_COMPILED)
  # glslang is built without type information, so a user's -fsanitize=undefined would not link.
  target_compile_options(scoria_glsl PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-fno-sanitize=vptr>")
  _scoria_add_target(glsl scoria::common scoria_glsl ${glslang})
  target_compile_definitions(scoria::glsl INTERFACE SCORIA_GLSL_COMPILED)
endfunction()

function(_scoria_define_fft)
  set(advice "Install VkFFT 1.3.4 or later (on Debian 12, libvkfft-dev from bookworm-backports), or set \
SCORIA_VKFFT_DIR to the folder that holds its vkFFT.h.")
  if(NOT TARGET scoria::glsl)
    _scoria_give_up(fft "it needs scoria::glsl. ${scoria_glsl_missing}")
  endif()
  # Not cached, so that installing a newer VkFFT is enough to recover from a refusal.
  if(SCORIA_VKFFT_DIR)
    set(scoria_vkfft_dir "${SCORIA_VKFFT_DIR}")
  endif()
  find_path(scoria_vkfft_dir vkFFT.h HINTS ${scoria_hints} PATH_SUFFIXES include include/VkFFT include/vkFFT NO_CACHE)
  if(NOT EXISTS "${scoria_vkfft_dir}/vkFFT.h")
    _scoria_give_up(fft "vkFFT.h was not found. ${advice}")
  endif()
  file(READ "${scoria_vkfft_dir}/vkFFT.h" header)
  string(REGEX MATCH "VkFFTGetVersion\\([a-z]*\\)[^0-9]*([0-9]+)" version "${header}")
  if(NOT CMAKE_MATCH_1 GREATER_EQUAL 10304)
    _scoria_give_up(fft "the VkFFT in ${scoria_vkfft_dir} is too old (version ${CMAKE_MATCH_1}). ${advice}")
  endif()

  _scoria_add_target(vkfft scoria::glsl)
  target_include_directories(scoria::vkfft INTERFACE "${scoria_vkfft_dir}")

  _scoria_add_compiled(fft)
  target_sources(scoria_fft PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/sources/vkfft.cpp")
  target_link_libraries(scoria_fft PRIVATE scoria::vkfft)
  if(TARGET scoria_library)
    target_link_libraries(scoria_fft PRIVATE scoria_library)
    target_compile_definitions(scoria_fft PRIVATE SCORIA_COMPILED)
  endif()
  target_compile_definitions(scoria_fft PRIVATE SCORIA_NO_VOLK SCORIA_FFT_COMPILED)
  # For a large prime, VkFFT reads past a table into the same allocation, where any value gives a right plan.
  target_compile_options(scoria_fft PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang,AppleClang>:-fno-sanitize=bounds>")
  _scoria_add_target(fft scoria::glsl scoria_fft)
  target_compile_definitions(scoria::fft INTERFACE SCORIA_FFT_COMPILED)
endfunction()

# Finding MPI runs the compiler and fills the cache, which a project that does not ask for it is spared.
function(_scoria_define_mpi)
  if(NOT TARGET scoria::fft)
    _scoria_give_up(mpi "it needs scoria::fft. ${scoria_fft_missing}")
  endif()
  if(scoria_seeks_mpi AND NOT TARGET MPI::MPI_CXX)
    find_package(MPI QUIET COMPONENTS CXX)
  endif()
  if(NOT TARGET MPI::MPI_CXX)
    _scoria_give_up(mpi "MPI was not found. Install it (libopenmpi-dev and openmpi-bin on Debian), or set MPI_HOME.")
  endif()
  _scoria_add_target(mpi scoria::fft MPI::MPI_CXX)
endfunction()

if(NOT TARGET scoria::headers)
  _scoria_define_headers()
endif()
if(TARGET scoria::headers)
  foreach(scoria_component IN ITEMS scoria glsl fft mpi)
    if(NOT TARGET scoria::${scoria_component})
      cmake_language(CALL _scoria_define_${scoria_component})
    endif()
  endforeach()
endif()
