#include "quantise/calibrate.hpp"

#include <algorithm>
#include <cmath>

#include "model/dense_product.hpp"
#include "model/rows.hpp"

namespace netbake::generator {
namespace {

using rows = std::vector<double>;

/// The first steps cross the box, and the last ones move a seventh of the way across it.
constexpr std::size_t ascent_steps = 12;

/// An ascent can end on a lower peak, so each neuron gets up to this many, as far as `affordable_work` allows.
constexpr std::size_t most_starts = 16;
constexpr double affordable_work = 3e8;  // multiply-adds for one layer

/// Ascents run side by side in groups of this many, so that a wide layer takes little memory.
constexpr std::size_t ascents_at_once = 128;

rows transposed(const chain_layer& layer) {
    rows weights(layer.weights.size());
    for (std::size_t n = 0; n < layer.neurons(); ++n) {
        for (std::size_t i = 0; i < layer.inputs; ++i)
            weights[i * layer.neurons() + n] = layer.weights[n * layer.inputs + i];
    }
    return weights;
}

class calibrator {
public:
    calibrator(const layer_chain& chain, const input_box& box) : layers_(chain.layers), box_(box) {}

    std::vector<layer_calibration> run(std::span<const double> typical) && {
        rows values(typical.begin(), typical.end());
        for (const chain_layer& layer : layers_) {
            rows net_inputs = dense_product(layer.weights, layer.bias, layer.inputs, values);
            found_.push_back({column_ranges(net_inputs, layer.neurons()), column_means(values, layer.inputs)});
            values = layer.activate(std::move(net_inputs));
            backward_weights_.push_back(transposed(layer));
        }
        for (std::size_t l = 0; l < layers_.size(); ++l) seek_extremes(l);
        return std::move(found_);
    }

private:
    /// An even ascent seeks a neuron's highest value, and the odd one after it the lowest.
    void seek_extremes(std::size_t l) {
        const std::size_t count = 2 * layers_[l].neurons() * starts_for(l);
        for (std::size_t first = 0; first < count; first += ascents_at_once) {
            const std::size_t ascents = std::min(ascents_at_once, count - first);
            rows directions(ascents * layers_[l].neurons());
            for (std::size_t k = 0; k < ascents; ++k) {
                const std::size_t neuron = (first + k) / 2 % layers_[l].neurons();
                directions[k * layers_[l].neurons() + neuron] = (first + k) % 2 == 0 ? 1 : -1;
            }
            ascend(l, box_.draw(ascents, random_), directions);
        }
    }

    std::size_t starts_for(std::size_t l) const {
        if (l == 0) return 1;  // its net inputs are linear, so one step reaches their extremes
        double work_per_start = 0;
        for (const chain_layer& layer : layers_.first(l + 1))
            work_per_start += static_cast<double>(layer.weights.size());
        work_per_start *= static_cast<double>(2 * layers_[l].neurons() * ascent_steps);
        return std::clamp<std::size_t>(static_cast<std::size_t>(affordable_work / work_per_start), 1, most_starts);
    }

    /// The Frank-Wolfe method: each step goes part of the way to the corner that the gradient points to.
    void ascend(std::size_t l, rows points, const rows& directions) {
        const std::size_t width = box_.width();
        const std::size_t steps = l == 0 ? 1 : ascent_steps;
        for (std::size_t step = 0; step < steps; ++step) {
            const rows gradients = gradients_at(points, l, directions);
            const double share = 2 / static_cast<double>(step + 2);
            for (std::size_t first = 0; first < points.size(); first += width) {
                const rows corner = box_.highest_corner(std::span(gradients).subspan(first, width));
                for (std::size_t i = 0; i < width; ++i) points[first + i] += share * (corner[i] - points[first + i]);
            }
        }
        net_inputs_at(points, l);
    }

    /// The net inputs of each layer up to l. Every point that passes through here widens their ranges.
    std::vector<rows> net_inputs_at(const rows& points, std::size_t l) {
        std::vector<rows> net_inputs;
        for (std::size_t k = 0; k <= l; ++k) {
            const rows inputs = k == 0 ? points : layers_[k - 1].activate(net_inputs.back());
            net_inputs.push_back(dense_product(layers_[k].weights, layers_[k].bias, layers_[k].inputs, inputs));
            const std::vector<value_range> seen = column_ranges(net_inputs.back(), layers_[k].neurons());
            for (std::size_t n = 0; n < seen.size(); ++n)
                found_[k].net_inputs[n] = hull(found_[k].net_inputs[n], seen[n]);
        }
        return net_inputs;
    }

    /// Carries each point's direction back from layer l's net inputs to the model's inputs.
    rows gradients_at(const rows& points, std::size_t l, rows gradients) {
        std::vector<rows> net_inputs = net_inputs_at(points, l);
        for (std::size_t k = l;; --k) {
            gradients = dense_product(backward_weights_[k], {}, layers_[k].neurons(), gradients);
            if (k == 0) return gradients;
            const rows slopes = layers_[k - 1].slopes(std::move(net_inputs[k - 1]));
            gradients = row_math<double>::combine(pairing::multiply, std::move(gradients), slopes);
        }
    }

    std::span<const chain_layer> layers_;
    const input_box& box_;
    std::vector<rows> backward_weights_;
    std::vector<layer_calibration> found_;
    random_source random_{1};
};

}  // namespace

std::vector<layer_calibration> calibrate(const layer_chain& chain, const input_box& box,
                                         std::span<const double> typical) {
    return calibrator(chain, box).run(typical);
}

}  // namespace netbake::generator
