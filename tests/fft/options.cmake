# Static, so that the program can be copied to a machine with a GPU.
find_library(SCORIA_FFTW_LONG_DOUBLE NAMES libfftw3l.a fftw3l REQUIRED)
target_link_libraries(${target} PRIVATE scoria::fft "${SCORIA_FFTW_LONG_DOUBLE}")

# A locale with a decimal comma, made here so that the system need not have one.
set(locales "${CMAKE_CURRENT_BINARY_DIR}/locales")
target_compile_definitions(${target} PRIVATE "TEST_LOCALES=\"${locales}\"")
if(NOT EXISTS "${locales}/de_DE.UTF-8")
  file(MAKE_DIRECTORY "${locales}")
  execute_process(COMMAND localedef -i de_DE -f UTF-8 "${locales}/de_DE.UTF-8")
endif()
