#include "report/confusion_matrix.hpp"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>
#include <utility>

#include <fmt/format.h>

#include "report/markup.hpp"

namespace netbake::generator {
namespace {

// What fits on a page and can still be read.
constexpr std::size_t most_lines = 20;
constexpr std::size_t label_letters = 60;

/// The two labels of one row of the table.
struct outcome {
    std::size_t actual;
    std::size_t predicted;

    bool is_right() const { return actual == predicted; }
};

std::vector<outcome> outcomes_of(const evaluated_rows& split, std::size_t label_count) {
    const auto likeliest = [&](std::span<const double> values, std::size_t row) {
        const auto scores = values.subspan(row * label_count, label_count);
        return static_cast<std::size_t>(std::ranges::max_element(scores) - scores.begin());
    };
    std::vector<outcome> outcomes(split.count);
    for (std::size_t row = 0; row < split.count; ++row) {
        outcomes[row] = {likeliest(split.targets, row), likeliest(split.outputs, row)};
    }
    return outcomes;
}

/// The labels that get a line of their own, in their order.
std::vector<std::size_t> labels_to_show(std::span<const outcome> outcomes, std::size_t label_count) {
    std::vector<std::size_t> shown(label_count);
    std::iota(shown.begin(), shown.end(), 0);
    if (label_count <= most_lines) return shown;

    std::vector<std::ptrdiff_t> mistakes(label_count);
    for (const outcome& each : outcomes) {
        if (each.is_right()) continue;
        ++mistakes[each.actual];
        ++mistakes[each.predicted];
    }
    std::ranges::sort(shown, {}, [&](std::size_t label) { return std::pair{-mistakes[label], label}; });
    shown.resize(most_lines - 1);
    std::ranges::sort(shown);
    return shown;
}

struct confusion_matrix {
    std::vector<std::string> names;   ///< of its lines
    std::vector<std::size_t> counts;  ///< a row for each actual label, a column for each predicted one
    bool last_is_pooled = false;

    std::size_t size() const { return names.size(); }
    std::span<const std::size_t> row(std::size_t actual) const {
        return std::span(counts).subspan(actual * size(), size());
    }
};

confusion_matrix count_outcomes(const std::vector<std::string>& labels, std::span<const outcome> outcomes) {
    const std::vector<std::size_t> shown = labels_to_show(outcomes, labels.size());
    confusion_matrix matrix;
    const std::size_t pooled_line = shown.size();
    std::vector<std::size_t> line_of(labels.size(), pooled_line);
    for (const std::size_t label : shown) {
        line_of[label] = matrix.names.size();
        matrix.names.push_back(labels[label]);
    }
    matrix.last_is_pooled = shown.size() < labels.size();
    if (matrix.last_is_pooled) matrix.names.push_back(fmt::format("({} others)", labels.size() - shown.size()));

    matrix.counts.resize(matrix.size() * matrix.size());
    for (const outcome& each : outcomes)
        ++matrix.counts[line_of[each.actual] * matrix.size() + line_of[each.predicted]];
    return matrix;
}

/// Where the square of cells lies, in pixels.
struct matrix_layout {
    explicit matrix_layout(const confusion_matrix& matrix) {
        double label_width = 0;
        for (const std::string& name : matrix.names) {
            label_width = std::max(label_width, text_width(shortened(name, label_letters)));
        }
        left = 42 + label_width;

        // The cells fill the usual width, unless they would then be huge, or too small for their counts.
        const double filling_cell = std::min((picture_size.x - 18 - left) / as_double(matrix.size()), 80.0);
        const double widest_count = text_width(std::to_string(std::ranges::max(matrix.counts)));
        cell = std::max({filling_cell, widest_count + 8, 24.0});
        side = cell * as_double(matrix.size());

        turns_labels = label_width > cell - 4;
        const double height_of_turned_labels = 0.72 * label_width + 20;  // sin 45 degrees, rounded up
        bottom = top + side + (turns_labels ? height_of_turned_labels : 24);
    }

    double top = 36;
    double left = 0;
    double cell = 0;
    double side = 0;
    double bottom = 0;  ///< below the labels of the columns
    bool turns_labels = false;
};

colour colour_of_cell(const confusion_matrix& matrix, std::size_t actual, std::size_t predicted) {
    if (actual != predicted) return colours::vermilion;
    const bool is_pooled = matrix.last_is_pooled && actual == matrix.size() - 1;
    return is_pooled ? colours::muted : colours::blue;
}

void draw_row(picture& canvas, const confusion_matrix& matrix, const matrix_layout& layout, std::size_t actual) {
    const std::span<const std::size_t> row = matrix.row(actual);
    const double total = std::accumulate(row.begin(), row.end(), 0.0);
    const double cell = layout.cell;
    const double y = layout.top + cell * as_double(actual);
    for (std::size_t predicted = 0; predicted < matrix.size(); ++predicted) {
        const std::size_t count = row[predicted];
        const double x = layout.left + cell * as_double(predicted);
        // A single row still gets a tint that shows.
        const double depth = count == 0 ? 0 : 0.15 + 0.85 * as_double(count) / total;
        canvas.box({x, y}, {x + cell, y + cell}, tint(colour_of_cell(matrix, actual, predicted), depth),
                   colours::faint);
        if (count == 0) continue;
        const bool is_dark = depth > 0.7;
        canvas.text({x + cell / 2, y + cell / 2}, std::to_string(count),
                    {.fill = is_dark ? colours::paper : colours::ink});
    }
}

/// Names one line, both beside its row and below its column.
void draw_label(picture& canvas, const std::string& name, const matrix_layout& layout, std::size_t line) {
    const double middle = layout.cell * (as_double(line) + 0.5);
    canvas.text({layout.left - 7, layout.top + middle}, name, {.anchor = "end", .letters = label_letters});

    const text_style level{.letters = label_letters};
    const text_style turned{.anchor = "end", .turn = -45, .letters = label_letters};
    canvas.text({layout.left + middle, layout.top + layout.side + 12}, name, layout.turns_labels ? turned : level);
}

}  // namespace

picture draw_confusion(const std::vector<std::string>& labels, const evaluated_rows& split) {
    const std::vector<outcome> outcomes = outcomes_of(split, labels.size());
    const confusion_matrix matrix = count_outcomes(labels, outcomes);
    const matrix_layout layout(matrix);

    const double width = std::max(layout.left + layout.side + 18, picture_size.x);
    picture canvas("Confusion matrix: " + split.name, {width, layout.bottom + 22});
    for (std::size_t line = 0; line < matrix.size(); ++line) {
        draw_row(canvas, matrix, layout, line);
        draw_label(canvas, matrix.names[line], layout, line);
    }
    canvas.text({18, layout.top + layout.side / 2}, "actual", {.fill = colours::muted, .turn = -90});
    canvas.text({layout.left + layout.side / 2, layout.bottom + 8}, "predicted", {.fill = colours::muted});

    const auto right = std::ranges::count_if(outcomes, &outcome::is_right);
    canvas.note(fmt::format("{} of {} right. Shaded by the share of the actual label.", right, split.count));
    if (matrix.last_is_pooled) {
        canvas.note(fmt::format(
            "Of {} labels, the {} in the most mistakes are drawn. The grey cell holds rows both right and wrong.",
            labels.size(), matrix.size() - 1));
    }
    return canvas;
}

}  // namespace netbake::generator
