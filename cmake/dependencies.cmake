# Finds what netbake's targets need, for the source tree and for the installed package. A library that is missing is
# an error only for a project that links the target that needs it.
include_guard(GLOBAL)
cmake_policy(VERSION 3.22)

# CMake reports a name with :: that is no target, but only once something links it.
function(_netbake_fail_when_linked target)
    list(TRANSFORM ARGN PREPEND netbake::missing::)
    target_link_libraries(${target} INTERFACE "$<BUILD_INTERFACE:${ARGN}>")
endfunction()

# Gives the target the headers of Boost.Hana.
function(_netbake_use_boost target)
    # Hana is only headers, so the host's copy serves any target.
    find_path(NETBAKE_HANA_INCLUDE_DIR boost/hana.hpp
        HINTS ${Boost_INCLUDE_DIRS} ${Boost_ROOT} ${BOOST_ROOT} PATHS /usr/local /usr PATH_SUFFIXES include
        CMAKE_FIND_ROOT_PATH_BOTH)
    if(NOT NETBAKE_HANA_INCLUDE_DIR)
        _netbake_fail_when_linked(${target} Boost)
    elseif(CMAKE_CROSSCOMPILING)
        # Searched last, because the host's C library may lie beside Boost.
        target_compile_options(${target} INTERFACE $<BUILD_INTERFACE:-idirafter${NETBAKE_HANA_INCLUDE_DIR}>)
    else()
        target_include_directories(${target} SYSTEM INTERFACE $<BUILD_INTERFACE:${NETBAKE_HANA_INCLUDE_DIR}>)
    endif()
endfunction()

# Defines netbake::dependencies, the libraries that the generator links. Also finds any further packages named, and
# sets `result` to all that is missing.
function(_netbake_find_generator_dependencies result)
    add_library(netbake::dependencies INTERFACE IMPORTED)
    set(missing "")
    # The generator needs C++ and an operating system; "Generic" is CMake's name for bare metal.
    if(NOT CMAKE_CXX_COMPILER_LOADED OR CMAKE_SYSTEM_NAME STREQUAL "Generic")
        set(missing hosted_CXX)
    else()
        # Protobuf's own package, where there is one, knows that it needs Abseil; CMake's module does not.
        set(CMAKE_FIND_PACKAGE_PREFER_CONFIG ON)
        foreach(package IN ITEMS fmt ZLIB Threads Protobuf ONNX ${ARGN})
            # ONNX's package fails outright, even when it is optional, if Protobuf is missing.
            if(NOT (package STREQUAL "ONNX" AND "Protobuf" IN_LIST missing))
                find_package(${package} QUIET)
            endif()
            if(NOT ${package}_FOUND)
                list(APPEND missing ${package})
            endif()
        endforeach()
        find_library(NETBAKE_CSV_LIBRARY csv)
        find_library(NETBAKE_UTF8PROC_LIBRARY utf8proc)
        foreach(library IN ITEMS csv utf8proc)
            string(TOUPPER NETBAKE_${library}_LIBRARY path)
            if(NOT ${path})
                list(APPEND missing lib${library})
            endif()
        endforeach()
    endif()

    if(missing)
        _netbake_fail_when_linked(netbake::dependencies ${missing})
    else()
        target_link_libraries(netbake::dependencies INTERFACE
            fmt::fmt Threads::Threads ZLIB::ZLIB ${NETBAKE_CSV_LIBRARY} ${NETBAKE_UTF8PROC_LIBRARY}
            $<IF:$<TARGET_EXISTS:ONNX::onnx_proto>,ONNX::onnx_proto,onnx_proto> protobuf::libprotobuf)
    endif()
    set(${result} ${missing} PARENT_SCOPE)
endfunction()
