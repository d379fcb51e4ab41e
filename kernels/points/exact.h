// Exact sums of products of doubles, in integers, so that nothing can overflow, underflow or round.
//
// A product of three doubles is a 159-bit integer somewhere on a scale of 6,300 bits. The terms are kept
// apart and added a 32-bit column at a time, which needs far less of a GPU's stack than one long number.
#pragma once

#include "kernels/math.h"

#include <float.h>

enum {
    EXACT_MAX_TERMS = 24,
    EXACT_TERM_COLUMNS = 6,
    EXACT_BIAS = 3 * 1075, // of a product's exponent
};

typedef struct {
    uint64_t words[EXACT_TERM_COLUMNS / 2];
    int32_t column; // of its lowest bits
    int32_t sign;
} ExactTerm;

// Set `count` to 0 to begin.
typedef struct {
    ExactTerm terms[EXACT_MAX_TERMS];
    int count;
} ExactSum;

// mantissa * 2^exponent, with the sign of the exact value and within a unit or two of its last place.
typedef struct {
    double mantissa;
    int exponent;
} Wide;

// Returns the significand as an integer, and adds its biased exponent to `exponent`.
KERNEL_FN uint64_t exact_split(double value, int *exponent) {
    uint64_t bits = math_to_bits(value), fraction = bits & 0x000fffffffffffffULL;
    int field = (int)(bits >> 52) & 0x7ff;
    *exponent += field ? field : 1;
    return field ? fraction | 1ULL << 52 : fraction;
}

KERNEL_RARE_FN void exact_add_term(ExactSum *sum, double a, double b, double c) {
    int exponent = 0;
    unsigned __int128 pair = exact_split(a, &exponent);
    pair *= exact_split(b, &exponent);
    uint64_t third = exact_split(c, &exponent);
    unsigned __int128 low = (unsigned __int128)(uint64_t)pair * third;
    unsigned __int128 high = (pair >> 64) * third + (low >> 64);
    low = (unsigned __int128)(uint64_t)low << (exponent % 32);
    high = high << (exponent % 32) | low >> 64;

    ExactTerm *term = &sum->terms[sum->count++];
    term->words[0] = (uint64_t)low;
    term->words[1] = (uint64_t)high;
    term->words[2] = (uint64_t)(high >> 64);
    term->column = exponent / 32;
    term->sign = ((a < 0) != (b < 0)) != (c < 0) ? -1 : 1;
}

KERNEL_FN void exact_add(ExactSum *sum, double a, double b, double c) {
    if (a != 0 && b != 0 && c != 0)
        exact_add_term(sum, a, b, c);
}

// Adds up the columns of `sign` times the sum. Returns false if that is negative.
KERNEL_FN bool exact_magnitude(const ExactSum *sum, int first, int last, int sign, Wide *magnitude) {
    int64_t carry = 0;
    double value = 0, lower = 0; // `lower` is the columns so far, in units of the next
    for (int column = first; column <= last; column++) {
        for (int i = 0; i < sum->count; i++) {
            const ExactTerm *term = &sum->terms[i];
            unsigned place = (unsigned)(column - term->column);
            if (place < EXACT_TERM_COLUMNS)
                carry += (int64_t)(uint32_t)(term->words[place / 2] >> (place % 2 * 32)) * term->sign * sign;
        }
        uint32_t digits = (uint32_t)carry;
        carry >>= 32;
        if (digits) {
            value = digits + lower;
            magnitude->exponent = 32 * column - EXACT_BIAS;
        }
        lower = (digits + lower) * (1.0 / 4294967296.0);
    }
    magnitude->mantissa = sign * value;
    return carry >= 0;
}

KERNEL_RARE_FN Wide exact_total(const ExactSum *sum) {
    Wide total = {0, 0};
    int first = INT32_MAX, last = 0;
    for (int i = 0; i < sum->count; i++) {
        first = MIN(first, sum->terms[i].column);
        last = MAX(last, sum->terms[i].column + EXACT_TERM_COLUMNS);
    }
    if (!exact_magnitude(sum, first, last, 1, &total))
        exact_magnitude(sum, first, last, -1, &total);
    return total;
}

// For exponents from -1022 to 1023.
KERNEL_FN double exact_power_of_two(int exponent) {
    return math_from_bits((uint64_t)(exponent + 1023) << 52);
}

// The value times 2^shift, which may be infinite or zero.
KERNEL_FN double wide_value(Wide wide, int shift) {
    int exponent = CLAMP(wide.exponent + shift, -2000, 2000);
    return wide.mantissa * exact_power_of_two(exponent / 2) * exact_power_of_two(exponent - exponent / 2);
}

// Whether a - b is a double (Knuth's two-sum). An overflow makes the remainder NaN.
KERNEL_FN bool exact_difference(double a, double b) {
    double difference = a - b, taken = a - difference;
    return (a - (difference + taken)) + (taken - b) == 0;
}

// Adds sign * (a - b) * (c - d), in four terms at most.
KERNEL_FN void exact_add_product(ExactSum *sum, double sign, double a, double b, double c, double d) {
    if (exact_difference(a, b)) {
        a -= b;
        b = 0;
    }
    if (exact_difference(c, d)) {
        c -= d;
        d = 0;
    }
    exact_add(sum, a, c, sign);
    exact_add(sum, a, d, -sign);
    exact_add(sum, b, c, -sign);
    exact_add(sum, b, d, sign);
}
