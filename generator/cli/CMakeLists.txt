find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(netbake ${sources})
add_executable(netbake::tool ALIAS netbake)
set_target_properties(netbake PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH_USE_LINK_PATH ON)
target_include_directories(netbake PRIVATE ..)
target_compile_definitions(netbake PRIVATE NETBAKE_VERSION="${PROJECT_VERSION}")
target_link_libraries(netbake PRIVATE netbake_internals CLI11::CLI11 fmt::fmt)
