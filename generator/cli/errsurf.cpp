/// `netbake errsurf`: the error as two weights vary. A lone neuron is a model with two weights and no others.

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "cli/console.hpp"
#include "cli/options.hpp"
#include "cli/summary.hpp"
#include "model/layer_stack.hpp"
#include "model/names.hpp"
#include "report/report.hpp"
#include "report/surface.hpp"
#include "report/thinning.hpp"
#include "support/memory.hpp"
#include "support/numbers.hpp"
#include "text/templates.hpp"

namespace netbake::cli {

using namespace generator;

namespace {

constexpr allowed_values drawable{[](double x) { return std::abs(x) < 1e100; }, "a number between -1e100 and 1e100"};

std::string as_svg(const error_surface& surface) { return draw_surface(surface).svg(); }

std::string as_html(const error_surface& surface) {
    return html_page("Error surface", fill_template("surface.html.in", {{"picture", as_svg(surface)}}));
}

std::string as_csv(const error_surface& surface) {
    std::string text = "x,y,error\n";
    for (std::size_t row = 0; row < surface.y.values.size(); ++row) {
        for (std::size_t column = 0; column < surface.x.values.size(); ++column)
            text += fmt::format("{},{},{}\n", surface.x.values[column], surface.y.values[row], surface.at(column, row));
    }
    return text;
}

auto writer_for(const std::filesystem::path& file) {
    constexpr auto writers =
        std::to_array<named<decltype(&as_svg)>>({{".svg", as_svg}, {".html", as_html}, {".csv", as_csv}});
    return choose(writers, file.extension().string(), file.string() + ": the extension");
}

std::array<std::string, 2> two_items(std::string_view text, std::string_view option, std::string_view example) {
    const std::vector<std::string> items = split_list(text);
    if (items.size() == 2) return {items[0], items[1]};
    throw error(fmt::format("{} is {}, but must be two values with a comma between", option, in_quotes(text)),
                fmt::format("as in {} {}", option, example));
}

std::optional<point> parse_pair(const maybe_text& text, const std::string& option) {
    if (!text) return std::nullopt;
    const auto [first, second] = two_items(*text, option, "-3,2.5");
    return point{parse_real(first, "a value in " + option, drawable),
                 parse_real(second, "a value in " + option, drawable)};
}

/// Whether a grid's points across it differ in enough digits.
bool has_room(value_range range) { return range.high - range.low > std::max(1e-12 * std::abs(range.low), 1e-100); }

std::optional<value_range> parse_range(const maybe_text& text, const std::string& option) {
    const std::optional<point> ends = parse_pair(text, option);
    if (!ends) return std::nullopt;
    if (has_room({ends->x, ends->y})) return value_range{ends->x, ends->y};
    throw error(
        fmt::format("{} is {}, but its second value must be clearly above its first", option, in_quotes(*text)));
}

std::array<std::size_t, 2> parse_points(const maybe_text& text) {
    const std::string both = !text ? "41,41" : text->find(',') == text->npos ? *text + ',' + *text : *text;
    const auto [x, y] = two_items(both, "--points", "13,9");
    return {parse_count(x, "--points", 2, 101), parse_count(y, "--points", 2, 101)};
}

/// One of the two weights that vary.
struct free_weight {
    std::string name;
    double* value;
    std::size_t index;  ///< among all the parameters, in the trainers' order
    value_range range;  ///< unless the user gives one
};

/// "w1.2.3" is the weight in dense layer 1 to neuron 2 from input 3, and "b1.2" that neuron's bias.
free_weight find_weight(graph& network, const std::string& name) {
    std::string numbers = name.substr(std::min<std::size_t>(name.size(), 1));
    std::ranges::replace(numbers, '.', ',');
    const std::vector<std::string> parts = split_list(numbers);
    const bool is_bias = name.starts_with('b');
    if (is_bias ? parts.size() != 2 : !name.starts_with('w') || parts.size() != 3) {
        throw error(fmt::format("--weights has {}, which names no weight", in_quotes(name)),
                    "w1.2.3 is the weight in layer 1 to neuron 2 from input 3, and b1.2 is that neuron's bias");
    }
    const auto part = [&](std::size_t i, std::string_view what, std::size_t most) {
        return parse_count(parts[i], fmt::format("the {} of {}", what, name), 1, most) - 1;
    };
    std::vector<node*> layers;
    for (node& each : network.nodes) {
        if (std::holds_alternative<dense_op>(each.op)) layers.push_back(&each);
    }
    const std::size_t layer = part(0, "layer", layers.size());
    const layer_shape shape = shape_of(network, *layers[layer]);
    if (is_bias && !shape.has_bias)
        throw error(fmt::format("there is no {}: layer {} has no biases", name, layer + 1),
                    "name two weights with --weights");
    const std::size_t neuron = part(1, "neuron", shape.neurons);
    std::size_t index =
        is_bias ? shape.weight_count() + neuron : neuron * shape.inputs + part(2, "input", shape.inputs);
    auto& dense = std::get<dense_op>(layers[layer]->op);
    double* const value = is_bias ? &dense.bias[neuron] : &dense.weights[index];
    for (std::size_t i = 0; i < layer; ++i) index += shape_of(network, *layers[i]).parameter_count();
    const double reach = std::max(2.0, std::abs(*value));
    return {name, value, index, {*value - reach, *value + reach}};
}

/// A model, rows to measure it on, and two of its weights.
class landscape {
public:
    landscape(const errsurf_arguments& arguments, std::size_t evaluations) {
        const column_choice columns = parse_columns(arguments.columns);
        arguments.model ? take_model(arguments, columns) : take_neuron(arguments, columns);
        print_notes(data_.notes);
        const std::size_t affordable = 2 * work_budget / work_per_row(model_.network) / evaluations;
        rows_ = thin_rows(model_.network, all_rows(data_), std::max<std::size_t>(affordable, 32));
    }
    landscape(const landscape&) = delete;
    landscape& operator=(const landscape&) = delete;

    std::string title;
    free_weight x{}, y{};

    std::string measure() const { return model_.is_classifier() ? "cross-entropy" : "sum of squared errors"; }

    std::string describe_rows() const {
        return rows_.count == data_.rows ? "on " + counted(data_.rows, "row")
                                         : fmt::format("estimated from {} of {} rows", rows_.count, data_.rows);
    }

    double error_at(point weights) {
        move_to(weights);
        const model_errors errors = measure_errors(model_, rows_.view());
        if (errors.classes) return errors.classes->cross_entropy;
        double sum = 0;
        for (const output_errors& each : errors.outputs) sum += each.rmse * each.rmse * static_cast<double>(data_.rows);
        return sum;
    }

    /// Steps straight downhill, each short enough to follow the slope and to lower the error.
    std::vector<point> descend(point start, std::size_t steps, point extent) {
        std::vector<point> path{start};
        const point nudge{extent.x * 1e-6, extent.y * 1e-6};
        for (double share = 0.02, here = error_at(start); path.size() <= steps && share > 1e-7;) {
            const point at = path.back();
            const point slope{(error_at({at.x + nudge.x, at.y}) - error_at({at.x - nudge.x, at.y})) / nudge.x,
                              (error_at({at.x, at.y + nudge.y}) - error_at({at.x, at.y - nudge.y})) / nudge.y};
            const double rate = share / std::hypot(slope.x / extent.x, slope.y / extent.y);
            const point next{at.x - rate * slope.x, at.y - rate * slope.y};
            if (!std::isfinite(rate)) break;
            const double there = error_at(next);
            share = there < here ? std::min(1.5 * share, 0.02) : share / 2;
            if (there < here) path.push_back(next);
            here = std::min(here, there);
        }
        return path;
    }

    /// The two weights in each epoch, while a trainer moves all of the model's on all the rows.
    std::vector<point> train(point start, const training_choices& choices) {
        move_to(start);
        layer_stack stack = to_layer_stack(model_.network);
        row_set scaled{data_.rows, data_.inputs, data_.targets};
        if (stack.input_scaling) apply_scaling(*stack.input_scaling, scaled.inputs);
        if (stack.output_scaling) apply_scaling(inverse(*stack.output_scaling), scaled.targets);
        const trainer_settings settings = plan_training(stack.layers, scaled.count, choices, usable_memory()).settings;
        std::vector<point> path;
        const auto record = [&](const epoch_report&, std::span<const double> weights) {
            path.push_back({weights[x.index], weights[y.index]});
            return true;
        };
        const training_summary run =
            train_parameters({stack.layers, settings.trainer, settings.rules, scaled.view()}, stack.parameters, record);
        if (run.stopped_by == stop_reason::diverged) print_note("training diverged");
        return path;
    }

private:
    void move_to(point weights) const {
        *x.value = weights.x;
        *y.value = weights.y;
    }

    void take_model(const errsurf_arguments& arguments, const column_choice& columns) {
        model_ = load_model(*arguments.model);
        const auto names = two_items(arguments.weights.value_or("w1.1.1,b1.1"), "--weights", "w1.1.1,b1.1");
        x = find_weight(model_.network, names[0]);
        y = find_weight(model_.network, names[1]);
        if (x.value == y.value)
            throw error(fmt::format("--weights names {} twice", x.name), "name two different weights");
        data_ = read_table_for(model_, arguments.table, targets_are::required, columns);
        model_.outputs = data_.target_columns;
        title = fmt::format("Error surface of {} and {} in {}", x.name, y.name, file_name(*arguments.model));
    }

    void take_neuron(const errsurf_arguments& arguments, column_choice columns) {
        columns.kind = task::regress;
        data_ = read_training_table(arguments.table, columns);
        if (data_.inputs.size() != data_.rows || data_.targets.size() != data_.rows) {
            throw error(fmt::format("{}: one neuron takes one input and one target, but the table has {} and {}",
                                    arguments.table, counted(data_.inputs.size() / data_.rows, "input"),
                                    counted(data_.targets.size() / data_.rows, "target")),
                        "leave columns out with --ignore, or vary two weights of a trained network with --model");
        }
        const value_range input = column_ranges(data_.inputs, 1).front(),
                          target = column_ranges(data_.targets, 1).front();
        activation function = target.low < -1 || target.high > 1 ? activation::purelin
                              : target.low < 0                   ? activation::tansig
                                                                 : activation::logsig;
        if (arguments.activation) function = choose(activation_names, *arguments.activation, "--activation");
        if (function == activation::softmax)
            throw error("--activation is softmax, which is always 1 for one neuron", "use logsig");
        model_.network = graph(1);
        model_.network.append(dense_op{{0}, {0}, function}, 1);
        auto& neuron = std::get<dense_op>(model_.network.nodes.back().op);

        // The ranges let the net input sweep a squashing function's whole bend, or else the targets, twice over.
        const auto span_of = [](value_range range) { return range.high > range.low ? range.high - range.low : 1; };
        const bool squashes =
            function == activation::logsig || function == activation::tansig || function == activation::bipolar;
        const double sweep = squashes ? 8 : span_of(target), centre = squashes ? 0 : (target.low + target.high) / 2;
        const double weight = 2 * sweep / span_of(input),
                     bias = 0.75 * sweep + weight * std::abs(input.low + input.high) / 2;
        x = {"weight", neuron.weights.data(), 0, {-weight, weight}};
        y = {"bias", neuron.bias.data(), 1, {centre - bias, centre + bias}};
        title = fmt::format("Error surface of one {} neuron: {} from {}", name_in(activation_names, function),
                            data_.target_columns.front().name, data_.input_columns.front().name);
    }

    model model_{graph{}};
    dataset data_;
    row_set rows_;
};

/// Makes room for a path, though not for one that runs away.
value_range widened(value_range range, std::span<const point> path, double point::* coordinate) {
    const double size = range.high - range.low;
    for (const point& at : path) {
        const double value = at.*coordinate;
        if (&at != path.data() && !(std::abs(value - path.front().*coordinate) < 3 * size)) break;
        range = {std::min(range.low, value - size / 20), std::max(range.high, value + size / 20)};
    }
    return range;
}

surface_axis axis_of(const std::string& name, value_range range, std::size_t points) {
    if (!has_room(range)) {
        throw error(fmt::format("the range of {} around {:.5g} is too narrow to draw", name, range.low),
                    "give --x-range and --y-range, or the table in other units");
    }
    surface_axis axis{name, std::vector<double>(points)};
    for (std::size_t i = 0; i < points; ++i)
        axis.values[i] =
            range.low + (range.high - range.low) * static_cast<double>(i) / static_cast<double>(points - 1);
    return axis;
}

error_surface survey(const errsurf_arguments& arguments) {
    const auto given_x = parse_range(arguments.x_range, "--x-range"),
               given_y = parse_range(arguments.y_range, "--y-range");
    const auto [columns, rows] = parse_points(arguments.points);
    const std::optional<point> start = parse_pair(arguments.start, "--start");
    const training_choices choices = parse_trainer(arguments.trainer);
    const std::size_t steps = arguments.trainer.epochs ? parse_count(*arguments.trainer.epochs, "--epochs", 0) : 200;

    landscape land(arguments, std::max<std::size_t>(columns * rows, 1000));
    error_surface surface{land.title, land.measure()};
    if (arguments.model) surface.present = point{*land.x.value, *land.y.value};
    surface.note = fmt::format("The {} {}.", land.measure(), land.describe_rows());

    value_range x = given_x.value_or(land.x.range), y = given_y.value_or(land.y.range);
    if (arguments.draws_path || start || arguments.trainer.algorithm || arguments.trainer.epochs) {
        const point from = start.value_or(point{std::lerp(x.low, x.high, 0.3), std::lerp(y.low, y.high, 0.8)});
        surface.path =
            choices.trainer ? land.train(from, choices) : land.descend(from, steps, {x.high - x.low, y.high - y.low});
        surface.note +=
            fmt::format(" The path is {} of {}", counted(surface.path.size() - 1, choices.trainer ? "epoch" : "step"),
                        choices.trainer ? name_of(*choices.trainer) : "steepest descent");
        surface.note += choices.trainer && arguments.model
                            ? ", which moves every weight: only its shadow lies on this surface."
                            : ".";
        if (!given_x) x = widened(x, surface.path, &point::x);
        if (!given_y) y = widened(y, surface.path, &point::y);
    }
    surface.x = axis_of(land.x.name, x, columns);
    surface.y = axis_of(land.y.name, y, rows);
    for (const double down : surface.y.values) {
        for (const double across : surface.x.values) surface.errors.push_back(land.error_at({across, down}));
    }
    if (std::ranges::all_of(surface.errors, [](double value) { return value < 1e300; })) return surface;
    throw error(fmt::format("the {} is too large to draw", surface.measure),
                "narrow --x-range and --y-range, or give the table in other units");
}

}  // namespace

void run_errsurf(const errsurf_arguments& arguments) {
    const std::vector<std::filesystem::path> outputs(arguments.outputs.begin(), arguments.outputs.end());
    std::ranges::for_each(outputs, writer_for);
    check_output_paths(outputs, input_files(arguments.model, {arguments.table}));

    const error_surface surface = survey(arguments);
    const auto describe = [&](point at) {
        return fmt::format("{} {:.5g}, {} {:.5g}", surface.x.name, at.x, surface.y.name, at.y);
    };
    print_line(surface.title);
    print_line(surface.note);
    print_fact("lowest",
               fmt::format("{:.5g} at {}", std::ranges::min(surface.errors), describe(lowest_point(surface))));
    if (!surface.path.empty())
        print_fact("path", fmt::format("from {} to {}", describe(surface.path.front()), describe(surface.path.back())));

    std::vector<output_file> files;
    files.reserve(outputs.size());
    for (const std::filesystem::path& output : outputs) files.push_back({output, writer_for(output)(surface)});
    write_and_tell(files);
}

}  // namespace netbake::cli
