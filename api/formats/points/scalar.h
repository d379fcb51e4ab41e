// Numbers as binary files store them.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char kind; // 'f' for a float, 'i' for a signed integer, 'u' for an unsigned one
    size_t size;
    bool is_big_endian;
} Scalar;

// A value that a double cannot hold is rounded to the nearest that it can.
double scalar_read(Scalar type, const char *bytes);
