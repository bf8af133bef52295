find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
find_package(Threads REQUIRED)
find_package(Protobuf REQUIRED)
find_package(ONNX REQUIRED)
find_library(NETBAKE_CSV_LIBRARY csv REQUIRED)
find_library(NETBAKE_UTF8PROC_LIBRARY utf8proc REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/generator/(cli/|engine/variant)")

add_library(netbake_generator STATIC ${sources})
add_library(netbake::generator ALIAS netbake_generator)
target_include_directories(netbake_generator PUBLIC include PRIVATE .)
target_link_libraries(netbake_generator
    PUBLIC netbake::netbake
    PRIVATE fmt::fmt nlohmann_json::nlohmann_json Threads::Threads ZLIB::ZLIB)
target_link_libraries(netbake_generator PRIVATE ${NETBAKE_CSV_LIBRARY} ${NETBAKE_UTF8PROC_LIBRARY})
target_link_libraries(netbake_generator PRIVATE onnx_proto protobuf::libprotobuf)
include(engine/variants.cmake)

file(GLOB embedded CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/templates/* ${PROJECT_SOURCE_DIR}/include/netbake/kernels/*)
add_custom_command(OUTPUT embedded_text.inc
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=embedded_text.inc "-DFILES=${embedded}" -P ${PROJECT_SOURCE_DIR}/cmake/embed_text.cmake
    DEPENDS ${embedded} ${PROJECT_SOURCE_DIR}/cmake/embed_text.cmake
    VERBATIM)
target_sources(netbake_generator PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_text.inc)
target_include_directories(netbake_generator PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
add_subdirectory(cli)
