# The reader and the passes after it are compiled again, for coverage; the rest comes from the generator.
find_package(fmt REQUIRED)
find_package(Protobuf REQUIRED)
find_package(ONNX REQUIRED)
file(GLOB onnx_sources CONFIGURE_DEPENDS generator/read/onnx/*.cpp generator/compile/passes/recognise*.cpp)
add_executable(fuzz_onnx tests/fuzz/onnx.cpp ${onnx_sources}
    generator/compile/passes/simplify.cpp generator/core/model/probabilities.cpp)
target_compile_options(fuzz_onnx PRIVATE -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_link_options(fuzz_onnx PRIVATE -fsanitize=fuzzer,address,undefined)
target_link_libraries(fuzz_onnx PRIVATE netbake_internals onnx_proto fmt::fmt)
