// Writes ten takes of each gesture as CSV files, in a folder a label, below the working folder.
#include <stdio.h>
#include <sys/stat.h>

#include "takes.h"

int main(void) {
    for (int gesture = 0; gesture < TRAINED; gesture++) {
        mkdir(LABELS[gesture], 0777);
        for (unsigned number = 0; number < 10; number++) {
            char path[64];
            int16_t samples[ROWS][CHANNELS];
            take(gesture, number, samples);
            snprintf(path, sizeof path, "%s/%u.csv", LABELS[gesture], number);
            FILE *file = fopen(path, "w");
            if (!file) return 1;
            fprintf(file, "ax,ay,az\n");
            for (int row = 0; row < ROWS; row++) {
                fprintf(file, "%d,%d,%d\n", samples[row][0], samples[row][1], samples[row][2]);
            }
            fclose(file);
        }
    }
    return 0;
}
