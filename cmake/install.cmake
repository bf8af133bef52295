# The installed package, and CPack's archive and .deb of it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Under share/, and for any architecture, so that a cross build finds the host's tool.
set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/netbake)
# Each version keeps the documented names of the earlier ones, so it also serves a project that asks for one of those.
write_basic_package_version_file(netbake-config-version.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

set_target_properties(netbake_library PROPERTIES EXPORT_NAME netbake)
install(TARGETS netbake_library EXPORT netbake INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/ TYPE INCLUDE)
if(NETBAKE_BUILD_GENERATOR)
    set_target_properties(netbake_generator PROPERTIES EXPORT_NAME generator)
    set_target_properties(netbake PROPERTIES EXPORT_NAME tool)
    install(TARGETS netbake_generator netbake EXPORT netbake)
    install(DIRECTORY generator/api/include/ generator/core/include/ TYPE INCLUDE)
endif()
install(EXPORT netbake NAMESPACE netbake:: FILE netbake-targets.cmake DESTINATION ${package_folder})
install(FILES cmake/netbake-config.cmake cmake/add_model.cmake cmake/dependencies.cmake cmake/write_depfile.cmake
    ${PROJECT_BINARY_DIR}/netbake-config-version.cmake DESTINATION ${package_folder})
install(DIRECTORY docs TYPE DOC)
install(FILES LICENSE README.md TYPE DOC)

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ DEB)
    set(CPACK_PACKAGE_CONTACT netbake)
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS libboost-dev)
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libcsv-dev, libfmt-dev, libonnx-dev, libprotobuf-dev, libutf8proc-dev, zlib1g-dev")
    include(CPack)
endif()
