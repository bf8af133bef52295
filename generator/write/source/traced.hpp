#pragma once

/// A number type that records what is done to it. The kernels' formulas run on it, and so write themselves in C.

#include <memory>
#include <string>
#include <vector>

#include <netbake/kernels/functions/power_of_two.hpp>
#include <netbake/kernels/functions/split_binary.hpp>

namespace netbake::generator {

struct expression {
    enum class form { constant, variable, call, negation, product, sum, comparison, choice };

    form kind = form::constant;
    std::string symbol{};  ///< the name of a variable or of a function, or an operator
    std::vector<std::shared_ptr<const expression>> operands{};
    double value = 0;  ///< of a constant
};

template <class T>
class traced {
public:
    traced(T constant = 0) : traced(expression{.value = constant}) {}

    static traced variable(std::string name) { return traced(expression{form::variable, std::move(name)}); }

    const expression& result() const { return *made_; }

    friend traced operator+(const traced& a, const traced& b) { return of(form::sum, "+", a, b); }
    friend traced operator*(const traced& a, const traced& b) { return of(form::product, "*", a, b); }
    friend traced operator/(const traced& a, const traced& b) { return of(form::product, "/", a, b); }
    friend traced operator<(const traced& a, const traced& b) { return of(form::comparison, "<", a, b); }
    friend traced operator>(const traced& a, const traced& b) { return of(form::comparison, ">", a, b); }
    friend traced operator<=(const traced& a, const traced& b) { return of(form::comparison, "<=", a, b); }
    friend traced operator>=(const traced& a, const traced& b) { return of(form::comparison, ">=", a, b); }
    friend traced operator==(const traced& a, const traced& b) { return of(form::comparison, "==", a, b); }

    friend traced operator-(const traced& a) {
        return a.is_constant() ? traced(static_cast<T>(-a.result().value)) : of(form::negation, "-", a);
    }

    /// The kernels spread a constant across a vector by subtracting zero, which needs no trace.
    friend traced operator-(const traced& a, const traced& b) {
        return b.is_constant() && b.result().value == 0 ? a : of(form::sum, "-", a, b);
    }

    friend traced choose(const traced& holds, const traced& yes, const traced& no) {
        return of(form::choice, "?", holds, yes, no);
    }

    // The formulas' primitives, which compare or work on bits. templates/scalar/ has a kernel of each name.

    friend traced lane_max(const traced& bound, const traced& x) { return call("at_least", bound, x); }
    friend traced lane_min(const traced& bound, const traced& x) { return call("at_most", bound, x); }
    friend traced magnitude(const traced& x) { return call("magnitude", x); }
    friend traced nearest_whole(const traced& x) { return call("nearest_whole", x); }
    friend traced guess_reciprocal_root(const traced& x) { return call("guess_reciprocal_root", x); }
    friend traced not_a_number(const traced&) { return call("not_a_number"); }
    friend traced infinity(const traced&) { return call("infinity"); }

    friend kernels::power_of_two<traced> power_of_two_near(const traced& x) {
        return {call("exponent_near", x), call("power_near", x)};
    }
    friend kernels::binary_parts<traced> split_binary(const traced& x) {
        return {call("binary_fraction", x), call("binary_exponent", x)};
    }

private:
    using form = expression::form;

    explicit traced(expression made) : made_(std::make_shared<const expression>(std::move(made))) {}

    bool is_constant() const { return made_->kind == form::constant; }

    template <class... Operands>
    static traced of(form kind, std::string symbol, const Operands&... operands) {
        return traced(expression{kind, std::move(symbol), {operands.made_...}});
    }

    template <class... Operands>
    static traced call(std::string function, const Operands&... operands) {
        return of(form::call, std::move(function), operands...);
    }

    std::shared_ptr<const expression> made_;
};

}  // namespace netbake::generator

// To the formulas, a traced number is a vector of one lane.

template <class T>
struct netbake::kernels::lane_of<netbake::generator::traced<T>, false> {
    using type = T;
};

template <class T>
inline constexpr std::size_t netbake::kernels::lanes_in<netbake::generator::traced<T>> = 1;
