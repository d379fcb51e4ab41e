// Samples that are not yet grey levels or colours as they come from a file.
#pragma once

#include "engine/image/image.h"

#define CODING_PALETTE_SIZE 65536

// All zeros means that the samples need nothing done to them. Otherwise they are unsigned, of 8 or 16 bits.
typedef struct {
    int bits;              // how many a sample had in the file. Fewer than 8 are scaled up to 8
    bool is_inverted;      // 0 is white
    bool is_inks;          // the bands are cyan, magenta, yellow and black
    uint8_t (*palette)[3]; // CODING_PALETTE_SIZE colours, which the first band picks from; or NULL
} SampleCoding;

// The greatest value that a sample can have.
static inline uint32_t coding_top(const SampleCoding *coding) {
    return (1U << coding->bits) - 1;
}

// Changes an image's header to what it will be once the coding is undone.
void coding_describe(const SampleCoding *coding, Image *image);

// Changes its samples too, whose alpha must have been split off.
void coding_undo(Context *context, const SampleCoding *coding, Image *image);
