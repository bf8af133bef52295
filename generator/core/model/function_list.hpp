// The list of the functions that imported models use, and that training does not. The enum `function`, the names in
// files and the choice of a formula all come from it. netbake/kernels/functions/definition.hpp says how to define one.
//
// There is no include guard, because the list is read twice: once for the enum, which needs no formulas, and once by
// formulas.hpp with the definitions.

#ifndef NETBAKE_EACH_FUNCTION
// clang-format off
#define NETBAKE_EACH_FUNCTION(ENTRY) \
    ENTRY(clip) \
    ENTRY(gelu_tanh) \
    ENTRY(exp) \
    ENTRY(log) \
    ENTRY(sqrt) \
    ENTRY(reciprocal) \
    ENTRY(erf) \
    ENTRY(abs) \
    ENTRY(log_softmax)
// clang-format on
#endif

#ifdef NETBAKE_INCLUDE_DEFINITIONS
#include <netbake/kernels/functions/absolute_value.hpp>
#include <netbake/kernels/functions/clip.hpp>
#include <netbake/kernels/functions/error_function.hpp>
#include <netbake/kernels/functions/gelu_tanh.hpp>
#include <netbake/kernels/functions/log_softmax.hpp>
#include <netbake/kernels/functions/natural_exp.hpp>
#include <netbake/kernels/functions/natural_log.hpp>
#include <netbake/kernels/functions/one_over.hpp>
#include <netbake/kernels/functions/positive_root.hpp>
#endif
