// Output through the debugger or the emulator. What `main` returns becomes QEMU's exit status.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

void print(const char* text);
void print_number(int32_t number);

#ifdef __cplusplus
}
#endif
