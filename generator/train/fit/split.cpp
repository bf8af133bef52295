#include "fit/split.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <random>
#include <span>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

/// Halves round up.
std::size_t rows_in_share(std::size_t rows, double percent) {
    return static_cast<std::size_t>(percent * static_cast<double>(rows) + 50) / 100;
}

std::vector<std::size_t> sorted(std::span<const std::size_t> part) {
    std::vector<std::size_t> indices(part.begin(), part.end());
    std::ranges::sort(indices);
    return indices;
}

using index_list = std::vector<std::size_t>;

/// The rows of each group, in rising order. A number that no row has gets an empty list.
std::vector<index_list> members_of(std::span<const std::size_t> group_of_row) {
    std::vector<index_list> members(std::ranges::max(group_of_row) + 1);
    for (std::size_t row = 0; row < group_of_row.size(); ++row) members[group_of_row[row]].push_back(row);
    return members;
}

/// Each row's class. A regression has one class.
index_list classes_of(const dataset& data) {
    index_list classes(data.rows);
    if (data.target_columns.empty() || data.target_columns.front().categories.empty()) return classes;
    const std::size_t labels = data.targets.size() / data.rows;
    for (std::size_t row = 0; row < data.rows; ++row) {
        const auto targets = std::span(data.targets).subspan(row * labels, labels);
        classes[row] = static_cast<std::size_t>(std::ranges::max_element(targets) - targets.begin());
    }
    return classes;
}

/// The rows that are still for training, from which groups are taken. It never gives up the last rows of a class.
class training_pool {
public:
    explicit training_pool(const dataset& data)
        : class_of_row_(classes_of(data)), left_in_class_(std::ranges::max(class_of_row_) + 1), is_taken_(data.rows) {
        for (const std::size_t label : class_of_row_) ++left_in_class_[label];
    }

    /// Adds the group's remaining rows to `part`, unless a class would be left with none.
    bool take(std::span<const std::size_t> group, index_list& part) {
        const std::size_t first = part.size();
        bool exhausts_class = false;
        for (const std::size_t row : group) {
            if (is_taken_[row]) continue;
            part.push_back(row);
            if (--left_in_class_[class_of_row_[row]] == 0) exhausts_class = true;
        }
        for (const std::size_t row : std::span(part).subspan(first)) {
            is_taken_[row] = !exhausts_class;
            if (exhausts_class) ++left_in_class_[class_of_row_[row]];
        }
        if (exhausts_class) part.resize(first);
        return part.size() > first;
    }

    /// Takes about `wanted` rows in whole groups, which it tries in the order of their first rows in `order`.
    index_list take_share(std::size_t wanted, const index_list& group_of_row, const index_list& order) {
        index_list part;
        if (wanted == 0) return part;
        const std::vector<index_list> members =
            group_of_row.empty() ? std::vector<index_list>{} : members_of(group_of_row);
        std::multimap<std::size_t, std::span<const std::size_t>> too_large;  // by size
        for (const std::size_t& row : order) {
            if (part.size() >= wanted) break;
            const auto group = members.empty() ? std::span(&row, 1) : std::span(members[group_of_row[row]]);
            if (group.front() != row) continue;
            const bool comes_closer = group.size() < 2 * (wanted - part.size());
            if (comes_closer) {
                take(group, part);
            } else {
                too_large.emplace(group.size(), group);
            }
        }
        // A part that was asked for gets a group, even if the smallest is far above its share.
        for (const auto& [size, group] : too_large) {
            if (part.empty()) take(group, part);
        }
        std::ranges::sort(part);
        return part;
    }

    index_list rows_left() const {
        index_list rows;
        for (std::size_t row = 0; row < is_taken_.size(); ++row) {
            if (!is_taken_[row]) rows.push_back(row);
        }
        return rows;
    }

private:
    index_list class_of_row_;
    index_list left_in_class_;
    std::vector<bool> is_taken_;
};

void check_leaves_training_rows(std::size_t rows, split_shares shares) {
    if (rows_in_share(rows, shares.validation) + rows_in_share(rows, shares.test) < rows) return;
    throw error(fmt::format("splitting {} leaves none to train on", counted(rows, "row")),
                option_text("split", "100,0,0") + " trains on every row");
}

}  // namespace

std::vector<std::size_t> shuffled_indices(std::size_t rows, std::uint64_t seed) {
    std::vector<std::size_t> indices(rows);
    std::iota(indices.begin(), indices.end(), 0);
    std::mt19937_64 random(seed);
    for (std::size_t left = rows; left > 1; --left) std::swap(indices[left - 1], indices[random() % left]);
    return indices;
}

row_split split_rows(std::size_t rows, split_shares shares, std::uint64_t seed) {
    const std::size_t validation = rows_in_share(rows, shares.validation);
    const std::size_t test = rows_in_share(rows, shares.test);
    check_leaves_training_rows(rows, shares);
    const std::size_t training = rows - validation - test;
    const std::vector<std::size_t> indices = shuffled_indices(rows, seed);
    const std::span<const std::size_t> all = indices;
    return {sorted(all.first(training)), sorted(all.subspan(training, validation)), sorted(all.last(test))};
}

row_split split_rows(const dataset& data, split_shares shares, std::uint64_t seed, const dataset* test_table) {
    if (test_table != nullptr) shares.test = 0;
    check_leaves_training_rows(data.rows, shares);
    const row_groups& groups = data.groups;

    // Taken from the end of the shuffle, independent rows are those of the plain split.
    index_list order = shuffled_indices(data.rows, seed);
    std::ranges::reverse(order);
    index_list test_order = order;
    if (groups.are_in_time_order) std::iota(test_order.rbegin(), test_order.rend(), 0);

    training_pool pool(data);
    row_split split{.test_table = test_table, .description = groups.description};
    const index_list& test_groups = groups.for_test.empty() ? groups.of_row : groups.for_test;
    split.test = pool.take_share(rows_in_share(data.rows, shares.test), test_groups, test_order);
    split.validation = pool.take_share(rows_in_share(data.rows, shares.validation), groups.of_row, order);
    split.training = pool.rows_left();
    return split;
}

bool can_hold_out(const dataset& data, const std::vector<std::size_t>& group_of_row) {
    training_pool pool(data);
    index_list part;
    return std::ranges::any_of(members_of(group_of_row),
                               [&](const index_list& group) { return pool.take(group, part); });
}

std::vector<std::vector<std::size_t>> deal_into_parts(sample_rows rows, std::size_t parts) {
    std::vector<index_list> groups;
    if (rows.groups != nullptr) groups = members_of({rows.groups, rows.count});
    std::erase_if(groups, [](const index_list& group) { return group.empty(); });

    if (groups.size() < 2) {
        std::vector<index_list> stretches(parts);
        for (std::size_t k = 0; k < parts; ++k) {
            const std::size_t first = k * rows.count / parts;
            stretches[k].resize((k + 1) * rows.count / parts - first);
            std::iota(stretches[k].begin(), stretches[k].end(), first);
        }
        return stretches;
    }

    // The largest groups go first, each to the part that is smallest so far. Equals keep the order of the rows.
    std::ranges::sort(groups, [](const index_list& a, const index_list& b) {
        return a.size() != b.size() ? a.size() > b.size() : a.front() < b.front();
    });
    std::vector<index_list> dealt(std::min(parts, groups.size()));
    for (const index_list& group : groups) {
        index_list& smallest = *std::ranges::min_element(dealt, {}, [](const index_list& part) { return part.size(); });
        smallest.insert(smallest.end(), group.begin(), group.end());
    }
    for (index_list& part : dealt) std::ranges::sort(part);
    return dealt;
}

}  // namespace netbake::generator
