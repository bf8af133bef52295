// Ceres's TinySolver, with a Jacobian that is written by hand and vectorised across the rows.

#include <ceres/tiny_solver.h>
#include <vector>

#include "../../support/shape.hpp"
#include "../../support/timing.hpp"
#include "../entry.hpp"

namespace netbake::benchmarks {
namespace {

constexpr auto parameter_count = static_cast<int>(count_parameters(layers));
using columns = Eigen::ArrayXXd;
using weight_rows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Hidden layers are tansig and the last is linear. The residuals come output by output.
struct fit_function {
    using Scalar = double;
    enum { NUM_RESIDUALS = Eigen::Dynamic, NUM_PARAMETERS = parameter_count <= 48 ? parameter_count : Eigen::Dynamic };

    Eigen::Index rows;
    columns targets;
    mutable std::vector<columns> values, deltas;
    mutable std::size_t jacobians = 0;

    int NumResiduals() const { return static_cast<int>(targets.size()); }
    int NumParameters() const { return parameter_count; }

    static auto weights(const double* w, std::size_t l) {
        return weight_rows::Map(w + count_parameters(std::span(layers).first(l)),
                                static_cast<Eigen::Index>(layers[l].neurons),
                                static_cast<Eigen::Index>(layers[l].inputs));
    }

    bool operator()(const double* w, double* residuals, double* jacobian) const {
        for (std::size_t l = 0; l < layers.size(); ++l) {
            const auto layer = weights(w, l);
            columns& out = values[l + 1];
            out.matrix().rowwise() = Eigen::RowVectorXd::Map(layer.data() + layer.size(), layer.rows());
            out.matrix().noalias() += values[l].matrix() * layer.transpose();
            if (l + 1 < layers.size()) out = 1 - 2 / ((2 * out).exp() + 1);
        }
        columns::Map(residuals, rows, outputs) = values.back() - targets;
        if (jacobian == nullptr) return true;
        ++jacobians;
        for (Eigen::Index k = 0; k < targets.cols(); ++k)
            differentiate(w, k, columns::Map(jacobian, targets.size(), parameter_count).middleRows(k * rows, rows));
        return true;
    }

    void differentiate(const double* w, Eigen::Index output, auto block) const {
        deltas.back().setZero();
        deltas.back().col(output) = 1;
        for (std::size_t l = layers.size(); l-- > 0;) {
            const auto layer = weights(w, l);
            const Eigen::Index first = layer.data() - w;
            for (Eigen::Index n = 0; n < layer.rows(); ++n)
                block.middleCols(first + n * layer.cols(), layer.cols()) = values[l].colwise() * deltas[l + 1].col(n);
            block.middleCols(first + layer.size(), layer.rows()) = deltas[l + 1];
            if (l == 0) break;
            if (l + 1 == layers.size()) {
                deltas[l] = (1 - values[l].square()).rowwise() * layer.row(output).array();
            } else {
                deltas[l].matrix().noalias() = deltas[l + 1].matrix() * layer;
                deltas[l] *= 1 - values[l].square();
            }
        }
    }
};

}  // namespace

void run_request(const training_request* request, training_reply* reply) {
    const auto rows = static_cast<Eigen::Index>(request->rows);
    fit_function function{rows, weight_rows::Map(request->targets, rows, outputs), {}, {}};
    function.values.emplace_back(weight_rows::Map(request->inputs, rows, inputs));
    for (const layer_shape& layer : layers) function.values.emplace_back(rows, layer.neurons);
    function.deltas = function.values;

    static ceres::TinySolver<fit_function> solver;  // keeps its memory from one request to the next
    solver.options.max_num_iterations = static_cast<int>(request->epochs) + 1;
    solver.options.gradient_tolerance = solver.options.parameter_tolerance = solver.options.function_tolerance = 0;
    solver.options.cost_threshold = request->goal * function.NumResiduals() / 2;
    // With its default, it rejects its first steps on a network.
    solver.options.initial_trust_region_radius = 10;
    decltype(solver)::Parameters x = Eigen::VectorXd::Map(request->start, parameter_count);
    reply->seconds = seconds_for([&] { solver.Solve(function, &x); });
    reply->passes = function.jacobians;
    std::copy_n(x.data(), parameter_count, request->trained);
}

}  // namespace netbake::benchmarks
