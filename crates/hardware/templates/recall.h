//
// A state is «NAME»_BYTES bytes: plane by plane and row by row, with the first neuron in the highest
// bit of the first byte and no padding between rows, as numpy.packbits gives it.
//
//   int «name»_recall(uint8_t *state, int max_sweeps);
//     Recalls in place, until a sweep changes nothing, a cycle is found or max_sweeps have run.
//     Returns the sweeps that ran. It works in «NAME»_SCRATCH_BYTES of static memory, so it is
//     not reentrant.
//   int «name»_recall_with(uint8_t *state, int max_sweeps, uint8_t *scratch);
//     The same in that many bytes of yours.
//   void «name»_sweep(const uint8_t *state, uint8_t *next);
//     One sweep, into another buffer.
//
// Each source file that calls these gets its own copy of the table.

#ifndef «NAME»_RECALL_H
#define «NAME»_RECALL_H

#include <stdint.h>

#define «NAME»_COLUMNS «columns»UL
#define «NAME»_ROWS «rows»UL
#define «NAME»_PLANES «planes»UL
#define «NAME»_NEURONS «neurons»UL
#define «NAME»_BYTES «bytes»UL
#define «NAME»_SCRATCH_BYTES «scratch_bytes»UL
#define «NAME»_TABLE_BYTES «table_bytes»UL

// A stream of bits, from the lowest of each byte up. For each neuron it has the number of links and
// a threshold, and then for each link the gap to its source, a magnitude and a sign.
static const uint8_t «name»_table[«NAME»_TABLE_BYTES] = {
«table»};

typedef struct {
    const uint8_t *byte;
    uint32_t bits;
    unsigned held;
} «name»_reader;

static inline uint32_t «name»_take(«name»_reader *reader, unsigned count) {
    uint32_t value;
    for (; reader->held < count; reader->held += 8) reader->bits |= (uint32_t)*reader->byte++ << reader->held;
    value = reader->bits & (((uint32_t)1 << count) - 1);
    reader->bits >>= count;
    reader->held -= count;
    return value;
}

static inline void «name»_sweep(const uint8_t *state, uint8_t *next) {
    «name»_reader reader = {«name»_table, 0, 0};
    uint32_t neuron;
    for (neuron = 0; neuron < «NAME»_NEURONS; neuron++) {
        uint32_t links = «least_links»u + «name»_take(&reader, «links_bits»);
        uint32_t threshold = «least_threshold»u + «name»_take(&reader, «threshold_bits»);
        uint32_t source = neuron + «origin»u, count = 0;
        for (; links > 0; links--) {
            uint32_t magnitude, is_dark;
            while («name»_take(&reader, 1)) source += (uint32_t)1 << «gap_bits»;
            source += «name»_take(&reader, «gap_bits»);
            while (source >= «NAME»_NEURONS) source -= (uint32_t)«NAME»_NEURONS;
            magnitude = «least_magnitude»u + «name»_take(&reader, «magnitude_bits»);
            is_dark = (uint32_t)state[source / 8] >> (7 - source % 8) & 1;
            // A link counts when its source agrees with its sign.
            count += magnitude * (is_dark ^ «name»_take(&reader, 1));
        }
        if (neuron % 8 == 0) next[neuron / 8] = 0;
        next[neuron / 8] |= (uint8_t)((count >= threshold) << (7 - neuron % 8));
    }
}

static inline int «name»_recall_with(uint8_t *state, int max_sweeps, uint8_t *scratch) {
    uint8_t *next = scratch, *before = next + «NAME»_BYTES, *checkpoint = before + «NAME»_BYTES;
    int sweeps = 0, has_ended = 0;
    state[«NAME»_BYTES - 1] &= «last_byte»;
    while (!has_ended && sweeps < max_sweeps) {
        // Cycles longer than two are found by comparing with the state after sweep 8, 16, 32...
        int is_settled = 1, is_as_before = sweeps >= 1, is_as_checkpoint = sweeps >= 8;
        uint32_t at;
        «name»_sweep(state, next);
        sweeps++;
        for (at = 0; at < «NAME»_BYTES; at++) {
            is_settled = is_settled && next[at] == state[at];
            is_as_before = is_as_before && next[at] == before[at];
            is_as_checkpoint = is_as_checkpoint && next[at] == checkpoint[at];
            before[at] = state[at];
            state[at] = next[at];
            if ((sweeps & (sweeps - 1)) == 0) checkpoint[at] = next[at];
        }
        has_ended = is_settled || is_as_before || is_as_checkpoint;
    }
    return sweeps;
}

static inline int «name»_recall(uint8_t *state, int max_sweeps) {
    static uint8_t scratch[«NAME»_SCRATCH_BYTES];
    return «name»_recall_with(state, max_sweeps, scratch);
}

#endif
