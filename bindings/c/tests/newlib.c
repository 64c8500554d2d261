// Uses what newlib and libgcc have in common with Rust's own runtime, beside conekit. It only has to link.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "conekit.h"

volatile float x = 2;
volatile double y = 3;
volatile int64_t n = 5;

int main(void) {
    size_t size = conekit_nnls_scratch_bytes(1, 1);
    char *scratch = malloc(size);
    float value = sqrtf(x) + fmodf(x, 3) + floorf(x) / x + (float)(cbrt(y) * fmax(y, n) - n / (n - 3)), weight, left;
    memmove(scratch, memset(scratch + 1, 0, n), n);
    conekit_status status = conekit_nnls(&value, 1, 1, &value, &weight, &left, scratch, size);
    return printf("%s %f %d\n", conekit_message(status), weight, memcmp(scratch, scratch + 1, n) / (int)n);
}
