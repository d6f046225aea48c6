# One program that every rank runs, with 1 to 4 ranks.

if(NOT TARGET scoria::mpi)
  message(STATUS "Leaving out test_mpi. ${scoria_mpi_missing}")
  return()
endif()

find_library(SCORIA_FFTW_LONG_DOUBLE NAMES libfftw3l.a fftw3l REQUIRED)
add_executable(test_mpi fft.cpp ranks.cpp sort.cpp)
target_link_libraries(test_mpi PRIVATE test_support scoria::mpi "${SCORIA_FFTW_LONG_DOUBLE}")
target_precompile_headers(test_mpi REUSE_FROM test_precompiled)
foreach(ranks RANGE 1 4)
  scoria_add_mpi_test(mpi.${ranks} ${ranks} test_mpi unit)
endforeach()
