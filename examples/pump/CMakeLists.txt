add_custom_command(OUTPUT pump.hpp
    COMMAND netbake train ${CMAKE_CURRENT_SOURCE_DIR}/pump.csv -o pump.hpp
    DEPENDS netbake pump.csv
    VERBATIM)
add_executable(pump_example main.cpp pump.hpp)
target_include_directories(pump_example PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_features(pump_example PRIVATE cxx_std_17)
add_test(NAME examples/pump COMMAND pump_example)
