// Included once for each width, after that width's kernels.

constexpr integer_format format{baked_outer_bits, baked_inner_bits, baked_domain_bits, baked_segment_bits, baked_tile};

inline std::vector<double> run_rows(const integer_network& network, std::span<const double> inputs) {
    std::size_t widest = network.input_count();
    for (const integer_layer& layer : network.layers) widest = std::max(widest, layer.shape.neurons);
    std::vector<std::int16_t> a(network.padded(widest)), b = a;
    std::vector<float> x(network.input_count()), y(network.output_count());
    std::vector<baked_int> qx(x.size()), qy(y.size());
    std::vector<double> outputs;
    for (; !inputs.empty(); inputs = inputs.subspan(x.size())) {
        for (std::size_t i = 0; i < x.size(); ++i) x[i] = static_cast<float>(rounded_to_float(inputs[i]));
        baked_to_integers(network.input_map.data(), x.data(), x.size(), qx.data());
        baked_take_inputs(qx.data(), qx.size(), a.data());
        for (const integer_layer& layer : network.layers) {
            constexpr baked_finish finishes[]{baked_linear, baked_rectified, baked_tabled, baked_ramped, baked_widest};
            baked_any_layer(layer.words.data(), a.data(), network.padded(layer.shape.inputs), b.data(),
                            network.padded(layer.shape.neurons), finishes[static_cast<int>(layer.finish)],
                            layer.has_table() ? network.tables[layer.table].data() : nullptr);
            a.swap(b);
        }
        if (network.softmax_factor > 0) {
            baked_give_shares(a.data(), qy.size(), network.tables.back().data(), network.softmax_factor, qy.data());
        } else {
            baked_give_outputs(a.data(), qy.size(), network.last_bits(), qy.data());
        }
        baked_to_floats(network.output_map.data(), qy.data(), qy.size(), y.data());
        baked_pass_on_nan(x.data(), x.size(), y.data(), y.size());
        outputs.insert(outputs.end(), y.begin(), y.end());
    }
    return outputs;
}
