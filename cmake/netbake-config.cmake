# What find_package(netbake) runs: it defines the installed targets and netbake_add_model.
if(CMAKE_VERSION VERSION_LESS 3.22)
    set(netbake_FOUND FALSE)
    set(netbake_NOT_FOUND_MESSAGE "netbake needs CMake 3.22 or later.")
    return()
endif()
if(TARGET netbake::netbake)
    return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/netbake-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/add_model.cmake)

_netbake_use_boost(netbake::netbake)
# Deferred, so that the targets found cannot collide with a project's own copy of one of these libraries.
cmake_language(DEFER CALL _netbake_find_generator_dependencies _netbake_missing)
