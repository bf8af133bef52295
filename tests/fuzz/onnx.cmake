# The reader and its passes are compiled again, for coverage; the rest comes from the generator.
find_package(Protobuf REQUIRED)
find_package(ONNX REQUIRED)
file(GLOB onnx_sources CONFIGURE_DEPENDS generator/onnx/*.cpp)
list(FILTER onnx_sources EXCLUDE REGEX "/writer\\.cpp$")
add_executable(fuzz_onnx tests/fuzz/onnx.cpp ${onnx_sources}
    generator/model/evaluate.cpp generator/passes/recognise.cpp generator/passes/simplify.cpp)
target_include_directories(fuzz_onnx PRIVATE generator)
target_compile_options(fuzz_onnx PRIVATE -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_link_options(fuzz_onnx PRIVATE -fsanitize=fuzzer,address,undefined)
target_link_libraries(fuzz_onnx PRIVATE netbake::generator onnx_proto fmt::fmt)
