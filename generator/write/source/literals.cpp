#include "source/literals.hpp"

#include <cmath>
#include <cstdint>
#include <vector>

#include <fmt/format.h>
#include <zlib.h>

#include "support/error.hpp"
#include "support/option_names.hpp"

namespace netbake::generator {
namespace {

std::string element_literal(double value, element_type type) {
    switch (type) {
    case element_type::f32: return number_literal(value, precision::f32);
    case element_type::f64: return number_literal(value, precision::f64);
    case element_type::u16: return fmt::format("{:#x}", static_cast<std::uint16_t>(value));
    case element_type::u32: return fmt::format("{:#x}U", static_cast<std::uint32_t>(value));
    default: return fmt::to_string(std::llround(value));
    }
}

/// Starts a new line where the next item would not fit, and before each row if there are rows.
std::string wrapped_list(std::string_view opening, std::span<const std::string> items, std::size_t row_length) {
    constexpr std::string_view indent = "    ";
    constexpr std::size_t room_for_closing = 2;
    std::string text = std::string(opening) + '{';
    std::size_t column = text.size();
    for (std::size_t k = 0; k < items.size(); ++k) {
        const std::string item = items[k] + (k + 1 < items.size() ? "," : "");
        const bool starts_row = row_length > 0 && k % row_length == 0;
        if (starts_row || column + 1 + item.size() + room_for_closing > line_width) {
            text.append("\n").append(indent);
            column = indent.size();
        } else if (k > 0) {
            text += ' ';
            ++column;
        }
        text += item;
        column += item.size();
    }
    return text + '}';
}

/// Among U+2000 to U+207F are the marks that reorder or break a line on screen.
bool starts_invisible_mark(std::string_view text) {
    return text.starts_with("\xE2\x80") || text.starts_with("\xE2\x81");
}

}  // namespace

std::string_view type_name(element_type type) {
    switch (type) {
    case element_type::f32: return "float";
    case element_type::f64: return "double";
    case element_type::i8: return "int8_t";
    case element_type::i16: return "int16_t";
    case element_type::u16: return "uint16_t";
    case element_type::i32: return "int32_t";
    case element_type::u32: break;
    }
    return "uint32_t";
}

std::string number_literal(double value, precision number_type) {
    if (!(number_type == precision::f32 ? fits_in_float(value) : std::isfinite(value))) {
        throw error(fmt::format("the code would hold {}, which is too large for a {}", value,
                                type_name(element_of(number_type))),
                    number_type == precision::f32 ? "use " + option_text("precision", "f64") : "");
    }
    return number_type == precision::f32 ? fmt::format("{:#}f", static_cast<float>(value)) : fmt::format("{:#}", value);
}

std::string times(std::size_t factor) { return factor == 1 ? "" : fmt::format(" * {}U", factor); }

std::string string_literal(std::string_view text) {
    std::string literal = "\"";
    std::size_t end_of_mark = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto byte = static_cast<unsigned char>(text[at]);
        if (starts_invisible_mark(text.substr(at))) end_of_mark = at + 3;
        if (byte < 0x20 || byte == 0x7F || at < end_of_mark) {
            literal += fmt::format("\\{:03o}", byte);
            continue;
        }
        const bool may_start_trigraph = byte == '?' && literal.back() == '?';
        if (byte == '"' || byte == '\\' || may_start_trigraph) literal += '\\';
        literal += text[at];
    }
    return literal + '"';
}

std::string brace_list(std::string_view opening, std::span<const std::string> items) {
    return wrapped_list(opening, items, 0);
}

std::string array_values(std::string_view opening, const stored_array& array, bool omits_last_zeros) {
    std::span<const double> values = array.values;
    const auto is_plain_zero = [](double value) { return value == 0 && !std::signbit(value); };
    while (omits_last_zeros && values.size() > 1 && is_plain_zero(values.back()))
        values = values.first(values.size() - 1);

    std::vector<std::string> literals;
    literals.reserve(values.size());
    for (const double value : values) {
        literals.push_back(omits_last_zeros && is_plain_zero(value) ? "0" : element_literal(value, array.type));
    }
    return wrapped_list(opening, literals, array.row_length);
}

std::string fingerprint_of(std::string_view text) {
    return fmt::format("{:08x}", crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size()));
}

}  // namespace netbake::generator
