#pragma once

/// Arguments as typed, turned into checked values.

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "cli/commands.hpp"
#include "fit/fit.hpp"
#include "formats.hpp"
#include "search/search.hpp"
#include "table/dataset.hpp"

namespace netbake::cli {

/// Splits at commas, except inside double quotes or brackets: "strength (MPa, 28 days)" is one name.
std::vector<std::string> split_list(std::string_view list);
std::vector<std::string> split_lists(const std::vector<std::string>& lists);

/// Every file that a command reads. Refuses two tables on standard input.
std::vector<std::filesystem::path> input_files(const maybe_text& model_file, std::initializer_list<maybe_text> tables);

generator::training_choices parse_trainer(const trainer_arguments& arguments);

/// Sets one of the two members that say the number type, or neither.
generator::save_options parse_precision(const maybe_text& text);
generator::save_options parse_save_options(const output_arguments& arguments);
generator::column_choice parse_columns(const column_arguments& arguments);
generator::fit_options parse_fit_options(const train_arguments& arguments);

struct hidden_layers {
    std::vector<std::size_t> sizes{10};
    activation function = activation::tansig;
};

hidden_layers parse_hidden_layers(const train_arguments& arguments);

/// Nothing without `--hidden auto`. Refuses the options that would fix what the search chooses.
std::optional<generator::search_options> parse_search_options(const train_arguments& arguments);

}  // namespace netbake::cli
