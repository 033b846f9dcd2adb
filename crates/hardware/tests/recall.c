// Recalls each cue on standard input, and prints the sweeps that ran and the result.
#include "memory.h"
#include "memory.h"

#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    static uint8_t state[SPARSEFIELD_BYTES];
    if (count != 2) return 1;
    while (fread(state, sizeof state, 1, stdin) == 1) {
        printf("%d", sparsefield_recall(state, atoi(arguments[1])));
        for (size_t at = 0; at < sizeof state; at++) printf(" %d", state[at]);
        printf("\n");
    }
    return 0;
}
