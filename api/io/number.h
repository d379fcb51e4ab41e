// Numbers to text and back: fast, exact, and the same in every locale.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define NUMBER_TEXT_SIZE 32
#define NUMBER_EXACT (-1) // as decimals: as many as it takes to read the same double back

// Each of these writes at most NUMBER_TEXT_SIZE characters, with no NUL, and returns the end of them.
char *number_write_integer(char *out, int64_t value);
char *number_write(char *out, double value); // the shortest text that reads back as this double
char *number_write_fixed(char *out, double value, int decimals); // 9 places at most; no trailing zeros

// Rounds to `decimals` places, unless that is NUMBER_EXACT.
static inline char *number_write_rounded(char *out, double value, int decimals) {
    return decimals < 0 ? number_write(out, value) : number_write_fixed(out, value, decimals);
}

// Reads a decimal number, "nan" or "inf", with or without a sign, and rounds it correctly. A number too
// large for a double reads as infinite. Returns the end of what it read, or NULL if there is no number.
const char *number_read(const char *text, const char *end, double *value);

#ifdef __cplusplus
}
#endif
