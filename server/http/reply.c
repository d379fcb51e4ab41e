#include "server/http/reply.h"

#include "api/io/allocate.h"
#include "api/io/json.h"
#include "kernels/math/math.h"
#include "server/http/headers.h"
#include "server/system/clock.h"

#include <stdarg.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_AGE_SECONDS 3600
#define EXPOSED_HEADERS                                                                                      \
    "Location, Retry-After, ETag, Content-Disposition, Content-Range, Content-Encoding, Accept-Ranges, "     \
    "Allow, "                                                                                                \
    "WWW-Authenticate, X-Request-Id, Idempotent-Replayed"

void reply_with(Exchange *exchange, int status, struct MHD_Response *response) {
    if (!response)
        out_of_memory();
    if (exchange->response)
        MHD_destroy_response(exchange->response);
    exchange->status = status;
    exchange->response = response;
}

static void add_header(Exchange *exchange, const char *name, const char *value) {
    MHD_add_response_header(exchange->response, name, value);
}

void reply_header(Exchange *exchange, const char *name, const char *format, ...) {
    char value[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    add_header(exchange, name, value);
}

void reply_empty(Exchange *exchange, int status) {
    reply_with(exchange, status, MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT));
}

void reply_constant(Exchange *exchange, const char *media_type, const char *text) {
    reply_with(exchange, 200,
               MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_PERSISTENT));
    add_header(exchange, "Content-Type", media_type);
}

static void reply_owned(Exchange *exchange, int status, const char *media_type, char *body) {
    reply_with(exchange, status,
               MHD_create_response_from_buffer_with_free_callback(strlen(body), body, free));
    add_header(exchange, "Content-Type", media_type);
}

void reply_text(Exchange *exchange, int status, const char *media_type, Text *text) {
    reply_owned(exchange, status, media_type, text_close(text));
}

static char *json_line(json_t *value) {
    Text text;
    json_write(text_open(&text), value);
    sink_char(&text.sink, '\n');
    json_decref(value);
    return text_close(&text);
}

void reply_json(Exchange *exchange, int status, json_t *value) {
    reply_owned(exchange, status, "application/json", json_line(value));
}

char *reply_problem_text(const Problem *problem) {
    return json_line(problem_to_json(problem));
}

static void reply_problem(Exchange *exchange) {
    int status = exchange->problem.status;
    reply_owned(exchange, status, "application/problem+json", reply_problem_text(&exchange->problem));
    if (status == 401)
        add_header(exchange, "WWW-Authenticate", "Bearer");
    if (status == 405)
        add_header(exchange, "Allow", exchange->allow);
    if (status == 429 || status == 503 || strcmp(exchange->problem.code, "job_not_finished") == 0)
        add_header(exchange, "Retry-After", "1");
}

static void add_cache_headers(Exchange *exchange, const Download *download) {
    int64_t seconds_left = (download->expires_at - clock_now()) / MICROSECONDS;
    add_header(exchange, "ETag", download->tag);
    reply_header(exchange, "Cache-Control", "private, max-age=%d",
                 (int)CLAMP(seconds_left, 0, MAX_AGE_SECONDS));
    if (download->is_text)
        add_header(exchange, "Vary", "Origin, Accept-Encoding");
}

bool reply_if_unchanged(Exchange *exchange, const Download *download) {
    if (!header_matches_tag(exchange_header_list(exchange, "If-None-Match"), download->tag))
        return false;
    // The library gives this a Content-Length of 0, which caches ignore. Its other choice is chunked
    // encoding, for whose chunks some clients then wait.
    reply_empty(exchange, 304);
    add_cache_headers(exchange, download);
    return true;
}

void reply_download(Exchange *exchange, const Download *download, int file) {
    struct stat facts = {0};
    fstat(file, &facts);
    if (facts.st_size == 0 && download->may_be_empty) {
        close(file);
        reply_empty(exchange, 204);
        add_cache_headers(exchange, download);
        return;
    }
    const char *if_range = exchange_header(exchange, "If-Range");
    bool is_current = !if_range || strcmp(if_range, download->tag) == 0;
    Range range = header_range(is_current ? exchange_header(exchange, "Range") : NULL, facts.st_size);
    if (range.kind == RANGE_OUTSIDE) {
        close(file);
        problem_set(&exchange->problem, 416, "bad_range",
                    "the range lies outside the %lld bytes that there are", (long long)facts.st_size);
        reply_problem(exchange);
        reply_header(exchange, "Content-Range", "bytes */%lld", (long long)facts.st_size);
        return;
    }
    reply_with(exchange, range.kind == RANGE_PART ? 206 : 200,
               MHD_create_response_from_fd_at_offset64((uint64_t)range.length, file, (uint64_t)range.first));
    if (range.kind == RANGE_PART)
        reply_header(exchange, "Content-Range", "bytes %lld-%lld/%lld", (long long)range.first,
                     (long long)(range.first + range.length - 1), (long long)facts.st_size);
    add_cache_headers(exchange, download);
    add_header(exchange, "Content-Type", download->media_type);
    add_header(exchange, "Accept-Ranges", "bytes");
    if (download->is_gzipped && facts.st_size > 0)
        add_header(exchange, "Content-Encoding", "gzip");
    reply_header(exchange, "Content-Disposition", "%s; filename=\"%s\"",
                 download->is_attachment ? "attachment" : "inline", download->file_name);
    // Opened as a page, an SVG or an upload must not run script in the server's origin.
    add_header(exchange, "Content-Security-Policy",
               "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' data:; sandbox");
}

static void add_default(Exchange *exchange, const char *name, const char *value) {
    if (!MHD_get_response_header(exchange->response, name))
        add_header(exchange, name, value);
}

void reply_complete(Exchange *exchange) {
    if (exchange->problem.status && (!exchange->response || exchange->status != exchange->problem.status))
        reply_problem(exchange);
    add_default(exchange, "Vary", "Origin");
    add_default(exchange, "Cache-Control", "no-store");
    add_header(exchange, "X-Content-Type-Options", "nosniff");
    add_header(exchange, "X-Request-Id", exchange->request_id);
    if (exchange->origin) {
        add_header(exchange, "Access-Control-Allow-Origin", exchange->origin);
        add_header(exchange, "Access-Control-Expose-Headers", EXPOSED_HEADERS);
    }
}
