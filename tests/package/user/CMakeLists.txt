# A project that uses netbake. ../run copies it out of the checkout and gives it its models.
cmake_minimum_required(VERSION 3.22)
project(user LANGUAGES C CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(GIT_URL)
    include(FetchContent)
    FetchContent_Declare(netbake GIT_REPOSITORY ${GIT_URL} GIT_TAG main)
    FetchContent_MakeAvailable(netbake)
elseif(SUBDIRECTORY)
    add_subdirectory(${SUBDIRECTORY} netbake)
else()
    # Projects that were written for the first version must keep working.
    find_package(netbake 0.1 REQUIRED)
endif()

add_library(headers STATIC headers.cpp)
target_link_libraries(headers PRIVATE netbake::netbake)

if(WITH_GENERATOR)
    add_executable(round_trip round_trip.cpp)
    target_link_libraries(round_trip PRIVATE netbake::generator)
    add_executable(run_time run_time.cpp)
    target_link_libraries(run_time PRIVATE netbake::generator)
endif()

if(WITH_MODELS)
    add_library(models INTERFACE)
    netbake_add_model(models MODEL model.onnx HEADER baked/policy.h NAME agent)
    netbake_add_model(models TABLE pump.csv HEADER pump.h PRECISION int16
        OPTIONS --hidden 3 --restarts 1 --validation check.csv)
    add_executable(app app.c)
    target_link_libraries(app PRIVATE models)
endif()
