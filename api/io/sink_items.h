// Writes many small items to a sink, made on all the context's threads and kept in order.
#pragma once

#include "api/io/sink.h"

// Writes one item at `out`, and returns its end. It runs on any thread, and may not use the context.
typedef char *ItemWriter(const void *state, size_t index, char *out);

// The most that sink_items takes from the arena.
#define SINK_ITEMS_MEMORY ((size_t)8 << 20)

// No item is longer than `most_bytes`.
void sink_items(Sink *sink, size_t count, size_t most_bytes, ItemWriter *write, const void *state);

static inline char *item_put(char *out, const void *bytes, size_t size) {
    memcpy(out, bytes, size);
    return out + size;
}
