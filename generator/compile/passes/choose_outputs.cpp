#include "passes/choose_outputs.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "passes/simplify.hpp"
#include "support/name_matching.hpp"

namespace netbake::generator {

model with_outputs(model whole, std::span<const std::string> wanted) {
    std::vector<std::string> names;
    for (const column& output : output_columns(whole)) {
        for (const std::string& label : output.categories) names.push_back("p_" + label);
        names.push_back(output.name);
    }
    pick_op pick;
    std::vector<column> chosen;
    for (const std::string& name : wanted) {
        const auto place = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
        if (place == names.size()) throw no_such_output(name, names);
        if (std::ranges::count(pick.from, place) > 0) throw error("--outputs names " + in_quotes(name) + " twice");
        pick.from.push_back(place);
        chosen.push_back({name});
    }
    const bool keeps_label = std::ranges::count(pick.from, whole.network.output_count()) > 0;
    if (wanted.empty() || keeps_label) return whole;  // a label needs every probability
    whole.network.append(std::move(pick), chosen.size());
    whole.network = into_layers(std::move(whole.network));
    whole.outputs = std::move(chosen);
    return whole;
}

error no_such_output(const std::string& wanted, std::span<const std::string> names) {
    return error(fmt::format("there is no output {}, which --outputs names", in_quotes(wanted)),
                 fmt::format("{}the outputs are {}", suggestion(wanted, names), listed(names)));
}

}  // namespace netbake::generator
