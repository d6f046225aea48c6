cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(scoria GIT_REPOSITORY "${URL}" GIT_TAG "${TAG}" SOURCE_DIR "${PROJECT_SOURCE_DIR}/third_party/scoria")
FetchContent_MakeAvailable(scoria)

add_executable(consumer ../consumer.cpp)
target_link_libraries(consumer PRIVATE scoria::scoria scoria::fft)
target_compile_definitions(consumer PRIVATE WITH_FFT)
