# Only the sources that the readers need are compiled.
find_package(fmt REQUIRED)
find_package(ZLIB REQUIRED)
file(GLOB matlab_sources CONFIGURE_DEPENDS generator/matlab/*.cpp)
add_executable(fuzz_matlab tests/fuzz/matlab.cpp ${matlab_sources}
    generator/model/graph.cpp generator/passes/simplify.cpp generator/support/text.cpp)
target_include_directories(fuzz_matlab PRIVATE generator)
target_compile_options(fuzz_matlab PRIVATE -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_link_options(fuzz_matlab PRIVATE -fsanitize=fuzzer,address,undefined)
target_link_libraries(fuzz_matlab PRIVATE netbake::netbake fmt::fmt ZLIB::ZLIB)
