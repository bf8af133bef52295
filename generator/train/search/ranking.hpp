// How a search compares candidates. Every score here is in the logarithm of the error, and lower is better.
#pragma once

#include <cstddef>
#include <optional>
#include <utility>

#include "search/candidate.hpp"

namespace netbake::generator {

class candidate_ranking {
public:
    /// A goal asks for the cheapest candidate with at most that error. Without one, the most accurate wins, but a
    /// larger network must earn its cost.
    candidate_ranking(std::optional<double> goal, bool classifies, std::size_t held_out_rows);

    bool meets_goal(const candidate& tried) const { return goal_ && tried.error() <= *goal_; }

    /// Whether `a` would be the better result.
    bool beats(const candidate& a, const candidate& b) const { return rank(a) < rank(b); }

    /// How good a candidate is to take further steps from, while `best` leads.
    double score_as_parent(const candidate& tried, const candidate& best) const;

    /// The error plus a floor, below which no gain is worth any cost. It is never 0, so it has a logarithm.
    double floored(double error) const { return error + error_floor_; }

private:
    double penalised_error(const candidate& tried) const;
    std::pair<double, double> rank(const candidate& tried) const;

    std::optional<double> goal_;
    double cost_penalty_;
    double error_floor_;
};

}  // namespace netbake::generator
