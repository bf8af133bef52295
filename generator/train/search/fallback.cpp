#include "search/fallback.hpp"

#include "fit/errors.hpp"
#include "model/layer_stack.hpp"
#include "search/ranking.hpp"

namespace netbake::generator {
namespace {

/// A smaller gain than this could well be luck, and the winner goes on to learn from more rows than the plain network.
constexpr double clearly_lower = 0.85;

double held_out_error(const model& plain, const dataset& data, const fit_options& fitting, const fold& rows) {
    const sample_rows training = rows.training;
    dataset part{data.input_columns, data.target_columns, training.count, {}, {}, {}};
    part.inputs.assign(training.inputs, training.inputs + training.count * plain.network.input_count());
    part.targets.assign(training.targets, training.targets + training.count * plain.network.output_count());
    if (training.groups != nullptr) part.groups.of_row.assign(training.groups, training.groups + training.count);
    const layer_stack trained = to_layer_stack(fit_model(plain, part, fitting).trained.network);
    return trainer_error(trained.layers, trained.parameters, rows.held_out, performance::mse);
}

}  // namespace

std::optional<double> error_if_clearly_better(const model& plain, const dataset& data, fit_options fitting,
                                              const fold_set& folds, std::span<const double> winner_errors) {
    fitting.scale = scaling::none;
    fitting.logs.columns.emplace();  // the folds have had theirs taken
    fitting.validation = nullptr;
    fitting.test = nullptr;
    fitting.shares = {.test = 0};
    const candidate_ranking ranking({}, plain.is_classifier(), folds.held_out_rows());

    double plain_error = 0;
    double winner_error = 0;
    const auto fold_count = static_cast<double>(winner_errors.size());
    for (std::size_t k = 0; k < winner_errors.size(); ++k) {
        plain_error += held_out_error(plain, data, fitting, folds[k]) / fold_count;
        winner_error += winner_errors[k] / fold_count;
        // Mostly it is behind at once, and then costs only one fit.
        const bool is_ahead = plain_error < winner_error;
        if (!is_ahead || (fitting.control.should_stop && fitting.control.should_stop())) return std::nullopt;
    }
    if (ranking.floored(plain_error) > clearly_lower * ranking.floored(winner_error)) return std::nullopt;
    return plain_error;
}

}  // namespace netbake::generator
