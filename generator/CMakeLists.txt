file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/generator/(cli/|engine/variant)")

add_library(netbake_generator STATIC ${sources})
add_library(netbake::generator ALIAS netbake_generator)
target_include_directories(netbake_generator PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE .)
target_link_libraries(netbake_generator
    PUBLIC netbake::netbake
    PRIVATE netbake::dependencies $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
include(engine/variants.cmake)

file(GLOB embedded CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/templates/* ${PROJECT_SOURCE_DIR}/include/netbake/kernels/*)
add_custom_command(OUTPUT embedded_text.inc
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=embedded_text.inc "-DFILES=${embedded}" -P ${PROJECT_SOURCE_DIR}/cmake/embed_text.cmake
    DEPENDS ${embedded} ${PROJECT_SOURCE_DIR}/cmake/embed_text.cmake
    VERBATIM)
target_sources(netbake_generator PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_text.inc)
target_include_directories(netbake_generator PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

if(NETBAKE_BUILD_GENERATOR)
    add_subdirectory(cli)
endif()
