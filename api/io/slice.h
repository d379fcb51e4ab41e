// A stretch of bytes that is read in place. It need not end with a NUL.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define EXCERPT_SIZE 48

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
