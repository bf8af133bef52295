foreach(lesson IN ITEMS lecture online_and_batch error_surface overfitting race compile_time)
    add_executable(${lesson}_example ${lesson}.cpp)
    target_link_libraries(${lesson}_example PRIVATE netbake::netbake)
    add_test(NAME examples/${lesson} COMMAND ${lesson}_example)
endforeach()

add_subdirectory(pump)
