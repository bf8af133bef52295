find_package(CLI11 REQUIRED)

# The tool sees the API's installed headers and, of all the rest, only core/support, for its text and its numbers.
# A link gives that folder an include root of its own.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/helpers)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/generator/core/support ${CMAKE_CURRENT_BINARY_DIR}/helpers/support SYMBOLIC)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(netbake ${sources})
add_executable(netbake::tool ALIAS netbake)
set_target_properties(netbake PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH_USE_LINK_PATH ON)
target_include_directories(netbake PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/helpers)
target_compile_definitions(netbake PRIVATE NETBAKE_VERSION="${PROJECT_VERSION}")
target_link_libraries(netbake PRIVATE netbake::generator CLI11::CLI11 fmt::fmt)
