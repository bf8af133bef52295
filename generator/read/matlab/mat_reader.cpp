/// Finds the network object in a MAT-file, and follows its connections back from its outputs.

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "matlab/mat_file.hpp"
#include "matlab/matlab.hpp"
#include "matlab/network_builder.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace netbake::generator::matlab {
namespace {

constexpr std::size_t process_limit = 32, container_limit = 1'000'000, listed_networks = 5;

std::size_t whole_number(const mat_array& array, std::size_t most) {
    const std::vector<double> values = array.numbers().values;
    if (values.size() == 1 && values[0] == 0) array.fail("is 0", "train the network before you save it");
    if (values.size() != 1 || !(values[0] > 0 && values[0] <= static_cast<double>(most)) ||
        values[0] != std::floor(values[0]))
        array.fail(fmt::format("is not a whole number from 1 to the limit of {}", most));
    return static_cast<std::size_t>(values[0]);
}

matrix sized(const mat_array& array, std::size_t rows, std::size_t columns) {
    matrix read = array.numbers();
    if (read.rows != rows || read.columns != columns)
        array.fail(fmt::format("is {}x{}, but must be {}x{}", read.rows, read.columns, rows, columns));
    return read;
}

void require_function(const mat_array& name, std::string_view wanted) {
    if (name.text() != wanted)
        name.fail(fmt::format("is {}, but netbake bakes only {}", in_quotes(name.text()), wanted));
}

struct process {
    std::string name;
    mat_array settings;

    bool scales() const { return name == "mapminmax" || name == "mapstd"; }
    matrix setting(std::string_view field) const { return settings.field(field).numbers(); }

    [[noreturn]] void refuse() const {
        settings.fail(
            fmt::format("belongs to the processing function {}, which netbake cannot bake here", in_quotes(name)),
            "it takes mapminmax, mapstd and removeconstantrows, and on inputs processpca");
    }
};

/// The steps of an input or output that have an effect. The oldest releases have none at all.
std::vector<process> processes_of(const mat_array& end) {
    const std::optional<mat_array> list = end.find("processFcns");
    if (!list || list->count() == 0) return {};
    if (list->count() > process_limit) list->fail(fmt::format("has more than the limit of {} items", process_limit));
    const std::vector<mat_array> names = list->items(list->count());
    const std::vector<mat_array> settings = end.field("processSettings").items(names.size());
    std::vector<process> steps;
    for (std::size_t k = 0; k < names.size(); ++k) {
        const process step{names[k].text(), settings[k]};
        const std::optional<mat_array> no_change = step.settings.find("no_change");
        if (no_change && no_change->numbers().is(1)) continue;
        if (step.name == "fixunknowns" && step.settings.field("unknown").count() == 0) continue;
        steps.push_back(step);
    }
    return steps;
}

/// The input weights or the layer weights: a cell with a row for each layer and a column for each source.
struct connections {
    matrix is_made;
    std::vector<mat_array> properties, weights;
};

class network_reader {
public:
    explicit network_reader(const mat_array& net)
        : net_(net),
          inputs_(net.field("inputs").items(whole_number(net.field("numInputs"), layer_limit))),
          layers_(net.field("layers").items(whole_number(net.field("numLayers"), layer_limit))),
          biases_(net.field("b").items(layers_.size())),
          has_bias_(sized(net.field("biasConnect"), layers_.size(), 1)),
          from_inputs_(read_connections("inputConnect", "inputWeights", "IW", inputs_.size())),
          from_layers_(read_connections("layerConnect", "layerWeights", "LW", layers_.size())),
          layer_wires_(layers_.size()),
          is_begun_(layers_.size()) {}

    model read() && {
        for (std::size_t i = 0; i < inputs_.size(); ++i) input_wires_.push_back(read_input(i));
        const matrix is_output = sized(net_.field("outputConnect"), 1, layers_.size());
        const std::vector<mat_array> ends = net_.field("outputs").items(layers_.size());
        std::vector<wire> outputs;
        for (std::size_t i = 0; i < layers_.size(); ++i) {
            if (is_output.values[i] != 0) outputs.push_back(read_output(ends[i], read_layer(i)));
        }
        return std::move(builder_).finish(outputs, net_.place());
    }

private:
    connections read_connections(std::string_view made, std::string_view properties, std::string_view weights,
                                 std::size_t sources) const {
        const std::size_t layers = layers_.size();
        connections all{sized(net_.field(made), layers, sources), net_.field(properties).items(layers * sources),
                        net_.field(weights).items(layers * sources)};
        for (std::size_t k = 0; k < all.properties.size(); ++k) {
            if (all.is_made.at(k % layers, k / layers) == 0) continue;
            if (!all.properties[k].field("delays").numbers().is(0)) refuse_delays(all.properties[k].place());
            require_function(all.properties[k].field("weightFcn"), "dotprod");
        }
        return all;
    }

    /// Older releases store no gain and offset, and count a constant input's span as 1.
    wire read_scaling(const process& step, const wire& x, bool is_reversed) {
        const bool is_minmax = step.name == "mapminmax";
        const auto one = [&](std::string_view field) { return sized(step.settings.field(field), 1, 1).values[0]; };
        const auto column = [&](std::string_view field) { return sized(step.settings.field(field), x.width(), 1); };
        const matrix shift = matrix::scalar(one(is_minmax ? "ymin" : "ymean"));
        const std::string place = step.settings.place();
        if (step.settings.find("gain") && step.settings.find("xoffset")) {
            const matrix offset = column("xoffset"), gain = column("gain");
            return is_reversed ? builder_.unscale(x, {offset, gain, shift}, place)
                               : builder_.scale(x, {offset, gain, shift}, place);
        }
        const matrix offset = column(is_minmax ? "xmin" : "xmean");
        const double scaled_span = is_minmax ? one("ymax") - one("ymin") : one("ystd");
        matrix gain = column(is_minmax ? "xmax" : "xstd");
        for (std::size_t i = 0; i < x.width(); ++i) {
            const double span = gain.values[i] - (is_minmax ? offset.values[i] : 0);
            gain.values[i] = is_reversed ? span / scaled_span : scaled_span / (is_minmax && span == 0 ? 1 : span);
        }
        return builder_.scale(x, {is_reversed ? shift : offset, gain, is_reversed ? offset : shift}, place);
    }

    void read_ranges(std::size_t index, const mat_array& stored) {
        const matrix ends = stored.numbers();
        std::vector<value_range> ranges;
        for (std::size_t i = 0; ends.columns == 2 && i < ends.rows; ++i)
            ranges.push_back({ends.at(i, 0), ends.at(i, 1)});
        builder_.set_ranges(index, std::move(ranges));
    }

    wire read_input(std::size_t index) {
        const mat_array& input = inputs_[index];
        wire x = builder_.input(index, whole_number(input.field("size"), value_limit), input.place());
        for (const process& step : processes_of(input)) {
            if (step.scales()) {
                x = read_scaling(step, x, false);
                read_ranges(index, input.field("range"));  // it was measured, as the scaling was
            } else if (step.name == "removeconstantrows") {
                x = builder_.keep_rows(x, step.setting("keep"), step.settings.place());
            } else if (step.name == "processpca") {
                const matrix transform = step.setting("transform");
                x = builder_.weighted_sum(std::vector<weighted_wire>{{&transform, x}}, nullptr, step.settings.place());
            } else {
                step.refuse();
            }
        }
        return x;
    }

    wire read_output(const mat_array& output, wire y) {
        std::vector<process> steps = processes_of(output);
        std::ranges::reverse(steps);
        for (const process& step : steps) {
            if (step.scales()) {
                y = read_scaling(step, y, true);
            } else if (step.name == "removeconstantrows") {
                y = builder_.restore_rows(y, step.setting("keep"), step.setting("remove"),
                                          step.setting(step.settings.find("constants") ? "constants" : "value"),
                                          step.settings.place());
            } else {
                step.refuse();
            }
        }
        return y;
    }

    const wire& read_layer(std::size_t index) {
        const mat_array& layer = layers_[index];
        if (layer_wires_[index]) return *layer_wires_[index];
        if (is_begun_[index]) layer.fail("feeds itself, through a loop with no delay");
        is_begun_[index] = true;
        require_function(layer.field("netInputFcn"), "netsum");
        const std::size_t neurons = whole_number(layer.field("size"), value_limit);

        std::vector<matrix> weights;
        weights.reserve(inputs_.size() + layers_.size());  // the terms point into it
        std::vector<weighted_wire> terms;
        for (const connections* const from : {&from_inputs_, &from_layers_}) {
            for (std::size_t source = 0; source < from->is_made.columns; ++source) {
                if (from->is_made.at(index, source) == 0) continue;
                const wire& x = from == &from_inputs_ ? input_wires_[source] : read_layer(source);
                const mat_array& stored = from->weights[source * layers_.size() + index];
                weight_count_ += std::min(stored.count(), value_limit + 1);
                if (weight_count_ > value_limit)
                    stored.fail(fmt::format("passes the limit of {} numbers", value_limit));
                terms.push_back({&weights.emplace_back(sized(stored, neurons, x.width())), x});
            }
        }
        const bool has_bias = has_bias_.values[index] != 0;
        const matrix bias = has_bias ? sized(biases_[index], neurons, 1) : matrix{};
        const wire sum = builder_.weighted_sum(terms, has_bias ? &bias : nullptr, layer.place());
        return layer_wires_[index].emplace(builder_.transfer(sum, layer.field("transferFcn").text(), layer.place()));
    }

    const mat_array& net_;
    std::vector<mat_array> inputs_, layers_, biases_;
    matrix has_bias_;
    connections from_inputs_, from_layers_;
    std::vector<wire> input_wires_;
    std::vector<std::optional<wire>> layer_wires_;
    std::vector<bool> is_begun_;
    std::size_t weight_count_ = 0;
    network_builder builder_;
};

/// Looks inside cells and structs too, where the toolbox's apps put the network.
struct network_search {
    std::optional<mat_array> first{};
    std::size_t count = 0, visited = 0;
    std::string names{}, deep_network{};

    void look_in(const mat_array& array, std::size_t depth) {
        if (depth > nesting_limit || ++visited > container_limit) {
            array.fail(fmt::format("is past the limit of {} cells and structs, nested {} deep", container_limit,
                                   nesting_limit),
                       "save the network alone: save('net.mat', 'net', '-v7')");
        }
        const std::string_view kind = array.class_name();
        if (kind == "SeriesNetwork" || kind == "DAGNetwork" || kind == "dlnetwork")
            deep_network = fmt::format("{} is a {}: export it with exportONNXNetwork", array.path(), kind);
        if (kind != "network" || !array.has_fields()) {
            array.for_each_container([&](const mat_array& inner) { look_in(inner, depth + 1); });
        } else if (++count == 1) {
            first = array, names = array.path();
        } else if (count <= listed_networks + 1) {
            names += ", " + (count <= listed_networks ? array.path() : "...");
        }
    }
};

}  // namespace

model parse_saved_network(std::string_view bytes, const std::string& file_name) {
    network_search found;
    for_each_container(bytes, file_name, [&](const mat_array& variable) { found.look_in(variable, 1); });
    if (found.count == 0) {
        throw error(file_name + ": holds no object of the class network",
                    found.deep_network.empty() ? "save the one that train returns: save('net.mat', 'net', '-v7')"
                                               : found.deep_network);
    }
    if (found.count > 1) {
        throw error(fmt::format("{}: holds {} networks: {}", file_name, found.count, found.names),
                    fmt::format("in MATLAB, load it and save one alone: one = {}; save('one.mat', 'one', '-v7')",
                                found.first->path()));
    }
    return network_reader(*found.first).read();
}

}  // namespace netbake::generator::matlab
