cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

set(VERSION 0.1 CACHE STRING "The version to ask for")
set(COMPONENTS "scoria;fft" CACHE STRING "The components to ask for")
set(LIBRARY scoria::scoria CACHE STRING "The target to link")

find_package(scoria ${VERSION} REQUIRED ${COMPONENTS})
find_package(scoria ${VERSION} REQUIRED ${COMPONENTS}) # as when two parts of a project both ask

add_executable(consumer ../consumer.cpp)
target_link_libraries(consumer PRIVATE ${LIBRARY})
if(fft IN_LIST COMPONENTS)
  target_link_libraries(consumer PRIVATE scoria::fft)
  target_compile_definitions(consumer PRIVATE WITH_FFT)
endif()
if(mpi IN_LIST COMPONENTS)
  add_executable(mpi_consumer ../mpi_consumer.cpp)
  target_link_libraries(mpi_consumer PRIVATE ${LIBRARY} scoria::mpi)
endif()
