find_package(doctest REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_compile_options(test_support PRIVATE -O1)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC doctest::doctest fmt::fmt nlohmann_json::nlohmann_json netbake_internals)
target_compile_definitions(test_support PUBLIC
    DOCTEST_CONFIG_SUPER_FAST_ASSERTS
    NETBAKE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_definitions(test_support PRIVATE
    NETBAKE_TOOL="${PROJECT_BINARY_DIR}/netbake"
    NETBAKE_CXX_COMPILER="${CMAKE_CXX_COMPILER}"
    NETBAKE_HANA_DIR="${NETBAKE_HANA_INCLUDE_DIR}")

# One program for each folder; each file in it is a test of its own for CTest.
function(add_test_folder folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_executable(${folder}_tests ${sources})
    target_link_libraries(${folder}_tests PRIVATE test_support ${ARGN})
    # The library's templates are tested optimised. Elsewhere that would only cost build time.
    if(NOT folder STREQUAL "library")
        target_compile_options(${folder}_tests PRIVATE -O0)
    endif()
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM name)
        add_test(NAME ${folder}/${name} COMMAND ${folder}_tests --source-file=*/${name}.cpp)
    endforeach()
endfunction()
add_test_folder(library)
add_test_folder(table netbake::generator)
add_test_folder(fit netbake::generator)
add_test_folder(formats netbake::generator ZLIB::ZLIB)
add_test_folder(tool netbake::generator)
add_dependencies(tool_tests netbake)
add_test_folder(compile netbake::generator)
add_test_folder(emitted netbake::generator)
add_dependencies(emitted_tests netbake)
add_test_folder(firmware netbake::generator)
add_dependencies(firmware_tests netbake)
find_package(Protobuf REQUIRED)
find_package(ONNX REQUIRED)
add_test_folder(onnx onnx)  # the whole library, for the text form of models
add_dependencies(onnx_tests netbake)

# Their time goes to compiling emitted code or the library, so a second build of netbake would teach nothing new.
set_tests_properties(emitted/properties emitted/outputs emitted/self_test emitted/kernels emitted/stack
    emitted/dispatch firmware/footprints library/compilers library/dispatch PROPERTIES LABELS external)
