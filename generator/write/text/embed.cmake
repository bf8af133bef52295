# Builds the text of the templates and of the kernel headers into the generator, so that it needs no files to run.
file(GLOB_RECURSE embedded CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/templates/* ${PROJECT_SOURCE_DIR}/include/netbake/kernels/*)
add_custom_command(OUTPUT embedded_text.inc
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=embedded_text.inc "-DFILES=${embedded}" -DSOURCE=${PROJECT_SOURCE_DIR}
        -P ${PROJECT_SOURCE_DIR}/cmake/embed_text.cmake
    DEPENDS ${embedded} ${PROJECT_SOURCE_DIR}/cmake/embed_text.cmake
    VERBATIM)
target_sources(netbake_write PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_text.inc)
target_include_directories(netbake_write PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
