// Ceres's TinySolver, which is Levenberg-Marquardt for small dense problems. To give it its best chance, the Jacobian
// is written by hand and vectorised across the rows.

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <ceres/tiny_solver.h>

#include "../../support/shape.hpp"
#include "../../support/timing.hpp"
#include "../entry.hpp"

namespace netbake::benchmarks {
namespace {

constexpr auto parameter_count = static_cast<int>(count_parameters(layers));

/// Up to this many parameters, TinySolver is told their number at compile time. Eigen then unrolls its loops, and keeps
/// the square matrices on the stack.
constexpr int most_fixed_parameters = 48;

/// A row for each sample. It is stored column by column, so that the samples lie side by side.
using sample_table = Eigen::ArrayXXd;
using row_major_matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// A layer's weights, with a row for each neuron. Its biases follow them in memory.
auto weights_of(const double* parameters, std::size_t layer) {
    const double* const first = parameters + count_parameters(std::span(layers).first(layer));
    const auto neurons = static_cast<Eigen::Index>(layers[layer].neurons);
    const auto layer_inputs = static_cast<Eigen::Index>(layers[layer].inputs);
    return row_major_matrix::Map(first, neurons, layer_inputs);
}

/// The network's errors, in the form that TinySolver asks for, which also fixes the names in capitals.
/// The residuals are those of all rows for the first output, then those for the second, and so on.
class network_residuals {
public:
    using Scalar = double;
    enum {
        NUM_RESIDUALS = Eigen::Dynamic,
        NUM_PARAMETERS = parameter_count <= most_fixed_parameters ? parameter_count : Eigen::Dynamic
    };

    explicit network_residuals(const training_request& request)
        : rows_(static_cast<Eigen::Index>(request.rows)),
          targets_(row_major_matrix::Map(request.targets, rows_, outputs)) {
        values_.emplace_back(row_major_matrix::Map(request.inputs, rows_, inputs));
        for (const layer_shape& layer : layers) values_.emplace_back(rows_, layer.neurons);
        deltas_ = values_;
    }

    int NumResiduals() const { return static_cast<int>(targets_.size()); }
    int NumParameters() const { return parameter_count; }
    std::size_t jacobian_count() const { return jacobian_count_; }

    /// `jacobian` is column-major, or null if it is not wanted.
    bool operator()(const double* parameters, double* residuals, double* jacobian) const {
        run_forward(parameters);
        sample_table::Map(residuals, rows_, outputs) = values_.back() - targets_;
        if (jacobian == nullptr) return true;

        ++jacobian_count_;
        auto all_derivatives = sample_table::Map(jacobian, targets_.size(), parameter_count);
        for (Eigen::Index output = 0; output < targets_.cols(); ++output)
            differentiate(parameters, output, all_derivatives.middleRows(output * rows_, rows_));
        return true;
    }

private:
    void run_forward(const double* parameters) const {
        for (std::size_t layer = 0; layer < layers.size(); ++layer) {
            const auto weights = weights_of(parameters, layer);
            const auto biases = Eigen::RowVectorXd::Map(weights.data() + weights.size(), weights.rows());
            sample_table& result = values_[layer + 1];
            result.matrix().rowwise() = biases;
            result.matrix().noalias() += values_[layer].matrix() * weights.transpose();

            // This is tanh. Eigen vectorises exp in double, and not tanh.
            const bool is_hidden = layer + 1 < layers.size();
            if (is_hidden) result = 1 - 2 / ((2 * result).exp() + 1);
        }
    }

    /// Back-propagates from one output. `derivatives` has a row for each sample and a column for each parameter.
    void differentiate(const double* parameters, Eigen::Index output, auto derivatives) const {
        deltas_.back().setZero();
        deltas_.back().col(output) = 1;
        for (std::size_t remaining = layers.size(); remaining > 0; --remaining) {
            const std::size_t layer = remaining - 1;
            const auto weights = weights_of(parameters, layer);
            const sample_table& layer_inputs = values_[layer];
            const sample_table& delta = deltas_[layer + 1];

            const Eigen::Index first_weight = weights.data() - parameters;
            for (Eigen::Index n = 0; n < weights.rows(); ++n) {
                derivatives.middleCols(first_weight + n * weights.cols(), weights.cols()) =
                    layer_inputs.colwise() * delta.col(n);
            }
            derivatives.middleCols(first_weight + weights.size(), weights.rows()) = delta;
            if (layer == 0) break;

            // The slope of tanh is 1 - tanh^2. The last layer's delta is 0 but for one column, which saves a product.
            const bool is_last = layer + 1 == layers.size();
            if (is_last) {
                deltas_[layer] = (1 - layer_inputs.square()).rowwise() * weights.row(output).array();
            } else {
                deltas_[layer].matrix().noalias() = delta.matrix() * weights;
                deltas_[layer] *= 1 - layer_inputs.square();
            }
        }
    }

    Eigen::Index rows_;
    sample_table targets_;

    // TinySolver calls a const object, so what changes is mutable.
    mutable std::vector<sample_table> values_;  ///< the inputs, and then each layer's results
    mutable std::vector<sample_table> deltas_;  ///< the derivatives of one output by the net inputs behind those values
    mutable std::size_t jacobian_count_ = 0;
};

}  // namespace

void run_request(const training_request* request, training_reply* reply) {
    const network_residuals residuals(*request);

    // It keeps its memory from one request to the next, so that allocation is not timed.
    using solver_type = ceres::TinySolver<network_residuals>;
    static solver_type solver;

    // Only the epochs and the goal may stop it. It counts iterations from 1, and its cost is half the sum of squares.
    solver.options.max_num_iterations = static_cast<int>(request->epochs) + 1;
    solver.options.cost_threshold = request->goal * residuals.NumResiduals() / 2;
    solver.options.gradient_tolerance = 0;
    solver.options.parameter_tolerance = 0;
    solver.options.function_tolerance = 0;

    // With its default, it rejects its first steps on a network.
    solver.options.initial_trust_region_radius = 10;

    solver_type::Parameters parameters = Eigen::VectorXd::Map(request->start, parameter_count);
    reply->seconds = seconds_for([&] { solver.Solve(residuals, &parameters); });
    reply->passes = residuals.jacobian_count();
    std::copy_n(parameters.data(), parameter_count, request->trained);
}

}  // namespace netbake::benchmarks
