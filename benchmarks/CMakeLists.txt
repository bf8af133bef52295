find_package(CLI11 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)

add_library(benchmark_support STATIC support/cases.cpp support/workshop.cpp)
target_include_directories(benchmark_support PUBLIC .)
target_link_libraries(benchmark_support PUBLIC netbake_internals CLI11::CLI11 fmt::fmt ${CMAKE_DL_LIBS})
target_compile_definitions(benchmark_support PRIVATE
    "NETBAKE_CONTENDER_INCLUDES=\"-I'${PROJECT_SOURCE_DIR}/include' -I'${CMAKE_CURRENT_SOURCE_DIR}/inference/contenders' \
-idirafter '${NETBAKE_HANA_INCLUDE_DIR}' -isystem '${EIGEN3_INCLUDE_DIR}'\"")

find_path(NETBAKE_ONNXRUNTIME_INCLUDE_DIR onnxruntime_cxx_api.h PATH_SUFFIXES onnxruntime/core/session)

# add_benchmark(FOLDER ARGUMENTS_FOR_A_QUICK_TEST...)
function(add_benchmark name)
    file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
    add_executable(${name}_benchmark ${sources})
    set_target_properties(${name}_benchmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_link_libraries(${name}_benchmark PRIVATE benchmark_support)
    target_compile_definitions(${name}_benchmark PRIVATE
        NETBAKE_WORKSHOP="${CMAKE_CURRENT_BINARY_DIR}/${name}/workshop"
        NETBAKE_CONTENDERS="${CMAKE_CURRENT_SOURCE_DIR}/${name}/contenders")
    if(NOT NETBAKE_BUILD_TESTS)
        return()
    endif()
    add_test(NAME benchmarks/${name} COMMAND ${name}_benchmark ${ARGN})

    # A benchmark compiles its contenders itself. This target shows them to clang-tidy, for the pump's shape.
    file(GLOB contenders CONFIGURE_DEPENDS ${name}/contenders/*.cpp)
    if(NOT contenders)
        return()
    endif()
    if(NOT NETBAKE_ONNXRUNTIME_INCLUDE_DIR)
        list(FILTER contenders EXCLUDE REGEX "onnxruntime.cpp$")
    endif()
    add_library(${name}_contenders OBJECT EXCLUDE_FROM_ALL ${contenders})
    target_link_libraries(${name}_contenders PRIVATE netbake::netbake Eigen3::Eigen)
    target_include_directories(${name}_contenders SYSTEM PRIVATE
        $<$<BOOL:${NETBAKE_ONNXRUNTIME_INCLUDE_DIR}>:${NETBAKE_ONNXRUNTIME_INCLUDE_DIR}>)
    target_compile_definitions(${name}_contenders PRIVATE
        SCALAR=$<IF:$<STREQUAL:${name},training>,double,float> "LAYERS={3,10,netbake::activation::tansig},{10,1}"
        IN_BATCH=true MODEL=pump MODEL_HEADER="${PROJECT_BINARY_DIR}/examples/pump/netbake-models/pump_example/pump.hpp")
endfunction()

add_benchmark(inference 3-5-2:tansig:softmax --flags=-O0 --rounds 1)
add_benchmark(training 2-3-2x40 --flags=-O0 --rounds 1)
add_benchmark(microcontroller 3-5-2:tansig:softmax)
target_compile_definitions(microcontroller_benchmark PRIVATE
    NETBAKE_BOARD="${PROJECT_SOURCE_DIR}/examples/cortex_m"
    NETBAKE_FIRMWARE="${CMAKE_CURRENT_SOURCE_DIR}/microcontroller/firmware")
