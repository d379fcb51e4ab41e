// A sink that builds a string in memory. It aborts if memory runs out, so it is only for text of bounded
// size.
#pragma once

#include "api/io/allocate.h"
#include "api/io/sink.h"

typedef struct {
    Context context;
    SinkMemory memory;
    Sink sink;
} Text;

static inline Sink *text_open(Text *text) {
    text->context = (Context){0};
    text->memory = (SinkMemory){0};
    sink_open(&text->sink, &text->context, sink_to_memory, &text->memory);
    return &text->sink;
}

// The caller frees the string.
static inline char *text_close(Text *text) {
    if (!sink_flush(&text->sink))
        out_of_memory();
    return text->memory.bytes;
}
