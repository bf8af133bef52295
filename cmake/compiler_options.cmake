# Options for netbake's own targets. Nothing here reaches a program that uses netbake.
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow)
if(NETBAKE_WARNINGS_AS_ERRORS)
    add_compile_options(-Werror)
endif()
if(NETBAKE_SANITIZE OR NETBAKE_BUILD_FUZZERS)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
    add_link_options(-fsanitize=address,undefined)
endif()
