#include "report/diagrams.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "model/model.hpp"
#include "model/names.hpp"

namespace netbake::generator {
namespace {

constexpr std::size_t most_neurons = 16, most_columns = 10, most_labels = 20, name_letters = 28;

double real(std::size_t count) { return static_cast<double>(count); }

double widest(std::span<const std::string> names) {
    double width = 0;
    for (const std::string& name : names) width = std::max(width, text_width(shortened(name, name_letters)));
    return width;
}

std::vector<std::string> names_shown(const std::vector<column>& columns, char letter, std::size_t count) {
    std::vector<std::string> names = value_names(columns);
    names.resize(std::min(count, most_neurons));
    for (std::size_t i = 0; columns.empty() && i < names.size(); ++i) names[i] = fmt::format("{}{}", letter, i + 1);
    return names;
}

class network_drawing {
public:
    explicit network_drawing(const model& known)
        : nodes_(known.network.nodes),
          inputs_(names_shown(known.inputs, 'x', known.network.input_count())),
          outputs_(known.is_classifier() ? known.outputs.front().categories
                                         : names_shown(known.outputs, 'y', known.network.output_count())) {
        for (node_id id = 0; id < nodes_.size(); ++id) {
            if (id == 0 || std::holds_alternative<dense_op>(nodes_[id].op)) columns_.push_back(id);
        }
        if (columns_.size() > most_columns) {
            layers_left_out_ = columns_.size() - most_columns;
            columns_.erase(columns_.begin() + most_columns - 1, columns_.end() - 1);
        }
        for (const node_id id : columns_) tallest_ = std::max(tallest_, shown(id));
        outputs_.resize(before_scaling(known.network.output()) == columns_.back() ? shown(columns_.back()) : 0);
        left_ = std::max(widest(inputs_) + 36, 60.0);
        gap_ = std::clamp(640 / real(columns_.size()), 100.0, 220.0);
    }

    picture draw() const {
        const double right = place(columns_.size() - 1, 0).x + std::max(widest(outputs_) + 36, 60.0);
        picture canvas("Neurons and weights", {std::max(right, plot_size.x), bottom() + 46});
        bool has_bypass = false;
        for (std::size_t column = 1; column < columns_.size(); ++column) has_bypass |= !connect(canvas, column);
        for (std::size_t column = 0; column < columns_.size(); ++column) draw_neurons(canvas, column);
        label(canvas, 0, inputs_, -14, "end");
        label(canvas, columns_.size() - 1, outputs_, 14, "start");
        canvas.key("positive weight", mark::line, palette[0]);
        canvas.key("negative weight", mark::line, palette[2]);
        if (has_bypass) canvas.key("feeds a later layer", mark::level, muted);
        canvas.note("Thicker is larger, within a layer. Biases and scaling are not drawn.");
        if (layers_left_out_ > 0)
            canvas.note(fmt::format("Left out before the last layer: {}.", counted(layers_left_out_, "layer")));
        return canvas;
    }

private:
    static constexpr double top = 56, pitch = 24;

    std::size_t shown(node_id id) const { return std::min(nodes_[id].width, most_neurons); }
    double bottom() const { return top + pitch * real(tallest_); }

    point place(std::size_t column, std::size_t neuron) const {
        return {left_ + gap_ * real(column),
                top + pitch * (real(tallest_ - shown(columns_[column])) / 2 + real(neuron))};
    }

    /// Scaling keeps each value in its place, so the neurons before it are what the next layer weighs.
    node_id before_scaling(node_id id) const {
        while (std::holds_alternative<affine_op>(nodes_[id].op)) id = nodes_[id].operands.front();
        return id;
    }

    /// The columns that reach a node without passing through another column.
    std::vector<std::size_t> columns_feeding(node_id reader) const {
        std::vector<std::size_t> sources;
        for (std::set<node_id> open{nodes_[reader].operands.front()}; !open.empty();) {
            const node_id id = open.extract(*open.rbegin()).value();
            const auto found = std::ranges::find(columns_, id);
            if (found == columns_.end()) {
                open.insert(nodes_[id].operands.begin(), nodes_[id].operands.end());
            } else {
                sources.push_back(static_cast<std::size_t>(found - columns_.begin()));
            }
        }
        return sources;
    }

    /// Draws a layer's weights if it reads the column before it, and otherwise where its values come from.
    bool connect(picture& canvas, std::size_t column) const {
        const node_id id = columns_[column], previous = columns_[column - 1];
        if (before_scaling(nodes_[id].operands.front()) != previous) {
            for (const std::size_t source : columns_feeding(id)) {
                const point from = place(source, 0), to = place(column, 0);
                const double height = top - 14 - 2 * real(column - source);
                canvas.line(std::array{from, point{from.x + 20, height}, point{to.x - 20, height}, to},
                            {muted, 1.2, true});
            }
            return false;
        }
        const std::vector<double>& weights = std::get<dense_op>(nodes_[id].op).weights;
        const double boldest = shown(id) * shown(previous) > 128 ? 1.0 : 2.3;
        double largest = 0;
        for (const double weight : weights) largest = std::max(largest, std::abs(weight));
        for (std::size_t neuron = 0; neuron < shown(id); ++neuron) {
            for (std::size_t input = 0; input < shown(previous); ++input) {
                const double weight = weights[neuron * nodes_[previous].width + input];
                if (weight == 0) continue;
                const double strength = std::abs(weight) / largest;
                const std::string shade =
                    blend(std::array{0xffffffU, weight > 0 ? 0x0072b2U : 0xd55e00U}, 0.35 + 0.65 * strength);
                canvas.line(place(column - 1, input), place(column, neuron), {shade, 0.3 + boldest * strength});
            }
        }
        return true;
    }

    void draw_neurons(picture& canvas, std::size_t column) const {
        const node& layer = nodes_[columns_[column]];
        const std::size_t count = shown(columns_[column]);
        for (std::size_t neuron = 0; neuron < count; ++neuron)
            canvas.circle(place(column, neuron), column == 0 ? 4 : 8, column == 0 ? ink : paper, ink);
        const double x = place(column, 0).x;
        const auto* const dense = std::get_if<dense_op>(&layer.op);
        canvas.text({x, bottom() + 6},
                    dense == nullptr ? counted(layer.width, "input")
                                     : fmt::format("{} {}", layer.width, name_in(activation_names, dense->function)));
        if (count < layer.width) canvas.text({x, bottom() + 22}, fmt::format("first {} drawn", count), {.fill = muted});
    }

    void label(picture& canvas, std::size_t column, std::span<const std::string> names, double offset,
               std::string_view anchor) const {
        for (std::size_t i = 0; i < names.size(); ++i)
            canvas.text({place(column, i).x + offset, place(column, i).y}, names[i],
                        {.anchor = anchor, .letters = name_letters});
    }

    const std::vector<node>& nodes_;
    std::vector<std::string> inputs_, outputs_;
    std::vector<node_id> columns_;
    std::size_t layers_left_out_ = 0, tallest_ = 0;
    double left_ = 0, gap_ = 0;
};

struct confusion {
    std::vector<std::string> labels;
    std::vector<std::size_t> counts;  ///< a row for each actual label, a column for each predicted one
    std::size_t right = 0;
};

/// Of too many labels, those in the most mistakes keep a line of their own, and the rest share the last.
confusion count_confusion(const std::vector<std::string>& labels, const predicted_rows& split) {
    const auto label_in = [&](std::span<const double> values, std::size_t row) {
        const auto scores = values.subspan(row * labels.size(), labels.size());
        return static_cast<std::size_t>(std::ranges::max_element(scores) - scores.begin());
    };
    confusion result;
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    std::vector<std::ptrdiff_t> mistakes(labels.size());
    for (std::size_t row = 0; row < split.rows.count; ++row) {
        const auto [actual, predicted] =
            pairs.emplace_back(label_in(split.rows.targets, row), label_in(split.outputs, row));
        if (actual == predicted) {
            ++result.right;
        } else {
            ++mistakes[actual];
            ++mistakes[predicted];
        }
    }
    std::vector<std::size_t> kept(labels.size());
    std::iota(kept.begin(), kept.end(), 0);
    if (labels.size() > most_labels) {
        std::ranges::sort(kept, {}, [&](std::size_t label) { return std::pair{-mistakes[label], label}; });
        kept.resize(most_labels - 1);
        std::ranges::sort(kept);
    }
    std::vector<std::size_t> line_of(labels.size(), kept.size());
    for (const std::size_t label : kept) {
        line_of[label] = result.labels.size();
        result.labels.push_back(labels[label]);
    }
    if (kept.size() < labels.size()) result.labels.push_back(fmt::format("({} others)", labels.size() - kept.size()));
    result.counts.resize(result.labels.size() * result.labels.size());
    for (const auto& [actual, predicted] : pairs)
        ++result.counts[line_of[actual] * result.labels.size() + line_of[predicted]];
    return result;
}

}  // namespace

picture draw_network(const model& known) { return network_drawing(known).draw(); }

picture draw_confusion(const model& classifier, const predicted_rows& split) {
    const std::vector<std::string>& all_labels = classifier.outputs.front().categories;
    const auto [labels, counts, right] = count_confusion(all_labels, split);
    const std::size_t size = labels.size();
    const double label_width = widest(labels), left = 42 + label_width, top = 36;
    const double cell = std::max(std::min((plot_size.x - 18 - left) / real(size), 80.0),
                                 std::max(text_width(std::to_string(std::ranges::max(counts))) + 8, 24.0));
    const double side = cell * real(size);
    const bool is_turned = label_width > cell - 4;
    const double bottom = top + side + (is_turned ? 0.72 * label_width + 20 : 24);

    picture canvas("Confusion matrix: " + split.name, {std::max(left + side + 18, plot_size.x), bottom + 22});
    for (std::size_t actual = 0; actual < size; ++actual) {
        const auto row = std::span(counts).subspan(actual * size, size);
        const double total = std::accumulate(row.begin(), row.end(), 0.0), y = top + cell * real(actual);
        for (std::size_t predicted = 0; predicted < size; ++predicted) {
            const double x = left + cell * real(predicted),
                         depth = row[predicted] == 0 ? 0 : 0.15 + 0.85 * real(row[predicted]) / total;
            const bool is_mixed = size < all_labels.size() && actual == size - 1;
            const unsigned hue = actual != predicted ? 0xd55e00U : is_mixed ? 0x5d6775U : 0x0072b2U;
            canvas.box({x, y}, {x + cell, y + cell}, blend(std::array{0xffffffU, hue}, depth), faint);
            if (row[predicted] > 0)
                canvas.text({x + cell / 2, y + cell / 2}, std::to_string(row[predicted]),
                            {.fill = depth > 0.7 ? paper : ink});
        }
        canvas.text({left - 7, y + cell / 2}, labels[actual], {"end", ink, 0, name_letters});
        canvas.text({left + cell * (real(actual) + 0.5), top + side + 12}, labels[actual],
                    {is_turned ? "end" : "middle", ink, is_turned ? -45 : 0, name_letters});
    }
    canvas.text({18, top + side / 2}, "actual", {.fill = muted, .turn = -90});
    canvas.text({left + side / 2, bottom + 8}, "predicted", {.fill = muted});
    canvas.note(fmt::format("{} of {} right. Shaded by the share of the actual label.", right, split.rows.count));
    if (size < all_labels.size())
        canvas.note(fmt::format(
            "Of {} labels, the {} in the most mistakes are drawn. The grey cell holds rows both right and wrong.",
            all_labels.size(), size - 1));
    return canvas;
}

}  // namespace netbake::generator
