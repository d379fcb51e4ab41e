// Turns UTF-16, which Windows programs save as "Unicode", into UTF-8.
#pragma once

#include "api/io/slice.h"
#include "kernels/runtime/context.h"

// Returns iconv's name for the encoding, or NULL if the text is not UTF-16.
const char *utf16_encoding(Slice text);

// The most bytes that the text can take as UTF-8.
static inline size_t utf16_converted_size(Slice text) {
    return slice_size(text) / 2 * 3;
}

// The result is in the context's arena. A failure's message continues the sentence "The file ...".
Slice utf16_to_utf8(Context *context, Slice text, const char *encoding);
