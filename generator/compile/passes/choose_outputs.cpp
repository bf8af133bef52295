#include "passes/choose_outputs.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "model/logarithms.hpp"
#include "model/output_names.hpp"
#include "passes/simplify.hpp"
#include "support/error.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"

namespace netbake::generator {

model with_outputs(model whole, std::span<const std::string> wanted) {
    if (wanted.empty()) return whole;

    const std::vector<std::string> names = prediction_column_names(whole);
    pick_op pick;
    std::vector<column> chosen;
    for (const std::string& name : wanted) {
        const auto place = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
        if (place == names.size()) throw no_such_output(name, names);
        if (std::ranges::count(pick.from, place) > 0)
            throw error(fmt::format("{} names {} twice", option_text("outputs"), in_quotes(name)));
        pick.from.push_back(place);
        chosen.push_back({name});
    }

    // A label is the one column that comes after the network's values.
    const bool keeps_label = std::ranges::count(pick.from, whole.network.output_count()) > 0;
    if (keeps_label) return whole;

    // The pick goes inside any logarithms, where it can join the last layer.
    const log_columns all_logs = logarithms_of(whole.network);
    log_columns logs{.inputs = all_logs.inputs};
    for (std::size_t k = 0; k < pick.from.size(); ++k) {
        if (std::ranges::binary_search(all_logs.outputs, pick.from[k])) logs.outputs.push_back(k);
    }
    graph inner = without_logarithms(std::move(whole.network));
    inner.append(std::move(pick), chosen.size());
    whole.network = with_logarithms(into_layers(std::move(inner)), logs);
    whole.outputs = std::move(chosen);
    return whole;
}

}  // namespace netbake::generator
