// All that a Cortex-M needs to reach `main`.

#include "board.h"

extern uint32_t data_image[], data_start[], data_end[], bss_start[], bss_end[], stack_top[];

int main(void);
void reset(void);

static void ask_host(uint32_t request, const void* argument) {
    register uint32_t r0 __asm__("r0") = request;
    register const void* r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
}

static void finish(int status) {
    const uint32_t application_exit[] = {0x20026, (uint32_t)status};
    ask_host(0x20, application_exit);
}

static void fault(void) { finish(99); }

void print(const char* text) { ask_host(4, text); }

void print_number(int32_t number) {
    char digits[12];
    char* first = &digits[11];
    *first = 0;
    uint32_t rest = number < 0 ? 0 - (uint32_t)number : (uint32_t)number;
    do *--first = (char)('0' + rest % 10);
    while ((rest /= 10) != 0);
    if (number < 0) *--first = '-';
    print(first);
}

void reset(void) {
#if defined(__ARM_FP)
    *(volatile uint32_t*)0xE000ED88 |= 0xFU << 20;  // NOLINT(performance-no-int-to-ptr): it turns on the FPU
    __asm__ volatile("dsb\n isb" ::: "memory");
#endif
    for (volatile uint32_t *to = data_start, *from = data_image; to != data_end;) *to++ = *from++;
    for (volatile uint32_t* to = bss_start; to != bss_end;) *to++ = 0;
    finish(main());
}

__attribute__((section(".vectors"), used)) static const struct {
    const void* stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {reset, fault, fault}};
