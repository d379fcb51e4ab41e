#include "api/io/sink.h"

#include "api/io/disk_full.h"

#include <assert.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MAX_PRINTF_SIZE 4096
#define LARGE_PIECE ((size_t)4 << 20)

void sink_to_descriptor(Context *context, void *target, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(*(int *)target, (const char *)bytes + done, size - done);
        if (written < 0 && errno != EINTR) {
            context_fail(context, errno_is_disk_full() ? STATUS_NO_SPACE : STATUS_INTERNAL,
                         "cannot write: %m");
            return;
        }
        done += written > 0 ? (size_t)written : 0;
    }
}

void sink_to_memory(Context *context, void *target, const void *bytes, size_t size) {
    SinkMemory *memory = target;
    if (memory->size + size >= memory->capacity) {
        size_t capacity = 2 * (memory->size + size) + 1;
        char *larger = realloc(memory->bytes, capacity);
        if (!larger) {
            context_fail(context, STATUS_OUT_OF_MEMORY, "the host is out of memory");
            return;
        }
        memory->bytes = larger;
        memory->capacity = capacity;
    }
    memcpy(memory->bytes + memory->size, bytes, size);
    memory->size += size;
    memory->bytes[memory->size] = '\0';
}

void sink_open(Sink *sink, Context *context, SinkDrain *drain, void *target) {
    sink->context = context;
    sink->drain = drain;
    sink->target = target;
    sink->drained = 0;
    sink->used = 0;
}

static void drain_bytes(Sink *sink, const void *bytes, size_t size) {
    if (context_ok(sink->context))
        sink->drain(sink->context, sink->target, bytes, size);
    sink->drained += size;
}

bool sink_flush(Sink *sink) {
    drain_bytes(sink, sink->buffer, sink->used);
    sink->used = 0;
    return sink_ok(sink);
}

void sink_write_large(Sink *sink, const void *bytes, size_t size) {
    sink_flush(sink);
    for (size_t done = 0; done < size; done += LARGE_PIECE)
        drain_bytes(sink, (const char *)bytes + done, size - done < LARGE_PIECE ? size - done : LARGE_PIECE);
}

void sink_printf(Sink *sink, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(sink_reserve(sink, MAX_PRINTF_SIZE), MAX_PRINTF_SIZE, format, arguments);
    va_end(arguments);
    assert(length >= 0 && length < MAX_PRINTF_SIZE);
    sink->used += (size_t)length;
}

void sink_json_string(Sink *sink, const char *text) {
    sink_char(sink, '"');
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            sink_char(sink, '\\');
        if ((unsigned char)*text < ' ')
            sink_printf(sink, "\\u%04x", *text);
        else
            sink_char(sink, *text);
    }
    sink_char(sink, '"');
}

void sink_json_number(Sink *sink, double value) {
    if (isfinite(value))
        sink_number(sink, value, NUMBER_EXACT);
    else
        sink_text(sink, "null");
}

void sink_xml_text(Sink *sink, const char *text) {
    for (; *text; text++) {
        if (strchr("<>&\"'", *text))
            sink_printf(sink, "&#%d;", *text);
        else if ((unsigned char)*text < ' ') // XML has no way to write most control characters
            sink_char(sink, ' ');
        else
            sink_char(sink, *text);
    }
}
