#include "server/routes/events.h"

#include "api/io/allocate.h"
#include "server/system/clock.h"

#include <xxhash.h>

#define HEARTBEAT_MS 10000
#define QUEUE_CHECK_SECONDS 0.5
#define BLOCK_SIZE 4096

typedef struct {
    Job job; // as last seen
    uint64_t sent_hash;
    unsigned queue_moves;
    double sent_ms;
    bool has_ended;
    char *pending; // text that the client has yet to get
    size_t pending_size, pending_sent;
} EventStream;

static void clean_up(Exchange *exchange) {
    EventStream *stream = exchange->state;
    job_clear(&stream->job);
    free(stream->pending);
    free(stream);
}

static void write_event(Sink *sink, const char *heading, const char *document) {
    sink_text(sink, heading);
    sink_text(sink, document);
    sink_text(sink, "\n\n");
}

// A browser reconnects by itself after any stream, and sends the last id that it saw.
static void queue_events(Exchange *exchange, EventStream *stream) {
    Text text;
    job_write(exchange->parts, text_open(&text), &stream->job, job_grant(exchange, &stream->job));
    char *document = text_close(&text);
    uint64_t hash = XXH3_64bits(document, strlen(document));
    stream->has_ended = job_has_ended(&stream->job);

    Sink *sink = text_open(&text);
    if (hash != stream->sent_hash)
        write_event(sink, "event: job\ndata: ", document);
    else if (clock_ms() >= stream->sent_ms + HEARTBEAT_MS)
        sink_text(sink, ": heartbeat\n\n");
    if (stream->has_ended)
        write_event(sink, "event: done\nid: done\ndata: ", document);
    free(document);
    free(stream->pending);
    stream->pending = text_close(&text);
    stream->pending_size = strlen(stream->pending);
    stream->pending_sent = 0;
    stream->sent_hash = hash;
    if (stream->pending_size > 0)
        stream->sent_ms = clock_ms();
}

static void look_at_job(Exchange *exchange, EventStream *stream) {
    const JobViewer *viewer = exchange->parts;
    // Many streams may be of queued jobs, whose places are worth counting only if the queue has moved.
    unsigned moves = progress_board_queue_moves(viewer->board);
    if (stream->job.status == JOB_QUEUED && moves == stream->queue_moves &&
        clock_ms() < stream->sent_ms + HEARTBEAT_MS)
        return;
    stream->queue_moves = moves;
    Job job;
    StoreStatus status = records_get_job(viewer->records, exchange->id, &job);
    if (status == STORE_OK) {
        job_clear(&stream->job);
        stream->job = job;
    } else if (status == STORE_NOT_FOUND) { // it was deleted, which counts as a cancel
        stream->job.status = JOB_CANCELED;
        stream->job.queue_position = 0;
        stream->job.finished_at = stream->job.expires_at = clock_now();
    }
    queue_events(exchange, stream);
}

static bool has_pending(const EventStream *stream) {
    return stream->pending_sent < stream->pending_size;
}

static void await_events(Exchange *exchange) {
    EventStream *stream = exchange->state;
    look_at_job(exchange, stream);
    if (has_pending(stream))
        return;
    double until_heartbeat = (stream->sent_ms + HEARTBEAT_MS - clock_ms()) / 1000;
    if (exchange_may_wait(exchange))
        exchange_sleep(exchange, stream->job.status == JOB_QUEUED ? QUEUE_CHECK_SECONDS : until_heartbeat);
    else
        stream->has_ended = true;
}

// The library calls this on an event thread whenever the client can take more.
static ssize_t read_stream(void *user, uint64_t position, char *buffer, size_t size) {
    Exchange *exchange = user;
    EventStream *stream = exchange->state;
    if (exchange_is_abandoned(exchange))
        return MHD_CONTENT_READER_END_WITH_ERROR;
    if (!has_pending(stream) && stream->has_ended)
        return MHD_CONTENT_READER_END_OF_STREAM;
    if (!has_pending(stream))
        return exchange_offload(exchange) ? 0 : MHD_CONTENT_READER_END_WITH_ERROR;
    if (size > stream->pending_size - stream->pending_sent)
        size = stream->pending_size - stream->pending_sent;
    memcpy(buffer, stream->pending + stream->pending_sent, size);
    stream->pending_sent += size;
    return (ssize_t)size;
}

// For HEAD the library would still send a stream's closing chunk, which the client would take for the start
// of its next answer.
static void reply_stream(Exchange *exchange) {
    if (strcmp(exchange->method, "HEAD") == 0) {
        reply_empty(exchange, 200);
    } else {
        queue_events(exchange, exchange->state);
        exchange->step = await_events;
        reply_with(
            exchange, 200,
            MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_SIZE, read_stream, exchange, NULL));
    }
    reply_header(exchange, "Content-Type", "text/event-stream");
    reply_header(exchange, "Cache-Control", "no-cache, no-transform");
    reply_header(exchange, "X-Accel-Buffering", "no"); // or nginx holds the events back
}

static void open_stream(Exchange *exchange) {
    const JobViewer *viewer = exchange->parts;
    EventStream *stream = exchange->state;
    stream->queue_moves = progress_board_queue_moves(viewer->board);
    bool is_watching = exchange_watch(exchange, exchange->id, WATCH_ALL);
    if (!job_find(viewer, exchange, GRANT_READ, &stream->job))
        return;
    const char *last_seen = exchange_header(exchange, "Last-Event-ID");
    if (job_has_ended(&stream->job) && last_seen && strcmp(last_seen, "done") == 0)
        reply_empty(exchange, 204);
    else if (!job_has_ended(&stream->job) && !is_watching)
        problem_set(&exchange->problem, 503, "busy", "too many clients are waiting; poll the job instead");
    else
        reply_stream(exchange);
}

void job_events(Exchange *exchange) {
    const JobViewer *viewer = exchange->parts;
    exchange->state = allocate(sizeof(EventStream));
    exchange->clean_up = clean_up;
    exchange_continue(exchange, viewer->readers, open_stream);
}
