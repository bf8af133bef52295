/// `api::measure_error_surface`: choosing the two weights and their ranges, following a path, and measuring the grid.

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <span>
#include <string_view>
#include <utility>

#include <fmt/format.h>
#include <netbake/generator/error_surface.hpp>

#include "arguments.hpp"
#include "evidence.hpp"
#include "measure/weight_plane.hpp"
#include "model/names.hpp"
#include "report/report.hpp"
#include "report/surface.hpp"
#include "support/choices.hpp"
#include "support/option_names.hpp"
#include "support/output_files.hpp"
#include "support/text.hpp"

namespace netbake::generator::api {
namespace {

namespace fs = std::filesystem;

// At 101 points a cell is about three pixels wide, so more would only make the picture larger.
constexpr std::size_t default_points = 41;
constexpr std::size_t most_points = 101;

/// Enough for steps of the longest kind to cross the surface four times.
constexpr std::size_t default_descent_steps = 200;

/// Squares and products of such numbers stay finite.
constexpr allowed_values drawable{[](double x) { return std::abs(x) < 1e100; }, "a number between -1e100 and 1e100"};

std::string surface_svg(const error_surface& surface) { return draw_surface(surface).svg(); }

using surface_writer = std::string (*)(const error_surface&);

surface_writer writer_for(const fs::path& file) {
    constexpr auto writers =
        std::to_array<named<surface_writer>>({{".svg", surface_svg}, {".html", surface_page}, {".csv", surface_csv}});
    return choose(writers, file.extension().string(), file.string() + ": the extension");
}

/// Whether a grid's points across it differ in enough digits.
bool has_room(value_range range) { return range.high - range.low > std::max(1e-12 * std::abs(range.low), 1e-100); }

void check_range(const std::optional<value_range>& range, std::string_view option) {
    if (!range) return;
    checked_real(range->low, option, drawable);
    checked_real(range->high, option, drawable);
    if (has_room(*range)) return;
    throw error(fmt::format("{} is \"{},{}\", but its second value must be clearly above its first",
                            option_text(option), range->low, range->high));
}

void check_options(const surface_options& options) {
    check_range(options.x_range, "x_range");
    check_range(options.y_range, "y_range");
    if (options.start) {
        checked_real(options.start->x, "start", drawable);
        checked_real(options.start->y, "start", drawable);
    }
    for (const std::size_t count : options.points) checked_count(count, "points", 2, most_points);
    if (options.points.size() > 2)
        throw error(option_text("points") + " takes one count, or one for each of the two ranges");
    if (!options.weights.empty() && options.weights.size() != 2) {
        throw error(option_text("weights") + " must name two weights",
                    "as in " + option_text("weights", "w1.1.1,b1.1"));
    }

    const auto needs = [](std::string_view option, std::string_view other) {
        return error(fmt::format("{} needs {}", option_text(option), option_text(other)));
    };
    if (!options.weights.empty() && !options.model) throw needs("weights", "model");
    if (!options.trainer.set.empty() && !options.trainer.algorithm) throw needs("set", "algorithm");
    if (options.trainer.goal && !options.trainer.algorithm) throw needs("goal", "algorithm");
    if (options.activation && options.model) {
        throw error(fmt::format("{} is for one neuron, so it cannot go with {}", option_text("activation"),
                                option_text("model")));
    }
}

void check_files(const table& rows, const surface_options& options) {
    std::ranges::for_each(options.files, writer_for);
    std::vector<fs::path> inputs = files_of({&rows});
    if (options.model) std::ranges::copy(files_of(*options.model), std::back_inserter(inputs));
    check_output_paths(options.files, inputs);
}

/// What the surface is of.
struct subject {
    std::string title;
    generator::model network;
    dataset data;
    free_weight x;
    free_weight y;
};

subject two_weights_of_model(const table& rows, const surface_options& options) {
    const model::contents& given = options.model->inside();
    const std::vector<std::string> names =
        options.weights.empty() ? std::vector<std::string>{"w1.1.1", "b1.1"} : options.weights;
    const free_weight x = find_weight(given.source.network, names[0]);
    const free_weight y = find_weight(given.source.network, names[1]);
    if (x.parameter == y.parameter) {
        throw error(fmt::format("{} names {} twice", option_text("weights"), x.name), "name two different weights");
    }

    dataset data = read_for(given.source, rows, targets_are::required, choice_of(options.columns), options.on_note);
    generator::model named = with_target_names(given.source, &data);
    const std::string model_name = given.file ? given.file->filename().string() : "the model";
    return {fmt::format("Error surface of {} and {} in {}", x.name, y.name, model_name), std::move(named),
            std::move(data), x, y};
}

subject one_neuron(const table& rows, const surface_options& options) {
    std::optional<activation> function;
    if (options.activation) function = choose(activation_names, *options.activation, option_text("activation"));
    if (function == activation::softmax) {
        throw error(option_text("activation") + " is softmax, which is always 1 for one neuron", "use logsig");
    }

    column_choice columns = choice_of(options.columns);
    columns.kind = task::regress;
    dataset data = read_training_table(source_of(rows), columns);
    const std::size_t input_count = data.inputs.size() / data.rows;
    const std::size_t target_count = data.targets.size() / data.rows;
    if (input_count != 1 || target_count != 1) {
        throw error(fmt::format("{}: one neuron takes one input and one target, but the table has {} and {}",
                                rows.path.string(), counted(input_count, "input"), counted(target_count, "target")),
                    fmt::format("leave columns out with {}, or vary two weights of a trained network with {}",
                                option_text("ignore"), option_text("model")));
    }
    tell_all(options.on_note, data.notes);

    lone_neuron neuron = neuron_for(data, function);
    const std::string title =
        fmt::format("Error surface of one {} neuron: {} from {}", name_in(activation_names, neuron.function),
                    data.target_columns.front().name, data.input_columns.front().name);
    return {title, std::move(neuron.network), std::move(data), neuron.weight, neuron.bias};
}

bool asks_for_path(const surface_options& options) {
    return options.path || options.start || options.trainer.algorithm || options.trainer.epochs;
}

/// Sets the surface's path, and adds a sentence about it to the note.
void follow_path(error_surface& surface, weight_plane& plane, value_range x, value_range y,
                 const surface_options& options) {
    // Off the centre and off the diagonals, where symmetry often makes the slope 0.
    const point upper_left{std::lerp(x.low, x.high, 0.3), std::lerp(y.low, y.high, 0.8)};
    const point start = options.start.value_or(upper_left);
    const training_choices choices = choices_of_trainer(options.trainer);
    if (!choices.trainer) {
        const point extent{x.high - x.low, y.high - y.low};
        surface.path = plane.descend(start, options.trainer.epochs.value_or(default_descent_steps), extent);
        surface.note += fmt::format(" The path is {} of steepest descent.", counted(surface.path.size() - 1, "step"));
        return;
    }

    training_path trained = plane.train(start, choices);
    if (trained.has_diverged) tell(options.on_note, "training diverged");
    surface.path = std::move(trained.points);
    const std::string_view caveat =
        options.model ? ", which moves every weight: only its shadow lies on this surface" : "";
    surface.note += fmt::format(" The path is {} of {}{}.", counted(surface.path.size() - 1, "epoch"),
                                name_of(*choices.trainer), caveat);
}

/// Makes room for a path, with a margin. A path that gets three lengths of the range from its start has run away, and
/// is not followed further.
value_range widened(value_range range, std::span<const point> path, double point::* coordinate) {
    const double length = range.high - range.low;
    const double margin = length / 20;
    for (const point& at : path) {
        const double value = at.*coordinate;
        const bool is_near_start = std::abs(value - path.front().*coordinate) < 3 * length;
        if (!is_near_start) break;
        range = {std::min(range.low, value - margin), std::max(range.high, value + margin)};
    }
    return range;
}

std::string hint_about_ranges(std::string_view verb) {
    return fmt::format("{} {} and {}, or give the table in other units", verb, option_text("x_range"),
                       option_text("y_range"));
}

surface_axis axis_of(const std::string& name, value_range range, std::size_t points) {
    if (!has_room(range)) {
        throw error(fmt::format("the range of {} around {:.5g} is too narrow to draw", name, range.low),
                    hint_about_ranges("set"));
    }
    surface_axis axis{name, std::vector<double>(points)};
    for (std::size_t i = 0; i < points; ++i) {
        axis.values[i] = range.low + (range.high - range.low) * as_double(i) / as_double(points - 1);
    }
    return axis;
}

void measure_grid(error_surface& surface, weight_plane& plane) {
    constexpr double largest_drawable = 1e300;  // leaves room for the sums that shading takes
    double lowest = largest_drawable;
    for (const double y : surface.y.values) {
        for (const double x : surface.x.values) {
            const double height = plane.error_at({x, y});
            if (!(height < largest_drawable)) {
                throw error(fmt::format("the {} is too large to draw", surface.measure), hint_about_ranges("narrow"));
            }
            surface.errors.push_back(height);
            if (height < lowest) surface.lowest = {x, y};
            lowest = std::min(lowest, height);
        }
    }
}

}  // namespace

error_surface measure_error_surface(const table& rows, const surface_options& options) {
    check_options(options);
    check_files(rows, options);
    const std::size_t x_points = options.points.empty() ? default_points : options.points.front();
    const std::size_t y_points = options.points.empty() ? default_points : options.points.back();

    const subject chosen = options.model ? two_weights_of_model(rows, options) : one_neuron(rows, options);
    constexpr std::size_t evaluations_of_descent = 5 * default_descent_steps;
    weight_plane plane(chosen.network, chosen.data, chosen.x, chosen.y,
                       std::max(x_points * y_points, evaluations_of_descent));
    error_surface surface{.title = chosen.title,
                          .measure = plane.measure(),
                          .note = fmt::format("The {} {}.", plane.measure(), plane.describe_rows())};
    if (options.model) surface.present = plane.origin();

    value_range x = options.x_range.value_or(plane.x().usual_range);
    value_range y = options.y_range.value_or(plane.y().usual_range);
    if (asks_for_path(options)) follow_path(surface, plane, x, y, options);
    if (!options.x_range) x = widened(x, surface.path, &point::x);
    if (!options.y_range) y = widened(y, surface.path, &point::y);
    surface.x = axis_of(plane.x().name, x, x_points);
    surface.y = axis_of(plane.y().name, y, y_points);
    measure_grid(surface, plane);

    std::vector<output_file> files;
    files.reserve(options.files.size());
    for (const fs::path& file : options.files) files.push_back({file, writer_for(file)(surface)});
    write_files(files);
    return surface;
}

}  // namespace netbake::generator::api
