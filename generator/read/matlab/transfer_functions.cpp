#include "matlab/transfer_functions.hpp"

#include <array>
#include <utility>

#include <fmt/format.h>

#include "support/choices.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace netbake::generator::matlab {
namespace {

/// Holding a value within this bound changes no result below, not even in double, where adding 1 is lost from 2^54 up.
/// Its square still fits in a float, so no formula reaches infinity.
constexpr double saturation_bound = 1e18;

/// One step each, so that the formulas below read as they are written.
class formula_writer {
public:
    explicit formula_writer(const layer_steps& steps) : steps_(steps) {}

    node_id activate(activation kind, node_id x) const { return steps_.add(activation_op{kind}, {x}); }
    node_id apply(function kind, node_id x) const { return steps_.add(function_op{kind}, {x}); }
    node_id combine(pairing kind, node_id a, node_id b) const { return steps_.add(pairwise_op{kind}, {a, b}); }
    node_id clip(node_id x, double low, double high) const {
        return steps_.add(function_op{function::clip, low, high}, {x});
    }
    node_id saturate(node_id x) const { return clip(x, -saturation_bound, saturation_bound); }

    /// gain * x + shift
    node_id line(double gain, node_id x, double shift) const {
        return steps_.add(affine_op::uniform(steps_.width, gain, shift), {x});
    }

    /// The least value of the row, in every place. Each round doubles how many values every place has seen.
    node_id row_minimum(node_id x) const {
        node_id least = x;
        for (std::size_t seen = 1; seen < steps_.width; seen *= 2) {
            pick_op rotation;
            for (std::size_t k = 0; k < steps_.width; ++k) rotation.from.push_back((k + seen) % steps_.width);
            const node_id rotated = steps_.add(std::move(rotation), {least});
            least = combine(pairing::minimum, least, rotated);
        }
        return least;
    }

private:
    const layer_steps& steps_;
};

node_id purelin(const formula_writer& /*write*/, node_id n) { return n; }
node_id tansig(const formula_writer& write, node_id n) { return write.activate(activation::tansig, n); }
node_id logsig(const formula_writer& write, node_id n) { return write.activate(activation::logsig, n); }
node_id softmax(const formula_writer& write, node_id n) { return write.activate(activation::softmax, n); }
node_id poslin(const formula_writer& write, node_id n) { return write.activate(activation::relu, n); }
node_id satlin(const formula_writer& write, node_id n) { return write.clip(n, 0, 1); }
node_id satlins(const formula_writer& write, node_id n) { return write.clip(n, -1, 1); }

/// n / (1 + |n|)
node_id elliotsig(const formula_writer& write, node_id net_input) {
    const node_id n = write.saturate(net_input);
    const node_id denominator = write.line(1, write.apply(function::abs, n), 1);
    return write.combine(pairing::divide, n, denominator);
}

/// n |n| / (1 + n^2)
node_id elliot2sig(const formula_writer& write, node_id net_input) {
    const node_id n = write.saturate(net_input);
    const node_id numerator = write.combine(pairing::multiply, n, write.apply(function::abs, n));
    const node_id denominator = write.line(1, write.combine(pairing::multiply, n, n), 1);
    return write.combine(pairing::divide, numerator, denominator);
}

/// exp(-n^2)
node_id radbas(const formula_writer& write, node_id net_input) {
    const node_id n = write.saturate(net_input);
    const node_id square = write.combine(pairing::multiply, n, n);
    return write.apply(function::exp, write.line(-1, square, 0));
}

/// exp(-n^2) / sum(exp(-n^2)), which is the softmax of m^2 - n^2 for any m.
///
/// The net inputs cannot be saturated, because the nearest neuron wins however far away they all are. So m is the least
/// |n|, and the exponent is formed as (m - |n|) (m + |n|). That is exactly 0 for the nearest, and where either factor
/// of another neuron saturates, its share is 0 in any case.
node_id radbasn(const formula_writer& write, node_id net_input) {
    const node_id distance = write.apply(function::abs, net_input);
    const node_id least = write.row_minimum(distance);
    const node_id difference = write.saturate(write.combine(pairing::subtract, least, distance));
    const node_id sum = write.saturate(write.combine(pairing::add, least, distance));
    return write.activate(activation::softmax, write.combine(pairing::multiply, difference, sum));
}

/// max(0, 1 - |n|)
node_id tribas(const formula_writer& write, node_id n) {
    return write.activate(activation::relu, write.line(-1, write.apply(function::abs, n), 1));
}

using transfer_function = node_id (*)(const formula_writer&, node_id net_input);

constexpr auto transfer_functions = std::to_array<named<transfer_function>>({
    {"purelin", purelin},
    {"tansig", tansig},
    {"logsig", logsig},
    {"softmax", softmax},
    {"poslin", poslin},
    {"satlin", satlin},
    {"satlins", satlins},
    {"elliotsig", elliotsig},
    {"elliot2sig", elliot2sig},
    {"radbas", radbas},
    {"radbasn", radbasn},
    {"tribas", tribas},
});

}  // namespace

node_id add_transfer_function(const layer_steps& steps, std::string_view name, node_id net_input,
                              const std::string& place) {
    if (const auto add_steps = find_named(transfer_functions, name))
        return (*add_steps)(formula_writer(steps), net_input);
    throw error(fmt::format("{}: netbake cannot bake the transfer function {}", place, in_quotes(name)),
                "it takes " + one_of(names_in(transfer_functions)));
}

}  // namespace netbake::generator::matlab
