# Scoria as other projects meet it. These tests run their own compilers, so they belong to no particular build.

get_target_property(vkfft scoria::vkfft INTERFACE_INCLUDE_DIRECTORIES)
function(scoria_add_building_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS building TIMEOUT 1200
    ENVIRONMENT "JOBS=1;CCACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/ccache;VKFFT_DIR=${vkfft}")
endfunction()

foreach(way IN ITEMS moved_prefix archive refusals subdirectory fetch_content compiler_line pkg_config hosts)
  scoria_add_building_test(packaging.${way} "${CMAKE_CURRENT_SOURCE_DIR}/run" ${way})
endforeach()
# The first of each kind fills the cache for the others: see run.
set_tests_properties(packaging.archive PROPERTIES DEPENDS packaging.moved_prefix)
set_tests_properties(packaging.fetch_content packaging.hosts PROPERTIES DEPENDS packaging.subdirectory)
foreach(toolchain IN ITEMS gcc clang)
  scoria_add_building_test(headers.${toolchain} "${PROJECT_SOURCE_DIR}/scripts/check-headers" ${toolchain})
endforeach()
scoria_add_building_test(docs.samples "${PROJECT_SOURCE_DIR}/scripts/check-samples")
