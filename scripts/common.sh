# Installing and building, for scripts/demo, scripts/test and .ci/run, which source it from the project's root.
#
# A requirement is PACKAGE=PROOF: the Debian package, and the program, <header> or /file that shows it is there.

tool_requirements=(
    'g++=c++' 'gcc=cc' 'cmake=cmake' 'ninja-build=ninja'
    'zlib1g-dev=<zlib.h>' 'libboost-dev=<boost/hana.hpp>' 'libfmt-dev=<fmt/core.h>' 'libcli11-dev=<CLI/CLI.hpp>'
    'nlohmann-json3-dev=<nlohmann/json.hpp>' 'libcsv-dev=<csv.h>' 'libutf8proc-dev=<utf8proc.h>'
    'libonnx-dev=<onnx/onnx_pb.h>' 'libprotobuf-dev=<google/protobuf/message_lite.h>'
)
cortex_m_requirements=(
    'gcc-arm-none-eabi=arm-none-eabi-gcc' 'libnewlib-arm-none-eabi=/usr/lib/arm-none-eabi/newlib/libm.a'
    'libstdc++-arm-none-eabi-dev=/usr/include/newlib/c++' 'qemu-system-arm=qemu-system-arm'
)
test_requirements=(
    "${cortex_m_requirements[@]}"
    'gcc-avr=avr-gcc' 'avr-libc=/usr/lib/avr/include/avr/pgmspace.h' 'simavr=simavr'
    'arduino-core-avr=/usr/share/arduino/hardware/arduino/avr/cores/arduino/Arduino.h'
    'libclang-rt-19-dev=/usr/lib/llvm-19/lib/clang/19/include/sanitizer/asan_interface.h'
    'doctest-dev=<doctest/doctest.h>' 'cppcheck=cppcheck'
    'clang-19=clang++-19' 'binutils=objdump' 'locales=/usr/share/i18n/locales/de_DE' 'bsdutils=script'
    'g++-aarch64-linux-gnu=aarch64-linux-gnu-g++' 'qemu-user=qemu-aarch64'
    'g++-mingw-w64-x86-64-posix=x86_64-w64-mingw32-g++-posix' 'git=git' 'dpkg-dev=dpkg-shlibdeps' 'file=file'
)
benchmark_requirements=('libeigen3-dev=<eigen3/Eigen/Core>' 'libceres-dev=<ceres/tiny_solver.h>' 'libfann-dev=<floatfann.h>')
ci_requirements=(
    'clang-format-19=clang-format-19' 'clang-tidy-22=clang-tidy-22'
)

jobs=$(getconf _NPROCESSORS_ONLN)

is_present() {
    case $1 in
        '<'*) printf '#if !__has_include(%s)\n#error\n#endif\n' "$1" | "${CXX:-c++}" -E -x c++ - ;;
        /*) test -e "$1" ;;
        *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

# require REQUIREMENT...: installs what is missing where there is apt, and otherwise names it and fails.
require() {
    local requirement missing=() as_root=()
    for requirement; do
        is_present "${requirement#*=}" || missing+=("$requirement")
    done
    ((${#missing[@]})) || return 0

    ((EUID == 0)) || as_root=(sudo)
    if ! is_present apt-get || ! { ((EUID == 0)) || is_present sudo; }; then
        echo "Install these, then run $0 again:" >&2
        for requirement in "${missing[@]}"; do
            echo "  ${requirement#*=} (on Debian and Ubuntu, the package ${requirement%%=*})" >&2
        done
        return 1
    fi
    echo "Installing ${missing[*]%%=*}"
    "${as_root[@]}" apt-get update -qq || echo "Going on with the package lists at hand." >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]%%=*}"
}

# configure FOLDER [CMAKE_OPTION...]: a folder that is already set up keeps its generator.
configure() {
    CMAKE_GENERATOR=Ninja cmake -S . -B "$@"
}

# build_and_test FOLDER [CMAKE_OPTION...]
build_and_test() {
    configure "$@" -DNETBAKE_BUILD_TESTS=ON
    cmake --build "$1" --parallel "$jobs"
    ctest --test-dir "$1" --parallel "$jobs" --output-on-failure --no-tests=error --label-exclude "${skipped_label:-none}"
}
