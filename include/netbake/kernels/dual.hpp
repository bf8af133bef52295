#pragma once

#include "rows.hpp"

namespace netbake::kernels {
inline namespace NETBAKE_TARGET {

/// Runs one row, and beside it the row's slopes: its derivatives by some of the inputs, from `first` on.
template <class One, class Many, class S>
struct dual_pass {
    static constexpr size_t height = 1;

    template <size_t Width>
    struct buffer {
        typename One::template buffer<Width> values;
        typename Many::template buffer<Width> slopes;
    };

    One one;
    Many many;
    size_t first, inputs;
    S* dy_dx;
};

template <class Values, class Slopes>
struct dual_view {
    Values values;
    Slopes slopes;
};

/// The slopes of the inputs themselves: row r is 1 at first + r, and 0 elsewhere.
struct unit_rows {
    size_t first;
};

template <class V>
NETBAKE_INLINE constexpr V read_at(unit_rows in, size_t r, size_t i) noexcept {
    constexpr lane<V> unit[32]{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};
    return load<V>(unit + 16 - smaller(in.first + r - i, 16));
}

template <size_t Width, class One, class Many, class S, class Buffer>
NETBAKE_INLINE constexpr auto read_inputs(dual_pass<One, Many, S> pass, const S* x, Buffer& out) noexcept {
    const auto values = read_inputs<Width>(pass.one, x, out.values);
    return dual_view<decltype(values), unit_rows>{values, {pass.first}};
}

template <class Pass, class Values, class Slopes, class S>
NETBAKE_INLINE constexpr void write_outputs(Pass pass, dual_view<Values, Slopes> in, S* y) noexcept {
    write_outputs(pass.one, in.values, y);
    for (size_t k = 0; k < Values::width; ++k) {
        S* const slopes = pass.dy_dx + k * pass.inputs + pass.first;
        NETBAKE_UNROLL
        for (size_t r = 0; r < pass.many.most_rows; ++r) {
            slopes[r] = static_cast<S>(read_at<typename Values::number>(in.slopes, r, k));
        }
        // A ReLU's slope would hide a NaN.
        const bool is_nan = y[k] != y[k];  // NOLINT(misc-redundant-expression)
        for (size_t r = 0; is_nan && r < pass.many.most_rows; ++r) slopes[r] = y[k];
    }
}

template <class Values, class Slopes>
NETBAKE_INLINE constexpr dual_view<Values, Slopes> with_slopes(Values values, Slopes slopes) noexcept {
    return {values, slopes};
}

template <class Pass, class Step, class Values, class Slopes, class Buffer>
NETBAKE_INLINE constexpr auto each(Pass pass, const Step& step, dual_view<Values, Slopes> in, Buffer& out) noexcept {
    if constexpr (Step::keeps_slopes && std::is_same_v<Slopes, unit_rows>) {
        return with_slopes(each(pass.one, step, in.values, out.values), in.slopes);
    } else {
        const auto slopes =
            fill_rows<Values::width>(pass.many, out.slopes, [&](auto v, size_t r, auto i) NETBAKE_INLINE {
                using V = decltype(v);
                return step.slope(read_at<V>(in.values, 0, i), reader<V, decltype(i)>{i}) * read_at<V>(in.slopes, r, i);
            });
        return with_slopes(each(pass.one, step, in.values, out.values), slopes);
    }
}

/// W times a unit row is a line of W, so the first layer needs no product.
template <class Pass, class Layer, class Start, class Finish>
NETBAKE_INLINE constexpr void multiply_rows(Pass pass, const Layer& layer, unit_rows in, Start /*start*/,
                                            Finish finish) noexcept {
    using V = vec<typename Pass::number, row_lanes<Pass, Layer::layout.neurons>>;
    for_each_item<4>(size_constant<divide_up(Layer::layout.neurons, lanes_in<V>)>{}, [&](size_t c) NETBAKE_INLINE {
        for (size_t r = 0; r < pass.rows(); ++r) {
            finish(layer.template line<V>(c * lanes_in<V>, in.first + r), r, c * lanes_in<V>);
        }
    });
}

template <class Pass, class Layer, class Values, class Slopes, class Buffer>
NETBAKE_INLINE constexpr auto dense(Pass pass, const Layer& layer, dual_view<Values, Slopes> in, Buffer& out) noexcept {
    using T = typename Values::number;
    constexpr size_t neurons = Layer::layout.neurons, stride = decltype(out.values)::stride;
    typename decltype(pass.one)::template buffer<neurons> gains;
    const auto bias = [&](auto v, size_t n) NETBAKE_INLINE { return load<decltype(v)>(layer.bias + n); };
    multiply_rows(pass.one, layer, in.values, bias, [&](auto net_input, size_t, size_t n) NETBAKE_INLINE {
        const auto value = layer.activation.value(net_input);
        store(out.values.data + n, value);
        store(gains.data + n, layer.activation.slope(net_input, value));
    });
    const auto zero = [](auto v, size_t) NETBAKE_INLINE { return v; };
    multiply_rows(pass.many, layer, in.slopes, zero, [&](auto sum, size_t r, size_t n) NETBAKE_INLINE {
        store(out.slopes.data + r * stride + n, sum * load<decltype(sum)>(gains.data + n));
    });
    return with_slopes(row_view<T, neurons, stride, std::is_same_v<decltype(layer.activation), relu>>{out.values.data},
                       row_view<T, neurons, stride>{out.slopes.data});
}

/// Slopes t become y * (t - y . t).
template <class Pass, class Values, class Slopes, class Buffer>
NETBAKE_INLINE constexpr auto softmax(Pass pass, dual_view<Values, Slopes> in, Buffer& out) noexcept {
    const auto y = softmax(pass.one, in.values, out.values);
    const auto mean = [&](size_t r) NETBAKE_INLINE {
        return sum_over<Values::width>(pass.many, [&](auto v, auto i) NETBAKE_INLINE {
            return read_at<decltype(v)>(y, 0, i) * read_at<decltype(v)>(in.slopes, r, i);
        });
    };
    const auto slope = [&](auto v, size_t r, auto i, auto row_mean) NETBAKE_INLINE {
        return read_at<decltype(v)>(y, 0, i) * (read_at<decltype(v)>(in.slopes, r, i) - row_mean);
    };
    return with_slopes(y, fill_rows<Values::width>(pass.many, out.slopes, mean, slope));
}

/// Takes as many inputs in a pass as 96 KiB of buffers allow. The last pass may overlap the one before.
template <size_t Lanes, bool AtCompileTime, class Network, class S>
constexpr void run_dual(const Network& network, const S* x, S* y, S* dy_dx) noexcept {
    using T = typename Network::number;
    constexpr size_t inputs = Network::inputs, room = larger(98304 / (Network::buffered * sizeof(T)), 3) - 2;
    constexpr size_t height = Lanes == 1 ? 1 : smaller(inputs <= 8 ? inputs : 4, room);
    constexpr size_t passes = divide_up(inputs, smaller(smaller(inputs, room), 64) / height * height);
    constexpr size_t tiles = divide_up(inputs, passes * height);
    using Many = row_pass<T, Lanes, height, tiles, AtCompileTime>;
    for (size_t next = 0; next < inputs; next += height * tiles) {
        const size_t first = smaller(next, inputs - height * tiles);
        network(dual_pass<row_pass<T, Lanes, 1, 1, AtCompileTime>, Many, S>{{}, {tiles}, first, inputs, dy_dx}, x, y);
    }
}

template <class Network, class S>
constexpr void run_jacobian(const Network& network, const S* x, S* y, S* dy_dx) noexcept {
    if (is_constant_evaluated()) {
        run_dual<1, true>(network, x, y, dy_dx);
    } else {
        run_dual<native_lanes<typename Network::number>, false>(network, x, y, dy_dx);
    }
}

}  // namespace NETBAKE_TARGET
}  // namespace netbake::kernels
