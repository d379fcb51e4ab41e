// Numbers to text and back: fast, exact, and the same in every locale.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define NUMBER_TEXT_SIZE 32

// Each of these writes at most NUMBER_TEXT_SIZE characters, with no NUL, and returns the end of them.
char *number_write_integer(char *out, int64_t value);
char *number_write(char *out, double value); // the shortest text that reads back as this double
char *number_write_fixed(char *out, double value, int decimals); // 9 places at most; no trailing zeros

// Reads a decimal number, "nan" or "inf", with or without a sign, and rounds it correctly. A number too
// large for a double reads as infinite. Returns the end of what it read, or NULL if there is no number.
const char *number_read(const char *text, const char *end, double *value);

#ifdef __cplusplus
}
#endif
