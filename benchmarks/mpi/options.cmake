# The ranks are a program of their own, so that scoria_bench runs where there is no MPI.
if(TARGET scoria::mpi)
  add_executable(scoria_bench_ranks mpi/ranks/main.cpp)
  target_include_directories(scoria_bench_ranks PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(scoria_bench_ranks PRIVATE scoria::scoria scoria::mpi scoria_warnings)
  add_dependencies(${target} scoria_bench_ranks)
  configure_file("${PROJECT_SOURCE_DIR}/scripts/run-ranks" "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/run-ranks" COPYONLY)
endif()
