# The generator is a stack of folders, and each is a target. A folder's headers are on the include path only of the
# folders that name it after SEES, so an include that points the wrong way does not build.

add_library(netbake_generator STATIC)
add_library(netbake::generator ALIAS netbake_generator)
target_include_directories(netbake_generator PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/api/include> $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/core/include>)
target_link_libraries(netbake_generator PUBLIC netbake::netbake PRIVATE netbake::dependencies)

# Tests and benchmarks look inside every folder.
add_library(netbake_internals INTERFACE)
target_link_libraries(netbake_internals INTERFACE netbake::generator)

# add_generator_folder(NAME [SEES FOLDER...])
function(add_generator_folder name)
    cmake_parse_arguments(PARSE_ARGV 1 folder "" "" SEES)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "/engine/variant\\.cpp$")
    add_library(netbake_${name} OBJECT ${sources})
    target_include_directories(netbake_${name} PRIVATE ${name} ${folder_SEES} core/include)
    target_link_libraries(netbake_${name} PRIVATE netbake::netbake netbake::dependencies nlohmann_json::nlohmann_json)
    target_compile_definitions(netbake_${name} PRIVATE NETBAKE_VERSION="${PROJECT_VERSION}")
    # A fused multiply-add rounds differently, and one model must give one header on every processor.
    target_compile_options(netbake_${name} PRIVATE -ffp-contract=off)
    # Nearly every source includes these, and parsing them once saves a third of the build.
    target_precompile_headers(netbake_${name} PRIVATE
        <algorithm> <cmath> <filesystem> <functional> <map> <optional> <span> <variant> <vector> <fmt/format.h>)
    target_sources(netbake_generator PRIVATE $<TARGET_OBJECTS:netbake_${name}>)
    target_include_directories(netbake_internals INTERFACE ${name})
endfunction()

add_generator_folder(core)
add_generator_folder(read SEES core)
add_generator_folder(train SEES core)
add_generator_folder(compile SEES core)
add_generator_folder(write SEES core compile)
add_generator_folder(api SEES core read train compile write)

target_include_directories(netbake_api PRIVATE api/include)
# Every stated error runs the interpreters thousands of times, so they are optimised even under the sanitizers.
# Without traps, their loops can be vectorised, which changes no result.
set_source_files_properties(core/model/dense_product.cpp core/model/row_math.cpp core/model/rows.cpp
    compile/input_box.cpp compile/program/interpreter.cpp compile/accuracy/error_meter.cpp compile/accuracy/worst_error.cpp
    PROPERTIES COMPILE_OPTIONS "$<$<BOOL:${NETBAKE_SANITIZE}>:-O1>;-fno-trapping-math" SKIP_PRECOMPILE_HEADERS ON)
include(train/engine/variants.cmake)
include(write/text/embed.cmake)

if(NETBAKE_BUILD_GENERATOR)
    add_subdirectory(cli)
endif()
