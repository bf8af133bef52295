# Script: writes OUTPUT, a list of {"path", R"(its text)"} for each of FILES.
# A path starts below SOURCE/templates, or else below SOURCE/include/netbake.
set(entries "")
foreach(file IN LISTS FILES)
    file(READ ${file} text)
    cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${SOURCE} OUTPUT_VARIABLE path)
    string(REGEX REPLACE "^(templates|include/netbake)/" "" path ${path})
    string(APPEND entries "{\"${path}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${entries}")
