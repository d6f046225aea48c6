find_path(SCORIA_STB_DIR stb_image_write.h PATH_SUFFIXES stb)
if(NOT SCORIA_STB_DIR)
  message(STATUS "Leaving out example_splat_order, which needs stb (libstb-dev on Debian)")
  return()
endif()

scoria_add_example(splat_order --validate)
if(NOT TARGET example_splat_order)
  return()
endif()
target_include_directories(example_splat_order SYSTEM PRIVATE "${SCORIA_STB_DIR}")

if(SCORIA_BUILD_TESTS)
  # With these expressions CTest ignores the exit status, so they cover each way to fail.
  add_test(NAME example.splat_order.overflow COMMAND example_splat_order --validate --keys 1000 overflow.png)
  set_tests_properties(example.splat_order.overflow PROPERTIES LABELS examples TIMEOUT 300
    PASS_REGULAR_EXPRESSION "overflow the room for 1000\\..*Wrote overflow.png" FAIL_REGULAR_EXPRESSION "WRONG|Vulkan:")
endif()
