// A sink's drain that compresses on the way to another.
#pragma once

#include "api/io/sink.h"

typedef struct Gzip Gzip;

Gzip *gzip_open(SinkDrain *drain, void *target);
SinkDrain gzip_drain; // `target` is the Gzip
// Writes the stream's end, unless the context has failed, and frees it. Of no bytes it has made no bytes.
void gzip_close(Gzip *gzip, Context *context);

// All that `write` writes, gzipped. The caller frees the bytes.
SinkMemory gzip_to_memory(Context *context, void (*write)(Sink *sink, const void *state), const void *state);
