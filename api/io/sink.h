// Where a writer puts its bytes: a buffer in front of a file, a socket or memory.
// A failure is recorded on the context, and later writes are dropped. A long loop should check sink_ok.
#pragma once

#include "api/io/number.h"
#include "kernels/runtime/context.h"

#include <string.h>

#define SINK_BUFFER_SIZE 65536

// A drain takes the bytes whenever the buffer is emptied. It reports failure with context_fail.
typedef void SinkDrain(Context *context, void *target, const void *bytes, size_t size);

typedef struct {
    Context *context;
    SinkDrain *drain;
    void *target;
    uint64_t drained; // bytes that have left the buffer
    size_t used;      // bytes that are in it
    char buffer[SINK_BUFFER_SIZE];
} Sink;

// For the first of these drains, `target` points to a file descriptor. For the second it points to a
// SinkMemory, which starts zeroed.
SinkDrain sink_to_descriptor, sink_to_memory;

typedef struct {
    char *bytes; // ends with a NUL, which `size` does not count; the caller frees it
    size_t size, capacity;
} SinkMemory;

void sink_open(Sink *sink, Context *context, SinkDrain *drain, void *target);
bool sink_flush(Sink *sink); // returns context_ok
void sink_write_large(Sink *sink, const void *bytes, size_t size);

void sink_printf(Sink *sink, const char *format, ...) __attribute__((format(printf, 2, 3)));
void sink_json_string(Sink *sink, const char *text); // quoted and escaped
void sink_json_number(Sink *sink, double value);     // null unless finite
void sink_xml_text(Sink *sink, const char *text);    // escaped for an element or an attribute

static inline bool sink_ok(const Sink *sink) {
    return sink->context->status == STATUS_OK;
}

// How many bytes it has been given.
static inline uint64_t sink_size(const Sink *sink) {
    return sink->drained + sink->used;
}

// Returns room for `size` bytes, which must fit in the buffer. Write there, then pass the end to sink_commit.
static inline char *sink_reserve(Sink *sink, size_t size) {
    if (size > SINK_BUFFER_SIZE - sink->used)
        sink_flush(sink);
    return sink->buffer + sink->used;
}

static inline void sink_commit(Sink *sink, const char *end) {
    sink->used = (size_t)(end - sink->buffer);
}

static inline void sink_write(Sink *sink, const void *bytes, size_t size) {
    if (size > SINK_BUFFER_SIZE) {
        sink_write_large(sink, bytes, size);
    } else if (size > 0) {
        memcpy(sink_reserve(sink, size), bytes, size);
        sink->used += size;
    }
}

static inline void sink_text(Sink *sink, const char *text) {
    sink_write(sink, text, strlen(text));
}

static inline void sink_char(Sink *sink, char character) {
    sink_write(sink, &character, 1);
}

static inline void sink_integer(Sink *sink, int64_t value) {
    sink_commit(sink, number_write_integer(sink_reserve(sink, NUMBER_TEXT_SIZE), value));
}

// Writes at most `decimals` places. That may be NUMBER_EXACT.
static inline void sink_number(Sink *sink, double value, int decimals) {
    sink_commit(sink, number_write_rounded(sink_reserve(sink, NUMBER_TEXT_SIZE), value, decimals));
}
