find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

add_library(benchmark_support INTERFACE)
target_include_directories(benchmark_support INTERFACE . ${PROJECT_SOURCE_DIR}/generator)
target_link_libraries(benchmark_support INTERFACE netbake::generator CLI11::CLI11 fmt::fmt)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_subdirectory(inference)
