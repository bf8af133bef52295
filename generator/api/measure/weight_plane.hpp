#pragma once

/// A model's error on a table, as a function of two of its weights. A lone neuron is a model with no other weights.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <netbake/generator/measures.hpp>

#include "fit/errors.hpp"
#include "fit/plan.hpp"
#include "fit/rows.hpp"
#include "model/dataset.hpp"
#include "model/logarithms.hpp"
#include "model/model.hpp"

namespace netbake::generator {

/// One of the two weights that vary.
struct free_weight {
    std::string name;
    node_id layer;
    bool is_bias;
    std::size_t index_in_array;  ///< among the layer's weights, or among its biases
    std::size_t parameter;       ///< among all the parameters, in the trainers' order
    value_range usual_range;
};

/// "w1.2.3" is the weight in dense layer 1 to neuron 2 from input 3, and "b1.2" is that neuron's bias.
free_weight find_weight(const graph& network, const std::string& name);

struct lone_neuron {
    model network;
    activation function;
    free_weight weight;
    free_weight bias;
};

/// For a table of one input and one target. Where no function is given, it takes one that can reach the targets.
lone_neuron neuron_for(const dataset& data, std::optional<activation> function);

/// The two weights in each epoch of some training.
struct training_path {
    std::vector<point> points{};
    bool has_diverged = false;
};

class weight_plane {
public:
    /// If that many evaluations of the whole table would take too long, they use a sample of its rows.
    /// The table must outlive the plane.
    weight_plane(model known, const dataset& data, free_weight x, free_weight y, std::size_t evaluations);

    const free_weight& x() const { return x_; }
    const free_weight& y() const { return y_; }

    /// The model's own two weights.
    point origin() const { return origin_; }

    /// What `error_at` gives.
    std::string measure() const;

    /// "on 400 rows", or that it is an estimate.
    std::string describe_rows() const;

    double error_at(point weights);

    /// Steps straight downhill, each short enough to follow the slope and to lower the error. `extent` is the size of
    /// the region of interest along each weight.
    std::vector<point> descend(point start, std::size_t most_steps, point extent);

    /// Runs a trainer on all the rows. It moves every weight of the model, not only these two.
    training_path train(point start, const training_choices& choices);

private:
    double& value_of(const free_weight& weight);
    void move_to(point weights);
    model_errors errors_of_logarithms() const;
    point slope_at(point at, point extent);

    model model_;
    const dataset& data_;
    free_weight x_;
    free_weight y_;
    point origin_;
    row_set sample_;
    log_columns logged_targets_;  ///< whose errors are those of their logarithms, as a trainer sees them
};

}  // namespace netbake::generator
