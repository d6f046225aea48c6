# Compiled so that they stay current; scripts/fuzz links them with libFuzzer and runs them.
add_library(fuzz_targets OBJECT cache_file.cpp reflection.cpp)
target_link_libraries(fuzz_targets PRIVATE test_precompiled)
target_precompile_headers(fuzz_targets REUSE_FROM test_precompiled)
