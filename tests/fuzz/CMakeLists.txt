# A libFuzzer program for each reader of untrusted files. The tests run each one briefly, from a fixed seed.
# For a long run, give it a folder of sample files, to which it adds those that reach new code:
#
#     mkdir corpus && cp tests/formats/matlab/* corpus && build/tests/fuzz/fuzz_matlab corpus

if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    message(FATAL_ERROR "NETBAKE_BUILD_FUZZERS needs Clang, which brings libFuzzer.")
endif()

# The fuzzers use the ordinary generator, so nothing is compiled twice. Only the readers count what they reach, because
# the counters would slow training. In the other programs, the sanitizers' run-time library ignores them.
target_compile_options(netbake_read PRIVATE -fsanitize=fuzzer-no-link)

# add_fuzzer(NAME RUNS SAMPLE_GLOB...), with globs from the project's root. RUNS is how many inputs its test tries.
function(add_fuzzer name runs)
    add_executable(fuzz_${name} ${name}.cpp)
    target_link_libraries(fuzz_${name} PRIVATE netbake_internals)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)

    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE globs)
    file(GLOB samples CONFIGURE_DEPENDS ${globs})
    if(NOT samples)
        message(FATAL_ERROR "fuzz_${name} has no samples at ${ARGN}")
    endif()
    list(JOIN samples "," samples)
    add_test(NAME fuzz/${name} COMMAND fuzz_${name} -seed=1 -runs=${runs} -timeout=60 -seed_inputs=${samples})
endfunction()

add_fuzzer(matlab 3000 tests/formats/matlab/*)
add_fuzzer(model_file 3000 tests/formats/version_1/*.json)
add_fuzzer(onnx 1000 tests/onnx/cases/*/model.onnx)
add_fuzzer(table 3000 tests/fuzz/table_seeds/*)
