# Script: writes OUTPUT, a list of {"file name", R"(its text)"} for each of FILES.
set(entries "")
foreach(file IN LISTS FILES)
    file(READ ${file} text)
    cmake_path(GET file FILENAME name)
    string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${entries}")
