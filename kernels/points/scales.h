// Powers of two. Scaling by one changes no digit, so they bring huge and tiny values into a range where
// products can neither overflow nor underflow.
#pragma once

#include "kernels/math/math.h"

#include <float.h>

enum {
    DOUBLE_FRACTION_BITS = 52,
    DOUBLE_EXPONENT_BIAS = 1023,
};

// For exponents from -1022 to 1023.
KERNEL_FN double power_of_two(int exponent) {
    return math_from_bits((uint64_t)(exponent + DOUBLE_EXPONENT_BIAS) << DOUBLE_FRACTION_BITS);
}

// The whole part of the binary logarithm of a size, which is not negative.
KERNEL_FN int exponent_of_size(double size) {
    return (int)(math_to_bits(size) >> DOUBLE_FRACTION_BITS) - DOUBLE_EXPONENT_BIAS;
}

// The least that is greater than a size. It may be infinite.
KERNEL_FN double power_of_two_above(double size) {
    uint64_t bits = math_to_bits(size);
    if (size < DBL_MIN)
        return math_from_bits(1ULL << bits_needed(bits));
    return size > DBL_MAX ? size
                          : math_from_bits(((bits >> DOUBLE_FRACTION_BITS) + 1) << DOUBLE_FRACTION_BITS);
}

// The factor that brings a size near 1.
KERNEL_FN double scale_to_unit(double size) {
    const int farthest = 1000; // so that both the factor and its inverse are normal doubles
    int exponent = -exponent_of_size(size);
    return power_of_two(CLAMP(exponent, -farthest, farthest));
}

// The factor after which a size can be squared safely. It is 1 for all but huge and tiny ones.
KERNEL_FN double scale_for_squaring(double size) {
    const double huge = 1e100, tiny = 1e-100;
    const int shift = 600;
    return size > huge || size < tiny ? power_of_two(size > 1 ? -shift : shift) : 1;
}
