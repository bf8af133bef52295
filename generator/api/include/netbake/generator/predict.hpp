#pragma once

/// A model's outputs, computed in double or as one of its headers would.

#include <cstdio>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <netbake/generator/model.hpp>
#include <netbake/generator/table.hpp>

namespace netbake::generator::api {

struct predict_options {
    std::optional<std::string> precision{};  ///< run the program of a header of this number type
    std::optional<table> data{};             ///< the rows that an integer header was calibrated on
    column_options columns{};
    note_handler on_note{};
};

/// From row-major inputs to row-major outputs, with the widths that the model's summary gives. A category takes a value
/// for each of its cases, all 0 but for one 1, and a classifier gives a value for each label.
std::vector<double> predict(const model& known, std::span<const double> inputs, const predict_options& options = {});

/// Finds the model's inputs among the table's columns, and gives a row of outputs for each of its rows. They are NaN
/// for a row that lacks an input.
std::vector<double> predict_table(const model& known, const table& rows, const predict_options& options = {});

enum class text_format { csv, json };

/// As `predict_table`, but it prints as it goes, so the table may be of any length.
void write_predictions(const model& known, const table& rows, std::FILE* out, text_format format = text_format::csv,
                       const predict_options& options = {});

}  // namespace netbake::generator::api
