#include "api/formats/points/scalar.h"

#include "engine/points/points.h"

#include <string.h>

// A 16-bit float: a sign, 5 bits of exponent and 10 of mantissa.
static double half_value(uint64_t bits) {
    int exponent = (int)(bits >> 10) & 31;
    double size = (double)((bits & 1023) + (exponent ? 1024 : 0)) * power_of_two(MAX(exponent, 1) - 25);
    if (exponent == 31)
        size = bits & 1023 ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

// NumPy's long double on x86: an 80-bit float, padded to 12 or 16 bytes.
static double extended_value(const char *bytes) {
    uint64_t mantissa;
    uint16_t top;
    memcpy(&mantissa, bytes, sizeof mantissa);
    memcpy(&top, bytes + sizeof mantissa, sizeof top);
    double size = wide_value((Wide){(double)mantissa, (top & 0x7fff) - 16383}, -63);
    return top >> 15 ? -size : size;
}

double scalar_read(Scalar type, const char *bytes) {
    if (type.size > 8)
        return extended_value(bytes);
    uint64_t bits = 0;
    for (size_t i = 0; i < type.size; i++)
        bits = bits << 8 | (uint8_t)bytes[type.is_big_endian ? i : type.size - 1 - i];
    if (type.kind == 'u')
        return (double)bits;
    if (type.kind == 'i') {
        uint64_t sign = 1ULL << ((8 * type.size - 1) % 64);
        return (double)(int64_t)((bits ^ sign) - sign);
    }
    if (type.size != 4)
        return type.size == 2 ? half_value(bits) : math_from_bits(bits);
    float single;
    memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
    return single;
}
