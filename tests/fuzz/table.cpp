/// Gives any bytes to the table reader: first as a table to train on, and then as one for a model that exists.

#include <algorithm>
#include <cmath>

#include "fuzzing.hpp"
#include "table/dataset.hpp"

using namespace netbake::fuzzing;
using namespace netbake::generator;

namespace {

void check_values(const std::vector<double>& values, std::size_t rows, std::size_t width) {
    require(values.size() == rows * width, "every row is complete");
    require(std::ranges::all_of(values, [](double value) { return std::isfinite(value); }), "every value is finite");
}

/// A model with the columns of table_seeds/categories.csv. It only adds up its inputs.
model sample_model() {
    graph network(3);
    network.append(dense_op{.weights = {1, 1, 1}, .bias = {}}, 1);
    return {.network = network, .inputs = {{"speed"}, {"site", {"north", "south"}}}, .outputs = {{"wear"}}};
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const table_source table("fuzzed.csv", as_text(data, size));

    if (const auto read = unless_refused([&] { return read_training_table(table, {}); })) {
        check_values(read->inputs, read->rows, value_names(read->input_columns).size());
        check_values(read->targets, read->rows, value_names(read->target_columns).size());
    }

    const model known = sample_model();
    if (const auto read = unless_refused([&] { return read_table_for(known, table, targets_are::optional); }))
        check_values(read->inputs, read->rows, known.network.input_count());
    return 0;
}
