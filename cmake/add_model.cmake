# netbake_add_model, which docs/cmake.md describes: finds a tool that runs on the host, and adds a build step in which
# that tool bakes a header.
include_guard(GLOBAL)
cmake_policy(VERSION 3.22)

set(NETBAKE_TOOL "" CACHE FILEPATH "A netbake program for netbake_add_model to run, in place of the package's own")

# A build of its own gives the tool the host's compiler and full optimisation, whatever the parent's flags are.
function(_netbake_build_tool source folder)
    set(options -DCMAKE_BUILD_TYPE=Release "-DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}"
        "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}")
    set(hidden_variables CFLAGS CXXFLAGS LDFLAGS)
    if(CMAKE_CROSSCOMPILING)
        list(APPEND hidden_variables CC CXX CMAKE_TOOLCHAIN_FILE)
        list(APPEND options "-DCMAKE_PREFIX_PATH=")
    else()
        # ExternalProject turns each | back into a semicolon, which here would split the option.
        list(JOIN CMAKE_PREFIX_PATH "|" prefixes)
        list(APPEND options "-DCMAKE_PREFIX_PATH=${prefixes}")
        if(CMAKE_CXX_COMPILER)
            list(APPEND options "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}")
        endif()
    endif()
    list(TRANSFORM hidden_variables PREPEND --unset= OUTPUT_VARIABLE unset_options)
    set(cmake ${CMAKE_COMMAND} -E env ${unset_options} ${CMAKE_COMMAND})
    # With a single configuration the tool's path is known in advance.
    string(REPLACE " Multi-Config" "" generator "${CMAKE_GENERATOR}")
    cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)

    include(ExternalProject)
    ExternalProject_Add(netbake_host_tool
        SOURCE_DIR ${source} BINARY_DIR ${folder} PREFIX ${folder}/steps LIST_SEPARATOR |
        CONFIGURE_COMMAND ${cmake} -S ${source} -B ${folder} -G ${generator} ${options}
        BUILD_COMMAND ${cmake} --build ${folder} --parallel ${cores}
        BUILD_ALWAYS ON BUILD_BYPRODUCTS ${folder}/netbake INSTALL_COMMAND "" EXCLUDE_FROM_ALL ON)
endfunction()

# Sets `tool` to a program that runs on the host, and `tool_target` to what builds it, if anything does.
function(_netbake_choose_tool)
    set(tool_target "" PARENT_SCOPE)
    cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH source)
    set(is_installed FALSE)
    if(TARGET netbake::tool)
        get_target_property(is_installed netbake::tool IMPORTED)
    endif()
    if(NETBAKE_TOOL)
        set(tool ${NETBAKE_TOOL} PARENT_SCOPE)
    elseif(is_installed OR (TARGET netbake::tool AND NOT CMAKE_CROSSCOMPILING))
        set(tool $<TARGET_FILE:netbake::tool> PARENT_SCOPE)
    elseif(EXISTS ${source}/generator/cli)
        set(folder ${CMAKE_BINARY_DIR}/netbake-tool)
        if(NOT TARGET netbake_host_tool)
            _netbake_build_tool(${source} ${folder})
        endif()
        set(tool ${folder}/netbake PARENT_SCOPE)
        set(tool_target netbake_host_tool PARENT_SCOPE)
    else()
        message(FATAL_ERROR "netbake_add_model: netbake was installed without its tool. Set NETBAKE_TOOL to one.")
    endif()
endfunction()

# Sets `result` to the absolute paths of the files that the tool will read because of these options.
function(_netbake_files_in_options result options)
    # "--data=FILE" is one item of the list and "--data;FILE" is two, so a match may itself be a list.
    string(REGEX MATCHALL "--(data|validation|init)[=;][^;]+" words "${options}")
    list(FILTER words EXCLUDE REGEX "^--[a-z]+$")
    list(TRANSFORM words REPLACE "^--[a-z]+=" "")
    set(files "")
    foreach(file IN LISTS words)
        cmake_path(ABSOLUTE_PATH file NORMALIZE)
        list(APPEND files "${file}")
    endforeach()
    set(${result} ${files} PARENT_SCOPE)
endfunction()

# Lets the target, and whatever links it, include the header from this folder.
function(_netbake_expose_header target folder header)
    get_target_property(type ${target} TYPE)
    set(scope PUBLIC)
    if(type STREQUAL "INTERFACE_LIBRARY")
        set(scope INTERFACE)
    endif()
    target_include_directories(${target} ${scope} "$<BUILD_INTERFACE:${folder}>")
    if(NOT header MATCHES "\\.h$")
        target_compile_features(${target} ${scope} cxx_std_17)
    endif()
endfunction()

function(netbake_add_model target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "MODEL;TABLE;HEADER;NAME;PRECISION;TOLERANCE;DATA" "OPTIONS")
    if(NOT TARGET ${target})
        message(FATAL_ERROR "netbake_add_model: there is no target named ${target}.")
    elseif(DEFINED arg_UNPARSED_ARGUMENTS)
        list(GET arg_UNPARSED_ARGUMENTS 0 word)
        message(FATAL_ERROR "netbake_add_model: ${word} is not a keyword. The tool's own options go after OPTIONS.")
    elseif(arg_KEYWORDS_MISSING_VALUES)
        message(FATAL_ERROR "netbake_add_model: ${arg_KEYWORDS_MISSING_VALUES} needs a value.")
    elseif(DEFINED arg_MODEL AND NOT DEFINED arg_TABLE)
        set(command generate)
    elseif(DEFINED arg_TABLE AND NOT DEFINED arg_MODEL AND NOT DEFINED arg_DATA)
        set(command train)
    else()
        message(FATAL_ERROR "netbake_add_model: give either MODEL, with DATA or without, or TABLE.")
    endif()

    # Exactly one of the two is set.
    set(input "${arg_MODEL}${arg_TABLE}")
    cmake_path(ABSOLUTE_PATH input NORMALIZE)
    set(inputs "${input}")
    set(options "")
    if(DEFINED arg_DATA)
        cmake_path(ABSOLUTE_PATH arg_DATA NORMALIZE)
        list(APPEND inputs "${arg_DATA}")
    endif()
    foreach(keyword IN ITEMS NAME PRECISION TOLERANCE DATA)
        if(DEFINED arg_${keyword})
            string(TOLOWER --${keyword} option)
            list(APPEND options ${option} "${arg_${keyword}}")
        endif()
    endforeach()
    _netbake_files_in_options(option_files "${arg_OPTIONS}")
    list(APPEND inputs ${option_files})

    if(NOT DEFINED arg_HEADER)
        cmake_path(GET input STEM LAST_ONLY arg_HEADER)
        string(APPEND arg_HEADER .hpp)
    endif()
    string(MAKE_C_IDENTIFIER "${target}_bake_${arg_HEADER}" step)
    if(TARGET ${step})
        message(FATAL_ERROR "netbake_add_model: ${target} already has ${arg_HEADER}. Name another with HEADER.")
    endif()
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/netbake-models/${target}")
    set(header "${folder}/${arg_HEADER}")
    cmake_path(GET header PARENT_PATH header_folder)

    # The depfile adds the side files of ONNX models, which are known only once the model has been read.
    _netbake_choose_tool()
    add_custom_command(OUTPUT "${header}"
        COMMAND ${CMAKE_COMMAND} -E make_directory "${header_folder}"
        COMMAND ${CMAKE_COMMAND} "-DHEADER=${header}" "-DINPUTS=${inputs}"
            -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/write_depfile.cmake
        COMMAND ${tool} ${command} "${input}" -o "${header}" ${options} ${arg_OPTIONS}
        DEPENDS ${tool} ${tool_target} ${inputs}
        DEPFILE "${header}.d"
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        COMMENT "Baking ${arg_HEADER}"
        VERBATIM)
    add_custom_target(${step} DEPENDS "${header}")
    add_dependencies(${target} ${step})
    _netbake_expose_header(${target} "${folder}" "${arg_HEADER}")
endfunction()
