// Prints the instructions of one call, the bytes of stack that it takes, and then the bits of its outputs.

#include "board.h"
#include "rows.h"

void before(const float* x);
void run(const float* x, float* y);
void after(float* y);

enum { rows = sizeof inputs / sizeof inputs[0], painted_words = 16384, paint = 0x5AA5C33C };

// Under -icount shift=0, SysTick counts down once in 40 instructions. So over 40 calls, ticks are instructions per
// call.
static uint32_t ticks_for_40_calls(void (*call)(const float*, float*), const float* x, float* y) {
    volatile uint32_t* const systick = (volatile uint32_t*)0xE000E010;  // NOLINT(performance-no-int-to-ptr)
    const int calls = IS_SLOW ? 1 : 40;
    systick[1] = 0xFFFFFF, systick[0] = 5;
    __asm__ volatile("" : "+r"(call));
    const uint32_t start = systick[2];
    for (int k = 0; k < calls; ++k) call(x, y);
    return ((start - systick[2]) & 0xFFFFFF) * (40 / calls);
}

static void nothing(const float* x, float* y) { (void)x, (void)y; }

int main(void) {
    static union {
        float values[OUTPUTS];
        int32_t bits[OUTPUTS];
    } y[rows];
    volatile uint32_t* top = 0;
    __asm__("mov %0, sp" : "=r"(top));
    for (int k = 1; k <= painted_words; ++k) top[-k] = paint;
    run(inputs[0], y[0].values);
    int used = painted_words;
    while (used > 0 && top[-used] == paint) --used;

    uint32_t total = 0;
    for (int r = 0; r < rows; ++r) {
        before(inputs[r]);
        total += ticks_for_40_calls(run, inputs[r], y[r].values) - ticks_for_40_calls(nothing, 0, 0);
        after(y[r].values);
    }
    print_number((int32_t)(total / rows)), print(" "), print_number(4 * used);
    for (int k = 0; k < rows * OUTPUTS; ++k) print(" "), print_number(y[k / OUTPUTS].bits[k % OUTPUTS]);
    return 0;
}
