#include "quantise/chain.hpp"

#include <utility>

#include "support/error.hpp"
#include "support/option_names.hpp"

namespace netbake::generator {
namespace {

using math = row_math<double>;

[[noreturn]] void refuse() {
    throw error("integers need a chain of dense layers, and this model branches or has a step of another kind",
                "use " + option_text("precision", "f32") + ", or keep one branch with " + option_text("outputs"));
}

[[noreturn]] void refuse_picked_outputs() {
    throw error("integers give all of the last layer's values, in their own order, and this model picks among them",
                "keep every output, or use " + option_text("precision", "f32"));
}

class chain_builder {
public:
    explicit chain_builder(const program& code) : code_(code) { start_from(code.input_count()); }

    layer_chain build() && {
        for (step_id id = 1; id < code_.steps.size(); ++id) {
            if (code_.steps[id].operands != std::vector{id - 1}) refuse();
            std::visit([&](const auto& kind) { take(kind); }, code_.steps[id].kind);
        }
        if (chain_.layers.empty()) refuse();
        if (values_.size() != source_count_) refuse_picked_outputs();
        for (std::size_t k = 0; k < values_.size(); ++k) {
            if (values_[k].source != k) refuse_picked_outputs();
            chain_.output_gain.push_back(values_[k].gain);
            chain_.output_shift.push_back(values_[k].shift);
        }
        return std::move(chain_);
    }

private:
    /// A value of the program, as gain * source + shift, where the source is an output of the latest layer.
    struct scaled_value {
        std::size_t source = 0;
        double gain = 1;
        double shift = 0;
    };

    void start_from(std::size_t count) {
        source_count_ = count;
        values_.clear();
        for (std::size_t k = 0; k < count; ++k) values_.push_back({k});
        follows_layer_ = !chain_.layers.empty();
    }

    const std::vector<double>& array(array_id id) const { return code_.arrays[id].values; }

    void take(const centre_step& centring) {
        for (std::size_t i = 0; i < values_.size(); ++i) values_[i].shift -= array(centring.offset)[i];
        follows_layer_ = false;
    }

    void take(const scale_step& scaling) {
        take(centre_step{scaling.offset});
        for (std::size_t i = 0; i < values_.size(); ++i) {
            const double gain = array(scaling.gain)[i];
            values_[i].gain *= gain;
            values_[i].shift = values_[i].shift * gain + array(scaling.shift)[i];
        }
    }

    void take(const pick_step& pick) {
        const std::vector<scaled_value> all = std::exchange(values_, {});
        for (const double position : array(pick.positions)) values_.push_back(all[static_cast<std::size_t>(position)]);
        follows_layer_ = false;
    }

    void take(const dense_step& dense) {
        if (chain_.ends_in_softmax) refuse();
        const layer& given = *code_.layers[dense.layer];
        const auto& numbers = std::get<float_encoding>(given.encoding);
        chain_layer folded{given.name, given.comment, source_count_, std::vector<double>(given.neurons * source_count_),
                           numbers.bias};
        for (std::size_t n = 0; n < given.neurons; ++n) {
            for (std::size_t i = 0; i < given.inputs; ++i) {
                const double weight = numbers.weights[n * given.inputs + i];
                folded.weights[n * source_count_ + values_[i].source] += weight * values_[i].gain;
                folded.bias[n] += weight * values_[i].shift;
            }
        }
        chain_.layers.push_back(std::move(folded));
        start_from(given.neurons);
        take(apply_step{dense.activation});
    }

    void take(const apply_step& applied) {
        if (applied.function.is(activation::purelin)) return;
        if (!follows_layer_ || chain_.ends_in_softmax) refuse();
        chain_.layers.back().functions.push_back(applied.function.function);
    }

    void take(const softmax_step& softmax) {
        if (softmax.gives_logarithm || !follows_layer_ || chain_.ends_in_softmax) refuse();
        if (!chain_.layers.back().functions.empty()) refuse();
        chain_.ends_in_softmax = true;
    }

    [[noreturn]] static void take(const auto&) { refuse(); }

    const program& code_;
    layer_chain chain_;
    std::vector<scaled_value> values_;
    std::size_t source_count_ = 0;
    bool follows_layer_ = false;  ///< with no scaling or pick since
};

}  // namespace

std::vector<double> chain_layer::activate(std::vector<double> net_inputs) const {
    for (const scalar_function& function : functions) net_inputs = math::apply(function, std::move(net_inputs));
    return net_inputs;
}

std::vector<double> chain_layer::slopes(std::vector<double> net_inputs) const {
    std::vector<double> product(net_inputs.size(), 1.0);
    for (const scalar_function& function : functions) {
        std::vector<double> values = math::apply(function, net_inputs);
        product = math::combine(pairing::multiply, std::move(product), math::slopes(function, net_inputs, values));
        net_inputs = std::move(values);
    }
    return product;
}

layer_chain to_chain(const program& code) { return chain_builder(code).build(); }

}  // namespace netbake::generator
