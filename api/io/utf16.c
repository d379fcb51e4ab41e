#include "api/io/utf16.h"

#include "kernels/math/math.h"

#include <iconv.h>

#define SAMPLE_BYTES 1024

// Without a byte-order mark, UTF-16 shows in its ASCII characters: every other byte of them is zero.
const char *utf16_encoding(Slice text) {
    if (slice_starts(text, "\xff\xfe"))
        return "UTF-16LE";
    if (slice_starts(text, "\xfe\xff"))
        return "UTF-16BE";
    size_t zeros[2] = {0}, size = MIN(slice_size(text), SAMPLE_BYTES);
    for (size_t i = 0; i < size; i++)
        zeros[i % 2] += text.at[i] == 0;
    if (zeros[0] > size / 4 && zeros[1] == 0)
        return "UTF-16BE";
    return zeros[1] > size / 4 && zeros[0] == 0 ? "UTF-16LE" : NULL;
}

Slice utf16_to_utf8(Context *context, Slice text, const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (converter == (iconv_t)-1) {
        context_fail(context, STATUS_INTERNAL, "is %s, for which this system has no converter", encoding);
        return (Slice){0};
    }
    // A last, odd byte is left out. It is a line end that a tool has added without knowing the encoding.
    size_t left = slice_size(text) / 2 * 2, room = utf16_converted_size(text);
    char *in = (char *)text.at, *start = CONTEXT_NEW_HOST(context, char, room), *out = start;
    if (start && iconv(converter, &in, &left, &out, &room) == (size_t)-1)
        context_fail(context, STATUS_INVALID, "is UTF-16 with half a character at byte %td", in - text.at);
    iconv_close(converter);
    return (Slice){start, out};
}
