// A shuffle of the 32-bit numbers, and its inverse. An id that is shuffled to break ties can be read back
// from the key that won.
#pragma once

#include "kernels/runtime/kernel.h"

KERNEL_FN uint32_t shuffle(uint32_t value) {
    value *= 0x7feb352dU;
    return (value ^ value >> 16) * 0x846ca68bU;
}

// Its factors are the inverses of those above, modulo 2^32.
KERNEL_FN uint32_t unshuffle(uint32_t value) {
    value *= 0x43021123U;
    return (value ^ value >> 16) * 0x1d69e2a5U;
}
