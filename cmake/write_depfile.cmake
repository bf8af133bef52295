# Script: writes HEADER.d, which makes HEADER depend on INPUTS and on the side files that ONNX models among them name.
cmake_minimum_required(VERSION 3.22)

# Sets `result` to the protobuf string at the start of `hex`, which holds two hexadecimal digits for each byte.
# The string's length comes first: one byte below 128, or else two bytes of seven bits each, the low ones first.
function(leading_string hex result)
    if(hex MATCHES "^([89a-f].)(..)")
        math(EXPR length "0x${CMAKE_MATCH_1} - 128 + 128 * 0x${CMAKE_MATCH_2}")
    elseif(hex MATCHES "^(..)")
        math(EXPR length "0x${CMAKE_MATCH_1}")
    endif()
    string(LENGTH "${CMAKE_MATCH_0}" start)
    math(EXPR digits "2 * ${length}")
    string(SUBSTRING "${hex}" ${start} ${digits} text_digits)
    string(REGEX MATCHALL .. bytes "${text_digits}")

    set(text "")
    foreach(byte IN LISTS bytes)
        math(EXPR code 0x${byte})
        string(ASCII ${code} character)
        string(APPEND text "${character}")
    endforeach()
    set(${result} "${text}" PARENT_SCOPE)
endfunction()

# ONNX names a side file in a pair of strings: field 1 (tag 0a) is the 8 letters "location", and field 2 (tag 12) is the
# file's name. Searching for those bytes saves parsing the model.
function(side_files_of model result)
    file(READ "${model}" hex HEX)
    string(HEX location key)
    # Cut at each pair. The first piece, which the 00 keeps from being empty, is what stands before the first pair.
    string(REPLACE "0a08${key}12" ";" pieces "00${hex}")
    list(POP_FRONT pieces)

    cmake_path(GET model PARENT_PATH folder)
    set(files "")
    foreach(piece IN LISTS pieces)
        leading_string("${piece}" name)
        list(APPEND files "${folder}/${name}")
    endforeach()
    set(${result} ${files} PARENT_SCOPE)
endfunction()

set(paths "${HEADER}:" ${INPUTS})
list(FILTER INPUTS INCLUDE REGEX "\\.[Oo][Nn][Nn][Xx]$")
foreach(model IN LISTS INPUTS)
    side_files_of("${model}" side_files)
    list(APPEND paths ${side_files})
endforeach()
list(REMOVE_DUPLICATES paths)

# A depfile has the syntax of Make, in which a space, # and $ need escaping.
list(TRANSFORM paths REPLACE "[ #]" "\\\\\\0")
list(JOIN paths " " rule)
string(REPLACE "$" "$$" rule "${rule}")
file(WRITE "${HEADER}.d" "${rule}\n")
