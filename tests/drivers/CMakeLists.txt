# Scoria's kernels before the compilers of GPUs that are not here. What these tests find does not depend on lavapipe or
# the sanitizers, so they have a label of their own.

file(GLOB_RECURSE headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/scoria/*.hpp")
list(FILTER headers INCLUDE REGEX "/generated/[^/]+$")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
foreach(header IN LISTS headers)
  cmake_path(GET header STEM shader)
  file(STRINGS "${header}" lines REGEX "^inline constinit PackedSpirv ")
  string(REGEX MATCHALL "PackedSpirv [a-z0-9_]+" variants "${lines}")
  list(TRANSFORM variants REPLACE "PackedSpirv (.+)" "    {\"${shader}\", \"\\1\", detail::spirv::\\1},\n")
  string(APPEND includes "#include \"${header}\"\n")
  string(APPEND rows ${variants})
endforeach()
configure_file(shipped_modules.cpp.in shipped_modules.cpp @ONLY)

add_executable(test_drivers amd.cpp dry_run.cpp moltenvk.cpp ../faults/workloads.cpp
  "${CMAKE_CURRENT_BINARY_DIR}/shipped_modules.cpp")
set_target_properties(test_drivers PROPERTIES ${unity})
target_link_libraries(test_drivers PRIVATE test_support scoria::fft Catch2::Catch2WithMain)
target_precompile_headers(test_drivers REUSE_FROM test_precompiled)
scoria_add_shaders(test_drivers SNIPPETS ../faults/snippets/add_triples.glsl NAMESPACE snippets)

foreach(driver IN ITEMS amd moltenvk)
  add_test(NAME drivers.${driver} COMMAND test_drivers [${driver}])
  set_tests_properties(drivers.${driver} PROPERTIES LABELS drivers TIMEOUT 900 SKIP_RETURN_CODE 4
    ENVIRONMENT "PATH=${PROJECT_SOURCE_DIR}/.deps/bin:$ENV{PATH}")
endforeach()
