#include "source/scalar_formulas.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <netbake/kernels/functions/exponential.hpp>
#include <netbake/kernels/functions/logarithm.hpp>
#include <netbake/kernels/functions/reciprocal_root.hpp>

#include "model/formulas.hpp"
#include "model/names.hpp"
#include "source/expression_printer.hpp"
#include "source/literals.hpp"

namespace netbake::generator {
namespace {

/// Calls f with traced variables called x and y, and returns the expression that it makes of them.
template <class F>
expression trace(precision number_type, F f) {
    const auto in = [&]<class T>(T) { return f(traced<T>::variable("x"), traced<T>::variable("y")).result(); };
    return number_type == precision::f32 ? in(float{}) : in(double{});
}

/// The same for f(exact formula, x, y).
template <class F>
expression trace_formula(const scalar_function& function, precision number_type, F f) {
    return trace(number_type, [&]<class T>(const traced<T>& x, const traced<T>& y) {
        const auto use = [&](auto formula) { return f(formula, x, y); };
        return std::visit([&](const auto& op) { return with_formula<T>(op, use); }, function);
    });
}

expression trace_rough_value(activation kind) {
    expression result;
    with_rough_formula(kind, [&](auto formula) { result = formula.value(traced<float>::variable("x")).result(); });
    return result;
}

}  // namespace

std::string scalar_formulas::define(const std::string& name, const std::vector<std::string>& parameters,
                                    const expression& result) {
    printed_expression printed = print_expression(result, number_type_, words_);
    const auto [place, is_new] = name_by_text_.try_emplace({name, printed.statements}, name);
    if (!is_new) return place->second;
    if (const std::size_t count = ++namesakes_[name]; count > 1) place->second += fmt::format("_{}", count);

    std::vector<std::string> declarations;
    for (const std::string& parameter : parameters) {
        declarations.push_back(fmt::format("{} {}", type_name(element_of(number_type_)), parameter));
        if (!printed.variables.contains(parameter))
            printed.statements.insert(0, fmt::format("    (void){};\n", parameter));
    }
    for (const std::string& primitive : printed.functions) kernels_.use(primitive);
    kernels_.use_instance("formula", place->second,
                          {{"formula", place->second},
                           {"parameters", fmt::to_string(fmt::join(declarations, ", "))},
                           {"statements", printed.statements}});
    return place->second;
}

std::string scalar_formulas::loop_over(std::string_view section, const std::string& function) {
    return kernels_.use_instance(section, "apply_" + function, {{"formula", function}});
}

std::string scalar_formulas::values(const formula& function) {
    const std::string name(facts_of(function.function).name);
    if (function.is_rough) {
        const activation kind = std::get<activation_op>(function.function).function;
        return loop_over("apply", define("rough_" + name, {"x"}, trace_rough_value(kind)));
    }
    if (function.is_hidden) {
        const auto value = [](auto formula) { return formula.value(traced<float>::variable("x")).result(); };
        const expression result = with_hidden_formula(std::get<activation_op>(function.function).function, value);
        return loop_over("apply", define("hidden_" + name, {"x"}, result));
    }
    const auto value = [](auto formula, const auto& x, const auto&) { return formula.value(x); };
    return loop_over("apply", define(name, {"x"}, trace_formula(function.function, number_type_, value)));
}

std::string scalar_formulas::slopes(const formula& function) {
    const std::string name = fmt::format("{}_slope", facts_of(function.function).name);
    const auto slope = [](auto formula, const auto& x, const auto& y) { return formula.slope(x, y); };
    return loop_over("apply_to_pairs", define(name, {"x", "y"}, trace_formula(function.function, number_type_, slope)));
}

std::string scalar_formulas::pairs(pairing kind) {
    const expression result = trace(number_type_, [&](const auto& x, const auto& y) {
        return with_formula(kind, [&](auto formula) { return formula.value(x, y); });
    });
    return loop_over("apply_to_pairs", define(std::string(name_in(pairing_names, kind)), {"x", "y"}, result));
}

void scalar_formulas::add_exponential() {
    define("exponential", {"x"},
           trace(number_type_, [](const auto& x, const auto&) { return kernels::exponential(x); }));
}

void scalar_formulas::add_logarithm() {
    define("logarithm", {"x"}, trace(number_type_, [](const auto& x, const auto&) { return kernels::logarithm(x); }));
}

void scalar_formulas::add_reciprocal_root() {
    const auto root = [](const auto& x, const auto&) { return kernels::reciprocal_root(x); };
    define("reciprocal_root", {"x"}, trace(number_type_, root));
}

}  // namespace netbake::generator
