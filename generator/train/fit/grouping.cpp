#include "fit/grouping.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "fit/copies.hpp"
#include "fit/split.hpp"
#include "fit/time_order.hpp"
#include "support/error.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

/// Each is 5% of the rows, so the usual shares are whole blocks, and few rows lie at a block's edge.
constexpr std::size_t block_count = 20;

/// A model needs every one of fewer points than this, as it does every row of a truth table.
constexpr std::size_t fewest_points = 20;

/// How many values an input takes. Gives nothing if it has more than `most`.
std::optional<std::set<double>> levels_of(const std::vector<double>& values, std::size_t most) {
    std::set<double> levels;
    for (const double value : values) {
        levels.insert(value);
        if (levels.size() > most) return std::nullopt;
    }
    return levels;
}

/// How the points fill the combinations of their inputs' values.
struct lattice {
    double combinations = 1;  ///< infinite where they far outnumber the points
    bool is_discrete = true;  ///< whether no input has values between those that it takes
};

lattice lattice_of(const dataset& data, const input_points& points) {
    constexpr std::size_t most_levels_of_a_switch = 3;
    const auto most = 2 * static_cast<double>(points.count());
    lattice found;
    std::size_t first_value = 0;
    for (const column& input : data.input_columns) {
        const std::size_t value = std::exchange(first_value, first_value + input.width());
        found.combinations *= static_cast<double>(input.width());
        if (!input.categories.empty()) continue;

        constexpr double most_levels = 4096;
        const auto room = static_cast<std::size_t>(std::min(most / found.combinations, most_levels));
        const auto levels = levels_of(input_values(data, value, points.first_row), room);
        if (!levels) return {HUGE_VAL, false};
        const auto count = static_cast<double>(levels->size());
        found.combinations *= count;
        const bool counts_up = *levels->rbegin() - *levels->begin() < 1.5 * count &&
                               std::ranges::all_of(*levels, [](double level) { return level == std::floor(level); });
        if (levels->size() > most_levels_of_a_switch && !counts_up) found.is_discrete = false;
    }
    return found;
}

/// `place` gives a row's position, out of `places`. A row that repeats the one before stays in its block.
template <class Place>
std::vector<std::size_t> blocks_by(const input_points& points, std::size_t places, Place place) {
    const std::vector<std::size_t>& point = points.point_of_row;
    std::vector<std::size_t> blocks(point.size());
    for (std::size_t row = 1; row < blocks.size(); ++row) {
        blocks[row] = point[row] == point[row - 1] ? blocks[row - 1] : place(row) * block_count / places;
    }
    return blocks;
}

row_groups in_blocks(const dataset& data, const input_points& points, const std::string& reason) {
    // Where whole stretches of a log were written twice, a row goes with its first copy. Coarse inputs come back to a
    // point by chance, and that is no copy.
    const bool has_copies = 3 * points.count() < 2 * data.rows && std::isinf(lattice_of(data, points).combinations);
    const auto first_copy = [&](std::size_t row) { return points.point_of_row[row]; };
    const auto itself = [](std::size_t row) { return row; };
    return {.of_row = has_copies ? blocks_by(points, points.count(), first_copy) : blocks_by(points, data.rows, itself),
            .are_in_time_order = true,
            .description = "in blocks of rows, " + reason};
}

/// The groups that the rows themselves show.
row_groups groups_within(const dataset& data) {
    const input_points exact = exact_points(data);
    input_points points = join_near_points(data, exact);
    if (points.count() < fewest_points) points = exact;
    const bool has_near_copies = points.count() < exact.count();

    const lattice filled = lattice_of(data, points);
    const bool is_full_grid =
        data.input_columns.size() > 1 && filled.combinations == static_cast<double>(points.count());
    const std::optional<std::size_t> drifting = is_full_grid ? std::nullopt : drifting_input(data, points);
    if (drifting) {
        const std::string name = in_quotes(data.input_columns[*drifting].name);
        row_groups blocks = in_blocks(data, points, fmt::format("since {} drifts from row to row, as in time", name));
        if (can_hold_out(data, blocks.of_row)) return blocks;
    }

    // Noisy or coarse inputs hide their drift, but the reader may have seen a clock.
    if (data.groups.are_in_time_order && !is_full_grid && has_drifting_target(data, points)) {
        row_groups blocks = in_blocks(data, points, "since they are in time order and a target drifts");
        if (can_hold_out(data, blocks.of_row)) return blocks;
    }
    if (points.count() == data.rows) return {.description = "by rows, at random, since they look independent"};
    const bool covers_all_inputs = filled.is_discrete && filled.combinations <= 2 * static_cast<double>(points.count());
    if (points.count() < fewest_points || covers_all_inputs || !can_hold_out(data, points.point_of_row)) {
        return {.description =
                    fmt::format("by rows, at random, since the inputs take only {}; the errors are for those",
                                counted(points.count(), "combination"))};
    }
    return {.of_row = points.point_of_row,
            .description =
                fmt::format("with copies kept together, since {} of the {} rows {} another's inputs",
                            data.rows - points.count(), data.rows, has_near_copies ? "nearly repeat" : "repeat")};
}

/// Groups that the user made: files, or the values of a column.
row_groups given_groups(const dataset& data, const std::vector<std::size_t>& of_row, const std::string& unit,
                        const std::string& reason, bool holds_out_test) {
    const std::size_t count = std::ranges::max(of_row) + 1;
    if (count > 2) return {.of_row = of_row, .description = fmt::format("by {}, {}", unit, reason)};

    // Two groups cannot give three parts, and one of them is too much to spend on validation.
    row_groups groups = groups_within(data);
    if (!holds_out_test) return groups;
    const std::string within = groups.are_in_time_order ? "in blocks" : "at random";
    groups.for_test = of_row;
    groups.are_in_time_order = false;
    groups.description =
        fmt::format("by {}, {}: one to test on, and validation rows {} from the other", unit, reason, within);
    return groups;
}

void check_can_split(const dataset& data, const std::vector<std::size_t>& of_row, const std::string& option,
                     const std::string& unit) {
    const std::string hint = "leave it out, and the split is chosen from the rows";
    if (of_row.empty() || std::ranges::max(of_row) == 0) {
        throw error(fmt::format("{} needs more than one {}", option, unit), hint);
    }
    if (can_hold_out(data, of_row)) return;
    throw error(fmt::format("{} can hold out no {}, since each has all the rows of some class", option, unit), hint);
}

}  // namespace

row_groups choose_groups(const dataset& data, const split_choice& choice) {
    switch (choice.unit) {
    case split_unit::rows: return {.description = "by rows, at random, as asked"};
    case split_unit::blocks: {
        row_groups blocks = in_blocks(data, exact_points(data), "as asked");
        check_can_split(data, blocks.of_row, option_text("split-by", "blocks"), "block");
        return blocks;
    }
    case split_unit::files:
        check_can_split(data, data.file_of_row, option_text("split-by", "files"), "file");
        return given_groups(data, data.file_of_row, "file", "as asked", choice.holds_out_test);
    case split_unit::column: {
        const std::string unit = "value of " + in_quotes(choice.column);
        check_can_split(data, data.label_of_row, option_text("split-by", choice.column), unit);
        return given_groups(data, data.label_of_row, unit, "as asked", choice.holds_out_test);
    }
    case split_unit::automatic: break;
    }
    // Files that each hold a class of their own are no runs.
    if (data.file_of_row.empty() || !can_hold_out(data, data.file_of_row)) return groups_within(data);
    const std::string reason = fmt::format("since each of the {} files is a run", data.file_of_row.back() + 1);
    return given_groups(data, data.file_of_row, "file", reason, choice.holds_out_test);
}

}  // namespace netbake::generator
