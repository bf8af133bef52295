# Each check is a function in ./run, which uses netbake as another project would.
foreach(check IN ITEMS installed embedded cross_compiled archives standards)
    add_test(NAME package/${check} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${check} ${PROJECT_BINARY_DIR})
    set_tests_properties(package/${check} PROPERTIES LABELS external ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
endforeach()
