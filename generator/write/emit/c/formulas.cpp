#include "emit/c/formulas.hpp"

#include <fmt/format.h>
#include <netbake/kernels/functions/reciprocal_root.hpp>

#include "emit/c/traced.hpp"
#include "model/formulas.hpp"
#include "model/names.hpp"

namespace netbake::generator {
namespace {

/// Calls f with the variables s and a.
template <class F>
auto with_variables(precision number_type, F f) {
    const auto in = [&]<class T>(T) {
        return f(traced<T>::of("s", expression::binding::call), traced<T>::of("a", expression::binding::call));
    };
    return number_type == precision::f32 ? in(float{}) : in(double{});
}

template <class T>
auto tracing(std::string_view name, const traced<T>& s, const traced<T>& a) {
    return [=](auto formula) {
        constexpr precision number_type = sizeof(T) == 4 ? precision::f32 : precision::f64;
        const auto carried = traced<T>::of("slopes[i]", expression::binding::call) * formula.slope(s, a);
        return c_formula{std::string(name), c_statements(*formula.value(s).made, number_type, "*out++ =", 8),
                         c_statements(*carried.made, number_type, "out[i] =", 8)};
    };
}

}  // namespace

c_formula c_formula_of(const activation_op& op, bool is_rough, precision number_type) {
    return with_variables(number_type, [&]<class T>(const traced<T>& s, const traced<T>& a) {
        const auto trace = tracing(name_in(activation_names, op.function), s, a);
        c_formula result = with_formula<T>(op, trace);
        if constexpr (sizeof(T) == 4) {
            if (is_rough) with_rough_formula(op.function, [&](auto formula) { result = trace(formula); });
        }
        return result;
    });
}

c_formula c_formula_of(const function_op& op, precision number_type) {
    return with_variables(number_type, [&]<class T>(const traced<T>& s, const traced<T>& a) {
        return with_formula<T>(op, tracing(name_in(function_names, op.kind), s, a));
    });
}

std::string c_row_formulas(precision number_type) {
    return with_variables(number_type, [&](const auto& s, const auto&) {
        const auto function = [&](std::string_view name, const auto& result) {
            return fmt::format("static inline baked_scalar baked_{}(baked_scalar s) {{\n{}}}\n\n", name,
                               c_statements(*result.made, number_type, "return", 4));
        };
        return function("decay", kernels::exponential(s)) + function("logarithm", kernels::logarithm(s)) +
               function("reciprocal_root", kernels::reciprocal_root(s));
    });
}

}  // namespace netbake::generator
