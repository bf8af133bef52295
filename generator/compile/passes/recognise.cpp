/// Exporters spell one formula in many orders: x (1 + t) / 2, (x / 2) (1 + t), x / 2 + t x / 2. So the steps are not
/// compared with patterns one by one. Each formula that is looked for is a polynomial in x and in one other function,
/// its curve, whose argument is again a polynomial. The steps are multiplied out into that form, and its terms
/// compared.

#include "passes/recognise.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <numbers>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "model/node_queries.hpp"
#include "passes/polynomial.hpp"

namespace netbake::generator {
namespace {

// These bound the work at each node. The longest spelling in the tests has about half as many steps, and no formula
// that is looked for has more than four terms at any step.
constexpr std::size_t most_steps = 24;
constexpr std::size_t most_terms = 8;

// The monomials that the formulas are made of
constexpr monomial one{};
constexpr monomial just_x{.x = 1};
constexpr monomial x_cubed{.x = 3};
constexpr monomial x_times_curve{.x = 1, .curve = 1};
constexpr monomial x_over_curve{.x = 1, .curve = -1};
constexpr monomial mean_over_curve{.mean = 1, .curve = -1};
constexpr monomial mean_of_squares{.mean_square = 1};
constexpr monomial square_of_mean{.mean = 2};

enum class curve_kind { erf, tanh, sigmoid, square_root };

std::optional<curve_kind> curve_at(const graph& network, node_id id) {
    if (is_function(network, id, function::erf)) return curve_kind::erf;
    if (is_function(network, id, function::sqrt)) return curve_kind::square_root;
    if (operation_at<activation_op>(network, id) == nullptr) return std::nullopt;
    if (ends_in(network, id, activation::tansig)) return curve_kind::tanh;
    if (ends_in(network, id, activation::logsig)) return curve_kind::sigmoid;
    return std::nullopt;
}

/// A result in terms of x and of curve(argument).
struct formula {
    curve_kind curve;
    polynomial argument;
    polynomial result;
};

/// The mean over the row. Only x and x^2 have symbols for their means, and the other symbols are alike along the row.
std::optional<polynomial> mean_of(const polynomial& p) {
    polynomial mean;
    for (const auto& [term, amount] : p) {
        if (term.curve != 0 || term.x > 2) return std::nullopt;
        monomial averaged = term;
        averaged.x = 0;
        if (term.x == 1) ++averaged.mean;
        if (term.x == 2) ++averaged.mean_square;
        mean = plus(std::move(mean), {{averaged, amount}});
    }
    return mean;
}

/// Multiplies out steps that depend on one source node, whose values are x. Each step has the source's width, with
/// value k a function of x[k] and of the means, or else it is one value that is a function of the means.
class expander {
public:
    expander(const graph& network, node_id source)
        : network_(network), width_(network.nodes[source].width), values_{{source, {{just_x, 1}}}} {}

    /// Unset if a step does not fit, or if there is not exactly one curve.
    std::optional<formula> expand(const std::set<node_id>& steps) && {
        for (const node_id id : steps) {
            const std::size_t width = network_.nodes[id].width;
            if (width != width_ && width != 1) return std::nullopt;
            std::optional<polynomial> value = value_of(id);
            if (!value || value->size() > most_terms) return std::nullopt;
            values_[id] = *std::move(value);
        }
        if (found_) found_->result = values_.at(*steps.rbegin());
        return std::move(found_);
    }

private:
    std::optional<polynomial> value_of(node_id id) {
        const node& step = network_.nodes[id];
        if (const auto* const row = operation_at<constant_op>(network_, id)) {
            const std::optional<double> number = uniform_value(row->values);
            return number ? std::optional(plus({}, {{one, *number}})) : std::nullopt;
        }
        const polynomial& operand = values_.at(step.operands[0]);
        if (const std::optional<curve_kind> curve = curve_at(network_, id)) {
            if (found_) return std::nullopt;
            found_ = formula{*curve, operand, {}};
            return polynomial{{monomial{.curve = 1}, 1}};
        }
        if (const auto* const scaling = operation_at<affine_op>(network_, id)) {
            const std::optional<line> map = as_uniform_line(*scaling);
            if (!map) return std::nullopt;
            return plus(plus({}, operand, map->slope), {{one, map->intercept}});
        }
        if (const auto* const layer = operation_at<dense_op>(network_, id)) return weighted_sum(step, *layer);
        if (const auto* const pair = operation_at<pairwise_op>(network_, id))
            return paired(pair->kind, operand, values_.at(step.operands[1]));
        if (is_function(network_, id, function::reciprocal)) return reciprocal(operand);
        if (repeated_value(network_, id) == step.operands[0]) return operand;
        return std::nullopt;
    }

    /// One neuron whose n weights are all w gives n w times the mean.
    std::optional<polynomial> weighted_sum(const node& step, const dense_op& layer) const {
        const bool is_one_sum = step.width == 1 && layer.weights.size() == width_ && layer.bias.empty();
        if (!is_one_sum || layer.function != activation::purelin) return std::nullopt;
        const std::optional<double> weight = uniform_value(layer.weights);
        const std::optional<polynomial> mean = mean_of(values_.at(step.operands[0]));
        if (!weight || !mean) return std::nullopt;
        return plus({}, *mean, *weight * static_cast<double>(width_));
    }

    std::optional<polynomial> paired(pairing kind, const polynomial& a, const polynomial& b) const {
        if (kind == pairing::add) return plus(a, b);
        if (kind == pairing::subtract) return plus(a, b, -1);
        if (kind == pairing::multiply) return times(a, b);
        if (kind != pairing::divide) return std::nullopt;
        const std::optional<polynomial> inverse = reciprocal(b);
        return inverse ? std::optional(times(a, *inverse)) : std::nullopt;
    }

    /// Only a square root may divide. A norm's is never 0, where any other divisor might be.
    std::optional<polynomial> reciprocal(const polynomial& p) const {
        if (!found_ || found_->curve != curve_kind::square_root || p.size() != 1) return std::nullopt;
        const auto [term, amount] = *p.begin();
        if (term != monomial{.curve = term.curve}) return std::nullopt;
        return polynomial{{monomial{.curve = -term.curve}, 1 / amount}};
    }

    const graph& network_;
    std::size_t width_;
    std::map<node_id, polynomial> values_;
    std::optional<formula> found_;
};

/// Steps that compute factor op(x).
struct replacement {
    operation op;
    double factor;
};

/// The activations that are x times a gate. GELU's two forms are from Hendrycks and Gimpel, "Gaussian Error Linear
/// Units".
const std::vector<std::pair<formula, operation>>& gated_activations() {
    constexpr double tanh_scale = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
    constexpr double cubic_share = 0.044715;
    static const polynomial half_x_gated{{just_x, 0.5}, {x_times_curve, 0.5}};  // x (1 + curve) / 2
    static const std::vector<std::pair<formula, operation>> all{
        {{curve_kind::sigmoid, {{just_x, 1}}, {{x_times_curve, 1}}}, activation_op{activation::silu}},
        {{curve_kind::tanh, {{just_x, 0.5}}, half_x_gated}, activation_op{activation::silu}},
        {{curve_kind::erf, {{just_x, 1 / std::numbers::sqrt2}}, half_x_gated}, activation_op{activation::gelu}},
        {{curve_kind::tanh, {{just_x, tanh_scale}, {x_cubed, tanh_scale * cubic_share}}, half_x_gated},
         function_op{function::gelu_tanh}},
    };
    return all;
}

std::optional<replacement> as_activation(const formula& found, precision number_type) {
    for (const auto& [known, op] : gated_activations()) {
        if (found.curve != known.curve || !are_equal_as_stored(found.argument, known.argument, number_type)) continue;
        const double factor = coefficient(found.result, x_times_curve) / coefficient(known.result, x_times_curve);
        if (factor != 0 && are_equal_as_stored(found.result, plus({}, known.result, factor), number_type))
            return replacement{op, factor};
    }
    return std::nullopt;
}

/// a (x - mean) / sqrt(b variance + c) is a layer norm with an epsilon of c / b, times a / sqrt(b). The variance
/// multiplies out to mean(x^2) - mean^2. RMS norm is the same without the terms that have the mean in them.
std::optional<replacement> as_norm(const formula& found, precision number_type) {
    const double a = coefficient(found.result, x_over_curve);
    const double b = coefficient(found.argument, mean_of_squares);
    const double c = coefficient(found.argument, one);
    const bool has_epsilon = b > 0 && c > 0 && fits_in_float(c / b);
    if (a == 0 || !has_epsilon) return std::nullopt;

    const bool centres = found.result.contains(mean_over_curve);
    polynomial result{{x_over_curve, a}};
    polynomial argument{{mean_of_squares, b}, {one, c}};
    if (centres) {
        result[mean_over_curve] = -a;
        argument[square_of_mean] = -b;
    }
    if (!are_equal_as_stored(found.result, result, number_type)) return std::nullopt;
    if (!are_equal_as_stored(found.argument, argument, number_type)) return std::nullopt;
    return replacement{norm_op{c / b, centres}, a / std::sqrt(b)};
}

struct finding {
    node_id source;
    replacement with;
};

std::optional<finding> match(const graph& network, node_id source, const std::set<node_id>& steps,
                             precision number_type) {
    if (steps.empty() || network.nodes[source].width != network.nodes[*steps.rbegin()].width) return std::nullopt;
    const std::optional<formula> found = expander(network, source).expand(steps);
    if (!found) return std::nullopt;
    const std::optional<replacement> with =
        found->curve == curve_kind::square_root ? as_norm(*found, number_type) : as_activation(*found, number_type);
    return with ? std::optional(finding{source, *with}) : std::nullopt;
}

/// Walks back from the last node, and tries as the source each earlier one through which all the paths to it go.
std::optional<finding> formula_ending(const graph& network, precision number_type) {
    std::set<node_id> steps;
    std::set<node_id> frontier{network.output()};  // the nodes that the steps read, and that are not steps themselves
    std::optional<finding> rms_norm;               // which may turn out to be the second half of a layer norm
    while (!frontier.empty() && steps.size() < most_steps) {
        const node_id latest = frontier.extract(std::prev(frontier.end())).value();
        std::optional<finding> found = frontier.empty() ? match(network, latest, steps, number_type) : std::nullopt;
        if (found) {
            const auto* const norm = std::get_if<norm_op>(&found->with.op);
            if (norm == nullptr || norm->centres) return found;
            if (!rms_norm) rms_norm = found;
        }
        steps.insert(latest);
        frontier.insert(network.nodes[latest].operands.begin(), network.nodes[latest].operands.end());
    }
    return rms_norm;
}

/// Makes the last node the formula that it ends, if it ends one. The steps that this leaves unread are dropped later.
void replace_formula(graph& network, precision number_type) {
    const std::optional<finding> found = formula_ending(network, number_type);
    if (!found) return;
    const std::size_t width = network.output_count();
    network.nodes.back() = {found->with.op, {found->source}, width};
    if (!are_equal_as_stored(found->with.factor, 1, number_type))
        network.append(affine_op::uniform(width, found->with.factor, 0), width);
}

/// Makes the last node logsig(-u) if it is 1 / (exp(u) + 1), which would pass through infinity for a large u.
void replace_sigmoid(graph& network) {
    const node_id sum = network.nodes.back().operands[0];
    const auto* const scaling = operation_at<affine_op>(network, sum);
    const std::optional<line> map = scaling != nullptr ? as_uniform_line(*scaling) : std::nullopt;
    if (!map || map->slope != 1 || map->intercept != 1) return;
    const node_id power = network.nodes[sum].operands[0];
    if (!is_function(network, power, function::exp)) return;

    const std::size_t width = network.output_count();
    network.nodes.back() = {affine_op::uniform(width, -1, 0), network.nodes[power].operands, width};
    network.append(activation_op{activation::logsig}, width);
}

}  // namespace

graph recognise_functions(graph network, precision number_type) {
    // The nodes are copied one by one, so that each is the last when it is looked at, and steps can be added after it.
    graph result(network.input_count());
    std::vector<node_id> new_id(network.nodes.size());
    for (node_id id = 1; id < network.nodes.size(); ++id) {
        node& step = network.nodes[id];
        for (node_id& operand : step.operands) operand = new_id[operand];
        const node_id copy = result.add(std::move(step.op), step.operands, step.width);
        if (operation_at<pairwise_op>(result, copy) != nullptr) {
            replace_formula(result, number_type);
        } else if (is_function(result, copy, function::reciprocal)) {
            replace_sigmoid(result);
        }
        new_id[id] = result.output();
    }
    drop_unread_nodes(result);
    return result;
}

}  // namespace netbake::generator
