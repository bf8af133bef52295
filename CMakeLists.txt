cmake_minimum_required(VERSION 3.22)
project(netbake VERSION 0.1.0 DESCRIPTION "Small neural networks, baked into source code" LANGUAGES C CXX)

option(NETBAKE_BUILD_GENERATOR "Build the netbake tool and netbake::generator" ON)
option(NETBAKE_BUILD_TESTS "Build the tests and the examples" OFF)
option(NETBAKE_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(NETBAKE_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)
option(NETBAKE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_path(NETBAKE_HANA_INCLUDE_DIR boost/hana.hpp REQUIRED)

add_library(netbake_library INTERFACE)
add_library(netbake::netbake ALIAS netbake_library)
target_include_directories(netbake_library INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(netbake_library SYSTEM INTERFACE ${NETBAKE_HANA_INCLUDE_DIR})
target_compile_features(netbake_library INTERFACE cxx_std_20)

include(cmake/compiler_options.cmake)

if(NETBAKE_BUILD_GENERATOR)
    add_subdirectory(generator)
endif()
if(NETBAKE_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(examples/pump)
endif()
