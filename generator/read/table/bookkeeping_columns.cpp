#include "table/bookkeeping_columns.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <span>
#include <string_view>

#include <fmt/format.h>

#include "support/error.hpp"
#include "support/option_names.hpp"
#include "support/text.hpp"
#include "table/cell.hpp"
#include "table/one_hot.hpp"

namespace netbake::generator::tables {
namespace {

/// In a shorter table, a column may well rise in even steps by design.
constexpr std::size_t fewest_rows = 20;

/// Rows that were left out, and pauses in a log, break a counter's steps here and there.
constexpr double usual_share = 0.9;

constexpr auto words_for_rows = std::to_array<std::string_view>({"id", "index", "idx", "row", "sample", "serial"});
constexpr auto words_for_time = std::to_array<std::string_view>(
    {"time", "timestamp", "stamp", "date", "datetime", "epoch", "unix", "elapsed", "seconds", "millis", "micros"});

/// Whether one of the name's words, such as "sample" and "id" in "Sample_ID", is among these.
bool has_word(const std::string& name, std::span<const std::string_view> words) {
    std::string word;
    for (const char letter : ascii_lowercase(name) + ' ') {
        if (letter >= 'a' && letter <= 'z') {
            word += letter;
            continue;
        }
        if (std::ranges::find(words, word) != words.end()) return true;
        word.clear();
    }
    return false;
}

/// "time" in "Time (s)", and "cure" in "cure_time".
std::string first_word(const std::string& name) {
    const std::string lowercase = ascii_lowercase(name);
    return lowercase.substr(0, lowercase.find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
}

/// A column's numbers, or the indices of its categories.
std::vector<double> values_of(const dataset& data, std::size_t index) {
    const std::size_t first = one_hot_width(std::span(data.input_columns).first(index));
    const std::size_t width = data.inputs.size() / data.rows;
    const column& input = data.input_columns[index];
    std::vector<double> values(data.rows);
    for (std::size_t row = 0; row < data.rows; ++row) {
        const auto cells = std::span(data.inputs).subspan(row * width + first, input.width());
        const auto category = static_cast<double>(std::ranges::max_element(cells) - cells.begin());
        values[row] = input.categories.empty() ? cells.front() : category;
    }
    return values;
}

/// The changes from each row to the next in the same file.
std::vector<double> steps_of(const dataset& data, const std::vector<double>& values) {
    std::vector<double> steps;
    for (std::size_t row = 1; row < data.rows; ++row) {
        const bool starts_file = !data.file_of_row.empty() && data.file_of_row[row] != data.file_of_row[row - 1];
        const bool starts_label = !data.label_of_row.empty() && data.label_of_row[row] != data.label_of_row[row - 1];
        if (!starts_file && !starts_label) steps.push_back(values[row] - values[row - 1]);
    }
    return steps;
}

/// Whole numbers that never repeat, and that fill at least half of their range.
bool numbers_each_row(std::vector<double> values) {
    std::ranges::sort(values);
    const bool is_dense = values.back() - values.front() < 2 * static_cast<double>(values.size());
    return is_dense && std::ranges::all_of(values, is_whole) && std::ranges::adjacent_find(values) == values.end();
}

/// What is left of some values once a straight line is taken from each of up to ten pieces.
std::vector<double> without_trend(std::vector<double> values) {
    const std::size_t count = values.size();
    constexpr std::size_t fewest_in_piece = 20;  // a line through fewer would follow a random walk too
    const std::size_t pieces = std::min<std::size_t>(10, count / fewest_in_piece);
    for (std::size_t piece = 0; piece < pieces; ++piece) {
        const std::size_t first = piece * count / pieces;
        const std::span<double> part = std::span(values).subspan(first, (piece + 1) * count / pieces - first);
        const auto size = static_cast<double>(part.size());
        const auto place = [&](std::size_t row) { return static_cast<double>(row) - (size - 1) / 2; };
        const double mean = std::accumulate(part.begin(), part.end(), 0.0) / size;
        const double squared_places = size * (size * size - 1) / 12;
        double slope = 0;
        for (std::size_t row = 0; row < part.size(); ++row) slope += place(row) * part[row] / squared_places;
        for (std::size_t row = 0; row < part.size(); ++row) part[row] -= mean + slope * place(row);
    }
    return values;
}

/// Whether a target traces a curve down the table, as in a cooling run or a sweep of an angle. The column that orders
/// the rows is then its real input. A random walk has a trend too, but what the trend leaves is neither small nor
/// noise.
bool target_traces_a_curve(const dataset& data) {
    constexpr std::size_t fewest_rows_for_trend = 50;
    constexpr double negligible_share = 0.005;
    if (data.rows < fewest_rows_for_trend || !data.target_columns.front().categories.empty()) return false;
    const std::size_t targets = data.targets.size() / data.rows;
    for (std::size_t target = 0; target < targets; ++target) {
        std::vector<double> values(data.rows);
        for (std::size_t row = 0; row < data.rows; ++row) values[row] = data.targets[row * targets + target];
        const double mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(data.rows);
        const std::vector<double> rest = without_trend(values);
        double spread = 0;
        double left = 0;
        double roughness = 0;
        for (std::size_t row = 1; row < data.rows; ++row) {
            spread += std::pow(values[row] - mean, 2);
            left += std::pow(rest[row], 2);
            roughness += std::pow(rest[row] - rest[row - 1], 2);
        }
        const bool leaves_noise = roughness > 1.5 * left;  // Durbin and Watson's ratio, which is 2 for white noise
        if (left < (leaves_noise ? 0.5 : negligible_share) * spread) return true;
    }
    return false;
}

enum class column_kind {
    constant,  ///< within each file
    measured,
    even_sweep,  ///< rises or falls in even steps, but may well be a real input
    counter,
    clock
};

column_kind kind_of_input(const dataset& data, std::size_t index) {
    const column& input = data.input_columns[index];
    const std::vector<double> values = values_of(data, index);
    std::vector<double> steps = steps_of(data, values);
    if (std::ranges::all_of(steps, [](double step) { return step == 0; })) return column_kind::constant;
    if (!input.categories.empty()) return column_kind::measured;
    const bool is_named_for_rows = has_word(input.name, words_for_rows);
    if (is_named_for_rows && numbers_each_row(values)) return column_kind::counter;

    const auto [least, most] = std::ranges::minmax(steps);
    if (least < 0 && most > 0) return column_kind::measured;

    // Seconds since 1970, from 2001 to 2065. A quick logger writes each several times. Without a name to go by, they
    // must lie within three years, or a sweep of gigahertz would count.
    const auto [first, last] = std::ranges::minmax(values);
    const bool is_named_for_time = has_word(input.name, words_for_time);
    const bool is_unix_time = first > 1e9 && last < 3e9 && (is_named_for_time || last - first < 1e8);
    if (is_unix_time && is_named_for_time) return column_kind::clock;

    // The outermost axis of a grid is in order too, but it stays at each value.
    const auto usually = [&](auto holds) {
        return static_cast<double>(std::ranges::count_if(steps, holds)) >=
               usual_share * static_cast<double>(steps.size());
    };
    if (!usually([](double step) { return step != 0; })) return column_kind::measured;
    const bool is_whole_id = is_named_for_rows && std::ranges::all_of(values, is_whole);
    if (is_whole_id) return column_kind::counter;
    if (is_unix_time) return column_kind::clock;
    const bool is_the_real_input = target_traces_a_curve(data);

    const auto middle = steps.begin() + std::ssize(steps) / 2;
    std::ranges::nth_element(steps, middle);
    const double typical = *middle;
    constexpr double jitter = 0.1;  // of a step
    if (!usually([&](double step) { return std::abs(step - typical) <= jitter * std::abs(typical); })) {
        // A logger's clock may be irregular. So is a duration by which the rows were sorted, but its name says more.
        const bool is_plain_time = std::ranges::count(words_for_time, first_word(input.name)) > 0;
        return is_plain_time && !is_the_real_input ? column_kind::clock : column_kind::measured;
    }
    if (is_the_real_input) return column_kind::even_sweep;
    // "T" is as often a temperature.
    if (is_named_for_time || input.name == "t") return column_kind::clock;
    return typical == 1 ? column_kind::counter : column_kind::even_sweep;
}

}  // namespace

void remove_input(dataset& data, std::size_t index) {
    const std::size_t width = one_hot_width(data.input_columns);
    const std::size_t first = one_hot_width(std::span(data.input_columns).first(index));
    const std::size_t end = first + data.input_columns[index].width();
    std::size_t kept = 0;
    for (std::size_t i = 0; i < data.inputs.size(); ++i) {
        if (i % width >= first && i % width < end) continue;
        data.inputs[kept] = data.inputs[i];
        ++kept;
    }
    data.inputs.resize(kept);
    data.input_columns.erase(data.input_columns.begin() + static_cast<std::ptrdiff_t>(index));
}

void take_as_labels(dataset& data, const std::string& name) {
    const auto found = std::ranges::find(data.input_columns, name, &column::name);
    if (found == data.input_columns.end() || data.input_columns.size() == 1) {
        throw error(fmt::format("{} names {}, which is {}", option_text("split-by"), in_quotes(name),
                                found == data.input_columns.end() ? "a target" : "the only input"),
                    "name a column that says which run or batch each row is from");
    }
    const auto index = static_cast<std::size_t>(found - data.input_columns.begin());
    std::map<double, std::size_t> labels;
    for (const double value : values_of(data, index)) {
        data.label_of_row.push_back(labels.try_emplace(value, labels.size()).first->second);
    }
    remove_input(data, index);
}

void leave_out_counters(dataset& data, const std::vector<std::string>& kept) {
    if (data.rows < fewest_rows || data.input_columns.size() == 1) return;
    std::vector<column_kind> kinds(data.input_columns.size(), column_kind::measured);
    for (std::size_t index = 0; index < kinds.size(); ++index) {
        if (std::ranges::count(kept, data.input_columns[index].name) == 0) kinds[index] = kind_of_input(data, index);
    }

    auto varying = std::ranges::count_if(kinds, [](column_kind kind) { return kind != column_kind::constant; });
    std::size_t index = 0;
    for (const column_kind kind : kinds) {
        const std::string name = data.input_columns[index].name;
        if ((kind == column_kind::counter || kind == column_kind::clock) && varying > 1) {
            if (kind == column_kind::clock) data.groups.are_in_time_order = true;
            data.notes.push_back(
                fmt::format("left out the column {}, which only counts rows or time; {} makes it an input",
                            in_quotes(name), option_text("keep", name)));
            remove_input(data, index);
            --varying;
            continue;
        }
        if (kind == column_kind::even_sweep && varying > 1) {
            data.notes.push_back(fmt::format("the input {} moves in even steps; if it only counts rows or time, add {}",
                                             in_quotes(name), option_text("ignore", name)));
        }
        ++index;
    }
}

}  // namespace netbake::generator::tables
