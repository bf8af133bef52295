#include "search/ranking.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace netbake::generator {
namespace {

/// The weight of ln(cost) beside ln(error).
double cost_penalty(bool has_goal, std::size_t held_out_rows) {
    // Until a goal is met, cost only breaks ties.
    if (has_goal) return 1e-3;
    // The luck in a measured error falls with the root of the rows, and a smaller gain than that is not worth paying
    // for.
    return 0.25 / std::sqrt(static_cast<double>(held_out_rows));
}

double error_floor(bool has_goal, bool classifies) {
    if (has_goal) return 1e-16;   // a goal may ask for anything that a double can show
    if (classifies) return 0.02;  // the right label has a probability of 0.98
    return 1e-10;                 // an RMSE of 1e-5, on targets that span 2
}

double log_of_cost(std::size_t cost) { return std::log(static_cast<double>(cost)); }

}  // namespace

candidate_ranking::candidate_ranking(std::optional<double> goal, bool classifies, std::size_t held_out_rows)
    : goal_(goal),
      cost_penalty_(cost_penalty(goal.has_value(), held_out_rows)),
      error_floor_(error_floor(goal.has_value(), classifies)) {}

double candidate_ranking::penalised_error(const candidate& tried) const {
    return std::log(floored(tried.error())) + cost_penalty_ * log_of_cost(tried.cost());
}

/// Those that meet the goal come first, with the cheapest foremost.
std::pair<double, double> candidate_ranking::rank(const candidate& tried) const {
    constexpr double last = std::numeric_limits<double>::infinity();
    return {meets_goal(tried) ? static_cast<double>(tried.cost()) : last, penalised_error(tried)};
}

double candidate_ranking::score_as_parent(const candidate& tried, const candidate& best) const {
    if (!meets_goal(best)) return penalised_error(tried);

    // Once the goal is met, a cheaper network that nearly meets it is worth following. With this weight, half the cost
    // makes up for an error 23% above the goal.
    constexpr double cost_weight = 0.3;
    const double shortfall = std::max(std::log(floored(tried.error(1)) / floored(goal_.value_or(0))), 0.0);
    const double unmerged = cost_weight * log_of_cost(tried.cost(1)) + shortfall;
    return meets_goal(tried) ? std::min(unmerged, cost_weight * log_of_cost(tried.cost())) : unmerged;
}

}  // namespace netbake::generator
