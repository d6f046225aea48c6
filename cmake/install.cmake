# The installed package: headers, the CMake module with its sources, and pkg-config files. It holds no binary and no
# absolute path, so it can be moved.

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
function(scoria_install_pkg_config name description requires libraries)
  configure_file(cmake/scoria.pc.in package/${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/package/${name}.pc" DESTINATION "${CMAKE_INSTALL_DATADIR}/pkgconfig")
endfunction()

list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE dl_flags)
scoria_install_pkg_config(scoria "${PROJECT_DESCRIPTION}" "" "-pthread ${dl_flags}")
scoria_install_pkg_config(scoria-glsl "Scoria with glslang, for glsl.hpp and fft.hpp" "scoria spirv glslang"
  -lglslang-default-resource-limits)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME "scoria-${PROJECT_VERSION}")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_SOURCE_IGNORE_FILES "/\\.git" "/\\.deps" "/\\.cache/" "^${PROJECT_SOURCE_DIR}/build" "/__pycache__/")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
