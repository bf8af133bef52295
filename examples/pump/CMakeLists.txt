add_executable(pump_example main.cpp)
netbake_add_model(pump_example TABLE pump.csv)
add_test(NAME examples/pump COMMAND pump_example)
