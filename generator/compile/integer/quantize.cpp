#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "emit/trial.hpp"
#include "integer/layer.hpp"
#include "integer/stages.hpp"
#include "model/rows.hpp"
#include "support/error.hpp"

namespace netbake::generator {
namespace {

constexpr std::size_t drawn_rows = 4000, most_rows = 20000;

/// e^-x is below half a step of the outputs from here on.
constexpr double softmax_depth = 12;

double reach_of(int bits) { return std::ldexp(1, bits - 1) - 1; }
double size_of(value_range range) { return std::max(-range.low, range.high); }

class quantizer {
public:
    quantizer(integer_width width, std::span<const stage> stages)
        : out{width}, format_(format_of(width)), stages_(stages), bits_(format_.outer_bits) {}

    /// Sixteen bits can spare one for values beyond the typical ones. Eight cannot.
    void take_inputs(std::span<const value_range> ranges) {
        for (const auto [low, high] : ranges) {
            const double centre = rounded_to_float(low / 2 + high / 2), half = std::max(high - centre, centre - low);
            const double gain =
                high == low ? 0 : rounded_to_float(2 * reach_of(bits_) / (half * (is_narrow() ? 1 : 2)));
            if (!std::isfinite(centre) || !std::isfinite(gain)) throw error("an input's range does not suit a float");
            out.input_map.insert(out.input_map.end(), {static_cast<float>(centre), static_cast<float>(gain)});
            values_.push_back({values_.size(), {gain == 0 ? 0 : 2 / gain, centre}});
        }
        stored_ = values_.size();
    }

    void add(const stage& current) {
        for (const node& step : current.before) follow(step);
        std::vector<double> means(stored_);
        for (std::size_t i = 0; i < values_.size(); ++i) {
            const auto& [source, scale] = values_[i];
            if (scale.step != 0) means[source] = (current.input_means[i] - scale.zero) / scale.step;
        }
        const layer_rounding rounding(out.width, bits_, std::move(means));
        const std::vector<real_neuron> neurons = neurons_of(current);
        integer_layer layer{{stored_, neurons.size(), current.kind}};
        values_.clear();
        const std::vector<integer_scale> scales = current.needs_table() ? tabled(current, layer, rounding, neurons)
                                                  : current.kind == activation::softmax
                                                      ? logits(current, layer, rounding, neurons)
                                                      : own_scales(current, layer, rounding, neurons);
        for (std::size_t n = 0; n < neurons.size(); ++n) {
            if (rounding.least_step(neurons[n], scales[n].zero) <= scales[n].step) continue;
            throw error(
                fmt::format("the weights of layer {} are too large for {}-bit integers", out.layers.size() + 1,
                            format_.outer_bits),
                is_narrow()
                    ? "leave extreme rows out of the table, use --precision int16, or train with --algorithm trainbr"
                    : "use --precision f32");
        }
        layer.words = rounding.words(neurons, scales);
        out.layers.push_back(std::move(layer));
        stored_ = neurons.size(), bits_ = format_.inner_bits;
    }

    void give_outputs(std::span<const node> last_steps) {
        for (const node& step : last_steps) follow(step);
        const int shift = out.softmax_factor > 0 ? 0 : out.last_bits() - format_.outer_bits;
        for (std::size_t k = 0; k < values_.size(); ++k) {
            const auto [source, scale] = values_[k];
            if (source != k || values_.size() != stored_) refuse_graph();
            const double step = scale.step == 0 ? 1e-20 : std::ldexp(scale.step, shift);
            if (!fits_in_float(step) || !fits_in_float(scale.zero / step))
                throw error("an output's range does not suit a float");
            out.output_map.insert(out.output_map.end(),
                                  {static_cast<float>(scale.zero / step), static_cast<float>(step)});
        }
    }

    integer_network out;

private:
    /// A value of the model, as one of the integers that are stored.
    struct stored_value {
        std::size_t source;
        integer_scale scale;
    };

    bool is_narrow() const { return out.width == integer_width::int8; }
    double headroom() const { return is_narrow() ? 1.25 : 2; }

    void follow(const node& step) {
        if (const auto* const pick = std::get_if<pick_op>(&step.op)) {
            const std::vector<stored_value> all = std::exchange(values_, {});
            for (const std::size_t from : pick->from) values_.push_back(all[from]);
            return;
        }
        const auto& map = std::get<affine_op>(step.op);
        for (std::size_t i = 0; i < values_.size(); ++i) {
            integer_scale& scale = values_[i].scale;
            scale = {scale.step * map.gain[i], (scale.zero - map.offset[i]) * map.gain[i] + map.shift[i]};
        }
    }

    std::vector<real_neuron> neurons_of(const stage& current) const {
        const auto& op = std::get<dense_op>(current.layer.op);
        std::vector<real_neuron> neurons(current.layer.width, {std::vector<double>(stored_)});
        for (std::size_t n = 0; n < neurons.size(); ++n) {
            neurons[n].bias = op.bias.empty() ? 0 : op.bias[n];
            for (std::size_t i = 0; i < values_.size(); ++i) {
                const double weight = op.weights[n * values_.size() + i];
                neurons[n].weights[values_[i].source] += weight * values_[i].scale.step;
                neurons[n].bias += weight * values_[i].scale.zero;
            }
        }
        return neurons;
    }

    /// A linear or ReLU neuron fills its bits with its own range.
    std::vector<integer_scale> own_scales(const stage& current, integer_layer& layer, const layer_rounding& rounding,
                                          std::span<const real_neuron> neurons) {
        const bool rectifies = current.kind == activation::relu, is_last = &current == &stages_.back();
        layer.finish = rectifies ? layer_finish::relu : is_last ? layer_finish::last : layer_finish::linear;
        const double reach = reach_of(layer.finish == layer_finish::last ? 16 : format_.inner_bits);
        std::vector<integer_scale> scales;
        for (std::size_t n = 0; n < neurons.size(); ++n) {
            const auto [low, high] = current.ranges[n];
            // A ReLU that the typical rows hardly wake still gets room.
            const double zero = rectifies ? 0 : low / 2 + high / 2, extent = std::max(high - zero, (high - low) / 4);
            scales.push_back({std::max({extent * headroom() / reach, rounding.least_step(neurons[n], zero),
                                        std::abs(zero) * 1e-12, 1e-20}),
                              zero});
            values_.push_back({n, scales.back()});
        }
        return scales;
    }

    /// The values of a function at the ends of a table's segments, over 0 to 1.
    std::vector<double> knots(double start, double length) const {
        std::vector<double> at((std::size_t{1} << (format_.domain_bits - format_.segment_bits)) + 1);
        for (std::size_t k = 0; k < at.size(); ++k)
            at[k] = start + length * static_cast<double>(k) / static_cast<double>(at.size() - 1);
        return at;
    }

    void add_table(std::span<const double> values, integer_scale scale) {
        std::vector<std::int16_t>& table = out.tables.emplace_back();
        for (const double value : values)
            table.push_back(static_cast<std::int16_t>(std::lround((value - scale.zero) / scale.step)));
    }

    /// From minus this to this covers every layer with the same function, or all that a sigmoid or a clip does.
    double domain_of(const stage& current) const {
        double widest = 1e-3;
        for (const stage& other : stages_) {
            if (!other.needs_table() || other.signature() != current.signature()) continue;
            for (const value_range range : other.ranges) widest = std::max(widest, size_of(range) * headroom());
        }
        const double flat_from = is_narrow() ? 4 : 6;
        if (const auto* const first = std::get_if<function_op>(&current.function.nodes[1].op);
            first != nullptr && first->kind == function::clip)
            return std::min(widest, std::max(size_of({first->low, first->high}), 1e-3));
        if (current.kind == activation::tansig) return std::min(widest, flat_from);
        return current.kind == activation::logsig || current.kind == activation::bipolar
                   ? std::min(widest, 2 * flat_from)
                   : widest;
    }

    /// A table that spanned wide net inputs would be too coarse where the function bends, so it covers only the bend.
    std::vector<integer_scale> ramped(const stage& current, integer_layer& layer) {
        const double domain = is_narrow() ? 8 : 12, step = std::ldexp(2 * domain, -format_.domain_bits);
        const double table_step = std::ldexp(step, format_.domain_bits - 15);
        const std::vector<double> values = evaluate(current.function, knots(-domain, 2 * domain));
        const auto [place, is_new] = table_of_.try_emplace(values, out.tables.size());
        if (is_new) add_table(values, {table_step, 0});
        layer.finish = layer_finish::ramp, layer.table = place->second;
        std::vector<integer_scale> scales;
        for (const auto [low, high] : current.ranges) {
            if (high * headroom() > step * 0x1p30)
                throw error("a net input is too large for integers", "use --precision f32");
            const double extent = std::max({high, (high - low) / 4, -std::ranges::min(values)}) * headroom();
            const int shift = std::max(std::ilogb(extent / reach_of(format_.inner_bits) / (2 * step) + 0.5) + 1, 0);
            const double out_step = std::ldexp(2 * step, shift);
            // The interpolation and the shift both round down.
            values_.push_back({scales.size(), {out_step, (table_step + out_step) / 2 - step}});
            scales.push_back({step, -domain, shift});
        }
        return scales;
    }

    std::vector<integer_scale> tabled(const stage& current, integer_layer& layer, const layer_rounding& rounding,
                                      std::span<const real_neuron> neurons) {
        double domain = domain_of(current);
        if (current.ends_straight() && domain > (is_narrow() ? 16 : 12)) return ramped(current, layer);
        // Very steep neurons need coarser steps, and then the layer has a table of its own.
        for (const real_neuron& neuron : neurons)
            domain = std::max(domain, 1.01 * std::ldexp(rounding.least_step(neuron, 0), format_.domain_bits - 1));
        const std::vector<double> values = evaluate(current.function, knots(-domain, 2 * domain));
        if (!std::ranges::all_of(values, fits_in_float)) refuse_graph();
        const auto [low, high] = std::ranges::minmax(values);
        const integer_scale scale{std::max((high - low) / 2, 1e-20) / (reach_of(format_.inner_bits) - 1),
                                  low / 2 + high / 2};
        const auto [place, is_new] = table_of_.try_emplace(values, out.tables.size());
        if (is_new) add_table(values, scale);
        layer.finish = layer_finish::table, layer.table = place->second;
        // Interpolation rounds down, by half a step on average.
        for (std::size_t n = 0; n < current.layer.width; ++n)
            values_.push_back({n, {scale.step, scale.zero + scale.step / 2}});
        return {current.layer.width, {std::ldexp(2 * domain, -format_.domain_bits), -domain}};
    }

    /// All share one step, which is a whole number of steps in the table of e^-x.
    std::vector<integer_scale> logits(const stage& current, integer_layer& layer, const layer_rounding& rounding,
                                      std::span<const real_neuron> neurons) {
        const double table_step = std::ldexp(softmax_depth, -format_.domain_bits);
        double step = table_step;
        for (std::size_t n = 0; n < neurons.size(); ++n) {
            step = std::max({step, 2 * size_of(current.ranges[n]) / reach_of(16), rounding.least_step(neurons[n], 0)});
            values_.push_back({n, {1 / reach_of(format_.outer_bits), 0}});
        }
        const double factor = std::floor(step / table_step) + 1;
        if (factor > 32767 || neurons.size() > 65535)
            throw error("the softmax is too wide or too steep for integers", "use --precision f32");
        out.softmax_factor = static_cast<std::uint32_t>(factor);
        std::vector<double> values = knots(0, -softmax_depth);
        for (double& value : values) value = std::exp(value);
        add_table(values, {1 / reach_of(16), 0});
        layer.finish = layer_finish::last;
        return {neurons.size(), {factor * table_step, 0}};
    }

    integer_format format_;
    std::span<const stage> stages_;
    std::vector<stored_value> values_;
    std::size_t stored_ = 0;
    int bits_;
    std::map<std::vector<double>, std::size_t> table_of_;
};

}  // namespace

integer_network quantize(const model& source, integer_width width, std::span<const double> typical_inputs) {
    const std::size_t inputs = source.network.input_count();
    std::vector<stage> stages;
    const std::vector<node> last_steps =
        split_into_stages(checked_and_simplified(source.network, precision::f64), stages);
    if (typical_inputs.empty() && source.input_ranges.empty()) {
        throw error("integers need to know what inputs to expect, and this model has no training ranges",
                    "give typical inputs with --data");
    }
    calibrate(stages,
              typical_inputs.empty() ? draw_inputs(source, drawn_rows, trial_seed + 1)
                                     : thin_out(typical_inputs, inputs, most_rows),
              inputs);
    quantizer builder(width, stages);
    builder.take_inputs(typical_inputs.empty() ? source.input_ranges : column_ranges(typical_inputs, inputs));
    for (const stage& each : stages) builder.add(each);
    builder.give_outputs(last_steps);
    return std::move(builder.out);
}

}  // namespace netbake::generator
