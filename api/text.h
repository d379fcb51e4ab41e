// A sink that builds a string in memory, for documents whose size the server bounds.
#pragma once

#include "api/allocate.h"
#include "api/sink.h"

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
