/// `api::inspect`: the sizes of a model's code, and its errors and fault tolerance on a table.

#include <netbake/generator/inspect.hpp>

#include "arguments.hpp"
#include "code.hpp"
#include "evidence.hpp"
#include "fit/errors.hpp"
#include "fit/rows.hpp"
#include "measure/faults.hpp"
#include "results/summarise.hpp"

namespace netbake::generator::api {

inspection inspect(const model& known, const inspect_options& options) {
    const generator::model& source = known.inside().source;
    generator::save_options asked = options_for_precision(options.precision);
    inspection found{
        .summary = known.summary(), .sizes = sizes_of_code(source, asked), .computed_by = name_of_approximation(asked)};

    if (options.data) {
        const dataset data =
            read_for(source, *options.data, targets_are::required, choice_of(options.columns), options.on_note);
        asked.typical_inputs = data.inputs;
        const generator::model named = with_target_names(source, &data);
        const row_function compute = found.computed_by.empty() ? as_function(source) : as_its_header(source, asked);
        found.summary = summarise(named);
        found.errors = measure_errors(named, compute(data.inputs), all_rows(data));
        found.faults = measure_fault_tolerance(named, all_rows(data));
    }
    found.summary.training = record_beside(asked, source.training, {});
    return found;
}

}  // namespace netbake::generator::api
