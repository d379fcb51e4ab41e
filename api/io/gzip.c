#include "api/io/gzip.h"

#include "api/io/allocate.h"

#define ZLIB_CONST
#include <zlib.h>

#define GZIP_WINDOW_BITS (15 + 16)
#define MEMORY_LEVEL 8

struct Gzip {
    z_stream stream;
    SinkDrain *drain;
    void *target;
    uint8_t buffer[SINK_BUFFER_SIZE];
};

// The fastest level: geometry is mostly digits, on which the slower ones gain little.
Gzip *gzip_open(SinkDrain *drain, void *target) {
    Gzip *gzip = allocate(sizeof *gzip);
    gzip->drain = drain;
    gzip->target = target;
    if (deflateInit2(&gzip->stream, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        out_of_memory();
    return gzip;
}

static void pump(Gzip *gzip, Context *context, int flush) {
    for (bool more = true; more && context_ok(context); more = gzip->stream.avail_out == 0) {
        gzip->stream.next_out = gzip->buffer;
        gzip->stream.avail_out = sizeof gzip->buffer;
        deflate(&gzip->stream, flush);
        gzip->drain(context, gzip->target, gzip->buffer, sizeof gzip->buffer - gzip->stream.avail_out);
    }
}

void gzip_drain(Context *context, void *target, const void *bytes, size_t size) {
    Gzip *gzip = target;
    gzip->stream.next_in = bytes;
    gzip->stream.avail_in = (uInt)size; // a sink drains a few megabytes at most
    if (size > 0)
        pump(gzip, context, Z_NO_FLUSH);
}

void gzip_close(Gzip *gzip, Context *context) {
    if (gzip->stream.total_in > 0)
        pump(gzip, context, Z_FINISH);
    deflateEnd(&gzip->stream);
    free(gzip);
}

SinkMemory gzip_to_memory(Context *context, void (*write)(Sink *sink, const void *state), const void *state) {
    SinkMemory memory = {0};
    Gzip *gzip = gzip_open(sink_to_memory, &memory);
    Sink sink;
    sink_open(&sink, context, gzip_drain, gzip);
    write(&sink, state);
    sink_flush(&sink);
    gzip_close(gzip, context);
    return memory;
}
