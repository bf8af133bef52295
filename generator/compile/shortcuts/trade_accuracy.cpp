// Searching for the worst error is too slow to do for every choice of shortcuts. So shortcuts are chosen on a fixed set
// of guiding rows, within a budget, and only the result is searched. If it misses the goal, the budget shrinks by as
// much, and the choice is made again.

#include "shortcuts/trade_accuracy.hpp"

#include <algorithm>
#include <tuple>

#include "accuracy/error_meter.hpp"
#include "accuracy/worst_error.hpp"
#include "model/rows.hpp"
#include "shortcuts/offers.hpp"

namespace netbake::generator {
namespace {

constexpr std::size_t most_attempts = 6;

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

class shortcut_chooser {
public:
    shortcut_chooser(const program& code, const tolerance_goal& goal)
        : code_(code),
          reference_(goal.reference),
          rows_(guiding_rows(goal, std::clamp<std::size_t>(error_meter(reference_, code).rows_within(1e8), 64, 2048))),
          exact_(evaluate(reference_, rows_)) {
        for (offer& each : offers_for(code, rows_)) {
            const double error = error_of(with_offer(code, each));
            ranking_.push_back({std::move(each), error});
        }
        // Independent errors add as squares, so this puts first what saves the most time for the budget that it uses.
        std::ranges::sort(ranking_, {}, [](const rated_offer& each) {
            return std::tuple(each.error * each.error / each.terms.saving, each.terms.shortcuts.front().at,
                              each.terms.saving);
        });
    }

    struct choice {
        program code;
        double error = 0;  ///< on the guiding rows
        bool has_shortcuts = false;
    };

    choice choose(double budget) const {
        choice chosen{code_, error_of(code_)};
        for (const rated_offer& each : ranking_) {
            if (!(each.error <= budget)) continue;
            program cheaper = with_offer(chosen.code, each.terms);
            if (const double error = error_of(cheaper); error <= budget) chosen = {std::move(cheaper), error, true};
        }
        return chosen;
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
    const shortcut_chooser chooser(code, goal);
    const double allowed = goal.tolerance / search_margin;
    double budget = allowed;
    for (std::size_t attempt = 1;; ++attempt) {
        auto chosen = chooser.choose(attempt < most_attempts ? budget : 0);
        const double worst = goal.worst_error(chosen.code);
        if (worst <= allowed) return std::move(chosen.code);
        if (!chosen.has_shortcuts || attempt == most_attempts) return std::nullopt;
        budget = chosen.error * allowed / worst;
    }
}

}  // namespace netbake::generator
