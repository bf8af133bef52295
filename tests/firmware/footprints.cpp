// The flash and the stack that a header states, against what the linker and the compiler report.

#include "firmware/targets.hpp"
#include "formats.hpp"
#include "source/header.hpp"
#include "support/random_graph.hpp"
#include "support/reference.hpp"

using namespace netbake::generator;
using namespace netbake::testing;
using netbake::activation;

namespace {

std::size_t number_from(const session& user, std::string_view command) { return std::stoul(user.succeed(command).out); }

/// A function called `run` that makes one call.
std::string caller_of(language written_in, std::string_view call) {
    const bool is_c = written_in == language::c;
    const std::string_view last = call == "predict" ? "" : call == "jacobian" ? ", more" : ", rows";
    return fmt::format(
        "#include \"m.h\"\n{0}void run(const m{1}scalar* x, m{1}scalar* y, m{1}scalar* more, size_t rows) {{ "
        "m{1}{2}(x, y{3}); }}\n",
        is_c ? "" : "extern \"C\" ", is_c ? "_" : "::", call, last);
}

/// An upper bound on the stack of `run`: its own frame, those of the public calls that were not inlined into it, and
/// the largest of the kernels', which call nothing that has a frame to speak of.
std::size_t stack_from_frames(const session& user) {
    return number_from(user, R"(awk -F'\t' '$1 ~ /detail/ { if ($2 > kernel) kernel = $2; next } { calls += $2 }
                                           END { print calls + kernel }' run.su)");
}

const model wide =
    with_unit_ranges(with_random_layers(graph(21), {{90, activation::tansig}, {72, activation::relu}, {3}}));

const std::array<compile_options, 6> scalar_forms{{{.written_in = language::c},
                                                   {.written_in = language::c, .number_type = precision::f64},
                                                   {.written_in = language::c, .plain = true},
                                                   {.written_in = language::c, .integers = integer_width::int16},
                                                   {.written_in = language::c, .integers = integer_width::int8},
                                                   {.integers = integer_width::int8}}};

}  // namespace

TEST_CASE("the stated weights are what the linker keeps") {
    const session user;
    std::vector<compile_options> forms(scalar_forms.begin(), scalar_forms.end());
    forms.insert(forms.end(), {{}, {.number_type = precision::f64}});
    for (const compile_options& options : forms) {
        const compiled_model compiled = compile(wide, options);
        const std::string header = write_header(wide, compiled, {"m"});
        check_says(header, fmt::format("and {} bytes of weights", footprint_of(wide, options).weight_bytes));
        user.write("m.h", header);
        user.write("run.c", caller_of(options.written_in, "predict"));
        user.succeed(
            fmt::format("arm-none-eabi-gcc -O2 {0} {1} -fdata-sections -ffunction-sections -c run.c && "
                        "arm-none-eabi-gcc {0} -nostartfiles -Wl,--gc-sections -e run run.o -o run.elf",
                        m4_flags, options.written_in == language::cpp ? "-x c++ -fno-exceptions" : ""));
        const std::size_t flash = number_from(user, "arm-none-eabi-size -A run.elf | awk '/^.rodata/ {print $2}'");
        // An array may be aligned, and the compiler may fold one of a few zeros away.
        const std::size_t padding = options.written_in == language::cpp ? 256 : 64;
        CHECK(flash <= compiled.cost.weight_bytes + padding);
        CHECK(flash + 64 >= compiled.cost.weight_bytes);
    }
}

TEST_CASE("no call of scalar code takes more stack than is stated, or much less") {
    const session user;
    const std::array<std::pair<std::string, bool>, 5> compilers{{{"arm-none-eabi-gcc -O2 " + m4_flags, true},
                                                                 {"arm-none-eabi-gcc -Os -mcpu=cortex-m0", true},
                                                                 {"arm-none-eabi-gcc -O3 -mcpu=cortex-m3", true},
                                                                 {"gcc -O3 -march=native -mno-red-zone", false},
                                                                 {"clang-19 -O3 -march=native -mno-red-zone", false}}};
    for (const model& source : {wide, random_chain_model(5)}) {
        for (compile_options options : scalar_forms) {
            options.calls = call_set{.batch = true, .jacobian = !options.integers};
            const compiled_model compiled = compile(source, options);
            user.write("m.h", write_header(source, compiled, {"m"}));
            const footprint& cost = compiled.cost;
            for (const auto& [call, stated] :
                 {std::pair{"predict_batch", cost.batch}, {"jacobian", cost.jacobian}, {"predict", cost.predict}}) {
                if (!stated) continue;
                user.write("run.c", caller_of(options.written_in, call));
                for (const auto& [compiler, is_microcontroller] : compilers) {
                    user.succeed(fmt::format("{} {} -fstack-usage -c run.c", compiler,
                                             options.written_in == language::cpp ? "-x c++ -std=c++17" : ""));
                    const std::size_t limit = is_microcontroller ? stated->without_vectors : stated->most;
                    const std::size_t taken = stack_from_frames(user);
                    INFO(compiler, ": ", std::string(call), ", ", compiled.accuracy.front());
                    CHECK(taken <= limit);
                    if (is_microcontroller) CHECK(limit <= taken + taken / 4 + 640);
                }
            }
        }
    }
}
