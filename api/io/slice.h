// A stretch of bytes that is read in place. It need not end with a NUL.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <strings.h>

#define EXCERPT_SIZE 48
#define UTF8_MARK "\xef\xbb\xbf" // the byte-order mark, with which Windows programs may begin a text

typedef struct {
    const char *at, *end;
} Slice;

static inline size_t slice_size(Slice text) {
    return (size_t)(text.end - text.at);
}

static inline Slice slice_of(const char *text) {
    return (Slice){text, text + strlen(text)};
}

static inline bool slice_starts(Slice text, const char *prefix) {
    return slice_size(text) >= strlen(prefix) && memcmp(text.at, prefix, strlen(prefix)) == 0;
}

static inline bool slice_is(Slice text, const char *word) {
    return slice_size(text) == strlen(word) && slice_starts(text, word);
}

static inline bool slice_equals_any_case(Slice a, Slice b) {
    return slice_size(a) == slice_size(b) && (a.at == a.end || strncasecmp(a.at, b.at, slice_size(a)) == 0);
}

static inline bool slice_is_any_case(Slice text, const char *word) {
    return slice_equals_any_case(text, slice_of(word));
}

// Whether the text, in any case, is one of `words`, which have spaces between them.
bool slice_is_among(Slice text, const char *words);

static inline Slice slice_without_mark(Slice text) {
    text.at += slice_starts(text, UTF8_MARK) ? strlen(UTF8_MARK) : 0;
    return text;
}

// These two return the next line or word, and move `text` past it. A line may end with LF, CR or both.
// A word is a run of anything but white space, and is empty at the end of the text.
Slice slice_line(Slice *text);
Slice slice_word(Slice *text);

// These two return false unless all of the text is the number.
bool slice_number(Slice text, double *value);
bool slice_whole(Slice text, size_t *value); // takes digits only

size_t slice_count(Slice text, char character);
size_t slice_count_lines(Slice text); // also counts an empty line after a final line end

// Copies the start of the text in a form that is fit for a message.
void slice_excerpt(Slice text, char excerpt[EXCERPT_SIZE]);
