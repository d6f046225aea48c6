target_compile_definitions(${target} PRIVATE "TEST_PACKAGE_VERSION=\"${PROJECT_VERSION}\"")
