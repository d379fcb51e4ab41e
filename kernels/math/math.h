// Arithmetic that gives the same bits everywhere.
//
// IEEE 754 fixes + - * / sqrt floor and fabs, but not sin or log, which differ between C libraries
// and GPUs. These are series in the fixed operations alone, good to about 1e-15.
#pragma once

#include "kernels/runtime/kernel.h"

#include <math.h>
#include <string.h>

#define MATH_PI 3.14159265358979323846
#define MATH_TAU (2 * MATH_PI)
#define MATH_DEGREE (MATH_PI / 180)
#define MATH_GOLDEN_ANGLE 2.399963229728653 // radians; things that are turned by it never line up
#define MATH_LN2 0.69314718055994530942

// These evaluate their arguments more than once.
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) ((value) > (low) ? MIN(value, high) : (low)) // NaN gives `low`
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

KERNEL_FN uint64_t math_to_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

KERNEL_FN double math_from_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// Rounds down. For values within the range of the result; faster than floor on a plain x86-64.
KERNEL_FN int32_t math_floor(double value) {
    int32_t whole = (int32_t)value;
    return whole - (value < whole);
}

KERNEL_FN int32_t math_round(double value) {
    return math_floor(value + 0.5);
}

KERNEL_FN double math_mix(double from, double to, double share) {
    return from + (to - from) * share;
}

// 0 up to `low`, 1 from `high`, and an S between.
KERNEL_FN double math_smoothstep(double low, double high, double value) {
    double t = (value - low) / (high - low);
    t = CLAMP(t, 0.0, 1.0);
    return t * t * (3 - 2 * t);
}

// For angles in radians, within a billion of zero.
KERNEL_FN void math_sincos(double angle, double *sine, double *cosine) {
    int32_t quarter = math_round(angle * (2 / MATH_PI));
    double x = angle - quarter * (MATH_PI / 2), xx = x * x;
    double s = 1 - xx * (1.0 / 156) * (1 - xx * (1.0 / 210));
    s = 1 - xx * (1.0 / 42) * (1 - xx * (1.0 / 72) * (1 - xx * (1.0 / 110) * s));
    s = x * (1 - xx * (1.0 / 6) * (1 - xx * (1.0 / 20) * s));
    double c = 1 - xx * (1.0 / 132) * (1 - xx * (1.0 / 182) * (1 - xx * (1.0 / 240)));
    c = 1 - xx * (1.0 / 30) * (1 - xx * (1.0 / 56) * (1 - xx * (1.0 / 90) * c));
    c = 1 - xx * 0.5 * (1 - xx * (1.0 / 12) * c);
    double first = quarter & 1 ? c : s, second = quarter & 1 ? -s : c;
    *sine = quarter & 2 ? -first : first;
    *cosine = quarter & 2 ? -second : second;
}

KERNEL_FN double math_sin(double angle) {
    double sine, cosine;
    math_sincos(angle, &sine, &cosine);
    return sine;
}

KERNEL_FN double math_cos(double angle) {
    double sine, cosine;
    math_sincos(angle, &sine, &cosine);
    return cosine;
}

KERNEL_FN double math_atan2(double y, double x) {
    double across = fabs(x), up = fabs(y);
    if (across == 0 && up == 0)
        return 0;
    double t = MIN(across, up) / MAX(across, up);
    for (int halving = 0; halving < 2; halving++)
        t /= 1 + sqrt(1 + t * t);
    double sum = 0;
    for (int n = 21; n > 0; n -= 2)
        sum = 1.0 / n - t * t * sum;
    double angle = up > across ? MATH_PI / 2 - 4 * t * sum : 4 * t * sum;
    angle = x < 0 ? MATH_PI - angle : angle;
    return y < 0 ? -angle : angle;
}

// For positive normal numbers.
KERNEL_FN double math_log(double value) {
    uint64_t bits = math_to_bits(value);
    int exponent = (int)(bits >> 52) - 1023;
    double mantissa = math_from_bits((bits & 0x000fffffffffffffULL) | 0x3ff0000000000000ULL);
    if (mantissa > 1.4142135623730951) {
        mantissa *= 0.5;
        exponent++;
    }
    double t = (mantissa - 1) / (mantissa + 1), sum = 0;
    for (int n = 19; n > 0; n -= 2)
        sum = 1.0 / n + t * t * sum;
    return 2 * t * sum + exponent * MATH_LN2;
}

// The argument is held within 700 of zero.
KERNEL_FN double math_exp(double value) {
    value = CLAMP(value, -700.0, 700.0);
    int32_t exponent = math_round(value * (1 / MATH_LN2));
    double x = value - exponent * MATH_LN2, sum = 1;
    for (int n = 13; n > 0; n--)
        sum = 1 + x * (1.0 / n) * sum;
    return sum * math_from_bits((uint64_t)(exponent + 1023) << 52);
}

// 0 for a base that is not positive.
KERNEL_FN double math_pow(double base, double exponent) {
    return base > 0 ? math_exp(exponent * math_log(base)) : 0;
}
