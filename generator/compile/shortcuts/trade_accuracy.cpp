// Searching for the worst error is too slow to do for every choice of shortcuts. So shortcuts are ranked and tried on a
// fixed set of guiding rows, and only the result is searched. If it misses the goal, bisection finds how many of the
// best-ranked shortcuts keep it. The next one is dropped, and each later one is then searched in its turn. There are at
// most a few dozen offers, so the time stays linear in the depth of the program.

#include "shortcuts/trade_accuracy.hpp"

#include <algorithm>
#include <tuple>

#include "accuracy/error_meter.hpp"
#include "accuracy/worst_error.hpp"
#include "model/rows.hpp"
#include "shortcuts/offers.hpp"

namespace netbake::generator {
namespace {

/// Rows of the data and rows near them, or rows from all over the box.
std::vector<double> guiding_rows(const tolerance_goal& goal, std::size_t count) {
    random_source random(2);
    if (goal.data.empty()) return goal.box.draw(count, random);
    const std::size_t width = goal.box.width();
    std::vector<double> rows = thin_out(goal.data, width, count / 2);
    for (const std::size_t given = rows.size() / width; rows.size() < count * width;) {
        const auto row = std::span(rows).subspan(random.below(given) * width, width);
        const std::vector<double> near = goal.box.around(row, near_share).draw(1, random);
        rows.insert(rows.end(), near.begin(), near.end());
    }
    return rows;
}

/// Rows that show how each layer's inputs are spread. They run only once, so memory bounds their number, not time.
std::vector<double> typical_rows(const program& code, const tolerance_goal& goal) {
    constexpr std::size_t fewest = 64;
    constexpr std::size_t most_values = std::size_t{1} << 22U;
    std::size_t values_per_row = 0;
    for (const step& each : code.steps) values_per_row += each.width;
    const std::size_t count = std::clamp<std::size_t>(most_values / values_per_row, fewest, 2048);
    const bool has_enough_data = goal.data.size() >= fewest * goal.box.width();
    return has_enough_data ? thin_out(goal.data, goal.box.width(), count) : guiding_rows(goal, count);
}

struct candidate {
    program code;
    std::size_t next_rank = 0;  ///< of the first offer that is still to be tried
};

class shortcut_chooser {
public:
    shortcut_chooser(const program& code, const tolerance_goal& goal)
        : code_(code),
          reference_(goal.reference),
          rows_(guiding_rows(goal, std::clamp<std::size_t>(error_meter(reference_, code).rows_within(1e8), 64, 2048))),
          exact_(evaluate(reference_, rows_)) {
        for (offer& each : offers_for(code, typical_rows(code, goal))) {
            const double error = error_of(with_offer(code, each));
            ranking_.push_back({std::move(each), error});
        }
        // Independent errors add as squares, so this puts first what saves the most time for the budget that it uses.
        std::ranges::sort(ranking_, {}, [](const rated_offer& each) {
            return std::tuple(each.error * each.error / each.terms.saving, each.terms.shortcuts.front().at,
                              each.terms.saving);
        });
    }

    std::size_t offer_count() const { return ranking_.size(); }

    /// The program with the offer of this rank too, unless the guiding rows then miss the budget.
    std::optional<program> cheaper(const program& code, std::size_t rank, double budget) const {
        if (!(ranking_[rank].error <= budget)) return std::nullopt;
        program changed = with_offer(code, ranking_[rank].terms);
        if (!(error_of(changed) <= budget)) return std::nullopt;
        return changed;
    }

    /// The program as it is, and then with one more offer at a time, for as long as the guiding rows keep the budget.
    std::vector<candidate> ever_cheaper(double budget) const {
        std::vector<candidate> candidates{{code_, 0}};
        for (std::size_t rank = 0; rank < offer_count(); ++rank) {
            if (std::optional<program> next = cheaper(candidates.back().code, rank, budget)) {
                candidates.push_back({*std::move(next), rank + 1});
            }
        }
        return candidates;
    }

private:
    struct rated_offer {
        offer terms;
        double error = 0;  ///< with this offer alone
    };

    double error_of(const program& code) const {
        return std::ranges::max(error_meter(reference_, code).errors(rows_, exact_));
    }

    const program& code_;
    const graph& reference_;
    std::vector<double> rows_;
    std::vector<double> exact_;
    std::vector<rated_offer> ranking_;
};

}  // namespace

double tolerance_goal::worst_error(const program& code) const {
    if (data.empty()) return worst_in_box(reference, code, box, {});
    return std::max(worst_on_data(reference, code, data), worst_near_data(reference, code, box, data));
}

std::optional<program> trade_accuracy(const program& code, const tolerance_goal& goal) {
    const double allowed = goal.tolerance / search_margin;
    const shortcut_chooser chooser(code, goal);
    const std::vector<candidate> candidates = chooser.ever_cheaper(allowed);
    // Candidate `kept - 1` is known to keep the goal, and candidate `missed` to miss it.
    std::size_t kept = 0;
    std::size_t missed = candidates.size();
    for (std::size_t tried = missed - 1; kept < missed; tried = (kept + missed) / 2) {
        if (goal.worst_error(candidates[tried].code) <= allowed) {
            kept = tried + 1;
        } else {
            missed = tried;
        }
    }
    if (kept == 0) return std::nullopt;
    program best = candidates[kept - 1].code;
    if (missed == candidates.size()) return best;

    // A layer's 16 bits are an offer of their own, so they still get their turn where its 8 bits have failed.
    for (std::size_t rank = candidates[missed].next_rank; rank < chooser.offer_count(); ++rank) {
        std::optional<program> next = chooser.cheaper(best, rank, allowed);
        if (next && goal.worst_error(*next) <= allowed) best = *std::move(next);
    }
    return best;
}

}  // namespace netbake::generator
