// Synthetic gestures of three channels, in whole numbers, so that every type of sample holds them exactly.
#include <math.h>
#include <stdint.h>

enum { ROWS = 80, CHANNELS = 3, TRAINED = 4 };

// The labels of the trained gestures, in sorted order. Each would break a header that took it for code.
static const char *const LABELS[TRAINED] = {"\"; ?\?) *\\", "up down", "up-down", "\346\263\242"};

// Writes take `number` of a gesture. Gesture TRAINED is one that training never sees.
static inline void take(int gesture, unsigned number, int16_t samples[ROWS][CHANNELS]) {
    uint32_t noise = 2654435761u * (100 * gesture + number + 1);
    for (int row = 0; row < ROWS; row++) {
        for (int channel = 0; channel < CHANNELS; channel++) {
            noise = 1664525 * noise + 1013904223;
            double time = (double)row / ROWS, turns = 1 + (gesture + channel) % 3 + gesture / 3;
            double swing = sin(3.14159 * time) * sin(6.28318 * turns * time + gesture * channel);
            samples[row][channel] = (int16_t)((800 + 20 * (number % 10)) * swing + (noise >> 26) - 32);
        }
    }
}
