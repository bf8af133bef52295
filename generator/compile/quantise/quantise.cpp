// The program becomes a bare chain of layers (chain.hpp), and the range of each neuron is sought (calibrate.hpp). Then
// each layer in turn gets scales that suit its activation, which this file chooses, and its weights are rounded to them
// (fixed_layer.hpp). fixed_point.hpp defines the arithmetic that runs the result.

#include "quantise/quantise.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include <fmt/format.h>

#include "model/functions.hpp"
#include "model/rows.hpp"
#include "quantise/calibrate.hpp"
#include "quantise/fixed_layer.hpp"
#include "support/error.hpp"
#include "support/option_names.hpp"

namespace netbake::generator {
namespace {

/// Keeps a constant value's unit from being zero.
constexpr double least_unit_of_all = 1e-20;

/// e^-x is below half a unit of the outputs from here on.
constexpr double softmax_depth = 12;

double reach_of(int bits) { return static_cast<double>(largest_of(bits)); }
double size_of(value_range range) { return std::max(-range.low, range.high); }
double middle_of(value_range range) { return range.low / 2 + range.high / 2; }

bool is_relu(const chain_layer& layer) {
    return layer.functions.size() == 1 && formula{layer.functions.front()}.is(activation::relu);
}

/// Whether it is level on the left, at a value that a ramp's table can hold, and the identity on the right.
bool is_ramp(const chain_layer& layer) {
    constexpr double lowest_level = -4;
    return layer.functions.size() == 1 && facts_of(layer.functions.front()).is_ramp &&
           std::abs(layer.activate({-1e6}).front()) < -lowest_level;
}

[[noreturn]] void refuse_in_integers(const std::string& reason) {
    throw error(reason, "use " + option_text("precision", "f32"));
}

/// How a layer's neurons are held, before and after their activation.
struct layer_scales {
    integer_activation activation = integer_activation::linear;
    std::optional<array_id> table{};
    std::vector<net_input_scale> net_inputs{};
    std::vector<integer_scale> outputs{};
};

class quantiser {
public:
    quantiser(const program& code, integer_width width, const input_box& box, std::span<const double> typical)
        : chain_(to_chain(code)),
          calibration_(calibrate(chain_, box, typical)),
          format_(format_of(width)),
          result_{.style = code.style, .integers = width} {
        add_inputs(box);
        for (std::size_t l = 0; l < chain_.layers.size(); ++l) add_layer(l);
        add_outputs();
    }

    program take() && { return std::move(result_); }

private:
    bool is_8_bits() const { return format_.outer_bits == 8; }
    element_type outer_type() const { return element_of(*result_.integers); }

    /// Room for the rounding of earlier layers, and for a peak that the calibration missed. Sixteen bits can spare a
    /// whole one.
    double headroom() const { return is_8_bits() ? 1.25 : 2; }

    /// Plain code reads and writes the caller's 16-bit integers in place. The tiled kernels need padded buffers.
    /// So does a single layer, because the caller's two arrays may be one.
    bool works_in_place() const {
        return result_.style == code_style::plain && !is_8_bits() && chain_.layers.size() > 1;
    }

    void append(const step_kind& kind, element_type type) {
        const std::vector<step_id> operands{result_.output};
        result_.output = result_.add(step{kind, operands, scales_.size(), type});
    }

    array_id add_floats(std::string name, std::vector<double> values, std::string comment = {}) {
        return result_.add(stored_array{std::move(name), element_type::f32, std::move(values), std::move(comment)});
    }

    /// Sixteen bits span twice the box, so that an input a little outside it is still right.
    void add_inputs(const input_box& box) {
        std::vector<double> centres;
        std::vector<double> gains;
        for (const value_range range : box.ranges()) {
            const double centre = rounded_to_float(middle_of(range));
            const double reach = size_of({range.low - centre, range.high - centre}) * (is_8_bits() ? 1 : 2);
            const double gain =
                range.high == range.low ? 0 : rounded_to_float(2 * reach_of(format_.outer_bits) / reach);
            if (!std::isfinite(centre) || !std::isfinite(gain)) throw error("an input's range does not suit a float");
            centres.push_back(centre);
            gains.push_back(gain);
            scales_.push_back(gain == 0 ? integer_scale{0, range.low} : integer_scale{2 / gain, centre});
        }
        result_.add(step{input_step{}, {}, box.width()});
        append(
            quantize_step{add_floats("input_centre", centres, "An input x becomes (x - centre) * gain / 2, rounded."),
                          add_floats("input_gain", gains)},
            outer_type());
        if (!works_in_place()) append(integer_inputs_step{}, element_type::i16);
    }

    void add_layer(std::size_t l) {
        const chain_layer& source = chain_.layers[l];
        const int input_bits = l == 0 ? format_.outer_bits : format_.inner_bits;
        const fixed_layer fixed(source, scales_, calibration_[l].mean_inputs, format_, input_bits);
        layer_scales chosen = choose_scales(l, fixed);
        for (std::size_t n = 0; n < source.neurons(); ++n) {
            if (fixed.least_net_unit(n, chosen.net_inputs[n].zero) <= chosen.net_inputs[n].unit) continue;
            throw error(
                fmt::format("the weights of layer {} are too large for {}-bit integers", l + 1, format_.outer_bits),
                is_8_bits() ? fmt::format("leave extreme rows out of the table, use {}, or train with {}",
                                          option_text("precision", "int16"), option_text("algorithm", "trainbr"))
                            : "use " + option_text("precision", "f32"));
        }
        const layer_id added = result_.add(
            layer{source.name, source.comment, source.inputs, source.neurons(), fixed.encode(chosen.net_inputs)});
        scales_ = std::move(chosen.outputs);
        append(integer_dense_step{added, chosen.activation, chosen.table}, element_type::i16);
    }

    layer_scales choose_scales(std::size_t l, const fixed_layer& fixed) {
        const chain_layer& source = chain_.layers[l];
        const bool is_last = l + 1 == chain_.layers.size();
        if (is_last && chain_.ends_in_softmax) return as_logits(l, fixed);
        if (is_relu(source)) return filling_their_bits(l, fixed, integer_activation::relu);
        if (source.functions.empty()) {
            return filling_their_bits(l, fixed, is_last ? integer_activation::last : integer_activation::linear);
        }
        // Beyond this, a table would be too coarse where the function bends.
        const double widest_table = is_8_bits() ? 16 : 12;
        const double domain = domain_of(l);
        return is_ramp(source) && domain > widest_table ? on_a_ramp(l) : in_a_table(l, fixed, domain);
    }

    /// A linear or ReLU neuron fills its bits with its own range.
    layer_scales filling_their_bits(std::size_t l, const fixed_layer& fixed, integer_activation activation) const {
        const double reach = reach_of(activation == integer_activation::last ? 16 : format_.inner_bits);
        layer_scales scales{activation};
        for (const value_range range : calibration_[l].net_inputs) {
            const double zero = activation == integer_activation::relu ? 0 : middle_of(range);
            // A ReLU that hardly wakes still gets room.
            const double extent = std::max(range.high - zero, (range.high - range.low) / 4);
            // The last bound keeps zero / unit, which the outputs need, within a float.
            const double unit =
                std::max({extent * headroom() / reach, fixed.least_net_unit(scales.outputs.size(), zero),
                          least_unit_of_all, std::abs(zero) * 1e-12});
            scales.net_inputs.push_back({{unit, zero}});
            scales.outputs.push_back({unit, zero});
        }
        return scales;
    }

    /// From minus this to this covers every layer with the same functions, so that they can share a table. It ends
    /// sooner where the function levels off.
    double domain_of(std::size_t l) const {
        constexpr double least_domain = 1e-3;
        const std::vector<scalar_function>& functions = chain_.layers[l].functions;
        double widest = least_domain;
        for (std::size_t k = 0; k < chain_.layers.size(); ++k) {
            if (chain_.layers[k].functions != functions) continue;
            for (const value_range range : calibration_[k].net_inputs)
                widest = std::max(widest, size_of(range) * headroom());
        }
        const auto* const op = std::get_if<function_op>(&functions.front());
        if (op != nullptr && op->kind == function::clip) {
            return std::min(widest, std::max(size_of({op->low, op->high}), least_domain));
        }
        // Eight bits cannot tell the last third of a sigmoid's tail from its limit.
        const double level_beyond = facts_of(functions.front()).level_beyond * (is_8_bits() ? 2.0 / 3 : 1);
        return level_beyond > 0 ? std::min(widest, level_beyond) : widest;
    }

    /// Where a table has its entries, from `first` to `last`.
    std::vector<double> knots(double first, double last) const {
        std::vector<double> at(format_.table_size());
        for (std::size_t k = 0; k < at.size(); ++k) {
            at[k] = first + (last - first) * static_cast<double>(k) / static_cast<double>(at.size() - 1);
        }
        return at;
    }

    /// Layers whose tables come out the same share one.
    array_id add_table(std::vector<double> values, integer_scale scale, std::string_view what, value_range domain) {
        for (double& value : values) value = std::round((value - scale.zero) / scale.unit);
        const auto [place, is_new] = tables_.try_emplace(values, result_.arrays.size());
        if (is_new) {
            const std::string comment =
                fmt::format("A table of {} from {:.4g} to {:.4g}, in even steps.", what, domain.low, domain.high);
            result_.add(
                stored_array{fmt::format("table{}", tables_.size()), element_type::i16, std::move(values), comment});
        }
        return place->second;
    }

    std::string_view function_name(std::size_t l) const { return facts_of(chain_.layers[l].functions.back()).name; }

    /// From -reach to reach or, for a function such as log that is not finite there, over the layer's own net inputs.
    value_range table_domain(std::size_t l, double reach) const {
        const auto is_finite_over = [&](value_range range) {
            return std::ranges::all_of(chain_.layers[l].activate(knots(range.low, range.high)), fits_in_float);
        };
        if (is_finite_over({-reach, reach})) return {-reach, reach};
        const std::vector<value_range>& ranges = calibration_[l].net_inputs;
        return std::accumulate(ranges.begin(), ranges.end(), ranges.front(), hull);
    }

    layer_scales in_a_table(std::size_t l, const fixed_layer& fixed, double reach) {
        const chain_layer& source = chain_.layers[l];
        // A very steep neuron needs a coarser unit, and then the layer has a table of its own. The unit also grows a
        // little with the table's start, which the last hundredth allows for.
        for (std::size_t n = 0; n < source.neurons(); ++n) {
            reach = std::max(reach, 1.01 * std::ldexp(fixed.least_net_unit(n, 0), format_.domain_bits - 1));
        }
        const value_range domain = table_domain(l, reach);
        const std::vector<double> values = source.activate(knots(domain.low, domain.high));
        if (!std::ranges::all_of(values, fits_in_float)) {
            refuse_in_integers(
                fmt::format("the {} of layer {} does not fit a table of integers", function_name(l), l + 1));
        }
        const auto [low, high] = std::ranges::minmax(values);
        const double unit = std::max((high - low) / 2, least_unit_of_all) / (reach_of(format_.inner_bits) - 1);
        const double zero = middle_of({low, high});
        const net_input_scale position{{std::ldexp(domain.high - domain.low, -format_.domain_bits), domain.low}};
        // Interpolation rounds down, by half a unit on average.
        const integer_scale output{unit, zero + unit / 2};
        return {integer_activation::table, add_table(values, {unit, zero}, function_name(l), domain),
                std::vector(source.neurons(), position), std::vector(source.neurons(), output)};
    }

    /// The table covers only the bend, and each neuron's shift suits its own range.
    layer_scales on_a_ramp(std::size_t l) {
        const double domain = is_8_bits() ? 8 : 12;  // where every ramp is straight, to within these integers' unit
        const double position_unit = std::ldexp(2 * domain, -format_.domain_bits);
        const double table_unit = std::ldexp(position_unit, format_.domain_bits - 15);
        const std::vector<double> values = chain_.layers[l].activate(knots(-domain, domain));
        layer_scales scales{integer_activation::ramp,
                            add_table(values, {table_unit, 0}, function_name(l), {-domain, domain})};
        for (const auto [low, high] : calibration_[l].net_inputs) {
            if (high * headroom() > position_unit * 0x1p30) refuse_in_integers("a net input is too large for integers");
            const double extent = std::max({high, (high - low) / 4, -std::ranges::min(values)}) * headroom();
            const double least_unit = extent / reach_of(format_.inner_bits);
            const int shift = std::max(std::ilogb(least_unit / (2 * position_unit) + 0.5) + 1, 0);
            const double unit = std::ldexp(2 * position_unit, shift);
            scales.net_inputs.push_back({{position_unit, -domain}, shift});
            // The interpolation and the shift both round down.
            scales.outputs.push_back({unit, (table_unit + unit) / 2 - position_unit});
        }
        return scales;
    }

    /// Logits all share one unit, which is a whole number of positions in the table of e^-x.
    layer_scales as_logits(std::size_t l, const fixed_layer& fixed) {
        const std::size_t neurons = chain_.layers[l].neurons();
        const double position_unit = std::ldexp(softmax_depth, -format_.domain_bits);
        double unit = position_unit;
        for (std::size_t n = 0; n < neurons; ++n) {
            const double extent = size_of(calibration_[l].net_inputs[n]) * headroom();
            unit = std::max({unit, extent / reach_of(16), fixed.least_net_unit(n, 0)});
        }
        // A distance between two logits times the factor, and the total of the powers, must each fit 31 bits.
        const double factor = std::floor(unit / position_unit) + 1;
        if (factor > reach_of(16) || neurons > 65535)
            refuse_in_integers("the softmax is too wide or too steep for integers");
        softmax_factor_ = static_cast<std::int32_t>(factor);
        const integer_scale logit{factor * position_unit, 0};
        return {
            integer_activation::last, {}, std::vector(neurons, net_input_scale{logit}), std::vector(neurons, logit)};
    }

    /// Leaves the caller's integers.
    void add_ending() {
        if (chain_.ends_in_softmax) {
            const auto powers = row_math<double>::apply(function_op{function::exp}, knots(0, -softmax_depth));
            const array_id table = add_table(powers, {1 / reach_of(16), 0}, "e^-x", {0, softmax_depth});
            append(integer_softmax_step{table, softmax_factor_}, outer_type());
            std::ranges::fill(scales_, integer_scale{1 / reach_of(format_.outer_bits), 0});
            return;
        }
        if (works_in_place()) return;
        const bool has_16_bits =
            std::get<integer_dense_step>(result_.steps.back().kind).activation == integer_activation::last;
        const int shift = (has_16_bits ? 16 : format_.inner_bits) - format_.outer_bits;
        append(integer_outputs_step{shift}, outer_type());
        for (integer_scale& scale : scales_) scale.unit = std::ldexp(scale.unit, shift);
    }

    void add_outputs() {
        add_ending();
        std::vector<double> centres;
        std::vector<double> units;
        for (std::size_t k = 0; k < scales_.size(); ++k) {
            const double gain = chain_.output_gain[k];
            const double unit = gain == 0 ? least_unit_of_all : scales_[k].unit * gain;
            const double centre = (scales_[k].zero * gain + chain_.output_shift[k]) / unit;
            if (!fits_in_float(unit) || !fits_in_float(centre)) throw error("an output's range does not suit a float");
            centres.push_back(rounded_to_float(centre));
            units.push_back(rounded_to_float(unit));
        }
        append(dequantize_step{add_floats("output_centre", centres, "An output q stands for (q + centre) * unit."),
                               add_floats("output_unit", units)},
               element_type::f32);
    }

    layer_chain chain_;
    std::vector<layer_calibration> calibration_;
    fixed_point_format format_;
    program result_;
    std::vector<integer_scale> scales_;  ///< of the latest step's integers
    std::map<std::vector<double>, array_id> tables_;
    std::int32_t softmax_factor_ = 0;
};

}  // namespace

program quantise(const program& code, integer_width width, const input_box& box, std::span<const double> typical) {
    return quantiser(code, width, box, typical).take();
}

}  // namespace netbake::generator
