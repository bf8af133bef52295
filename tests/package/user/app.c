#include "baked/policy.h"
#include "pump.h"

int main(void) { return agent_self_test() && pump_self_test() && sizeof(pump_int) == 2 ? 0 : 1; }
