#include "predictions.hpp"

#include "table/input_stream.hpp"

namespace netbake::generator {

std::vector<std::string> write_predictions(const model& known, const table_source& table, std::FILE* out,
                                           const prediction_options& options) {
    const auto outputs_for = [&](std::span<const double> rows) -> std::vector<double> {
        if (rows.empty()) return {};
        return options.compute ? options.compute(rows) : evaluate(known.network, rows);
    };
    tables::input_stream inputs(known, table, options.columns);
    prediction_writer writer(known, options.format, out);
    tables::input_block block;
    while (inputs.read(block)) writer.write(block.is_complete, outputs_for(block.values));
    writer.finish();
    return inputs.notes(writer.no_number());
}

}  // namespace netbake::generator
