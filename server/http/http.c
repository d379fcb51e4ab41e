#include "server/http/http.h"

#include "api/io/allocate.h"
#include "api/io/text.h"
#include "api/request/query.h"
#include "kernels/math/math.h"
#include "server/http/reply.h"
#include "server/http/request_log.h"
#include "server/system/event_thread.h"

#include <unistd.h>

#define MAX_THREADS 4
// Accepted past the limit while the connections that they replace are closing.
#define SPARE_CONNECTIONS 64
// An unwanted body up to this size is read, which keeps the connection usable.
#define MAX_DISCARD 65536

struct Http {
    HttpSetup setup;
    Connections *connections;
    struct MHD_Daemon *daemon;
    AnswerRoom answer_room;
};

static void on_connection(void *user, struct MHD_Connection *handle, void **connection,
                          enum MHD_ConnectionNotificationCode event) {
    Http *http = user;
    if (event == MHD_CONNECTION_NOTIFY_STARTED)
        *connection = connection_open(http->connections, handle);
    else if (*connection)
        connection_close(*connection);
}

// The target is taken here, as it was sent: later the library has decoded %2F and cut it short at %00.
static void *on_request_line(void *user, const char *target, struct MHD_Connection *handle) {
    Http *http = user;
    event_thread_mark();
    Exchange *exchange = allocate(sizeof *exchange);
    exchange->connections = http->connections;
    exchange->answer_room = &http->answer_room;
    exchange->handle = handle;
    exchange->connection =
        MHD_get_connection_info(handle, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    exchange->path = copy_text(target ? target : "");
    exchange->query = json_object();
    char *query = strchr(exchange->path, '?');
    if (query) {
        query_parse(exchange->query, query);
        *query = '\0';
    }
    return exchange;
}

// Returns a constant, which outlives the library's buffer and cannot give a metric endless labels.
static const char *known_method(const char *method) {
    static const char *const methods[] = {"GET", "HEAD", "POST", "DELETE", "OPTIONS", "PUT", "PATCH"};
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        if (strcmp(methods[i], method) == 0)
            return methods[i];
    return "OTHER";
}

static void name_request(Exchange *exchange) {
    const char *given = exchange_header(exchange, "X-Request-Id");
    size_t length =
        given ? strspn(given, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.") : 0;
    if (length > 0 && length < REQUEST_ID_SIZE && !given[length])
        memcpy(exchange->request_id, given, length);
    else
        id_make(exchange->request_id);
}

static enum MHD_Result send_answer(Exchange *exchange) {
    reply_complete(exchange);
    connection_begin_answer(exchange->connection);
    return MHD_queue_response(exchange->handle, (unsigned)exchange->status, exchange->response);
}

static enum MHD_Result write_header(void *sink, enum MHD_ValueKind kind, const char *name,
                                    const char *value) {
    const char *pieces[] = {name, ": ", value, "\r\n"};
    for (int i = 0; i < 4; i++)
        sink_text(sink, pieces[i]);
    return MHD_YES;
}

// The library cannot answer in the middle of a body, so this answer goes straight to the socket.
static enum MHD_Result interrupt_upload(Exchange *exchange) {
    char *body = reply_problem_text(&exchange->problem);
    reply_complete(exchange);
    Text text;
    Sink *sink = text_open(&text);
    sink_printf(sink, "HTTP/1.1 %d %s\r\nConnection: close\r\nContent-Length: %zu\r\n", exchange->status,
                MHD_get_reason_phrase_for((unsigned)exchange->status), strlen(body));
    MHD_get_response_headers(exchange->response, write_header, sink);
    sink_text(sink, "\r\n");
    sink_text(sink, body);
    char *message = text_close(&text);
    send(connection_socket(exchange->connection), message, strlen(message), MSG_DONTWAIT | MSG_NOSIGNAL);
    free(message);
    free(body);
    return MHD_NO;
}

static enum MHD_Result begin(Http *http, Exchange *exchange, const char *method) {
    exchange->has_begun = true;
    exchange->began_ms = clock_ms();
    exchange->method = known_method(method);
    exchange->route = "other";
    name_request(exchange);
    connection_begin_request(exchange->connection);
    http->setup.route(http->setup.routes, exchange);

    // An answer before the body makes the library close the connection, so a small body is read first.
    int64_t length = exchange_content_length(exchange);
    if (!exchange_is_answered(exchange) || (length >= 0 && length <= MAX_DISCARD))
        return MHD_YES;
    return send_answer(exchange);
}

static enum MHD_Result take_body(Exchange *exchange, const char *bytes, size_t size) {
    connection_note_body(exchange->connection, size);
    if (!exchange_is_answered(exchange) && exchange->consume && exchange->consume(exchange, bytes, size))
        return MHD_YES;
    exchange->discarded += (int64_t)size;
    if (exchange->discarded <= MAX_DISCARD && exchange_content_length(exchange) <= MAX_DISCARD)
        return MHD_YES;
    if (!exchange->problem.status)
        problem_set(&exchange->problem, 413, "too_large", "this route takes no body");
    return interrupt_upload(exchange);
}

static enum MHD_Result on_request(void *user, struct MHD_Connection *handle, const char *url,
                                  const char *method, const char *version, const char *bytes, size_t *size,
                                  void **state) {
    Exchange *exchange = *state;
    if (!exchange->has_begun)
        return begin(user, exchange, method);
    if (*size > 0) {
        size_t given = *size;
        *size = 0;
        return take_body(exchange, bytes, given);
    }
    while (!exchange_is_abandoned(exchange)) {
        if (exchange_is_answered(exchange)) {
            exchange->body_is_read = true;
            return send_answer(exchange);
        }
        if (!exchange->pool)
            exchange->step(exchange);
        else if (exchange_offload(exchange))
            return MHD_YES;
    }
    return MHD_NO;
}

static void on_request_end(void *user, struct MHD_Connection *handle, void **state,
                           enum MHD_RequestTerminationCode how) {
    Exchange *exchange = *state;
    if (!exchange)
        return;
    *state = NULL;
    if (exchange->status && !exchange->body_is_read)
        connection_linger(exchange->connection);
    connection_end_request(exchange->connection);
    exchange->answer_room->reserved -= exchange->reserved;
    if (exchange->has_begun)
        request_log(exchange);
    if (exchange->clean_up)
        exchange->clean_up(exchange);
    if (exchange->response)
        MHD_destroy_response(exchange->response);
    problem_clear(&exchange->problem);
    json_decref(exchange->query);
    json_decref(exchange->joined_headers);
    free(exchange->path);
    free(exchange);
}

Http *http_create(const HttpSetup *setup) {
    Connections *connections = connections_create(setup->max_connections);
    if (!connections)
        return NULL;
    Http *http = allocate(sizeof *http);
    *http = (Http){.setup = *setup, .connections = connections, .answer_room = {setup->max_reserved}};
    return http;
}

bool http_start(Http *http) {
    unsigned threads = (unsigned)CLAMP(backend_cpu_count(), 2, MAX_THREADS);
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, http->setup.socket, NULL},
        {MHD_OPTION_THREAD_POOL_SIZE, threads, NULL},
        {MHD_OPTION_CONNECTION_LIMIT, http->setup.max_connections + SPARE_CONNECTIONS, NULL},
        {MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1, NULL},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)on_connection, http},
        {MHD_OPTION_URI_LOG_CALLBACK, (intptr_t)on_request_line, http},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_request_end, http},
        {MHD_OPTION_END, 0, NULL},
    };
    http->daemon = MHD_start_daemon(MHD_USE_EPOLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL,
                                    on_request, http, MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    return http->daemon != NULL;
}

void http_end_waits(Http *http) {
    connections_end_waits(http->connections);
}

HttpCounts http_count(Http *http) {
    return connections_count(http->connections);
}

void http_stop(Http *http) {
    connections_abandon_all(http->connections);
    if (http->daemon)
        MHD_stop_daemon(http->daemon);
    http->daemon = NULL;
}

void http_destroy(Http *http) {
    if (http)
        connections_destroy(http->connections);
    free(http);
}

void http_notify(Http *http, const char *topic, bool is_final) {
    connections_notify(http->connections, topic, is_final);
}
