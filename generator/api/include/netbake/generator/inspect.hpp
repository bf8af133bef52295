#pragma once

/// What a model costs as code, and how well it does on a table.

#include <optional>
#include <string>
#include <vector>

#include <netbake/generator/model.hpp>
#include <netbake/generator/table.hpp>

namespace netbake::generator::api {

struct inspect_options {
    std::optional<table> data{};  ///< with the model's inputs and targets
    column_options columns{};
    std::optional<std::string> precision{};  ///< the only number type to give sizes for, and the one to measure
    note_handler on_note{};
};

struct inspection {
    model_summary summary{};         ///< with the table's names for targets that had none
    std::vector<code_size> sizes{};  ///< of each form that the model can take

    std::optional<model_errors> errors{};  ///< on the data
    std::string computed_by{};  ///< the code that has those errors, such as "the int8 code"; empty for the model
    std::optional<fault_tolerance> faults{};  ///< on the data, and always of the model itself
};

inspection inspect(const model& known, const inspect_options& options = {});

}  // namespace netbake::generator::api
