#pragma once

/// From the text of a flag's value to the type of the API's option. These check only the form: whether a value makes
/// sense is for the API to say. `flag` opens the message about one that is wrong.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <netbake/generator/measures.hpp>
#include <netbake/generator/table.hpp>
#include <netbake/layer_shape.hpp>

namespace netbake::cli {

/// Splits at commas, except inside double quotes or brackets: "strength (MPa, 28 days)" is one name.
std::vector<std::string> split_list(std::string_view list);

std::string as_text(std::string_view text, const std::string& flag);
generator::api::table as_table(std::string_view text, const std::string& flag);
double as_real(std::string_view text, const std::string& flag);
std::uint64_t as_count(std::string_view text, const std::string& flag);
std::vector<double> as_reals(std::string_view text, const std::string& flag);
std::vector<std::size_t> as_counts(std::string_view text, const std::string& flag);
generator::point as_point(std::string_view text, const std::string& flag);
value_range as_range(std::string_view text, const std::string& flag);

/// Sizes, or "auto".
std::vector<std::size_t> as_hidden_layers(std::string_view text, const std::string& flag);

}  // namespace netbake::cli
