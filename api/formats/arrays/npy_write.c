#include "api/formats/arrays/npy_write.h"

#include <stdio.h>

#define HEADER_SIZE 128                      // a multiple of 64, so that the data can be mapped
#define PREAMBLE "\x93NUMPY\x01\x00\x76\x00" // the signature, version 1.0, and the length of the rest

void npy_write_array(Sink *sink, const Array *array) {
    static const char *const types[] = {
        [ARRAY_U8] = "|u1",  [ARRAY_U16] = "<u2", [ARRAY_I32] = "<i4", [ARRAY_U32] = "<u4",
        [ARRAY_I64] = "<i8", [ARRAY_U64] = "<u8", [ARRAY_F32] = "<f4", [ARRAY_F64] = "<f8"};
    char columns[NUMBER_TEXT_SIZE] = "", description[HEADER_SIZE];
    if (array->columns > 0)
        snprintf(columns, sizeof columns, " %zu", array->columns);
    snprintf(description, sizeof description, "{'descr': '%s', 'fortran_order': False, 'shape': (%zu,%s), }",
             types[array->type], array->rows, columns);
    sink_write(sink, PREAMBLE, sizeof PREAMBLE - 1);
    sink_printf(sink, "%-*s\n", (int)(HEADER_SIZE - sizeof PREAMBLE), description);
    sink_write(sink, array->data, array_bytes(array));
}
