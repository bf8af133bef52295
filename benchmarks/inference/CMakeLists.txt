find_package(Eigen3 3.4 REQUIRED NO_MODULE)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(inference_benchmark ${sources})
target_link_libraries(inference_benchmark PRIVATE benchmark_support ${CMAKE_DL_LIBS})
target_compile_definitions(inference_benchmark PRIVATE
    NETBAKE_WORKSHOP="${CMAKE_CURRENT_BINARY_DIR}/workshop"
    NETBAKE_CONTENDERS="${CMAKE_CURRENT_SOURCE_DIR}/contenders"
    "NETBAKE_CONTENDER_INCLUDES=\"-I'${PROJECT_SOURCE_DIR}/include' -I'${CMAKE_CURRENT_SOURCE_DIR}/contenders' \
-idirafter '${NETBAKE_HANA_INCLUDE_DIR}' -isystem '${EIGEN3_INCLUDE_DIR}'\"")

if(NETBAKE_BUILD_TESTS)
    add_test(NAME benchmarks/inference COMMAND inference_benchmark 3-5-2:tansig:softmax --flags=-O0 --rounds 1)

    # The benchmark compiles the contenders itself. This target shows them to clang-tidy, for the pump's shape.
    file(GLOB contenders CONFIGURE_DEPENDS contenders/*.cpp)
    find_path(NETBAKE_ONNXRUNTIME_INCLUDE_DIR onnxruntime_cxx_api.h PATH_SUFFIXES onnxruntime/core/session)
    if(NOT NETBAKE_ONNXRUNTIME_INCLUDE_DIR)
        list(FILTER contenders EXCLUDE REGEX "onnxruntime.cpp$")
    endif()
    add_library(inference_contenders OBJECT EXCLUDE_FROM_ALL ${contenders})
    target_link_libraries(inference_contenders PRIVATE netbake::netbake Eigen3::Eigen)
    target_include_directories(inference_contenders SYSTEM PRIVATE
        $<$<BOOL:${NETBAKE_ONNXRUNTIME_INCLUDE_DIR}>:${NETBAKE_ONNXRUNTIME_INCLUDE_DIR}>)
    target_compile_definitions(inference_contenders PRIVATE
        SCALAR=float "LAYERS={3,10,netbake::activation::tansig},{10,1}"
        IN_BATCH=true MODEL=pump MODEL_HEADER="${PROJECT_BINARY_DIR}/examples/pump/pump.hpp")
endif()
