// Exact sums of products of doubles, in integers, so that nothing can overflow, underflow or round.
//
// A product of three doubles is an integer of 159 bits, shifted to somewhere within a range of 6,300 bits. A
// sum covers that whole range with columns of digits, each with room to spare. Adding touches only the
// columns in use, and carries are done once, at the end.
#pragma once

#include "kernels/points/scales.h"

enum {
    EXACT_DIGIT_BITS = 26, // which leaves a column room for 31 terms
    EXACT_DIGIT_MASK = (1 << EXACT_DIGIT_BITS) - 1,
    EXACT_TERM_COLUMNS = 8,
    EXACT_COLUMNS = 3 * 2046 / EXACT_DIGIT_BITS + EXACT_TERM_COLUMNS,
    EXACT_BIAS = 3 * 1075, // of a product's exponent
};

typedef struct {
    int32_t columns[EXACT_COLUMNS];
    int first, end; // those in use
} ExactSum;

KERNEL_FN void exact_begin(ExactSum *sum) {
    sum->first = sum->end = 0;
}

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

KERNEL_FN int32_t *exact_columns(ExactSum *sum, int first) {
    if (sum->end == 0)
        sum->first = sum->end = first;
    while (sum->first > first)
        sum->columns[--sum->first] = 0;
    while (sum->end < first + EXACT_TERM_COLUMNS)
        sum->columns[sum->end++] = 0;
    return sum->columns + first;
}

KERNEL_RARE_FN void exact_add_term(ExactSum *sum, double a, double b, double c) {
    const int word_bits = 2 * EXACT_DIGIT_BITS;
    const uint64_t word_mask = (1ULL << word_bits) - 1;
    int exponent = 0, sign = ((a < 0) != (b < 0)) != (c < 0) ? -1 : 1;
    unsigned __int128 pair = exact_split(a, &exponent);
    pair *= exact_split(b, &exponent);
    unsigned __int128 third = exact_split(c, &exponent), low = ((uint64_t)pair & word_mask) * third;
    unsigned __int128 high = (uint64_t)(pair >> word_bits) * third + (low >> word_bits), rest = 0;
    uint64_t words[] = {(uint64_t)low & word_mask, (uint64_t)high & word_mask, (uint64_t)(high >> word_bits),
                        0};

    int32_t *columns = exact_columns(sum, exponent / EXACT_DIGIT_BITS);
    for (int word = 0; word < EXACT_TERM_COLUMNS / 2; word++, rest >>= word_bits) {
        rest += (unsigned __int128)words[word] * (1U << exponent % EXACT_DIGIT_BITS);
        *columns++ += sign * (int32_t)((uint64_t)rest & EXACT_DIGIT_MASK);
        *columns++ += sign * (int32_t)((uint64_t)rest >> EXACT_DIGIT_BITS & EXACT_DIGIT_MASK);
    }
}

KERNEL_FN void exact_add(ExactSum *sum, double a, double b, double c) {
    if (a != 0 && b != 0 && c != 0)
        exact_add_term(sum, a, b, c);
}

// After carrying, each digit is positive or negative and at most half a unit of the next. So the highest
// digit that is not 0 has the sign of the whole sum. A term's last column is nearly empty, so no carry is
// left over.
KERNEL_RARE_FN Wide exact_total(ExactSum *sum) {
    const int32_t unit = 1 << EXACT_DIGIT_BITS;
    int32_t carry = 0;
    int top = -1;
    for (int column = sum->first; column < sum->end; column++) {
        int32_t value = sum->columns[column] + carry;
        carry = (value + unit / 2) >> EXACT_DIGIT_BITS;
        sum->columns[column] = value - carry * unit;
        top = sum->columns[column] ? column : top;
    }
    Wide total = {0, top * EXACT_DIGIT_BITS - EXACT_BIAS};
    for (int column = MAX(sum->first, top - 3); column <= top; column++)
        total.mantissa = total.mantissa * (1.0 / unit) + sum->columns[column];
    return total;
}

// The value times 2^shift, which may be infinite or zero.
KERNEL_FN double wide_value(Wide wide, int shift) {
    int exponent = CLAMP(wide.exponent + shift, -2000, 2000);
    return wide.mantissa * power_of_two(exponent / 2) * power_of_two(exponent - exponent / 2);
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
