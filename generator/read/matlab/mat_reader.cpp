/// Finds the network object in a MAT-file, and follows its connections back from its outputs.
/// The object's fields are the properties that MATLAB shows for a network: `net.IW`, `net.layers{1}.size` and so on.

#include <algorithm>
#include <cmath>
#include <deque>
#include <optional>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "matlab/mat_file.hpp"
#include "matlab/mat_processing.hpp"
#include "matlab/matlab.hpp"
#include "matlab/network_builder.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace netbake::generator::matlab {
namespace {

/// The most cells, structs and objects to look through for a network.
constexpr std::size_t container_limit = 1'000'000;

/// How many networks a message names, where a file holds several.
constexpr std::size_t most_listed = 5;

/// A count from 1 to `most`. A network that was never trained has sizes of 0.
std::size_t read_size(const mat_array& array, std::size_t most) {
    const matrix stored = array.numbers();
    if (stored.equals(0)) array.fail("is 0", "train the network before you save it");
    const double size = stored.is_scalar() ? stored.values[0] : 0;
    const bool is_valid = size >= 1 && size <= static_cast<double>(most) && size == std::floor(size);
    if (!is_valid) array.fail(fmt::format("is not a whole number from 1 to the limit of {}", most));
    return static_cast<std::size_t>(size);
}

void require_function(const mat_array& name, std::string_view wanted) {
    if (name.text() != wanted)
        name.fail(fmt::format("is {}, but netbake bakes only {}", in_quotes(name.text()), wanted));
}

/// An input's `range` has a row for each of its values: the lowest, then the highest.
std::vector<value_range> read_ranges(const mat_array& input) {
    const matrix ends = input.field("range").numbers();
    if (ends.columns != 2) return {};
    std::vector<value_range> ranges(ends.rows);
    for (std::size_t row = 0; row < ends.rows; ++row) ranges[row] = {ends.at(row, 0), ends.at(row, 1)};
    return ranges;
}

/// The fields that describe the connections to the layers from one kind of source. Each field has a row for each layer
/// and a column for each source.
struct connection_fields {
    std::string_view is_connected;
    std::string_view properties;
    std::string_view weights;
};

constexpr connection_fields input_fields{"inputConnect", "inputWeights", "IW"};
constexpr connection_fields layer_fields{"layerConnect", "layerWeights", "LW"};

/// The connections from one kind of source. Making it refuses any that is more than a product of weights and values.
class connections {
public:
    connections(const mat_array& net, const connection_fields& fields, std::size_t layer_count,
                std::size_t source_count)
        : is_connected_(net.field(fields.is_connected).numbers(layer_count, source_count)),
          weights_(net.field(fields.weights).items(layer_count * source_count)) {
        const std::vector<mat_array> properties = net.field(fields.properties).items(weights_.size());
        for (std::size_t layer = 0; layer < layer_count; ++layer) {
            for (const std::size_t source : sources_of(layer)) {
                const mat_array& own = properties[item_index(layer, source)];
                if (!own.field("delays").numbers().equals(0)) refuse_delays(own.place());
                require_function(own.field("weightFcn"), "dotprod");
            }
        }
    }

    std::vector<std::size_t> sources_of(std::size_t layer) const {
        std::vector<std::size_t> sources;
        for (std::size_t source = 0; source < is_connected_.columns; ++source) {
            if (is_connected_.at(layer, source) != 0) sources.push_back(source);
        }
        return sources;
    }

    const mat_array& weights(std::size_t layer, std::size_t source) const {
        return weights_[item_index(layer, source)];
    }

private:
    std::size_t item_index(std::size_t layer, std::size_t source) const { return source * is_connected_.rows + layer; }

    matrix is_connected_;
    std::vector<mat_array> weights_;
};

class network_reader {
public:
    explicit network_reader(const mat_array& net)
        : net_(net),
          inputs_(net.field("inputs").items(read_size(net.field("numInputs"), layer_limit))),
          layers_(net.field("layers").items(read_size(net.field("numLayers"), layer_limit))),
          biases_(net.field("b").items(layers_.size())),
          has_bias_(net.field("biasConnect").numbers(layers_.size(), 1)),
          from_inputs_(net, input_fields, layers_.size(), inputs_.size()),
          from_layers_(net, layer_fields, layers_.size(), layers_.size()),
          layer_wires_(layers_.size()),
          is_begun_(layers_.size()) {}

    model read() && {
        for (std::size_t index = 0; index < inputs_.size(); ++index) input_wires_.push_back(read_input(index));

        const matrix is_output = net_.field("outputConnect").numbers(1, layers_.size());
        const std::vector<mat_array> outputs = net_.field("outputs").items(layers_.size());
        std::vector<wire> output_wires;
        for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
            if (is_output.values[layer] != 0)
                output_wires.push_back(process_output(builder_, outputs[layer], read_layer(layer)));
        }
        return std::move(builder_).finish(output_wires, net_.place());
    }

private:
    wire read_input(std::size_t index) {
        const mat_array& input = inputs_[index];
        const wire x = builder_.input(index, read_size(input.field("size"), value_limit), input.place());

        // Where there is a scaling, the range was measured along with it. Elsewhere it may be only what was declared.
        if (is_scaled(input)) builder_.set_ranges(index, read_ranges(input));
        return process_input(builder_, input, x);
    }

    /// Builds a layer once, after the layers that feed it.
    const wire& read_layer(std::size_t index) {
        const mat_array& layer = layers_[index];
        if (layer_wires_[index]) return *layer_wires_[index];
        if (is_begun_[index]) layer.fail("feeds itself, through a loop with no delay");
        is_begun_[index] = true;

        const wire net_input = read_net_input(index);
        layer_wires_[index] = builder_.transfer(net_input, layer.field("transferFcn").text(), layer.place());
        return *layer_wires_[index];
    }

    wire read_net_input(std::size_t index) {
        const mat_array& layer = layers_[index];
        require_function(layer.field("netInputFcn"), "netsum");
        const std::size_t neurons = read_size(layer.field("size"), value_limit);

        std::deque<matrix> weights;  // the terms point into it, and adding to a deque moves nothing
        std::vector<weighted_wire> terms;
        const auto add_term = [&](const mat_array& stored, const wire& source) {
            count_weights(stored);
            weights.push_back(stored.numbers(neurons, source.width()));
            terms.push_back({&weights.back(), source});
        };
        for (const std::size_t source : from_inputs_.sources_of(index))
            add_term(from_inputs_.weights(index, source), input_wires_[source]);
        for (const std::size_t source : from_layers_.sources_of(index))
            add_term(from_layers_.weights(index, source), read_layer(source));

        if (has_bias_.values[index] == 0) return builder_.weighted_sum(terms, nullptr, layer.place());
        const matrix bias = biases_[index].numbers(neurons, 1);
        return builder_.weighted_sum(terms, &bias, layer.place());
    }

    /// The builder counts them too, but only after they have been decoded and have taken their memory.
    void count_weights(const mat_array& stored) {
        weight_count_ += std::min(stored.count(), value_limit + 1);
        if (weight_count_ > value_limit) stored.fail(fmt::format("passes the limit of {} numbers", value_limit));
    }

    const mat_array& net_;
    std::vector<mat_array> inputs_;
    std::vector<mat_array> layers_;
    std::vector<mat_array> biases_;
    matrix has_bias_;
    connections from_inputs_;
    connections from_layers_;

    network_builder builder_;
    std::vector<wire> input_wires_;
    std::vector<std::optional<wire>> layer_wires_;  ///< of the layers that are built
    std::vector<bool> is_begun_;                    ///< for each layer
    std::size_t weight_count_ = 0;
};

/// Looks for networks among a file's variables, and inside cells and structs too, where the toolbox's apps put them.
class network_search {
public:
    void look_in(const mat_array& array, std::size_t depth) {
        ++visited_count_;
        if (depth > nesting_limit || visited_count_ > container_limit) {
            array.fail(fmt::format("is past the limit of {} cells and structs, nested {} deep", container_limit,
                                   nesting_limit),
                       fmt::format("save the network alone: {}", save_command));
        }

        const std::string_view kind = array.class_name();
        if (kind == "network" && array.has_fields()) {
            if (!first_network_) first_network_ = array;
            ++network_count_;
            if (network_count_ <= most_listed) paths_.push_back(array.path());
            return;
        }
        if (kind == "SeriesNetwork" || kind == "DAGNetwork" || kind == "dlnetwork")
            hint_if_none_ = fmt::format("{} is a {}: export it with exportONNXNetwork", array.path(), kind);
        array.for_each_container([&](const mat_array& inner) { look_in(inner, depth + 1); });
    }

    /// Throws unless exactly one was found.
    const mat_array& only_network(const std::string& file_name) const {
        if (!first_network_) throw error(file_name + ": holds no object of the class network", hint_if_none_);
        if (network_count_ == 1) return *first_network_;
        throw error(fmt::format("{}: holds {} networks: {}{}", file_name, network_count_, fmt::join(paths_, ", "),
                                network_count_ > most_listed ? ", ..." : ""),
                    fmt::format("in MATLAB, load it and save one alone: one = {}; save('one.mat', 'one', '-v7')",
                                first_network_->path()));
    }

private:
    std::optional<mat_array> first_network_;
    std::size_t network_count_ = 0;
    std::vector<std::string> paths_;  ///< of the first few networks
    std::size_t visited_count_ = 0;
    std::string hint_if_none_ = fmt::format("save the one that train returns: {}", save_command);
};

}  // namespace

model parse_saved_network(std::string_view bytes, const std::string& file_name) {
    network_search search;
    for_each_container(bytes, file_name, [&](const mat_array& variable) { search.look_in(variable, 1); });
    return network_reader(search.only_network(file_name)).read();
}

}  // namespace netbake::generator::matlab
