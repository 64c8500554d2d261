// Start-up code for QEMU's mps2-an386, and a sensor and a console by Arm's semihosting calls.
#include "board.h"

#include <string.h>

// Semihosting's operations, two modes of opening a file, and the reason for an exit that has a status.
enum { OPEN = 0x01, WRITE = 0x05, READ = 0x06, EXIT = 0x20 };
enum { FOR_READING = 1, FOR_WRITING = 4, FOR_APPENDING = 8, APPLICATION_EXIT = 0x20026 };

// Under `-icount shift=0` an instruction takes 1 ns, and this board's SysTick runs at 25 MHz.
#define INSTRUCTIONS_A_TICK 40
// What the stack is filled with, to find how deep it has been.
#define PAINT 0xccccccccu
#define COPROCESSOR_ACCESS (*(volatile uint32_t *)0xe000ed88)

extern uint32_t data_image[], data_start[], data_end[], bss_end[], stack_top[];
int main(void);

uint32_t ticks;
static uintptr_t sensor, console, samples_left;

static uintptr_t host(uintptr_t operation, uintptr_t a, uintptr_t b, uintptr_t c) {
    uintptr_t arguments[] = {a, b, c};
    register uintptr_t r0 __asm__("r0") = operation;
    register uintptr_t *r1 __asm__("r1") = arguments;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
    return r0;
}

static uintptr_t open_file(const char *name, uintptr_t mode) {
    return host(OPEN, (uintptr_t)name, mode, strlen(name));
}

static bool read_sensor(void *to, size_t bytes) { return host(READ, sensor, (uintptr_t)to, bytes) == 0; }

static void print(const char *text) { host(WRITE, console, (uintptr_t)text, strlen(text)); }

static void print_number(uint32_t number) {
    if (number >= 10) print_number(number / 10);
    print((char[]){'0' + number % 10, 0});
}

__attribute__((noreturn)) static void stop(int status) {
    for (;;) host(EXIT, APPLICATION_EXIT, status, 0);
}

void fail(const char *message) {
    // The terminal, opened for appending, is standard error.
    console = open_file(":tt", FOR_APPENDING);
    print("error: ");
    print(message);
    stop(1);
}

// In sensor.bin a take is a count of its samples, and then the samples.
bool next_take(void) { return read_sensor(&samples_left, sizeof samples_left); }

bool next_sample(float *sample, size_t channels) {
    if (samples_left == 0) return false;
    samples_left--;
    if (!read_sensor(sample, channels * sizeof *sample)) fail("sensor.bin is cut short");
    return true;
}

void show(const char *label, bool accepted) {
    print_number(ticks * INSTRUCTIONS_A_TICK);
    print(accepted ? " accepted " : " rejected ");
    print(label);
    print("\n");
    ticks = 0;
}

void reset(void) {
    uint32_t *word = data_start, *stack;
    __asm__("mov %0, sp" : "=r"(stack));
    for (uint32_t *from = data_image; word < data_end;) *word++ = *from++;
    while (word < bss_end) *word++ = 0;
    while (word < stack) *(volatile uint32_t *)word++ = PAINT;
#ifdef __ARM_FP
    COPROCESSOR_ACCESS |= 0xf << 20;
    __asm__ volatile("dsb; isb" ::: "memory");
#endif
    // The longest period, from zero, on the processor's clock.
    SYSTICK[1] = 0xffffff;
    SYSTICK[2] = 0;
    SYSTICK[0] = 5;
    console = open_file(":tt", FOR_WRITING);
    sensor = open_file("sensor.bin", FOR_READING);

    int status = main();
    for (word = bss_end; *word == PAINT;) word++;
    print_number((uintptr_t)stack_top - (uintptr_t)word);
    print(" bytes of stack\n");
    stop(status);
}

static void fault(void) { fail("the processor faulted"); }

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {reset, fault, fault}};
