#pragma once

/// A number type that records what is done to it. The kernels' formulas run on it, and so write themselves in C.

#include <memory>
#include <netbake/kernels/functions/power_of_two.hpp>
#include <netbake/kernels/functions/split_binary.hpp>
#include <string>
#include <vector>

#include "model/precision.hpp"

namespace netbake::generator {

struct expression {
    /// How tightly a form binds its operands. Those of a call need no brackets.
    enum class binding { call, product, sum, comparison, choice };

    std::string form;  ///< such as "{} + {}"; empty for a constant
    binding strength = binding::call;
    std::vector<std::shared_ptr<const expression>> operands{};
    double constant = 0;
};

/// Statements that compute the expression. The last is `lead` and its value.
std::string c_statements(const expression& result, precision number_type, std::string_view lead, std::size_t indent);

template <class T>
struct traced {
    using binding = expression::binding;

    std::shared_ptr<const expression> made;

    traced(T constant = 0) : made(std::make_shared<expression>(expression{"", binding::call, {}, constant})) {}

    template <class... Operands>
    static traced of(std::string form, binding strength, const Operands&... operands) {
        traced result;
        result.made = std::make_shared<expression>(expression{std::move(form), strength, {operands.made...}});
        return result;
    }

    template <class... Operands>
    static traced call(const std::string& function, const Operands&... operands) {
        return of("baked_" + function + (sizeof...(Operands) == 1 ? "({})" : "({}, {})"), binding::call, operands...);
    }

    friend traced operator+(const traced& a, const traced& b) { return of("{} + {}", binding::sum, a, b); }
    friend traced operator*(const traced& a, const traced& b) { return of("{} * {}", binding::product, a, b); }
    friend traced operator/(const traced& a, const traced& b) { return of("{} / {}", binding::product, a, b); }
    friend traced operator<(const traced& a, const traced& b) { return of("{} < {}", binding::comparison, a, b); }
    friend traced operator>(const traced& a, const traced& b) { return of("{} > {}", binding::comparison, a, b); }
    friend traced operator==(const traced& a, const traced& b) { return of("{} == {}", binding::comparison, a, b); }
    friend traced operator-(const traced& a) { return of("-{}", binding::product, a); }
    /// The kernels spread a constant across a vector by subtracting zero.
    friend traced operator-(const traced& a, const traced& b) {
        return b.made->form.empty() && b.made->constant == 0 ? a : of("{} - {}", binding::sum, a, b);
    }

    // These stand in for the kernels' functions that compare or work on bits. templates/c_kernels.h.in has their C.
    friend traced choose(const traced& holds, const traced& yes, const traced& no) {
        return of("{} ? {} : {}", binding::choice, holds, yes, no);
    }
    friend traced lane_max(const traced& bound, const traced& x) { return call("at_least", bound, x); }
    friend traced lane_min(const traced& bound, const traced& x) { return call("at_most", bound, x); }
    friend traced magnitude(const traced& x) { return call("magnitude", x); }
    friend kernels::power_of_two<traced> power_of_two_near(const traced& x) {
        const traced shifted = x * T(1.4426950408889634) + kernels::rounding_and_bias<T>;
        return {magnitude(shifted) - kernels::rounding_and_bias<T>, call("low_bits_as_exponent", shifted)};
    }
    friend traced nearest_whole(const traced& x) {
        constexpr T shift = T(sizeof(T) == 4 ? 0x1.8p23 : 0x1.8p52);
        return call("at_most", traced(shift), magnitude(x + shift) - shift);
    }
    friend traced infinity(const traced&) { return of("baked_infinity()", binding::call); }
    friend traced guess_reciprocal_root(const traced& x) { return call("guess_reciprocal_root", x); }
    friend traced not_a_number(const traced&) { return of("baked_not_a_number()", binding::call); }
    friend kernels::binary_parts<traced> split_binary(const traced& x) {
        return {call("binary_fraction", x), call("binary_exponent", x)};
    }
};

}  // namespace netbake::generator

template <class T>
struct netbake::kernels::lane_of<netbake::generator::traced<T>, false> {
    using type = T;
};

template <class T>
inline constexpr std::size_t netbake::kernels::lanes_in<netbake::generator::traced<T>> = 1;
