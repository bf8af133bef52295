// What is known about an activation, or another function, apart from how to compute it.
#pragma once

#include <string_view>

#include "kernels/target.hpp"
#include "layer_shape.hpp"

namespace netbake {

/// The facts hold for the usual parameters, such as an alpha of 1 in elu, and a clip without limits.
struct function_facts {
    std::string_view name;  ///< in files and options
    value_range range;      ///< bounds its values; infinite on a side that has no bound
    double cycles;          ///< a rough cost of one vector, for choosing between layouts
    double level_beyond;    ///< the |s| from which it is flat within about 1e-5 on both sides, or 0 if there is none
    bool is_ramp;           ///< it becomes level on the left, and the identity on the right

    // The names of its formulas in kernels/functions/.
    std::string_view float_formula;
    std::string_view double_formula;
    std::string_view hidden_formula;  ///< empty if there is none
    std::string_view rough_formula;   ///< empty if there is none

    bool hidden_formula_loses_tail;  ///< its error is absolute even where its value is tiny

    std::string_view alias;       ///< another name that is accepted, or empty
    std::string_view identifier;  ///< its enumerator in C++, which for an activation is also its type
    bool takes_whole_row;         ///< as softmax does; its formula is then the identity

    // How its layers are initialised. With none of these facts, weights and biases are uniform between -1 and 1.
    double active_range;  ///< for Nguyen and Widrow's rule: half the width over which a sigmoid responds, or 0
    bool is_periodic;     ///< whether that rule gives each neuron a frequency of its own
    bool is_rectifier;    ///< whether He's rule applies
};

/// Collects the facts from a struct of netbake::definitions.
template <class Definition>
NETBAKE_INLINE constexpr function_facts facts_in(std::string_view identifier) noexcept {
    constexpr bool has_float_formula = !Definition::float_formula.name.empty();
    return {.name = Definition::name,
            .range = {Definition::lowest, Definition::highest},
            .cycles = Definition::cycles,
            .level_beyond = Definition::level_beyond,
            .is_ramp = Definition::is_ramp,
            .float_formula = has_float_formula ? Definition::float_formula.name : Definition::formula.name,
            .double_formula = Definition::formula.name,
            .hidden_formula = Definition::hidden_formula.name,
            .rough_formula = Definition::rough_formula.name,
            .hidden_formula_loses_tail = Definition::hidden_formula_loses_tail,
            .alias = Definition::alias,
            .identifier = identifier,
            .takes_whole_row = Definition::takes_whole_row,
            .active_range = Definition::active_range,
            .is_periodic = Definition::is_periodic,
            .is_rectifier = Definition::is_rectifier};
}

}  // namespace netbake
