#pragma once

/// The options of `api::train`, checked and turned into those of the training code.

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <netbake/generator/train.hpp>

#include "fit/fit.hpp"
#include "fit/grouping.hpp"
#include "formats.hpp"
#include "search/search.hpp"
#include "table/dataset.hpp"

namespace netbake::generator::api {

struct checked_training {
    column_choice columns{};
    std::vector<std::size_t> hidden_sizes{};  ///< none for a linear model, and before a search
    bool hidden_size_is_open = false;         ///< the one size is a default, which may grow to suit the table
    activation hidden_function = activation::tansig;
    fit_options fitting{};
    split_choice split{};
    std::optional<search_options> search{};
    std::optional<double> seconds{};
    generator::save_options saving{};
};

/// Refuses, before any table is read, values that make no sense, options that contradict each other or the model to
/// go on from, and output files that could not be written or would replace an input.
checked_training check_training(std::span<const table> tables, const train_options& options);

}  // namespace netbake::generator::api
