// The list of activations. The enum `activation`, the types such as `tansig`, the names in files and the choice of a
// formula at run time all come from it. kernels/functions/definition.hpp says how to define a new one.
//
// There is no include guard, because the list is read twice: once for the enum, which needs no formulas, and once by
// activations.hpp with the definitions.

#ifndef NETBAKE_EACH_ACTIVATION
// clang-format off
#define NETBAKE_EACH_ACTIVATION(ENTRY) \
    ENTRY(purelin) \
    ENTRY(tansig) \
    ENTRY(logsig) \
    ENTRY(bipolar) \
    ENTRY(relu) \
    ENTRY(leaky_relu) \
    ENTRY(elu) \
    ENTRY(silu) \
    ENTRY(gelu) \
    ENTRY(softplus) \
    ENTRY(softmax) \
    ENTRY(sine)
// clang-format on
#endif

#ifdef NETBAKE_INCLUDE_DEFINITIONS
#include <netbake/kernels/functions/bipolar.hpp>
#include <netbake/kernels/functions/elu.hpp>
#include <netbake/kernels/functions/gelu.hpp>
#include <netbake/kernels/functions/leaky_relu.hpp>
#include <netbake/kernels/functions/logsig.hpp>
#include <netbake/kernels/functions/purelin.hpp>
#include <netbake/kernels/functions/relu.hpp>
#include <netbake/kernels/functions/silu.hpp>
#include <netbake/kernels/functions/sine.hpp>
#include <netbake/kernels/functions/softmax.hpp>
#include <netbake/kernels/functions/softplus.hpp>
#include <netbake/kernels/functions/tansig.hpp>
#endif
