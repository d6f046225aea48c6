# The installed package: headers, the CMake module with its sources, and pkg-config files. It holds no binary and no
# path to itself, so it can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(config_dir "${CMAKE_INSTALL_DATADIR}/cmake/scoria")
configure_package_config_file(cmake/scoria-config.cmake.in package/scoria-config.cmake
  INSTALL_DESTINATION "${config_dir}" PATH_VARS CMAKE_INSTALL_INCLUDEDIR NO_SET_AND_CHECK_MACRO
  NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(package/scoria-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)

install(DIRECTORY include/ TYPE INCLUDE)
install(DIRECTORY cmake/sources DESTINATION "${config_dir}")
install(FILES cmake/scoria-targets.cmake cmake/scoria-shaders.cmake "${PROJECT_BINARY_DIR}/package/scoria-config.cmake"
  "${PROJECT_BINARY_DIR}/package/scoria-config-version.cmake" DESTINATION "${config_dir}")
install(FILES LICENSE TYPE DOC)

file(RELATIVE_PATH pc_to_include "${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
function(scoria_install_pkg_config name description requires includes libraries)
  configure_file(cmake/scoria.pc.in package/${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/package/${name}.pc" DESTINATION "${CMAKE_INSTALL_DATADIR}/pkgconfig")
endfunction()

list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE dl_flags)
scoria_install_pkg_config(scoria "${PROJECT_DESCRIPTION}" "" "" "-pthread ${dl_flags}")

# Only some distributions give glslang pkg-config files. Without them, this names the glslang that CMake has found.
function(scoria_install_glsl_pkg_config)
  set(requires "scoria spirv glslang SPIRV-Tools")
  set(libraries -lglslang-default-resource-limits)
  if(TARGET glslang::glslang)
    get_target_property(library glslang::glslang LOCATION)
    cmake_path(GET library PARENT_PATH folder)
  endif()
  if(library AND NOT EXISTS "${folder}/pkgconfig/glslang.pc")
    set(requires scoria)
    get_target_property(headers glslang::glslang INTERFACE_INCLUDE_DIRECTORIES)
    list(TRANSFORM headers REPLACE "(.+)" " \"-I\\1\"")
    string(CONCAT includes ${headers})
    set(libraries "\"-L${folder}\"")
    # Its releases and builds divide it differently.
    foreach(name IN ITEMS glslang-default-resource-limits SPIRV glslang MachineIndependent GenericCodeGen OSDependent
                          OGLCompiler SPIRV-Tools-opt SPIRV-Tools)
      find_library(${name}_file ${name} PATHS "${folder}" NO_DEFAULT_PATH NO_CACHE)
      if(${name}_file)
        string(APPEND libraries " -l${name}")
      endif()
    endforeach()
  endif()
  scoria_install_pkg_config(scoria-glsl "Scoria with glslang, for glsl.hpp and fft.hpp" "${requires}" "${includes}"
    "${libraries}")
endfunction()
scoria_install_glsl_pkg_config()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME "scoria-${PROJECT_VERSION}")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_SOURCE_IGNORE_FILES "/\\.git" "/\\.deps" "/\\.cache/" "^${PROJECT_SOURCE_DIR}/build" "/__pycache__/")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
