#include "api/io/slice.h"

#include "api/io/number.h"
#include "kernels/math/math.h"

#define COUNTING_BLOCK 128

void slice_excerpt(Slice text, char excerpt[EXCERPT_SIZE]) {
    size_t size = MIN(slice_size(text), EXCERPT_SIZE - 4);
    // A character of several bytes is not cut in two.
    while (size > 0 && size < slice_size(text) && (text.at[size] & 0xc0) == 0x80)
        size--;
    for (size_t i = 0; i < size; i++)
        excerpt[i] = (char)((unsigned char)text.at[i] < ' ' ? ' ' : text.at[i]);
    memcpy(excerpt + size, size < slice_size(text) ? "..." : "\0\0\0", 4);
}

Slice slice_line(Slice *text) {
    Slice line = {text->at, text->at};
    while (line.end < text->end && *line.end != '\n' && *line.end != '\r')
        line.end++;
    text->at = line.end;
    text->at += text->at < text->end && *text->at == '\r';
    text->at += text->at < text->end && *text->at == '\n';
    return line;
}

Slice slice_word(Slice *text) {
    const char *at = text->at;
    while (at < text->end && (unsigned char)*at <= ' ')
        at++;
    Slice word = {at, at};
    while (word.end < text->end && (unsigned char)*word.end > ' ')
        word.end++;
    text->at = word.end;
    return word;
}

bool slice_is_among(Slice text, const char *words) {
    Slice rest = slice_of(words);
    for (Slice word = slice_word(&rest); word.at < word.end; word = slice_word(&rest))
        if (slice_equals_any_case(text, word))
            return true;
    return false;
}

bool slice_number(Slice text, double *value) {
    return text.at != text.end && number_read(text.at, text.end, value) == text.end;
}

bool slice_whole(Slice text, size_t *value) {
    *value = 0;
    for (const char *at = text.at; at < text.end; at++) {
        if (*at < '0' || *at > '9' || *value > SIZE_MAX / 100)
            return false;
        *value = *value * 10 + (size_t)(*at - '0');
    }
    return text.at != text.end;
}

// Counting in blocks of a fixed size lets the compiler use vector instructions.
size_t slice_count(Slice text, char character) {
    size_t count = 0;
    for (; slice_size(text) >= COUNTING_BLOCK; text.at += COUNTING_BLOCK) {
        uint8_t in_block = 0;
        for (int i = 0; i < COUNTING_BLOCK; i++)
            in_block += text.at[i] == character;
        count += in_block;
    }
    for (; text.at < text.end; text.at++)
        count += *text.at == character;
    return count;
}

size_t slice_count_lines(Slice text) {
    size_t count = 1 + slice_count(text, '\n');
    for (const char *at = text.at; (at = memchr(at, '\r', (size_t)(text.end - at))); at++)
        count += at + 1 == text.end || at[1] != '\n';
    return count;
}
