#include "passes/tidy_import.hpp"

#include <utility>

#include "passes/choose_outputs.hpp"
#include "passes/recognise.hpp"
#include "passes/simplify.hpp"

namespace netbake::generator {

model tidy_import(model translated, std::span<const std::string> outputs) {
    graph& network = translated.network;
    network = recognise_functions(std::move(network), translated.default_precision);
    network = into_layers(std::move(network));
    network = recognise_probabilities(std::move(network));
    return with_outputs(std::move(translated), outputs);
}

}  // namespace netbake::generator
