#include "source/self_test.hpp"

#include <array>
#include <bit>
#include <cstdint>

#include <fmt/format.h>

#include "layout/layout.hpp"

namespace netbake::generator {
namespace {

/// An element's bits, in the low end.
std::uint64_t bits_of(double value, element_type type) {
    if (type == element_type::f64) return std::bit_cast<std::uint64_t>(value);
    if (type == element_type::f32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(value));
}

/// The same sum as the emitted `checksum` makes.
std::uint32_t checksum_of(std::span<const stored_array> arrays) {
    std::uint32_t sum = 0;
    for (const stored_array& array : arrays) {
        for (const double value : array.values) {
            const std::uint64_t bits = bits_of(value, array.type);
            sum *= 31U;
            for (std::size_t b = 0; b < bytes_of(array.type); ++b) sum += static_cast<std::uint8_t>(bits >> 8 * b);
        }
    }
    return sum;
}

struct checksum_text {
    std::string statements;  ///< that add up the arrays
    std::string expected;
};

checksum_text print_checksum(std::span<const stored_array> arrays, const dialect& words) {
    std::string statements;
    for (const stored_array& array : arrays) {
        statements += fmt::format("    sum = {}(sum, {}, {}U, {}U);\n", words.private_name("checksum"),
                                  words.private_name(array.name), array.values.size(), bytes_of(array.type));
    }
    return {statements, fmt::format("{:#x}UL", checksum_of(arrays))};
}

/// A build checks only the arrays that it reads, so that the others stay out of the program.
checksum_text print_checksum_for_each_build(const std::vector<stored_array>& arrays, const dialect& words) {
    const std::vector<stored_array> with_halves = arrays_in_build(arrays, true);
    if (with_halves.size() == arrays.size()) return print_checksum(arrays, words);
    const checksum_text halves = print_checksum(with_halves, words);
    const checksum_text floats = print_checksum(arrays_in_build(arrays, false), words);
    return {fmt::format("#if BAKED_READS_HALVES\n{}#else\n{}#endif\n", halves.statements, floats.statements),
            fmt::format("(BAKED_READS_HALVES ? {} : {})", halves.expected, floats.expected)};
}

std::string define_cases(const test_cases& cases, element_type type, const dialect& words) {
    const std::array<stored_array, 3> arrays{
        {{"case_inputs", type, cases.inputs, "What the self-test runs, and expects."},
         {"case_outputs", type, cases.outputs},
         {"case_tolerances", type, cases.tolerances}}};
    std::string text = "\n";
    for (const stored_array& array : arrays) text += '\n' + words.define_array(array, words.declared_name(array.name));
    return text;
}

}  // namespace

printed_self_test print_self_test(const compiled_model& compiled, std::span<const stored_array> arrays,
                                  const dialect& words) {
    const program& code = compiled.predict;
    printed_self_test printed{words.kernel_text(call_section("checksum")), {}};
    std::string running;
    if (const std::size_t count = compiled.cases.inputs.size() / code.input_count(); count > 0) {
        printed.among_kernels += define_cases(compiled.cases, element_of(code.number_type), words);
        running = words.call_text(call_section("self_test_cases"), {{"case_count", fmt::to_string(count)}}) + '\n';
    }
    const checksum_text checksum = print_checksum_for_each_build({arrays.begin(), arrays.end()}, words);
    printed.call =
        words.call_text(call_section("self_test"),
                        {{"sums", checksum.statements}, {"checksum", checksum.expected}, {"cases", running}});
    return printed;
}

}  // namespace netbake::generator
