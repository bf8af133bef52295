#include "model/output_names.hpp"

#include <fmt/format.h>

#include "support/name_matching.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"

namespace netbake::generator {

std::string_view class_column_prefix(const model& classifier) {
    return gives_probabilities(classifier.network) ? probability_prefix : score_prefix;
}

std::vector<std::string> prediction_column_names(const model& known) {
    const std::string prefix(class_column_prefix(known));
    std::vector<std::string> names;
    for (const column& output : output_columns(known)) {
        for (const std::string& label : output.categories) names.push_back(prefix + label);
        names.push_back(output.name);
    }
    return names;
}

error no_such_output(const std::string& wanted, std::span<const std::string> names) {
    return error(fmt::format("there is no output {}, which {} names", in_quotes(wanted), option_text("outputs")),
                 fmt::format("{}the outputs are {}", suggestion(wanted, names), listed(names)));
}

}  // namespace netbake::generator
