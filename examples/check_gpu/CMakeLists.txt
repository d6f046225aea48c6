scoria_add_example(check_gpu --seconds 1 --cache "${CMAKE_CURRENT_BINARY_DIR}/cache")
if(TEST example.check_gpu)
  set_tests_properties(example.check_gpu PROPERTIES
                       PASS_REGULAR_EXPRESSION "Rows\n.*are kept in the cache.*All results were right")
endif()
