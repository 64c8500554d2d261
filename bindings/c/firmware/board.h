// What the program needs from a board. Here it is QEMU, whose sensor and console are a file and the terminal.
// On a real board, use your own drivers and start-up code.
#ifndef BOARD_H
#define BOARD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Starts the sensor's next take, if there is one.
bool next_take(void);

// Reads the take's next sample, if there is one.
bool next_sample(float *sample, size_t channels);

// Prints one line for a take: the instructions that were counted, whether it was accepted, and the best guess.
void show(const char *label, bool accepted);

// Prints an error, and stops the emulator.
__attribute__((noreturn)) void fail(const char *message);

// Counts the instructions of a call. SysTick counts down in 24 bits; the counts mean something only under QEMU.
#define SYSTICK ((volatile uint32_t *)0xe000e010)
#define COUNTED(call)                                                                                          \
    __extension__({                                                                                            \
        uint32_t start = SYSTICK[2];                                                                           \
        __typeof__(call) result = (call);                                                                      \
        ticks += (start - SYSTICK[2]) & 0xffffff;                                                              \
        result;                                                                                                \
    })
extern uint32_t ticks;

#endif
