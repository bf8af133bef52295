#pragma once

/// Small models whose outputs show which column went where, and running them on tables that are given as text.

#include <cstdio>
#include <filesystem>
#include <memory>
#include <utility>

#include "predictions.hpp"
#include "table/reading.hpp"

namespace netbake::testing {

/// One layer without a bias. `weights` has a row for each output.
inline generator::model linear(std::size_t inputs, values weights, std::vector<generator::column> input_columns = {},
                               std::vector<generator::column> output_columns = {}) {
    generator::model result{generator::graph(inputs), std::move(input_columns), std::move(output_columns)};
    const std::size_t outputs = weights.size() / inputs;
    result.network.append(generator::dense_op{std::move(weights), {}}, outputs);
    return result;
}

/// head = flow + 10 rpm
inline generator::model pump() { return linear(2, {1, 10}, {{"flow"}, {"rpm"}}, {{"head"}}); }

/// The same without names.
inline generator::model unnamed() { return linear(2, {1, 10}); }

/// Its inputs a and b are the scores of the two labels.
inline generator::model classifier(words labels) {
    return linear(2, {1, 0, 0, 1}, {{"a"}, {"b"}}, {{"kind", std::move(labels)}});
}

using open_file = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

inline open_file open_to_write(const std::filesystem::path& path) {
    return {std::fopen(path.c_str(), "w"), [](std::FILE* file) { return std::fclose(file); }};
}

struct predictions {
    std::string text;
    std::string notes;
};

inline predictions predict_with_notes(const generator::model& known, std::string_view table,
                                      const generator::prediction_options& options = {}) {
    const scratch_folder folder;
    const open_file out = open_to_write(folder / "out");
    const words notes = generator::write_predictions(known, {"t.csv", table}, out.get(), options);
    return {folder.read("out"), joined(notes)};
}

inline std::string predict(const generator::model& known, std::string_view table,
                           const generator::column_choice& choice = {}) {
    return predict_with_notes(known, table, {.columns = choice}).text;
}

}  // namespace netbake::testing
