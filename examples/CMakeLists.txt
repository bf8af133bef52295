foreach(lesson IN ITEMS lecture online_and_batch error_surface overfitting own_units race compile_time)
    add_executable(${lesson}_example ${lesson}.cpp)
    target_link_libraries(${lesson}_example PRIVATE netbake::netbake)
    add_test(NAME examples/${lesson} COMMAND ${lesson}_example)
endforeach()

# The trainers' own tests run under sanitizers, where this would take a minute.
set_tests_properties(examples/race PROPERTIES LABELS external)

add_subdirectory(pump)
add_subdirectory(uses)

add_test(NAME examples/cortex_m COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cortex_m/run $<TARGET_FILE:netbake> ${NETBAKE_HANA_INCLUDE_DIR})
