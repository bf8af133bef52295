#include "support/random_graph.hpp"

#include <algorithm>
#include <cmath>

#include "input_box.hpp"
#include "model/functions.hpp"
#include "model/names.hpp"
#include "support/reference.hpp"

namespace netbake::testing {
namespace {

using namespace generator;

class graph_maker {
public:
    explicit graph_maker(std::uint64_t seed) : random_(seed), network_(1 + random_.below(6)) {}

    model branching() && {
        for (std::size_t steps = 4 + random_.below(8); steps > 0; --steps) add_step();
        // Two more nodes join in, so that few steps are left unread.
        join(network_.output(), any_node());
        join(network_.output(), any_node());
        drop_unread_nodes(network_);
        return with_unit_ranges(network_);
    }

    model chain() && {
        std::vector<value_range> ranges;
        affine_op to_unit;
        for (std::size_t i = 0; i < network_.input_count(); ++i) {
            const double half = std::ldexp(1, static_cast<int>(random_.below(16)) - 6);
            const double centre = half * std::round(random_.between(-20, 20));
            ranges.push_back({centre - half, centre + half});
            to_unit.offset.push_back(centre);
            to_unit.gain.push_back(1 / half);
            to_unit.shift.push_back(0);
        }
        network_.append(to_unit, network_.input_count());
        for (std::size_t hidden = random_.below(4); hidden > 0; --hidden)
            dense(network_.output(), 1 + random_.below(30), any_activation());
        const bool classifies = random_.happens(0.25);
        dense(network_.output(), 1 + random_.below(4), classifies ? activation::softmax : activation::purelin);
        if (!classifies) network_.append(affine_op::uniform(network_.output_count(), 30, 100), network_.output_count());
        return {.network = network_, .input_ranges = ranges};
    }

private:
    node_id any_node() { return random_.below(network_.nodes.size()); }
    node_id recent_node() { return random_.happens(0.7) ? network_.output() : any_node(); }
    std::size_t width(node_id id) const { return network_.nodes[id].width; }
    std::vector<double> numbers(std::size_t count, double size = 1) {
        return random_values(count, random_.below(1U << 30U), size);
    }

    activation any_activation() {
        const activation kind = all_activations.at(random_.below(all_activations.size()));
        return kind == activation::softmax ? activation::relu : kind;
    }

    node_id then(node_id operand, const operation& op) { return network_.add(op, {operand}, width(operand)); }
    node_id join(node_id a, node_id b) { return network_.add(join_op{}, {a, b}, width(a) + width(b)); }

    node_id dense(node_id operand, std::size_t neurons, activation function) {
        const double size = 2 / std::sqrt(static_cast<double>(width(operand)));
        const std::size_t biases = random_.happens(0.8) ? neurons : 0;
        return network_.add(dense_op{numbers(neurons * width(operand), size), numbers(biases), function}, {operand},
                            neurons);
    }

    /// From 0.5 to 2.5, where every function is defined and none is steep.
    node_id made_positive(node_id operand) {
        const node_id bounded = then(operand, activation_op{activation::tansig});
        return then(bounded, affine_op::uniform(width(operand), 1, 1.5));
    }

    void add_function(node_id x) {
        const function kind = all_functions.at(random_.below(all_functions.size()));
        if (kind == function::clip) {
            then(x, function_op{kind, -0.4, 0.7});
        } else {
            then(kind == function::abs || kind == function::erf ? x : made_positive(x), function_op{kind});
        }
    }

    void add_pair(node_id a) {
        const pairing kind = pairing_names.at(random_.below(pairing_names.size())).value;
        node_id b = random_.happens(0.2) ? network_.add(constant_op{numbers(width(a))}, {}, width(a))
                                         : dense(any_node(), width(a), activation::tansig);
        if (kind == pairing::divide) b = made_positive(b);
        const bool swaps = kind != pairing::divide && random_.happens(0.5);
        network_.add(pairwise_op{kind}, {swaps ? b : a, swaps ? a : b}, width(a));
    }

    void add_pick(node_id x) {
        std::vector<std::size_t> positions(1 + random_.below(9));
        for (std::size_t& position : positions) position = random_.below(width(x));
        network_.add(pick_op{positions}, {x}, positions.size());
    }

    void add_step() {
        const node_id x = recent_node();
        switch (random_.below(10)) {
        case 0: then(x, affine_op{numbers(width(x)), numbers(width(x), 2), numbers(width(x))}); break;
        case 1: then(x, activation_op{random_.happens(0.3) ? activation::softmax : any_activation()}); break;
        case 2: add_function(x); break;
        case 3: then(x, norm_op{1e-2, random_.happens(0.5)}); break;
        case 4:
        case 5: add_pair(x); break;
        case 6: add_pick(x); break;
        case 7: join(x, any_node()); break;
        default: dense(x, 1 + random_.below(20), any_activation());
        }
    }

    random_source random_;
    graph network_;
};

}  // namespace

model random_branching_model(std::uint64_t seed) { return graph_maker(seed).branching(); }

model random_chain_model(std::uint64_t seed) { return graph_maker(seed).chain(); }

std::vector<double> random_rows(const model& source, std::size_t count, std::uint64_t seed) {
    random_source random(seed + 1000);
    std::vector<double> rows = input_box::of(source, {})->draw(count, random);
    std::ranges::transform(rows, rows.begin(), rounded_to_float);
    return rows;
}

}  // namespace netbake::testing
