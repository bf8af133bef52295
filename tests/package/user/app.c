/* Uses two headers that netbake_add_model bakes: one from an ONNX file, and one trained from a table. */

#include "baked/policy.h"
#include "pump.h"

int main(void) { return agent_self_test() && pump_self_test() && sizeof(pump_int) == 2 ? 0 : 1; }
