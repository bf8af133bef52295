#include "report/network_diagram.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <fmt/format.h>

#include "model/names.hpp"
#include "report/markup.hpp"
#include "support/text.hpp"

namespace netbake::generator {
namespace {

// What fits on a page and can still be read.
constexpr std::size_t most_neurons = 16;
constexpr std::size_t most_columns = 10;
constexpr std::size_t name_letters = 80;

constexpr double top = 56;
constexpr double neuron_pitch = 24;

/// The names of the first values, or else x1, x2 and so on.
std::vector<std::string> names_shown(const std::vector<column>& columns, char letter, std::size_t value_count) {
    std::vector<std::string> names = value_names(columns);
    names.resize(std::min(value_count, most_neurons));
    if (!columns.empty()) return names;
    for (std::size_t i = 0; i < names.size(); ++i) names[i] = fmt::format("{}{}", letter, i + 1);
    return names;
}

/// The room beside the first or the last column.
double margin_for(std::span<const std::string> names) {
    double margin = 60;
    for (const std::string& name : names) margin = std::max(margin, text_width(shortened(name, name_letters)) + 36);
    return margin;
}

/// A column is known by its place from the left, and shows one node of the graph.
class network_diagram {
public:
    explicit network_diagram(const model& known)
        : nodes_(known.network.nodes), input_names_(names_shown(known.inputs, 'x', known.network.input_count())) {
        choose_columns();
        for (std::size_t column = 0; column < columns_.size(); ++column) tallest_ = std::max(tallest_, shown(column));

        // Names go beside the last layer only if its neurons are the outputs.
        if (before_scaling(known.network.output()) == columns_.back()) {
            output_names_ = known.is_classifier() ? known.outputs.front().categories
                                                  : names_shown(known.outputs, 'y', known.network.output_count());
            output_names_.resize(shown(last_column()));
        }
        left_ = margin_for(input_names_);
        column_pitch_ = std::clamp(640 / as_double(columns_.size()), 100.0, 220.0);
    }

    picture draw() const {
        const double right = place(last_column(), 0).x + margin_for(output_names_);
        picture canvas("Neurons and weights", {std::max(right, picture_size.x), bottom() + 46});

        bool has_bypass = false;
        for (std::size_t column = 1; column < columns_.size(); ++column) {
            if (reads_previous_column(column)) {
                draw_weights(canvas, column);
            } else {
                draw_bypasses(canvas, column);
                has_bypass = true;
            }
        }
        for (std::size_t column = 0; column < columns_.size(); ++column) draw_neurons(canvas, column);
        draw_names(canvas, 0, input_names_, -14, "end");
        draw_names(canvas, last_column(), output_names_, 14, "start");

        canvas.key("positive weight", mark::line, colours::blue);
        canvas.key("negative weight", mark::line, colours::vermilion);
        if (has_bypass) canvas.key("feeds a later layer", mark::horizontal_rule, colours::muted);
        canvas.note("Thicker is larger, within a layer. Biases and scaling are not drawn.");
        if (layers_left_out_ > 0) {
            canvas.note(fmt::format("Left out before the last layer: {}.", counted(layers_left_out_, "layer")));
        }
        return canvas;
    }

private:
    /// The input and the dense layers; of too many, the first ones and the last.
    void choose_columns() {
        for (node_id id = 0; id < nodes_.size(); ++id) {
            if (id == 0 || std::holds_alternative<dense_op>(nodes_[id].op)) columns_.push_back(id);
        }
        if (columns_.size() <= most_columns) return;
        layers_left_out_ = columns_.size() - most_columns;
        columns_.erase(columns_.begin() + most_columns - 1, columns_.end() - 1);
    }

    std::size_t last_column() const { return columns_.size() - 1; }
    const node& node_of(std::size_t column) const { return nodes_[columns_[column]]; }
    std::size_t shown(std::size_t column) const { return std::min(node_of(column).width, most_neurons); }
    double bottom() const { return top + neuron_pitch * as_double(tallest_); }

    /// Each column is centred on the tallest.
    point place(std::size_t column, std::size_t neuron) const {
        const double places_above = as_double(tallest_ - shown(column)) / 2;
        return {left_ + column_pitch_ * as_double(column), top + neuron_pitch * (places_above + as_double(neuron))};
    }

    /// Scaling keeps each value in its place, so the neurons before it are what the next layer weighs.
    node_id before_scaling(node_id id) const {
        while (std::holds_alternative<affine_op>(nodes_[id].op)) id = nodes_[id].operands.front();
        return id;
    }

    bool reads_previous_column(std::size_t column) const {
        return before_scaling(node_of(column).operands.front()) == columns_[column - 1];
    }

    /// The columns that reach this one without passing through another column.
    std::vector<std::size_t> columns_feeding(std::size_t column) const {
        std::vector<std::size_t> sources;
        std::set<node_id> to_visit{node_of(column).operands.front()};
        while (!to_visit.empty()) {
            // Operands come before their readers, so taking the latest node first visits each one once.
            const node_id id = *to_visit.rbegin();
            to_visit.erase(id);
            const auto found = std::ranges::find(columns_, id);
            if (found == columns_.end()) {
                to_visit.insert(nodes_[id].operands.begin(), nodes_[id].operands.end());
            } else {
                sources.push_back(static_cast<std::size_t>(found - columns_.begin()));
            }
        }
        return sources;
    }

    /// A dashed arch from each column that feeds this one. A longer arch is higher.
    void draw_bypasses(picture& canvas, std::size_t column) const {
        for (const std::size_t source : columns_feeding(column)) {
            const point from = place(source, 0);
            const point to = place(column, 0);
            const double height = top - 14 - 2 * as_double(column - source);
            const std::array arch{from, point{from.x + 20, height}, point{to.x - 20, height}, to};
            canvas.line(arch, {.stroke = colours::muted, .width = 1.2, .is_dashed = true});
        }
    }

    void draw_weights(picture& canvas, std::size_t column) const {
        const std::size_t previous = column - 1;
        const std::vector<double>& weights = std::get<dense_op>(node_of(column).op).weights;
        double largest = 0;
        for (const double weight : weights) largest = std::max(largest, std::abs(weight));
        const bool is_crowded = shown(column) * shown(previous) > 128;
        const double widest_line = is_crowded ? 1.0 : 2.3;

        for (std::size_t neuron = 0; neuron < shown(column); ++neuron) {
            for (std::size_t input = 0; input < shown(previous); ++input) {
                const double weight = weights[neuron * node_of(previous).width + input];
                if (weight == 0) continue;
                // Even the weakest line has some colour and some width.
                const double strength = std::abs(weight) / largest;
                const std::string shade = tint(weight > 0 ? colours::blue : colours::vermilion, 0.35 + 0.65 * strength);
                canvas.line(place(previous, input), place(column, neuron), {shade, 0.3 + widest_line * strength});
            }
        }
    }

    void draw_neurons(picture& canvas, std::size_t column) const {
        const bool is_input = column == 0;
        const double radius = is_input ? 4 : 8;
        const colour fill = is_input ? colours::ink : colours::paper;
        for (std::size_t neuron = 0; neuron < shown(column); ++neuron) {
            canvas.circle(place(column, neuron), radius, fill, colours::ink);
        }

        const double x = place(column, 0).x;
        canvas.text({x, bottom() + 6}, caption_of(node_of(column)));
        if (shown(column) < node_of(column).width) {
            canvas.text({x, bottom() + 22}, fmt::format("first {} drawn", shown(column)), {.fill = colours::muted});
        }
    }

    static std::string caption_of(const node& shown_node) {
        const auto* const dense = std::get_if<dense_op>(&shown_node.op);
        if (dense == nullptr) return counted(shown_node.width, "input");
        return fmt::format("{} {}", shown_node.width, name_in(activation_names, dense->function));
    }

    void draw_names(picture& canvas, std::size_t column, std::span<const std::string> names, double offset,
                    std::string_view anchor) const {
        for (std::size_t i = 0; i < names.size(); ++i) {
            const point neuron = place(column, i);
            canvas.text({neuron.x + offset, neuron.y}, names[i], {.anchor = anchor, .letters = name_letters});
        }
    }

    const std::vector<node>& nodes_;
    std::vector<std::string> input_names_;
    std::vector<std::string> output_names_;
    std::vector<node_id> columns_;
    std::size_t layers_left_out_ = 0;
    std::size_t tallest_ = 0;  ///< the most neurons that a column shows
    double left_ = 0;
    double column_pitch_ = 0;
};

}  // namespace

picture draw_network(const model& known) { return network_diagram(known).draw(); }

}  // namespace netbake::generator
