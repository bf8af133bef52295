#pragma once

/// A network that works on the logarithms of some columns, in a graph that takes and gives the user's units.
///
/// The graph opens by taking log(max(x, floor)) of those inputs, and closes by taking exp of those outputs. Both are
/// made of ordinary nodes, so model files, ONNX, headers and derivatives need know nothing of them.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/graph.hpp"
#include "model/model.hpp"

namespace netbake::generator {

struct logged_input {
    std::size_t position = 0;
    double floor = 0;  ///< is positive, and stands in for any smaller value, so that zero gives a finite result
};

/// The values of a row that a network sees, or gives, as logarithms. Positions ascend.
struct log_columns {
    std::vector<logged_input> inputs{};
    std::vector<std::size_t> outputs{};

    bool empty() const { return inputs.empty() && outputs.empty(); }
};

/// Puts the logarithms and the exponentials around a network.
graph with_logarithms(graph inner, const log_columns& logs);

/// Finds them again, also in a graph that has been through ONNX. They are empty where a graph has none.
log_columns logarithms_of(const graph& network);

/// The network within those that `logarithms_of` finds. Its first layer may read a reordering of the inputs.
graph without_logarithms(graph network);

/// The positions of the outputs that are fitted as logarithms, and whose errors are therefore relative.
inline std::vector<std::size_t> logarithmic_outputs(const graph& network) { return logarithms_of(network).outputs; }

/// These take row-major values in the user's units, and leave what the inner network sees. Targets must be positive.
void take_input_logarithms(const log_columns& logs, std::span<double> inputs, std::size_t width);
void take_target_logarithms(const log_columns& logs, std::span<double> targets, std::size_t width);

/// By the graph's own formulas, which give the same bits on every processor.
double portable_log(double value);
double portable_exp(double value);

/// The names of the columns, inputs first.
std::vector<std::string> names_of(const log_columns& logs, const std::vector<column>& inputs,
                                  const std::vector<column>& outputs);

/// "pressure, rate", or an empty text where the model has no logarithms.
std::string describe_logarithms(const model& known);

/// Throws if the model has any. `form` is what cannot hold them, such as "a typed network".
void refuse_logarithms(const model& known, std::string_view form);

}  // namespace netbake::generator
