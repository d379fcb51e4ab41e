#include "server/http.h"

#include "api/json.h"
#include "api/text.h"
#include "api/view.h"
#include "kernels/math.h"
#include "server/links.h"
#include "server/log.h"
#include "server/metrics.h"
#include "server/reply.h"

#include <math.h>
#include <netdb.h>
#include <unistd.h>

#define MAX_THREADS 4
// Accepted past the limit while the connections that they replace are closing.
#define SPARE_CONNECTIONS 64
// An unwanted body up to this size is read, which keeps the connection usable.
#define MAX_DISCARD 65536
#define SMALL_ANSWER 32768 // a connection's own share of the memory covers it
#define CLIENT_LEFT 499    // as nginx logs it

struct Http {
    Service *service;
    HttpSetup setup;
    Links *links;
    struct MHD_Daemon *daemon;
    atomic_size_t reserved;
};

const char *exchange_header(const Exchange *exchange, const char *name) {
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

int64_t exchange_content_length(const Exchange *exchange) {
    const char *length = exchange_header(exchange, "Content-Length");
    if (exchange_header(exchange, "Transfer-Encoding"))
        return -1;
    return length ? MAX(strtoll(length, NULL, 10), 0) : 0;
}

const char *exchange_argument(const Exchange *exchange, const char *key) {
    return json_string_value(json_object_get(exchange->query, key));
}

bool exchange_reserve(Exchange *exchange, size_t bytes) {
    Http *http = exchange->service->http;
    if (bytes <= SMALL_ANSWER || bytes <= exchange->reserved)
        return true;
    size_t more = bytes - exchange->reserved;
    if (atomic_fetch_add(&http->reserved, more) + more <= http->setup.max_reserved) {
        exchange->reserved = bytes;
        return true;
    }
    http->reserved -= more;
    return problem_set(&exchange->problem, 503, "busy",
                       "too many large answers are on their way; try again shortly");
}

bool exchange_watch(Exchange *exchange, const char *topic, Watch watch) {
    return link_watch(exchange->link, topic, watch);
}

bool exchange_sleep(Exchange *exchange, double seconds) {
    exchange->suspended = link_sleep(exchange->link, seconds);
    return exchange->suspended;
}

bool exchange_may_wait(const Exchange *exchange) {
    return links_may_wait(exchange->service->http->links);
}

bool exchange_is_abandoned(const Exchange *exchange) {
    return link_is_abandoned(exchange->link);
}

static void do_work(void *argument) {
    Exchange *exchange = argument;
    exchange->work(exchange);
    link_resume(exchange->link);
}

void exchange_offload(Exchange *exchange, Pool *pool, Step *work) {
    exchange->work = work;
    exchange->suspended = link_hold(exchange->link);
    if (exchange->suspended)
        pool_add(pool, do_work, exchange);
}

static void on_connection(void *user, struct MHD_Connection *connection, void **link,
                          enum MHD_ConnectionNotificationCode event) {
    Http *http = user;
    if (event == MHD_CONNECTION_NOTIFY_STARTED)
        *link = link_open(http->links, connection);
    else if (*link)
        link_close(*link);
}

// The target is taken here, as it was sent: later the library has decoded %2F and cut it short at %00.
static void *on_request_line(void *user, const char *target, struct MHD_Connection *connection) {
    Http *http = user;
    Exchange *exchange = allocate(sizeof *exchange);
    exchange->service = http->service;
    exchange->connection = connection;
    exchange->link = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    exchange->path = copy_text(target ? target : "");
    exchange->query = json_object();
    char *query = strchr(exchange->path, '?');
    if (query) {
        query_parse(exchange->query, query);
        *query = '\0';
    }
    return exchange;
}

// A constant, so that it outlives the library's buffer and cannot give a metric endless labels.
static const char *known_method(const char *method) {
    static const char *const methods[] = {"GET", "HEAD", "POST", "DELETE", "OPTIONS", "PUT", "PATCH"};
    for (size_t i = 0; i < sizeof methods / sizeof methods[0]; i++)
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

static bool is_answered(const Exchange *exchange) {
    return exchange->response || exchange->problem.status;
}

static enum MHD_Result send_answer(Exchange *exchange) {
    reply_complete(exchange);
    return MHD_queue_response(exchange->connection, (unsigned)exchange->status, exchange->response);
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
    send(link_socket(exchange->link), message, strlen(message), MSG_DONTWAIT | MSG_NOSIGNAL);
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
    link_begin_request(exchange->link);
    http->setup.route(exchange);

    // Answering now closes the connection, which is worth it only to be spared a large body.
    int64_t length = exchange_content_length(exchange);
    if (!is_answered(exchange) || (length >= 0 && length <= MAX_DISCARD))
        return MHD_YES;
    return send_answer(exchange);
}

static enum MHD_Result take_body(Exchange *exchange, const char *bytes, size_t size) {
    if (!is_answered(exchange) && exchange->consume && exchange->consume(exchange, bytes, size))
        return MHD_YES;
    exchange->discarded += (int64_t)size;
    if (exchange->discarded <= MAX_DISCARD && exchange_content_length(exchange) <= MAX_DISCARD)
        return MHD_YES;
    if (!exchange->problem.status)
        problem_set(&exchange->problem, 413, "too_large", "this route takes no body");
    return interrupt_upload(exchange);
}

static enum MHD_Result on_request(void *user, struct MHD_Connection *connection, const char *url,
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
        exchange->suspended = false;
        if (is_answered(exchange)) {
            exchange->body_is_read = true;
            return send_answer(exchange);
        }
        exchange->step(exchange);
        if (exchange->suspended)
            return MHD_YES;
    }
    return MHD_NO;
}

static json_t *client_address(const Exchange *exchange) {
    char address[NI_MAXHOST] = "";
    const struct sockaddr *client =
        MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    socklen_t size = client->sa_family == AF_INET ? sizeof(struct sockaddr_in) : sizeof(struct sockaddr_in6);
    getnameinfo(client, size, address, sizeof address, NULL, 0, NI_NUMERICHOST);
    return json_string(address);
}

// The query is left out, because it may hold a token.
static void record(const Exchange *exchange) {
    int status = exchange->status ? exchange->status : CLIENT_LEFT;
    double ms = clock_ms() - exchange->began_ms;
    metrics_add(METRIC_REQUESTS, 1, "route=\"%s\",method=\"%s\",status=\"%d\"", exchange->route,
                exchange->method, status);
    metrics_add(METRIC_REQUEST_SECONDS, ms / 1000, "route=\"%s\"", exchange->route);

    // A link put together wrongly can have its token in the path.
    char path[200], key[9];
    snprintf(path, sizeof path, "%s", exchange->path);
    char *token = strstr(path, "token");
    if (token)
        *token = '\0';
    snprintf(key, sizeof key, "%.8s", exchange->owner);
    const char *subject = strncmp(exchange->route, "/v1/files", 9) == 0 ? "file" : "job";
    log_event(status >= 500 ? "warn" : "info", "request",
              json_pack("{ss ss so si sf so ss* ss* ss*}", "request", exchange->request_id, "method",
                        exchange->method, "path", json_lossy_string(path), "status", status, "ms",
                        round(ms * 1000) / 1000, "client", client_address(exchange), "owner",
                        key[0] ? key : NULL, subject, exchange->id[0] ? exchange->id : NULL, "code",
                        exchange->problem.code));
}

static void on_request_end(void *user, struct MHD_Connection *connection, void **state,
                           enum MHD_RequestTerminationCode how) {
    Exchange *exchange = *state;
    if (!exchange)
        return;
    *state = NULL;
    if (exchange->status && !exchange->body_is_read)
        link_linger(exchange->link);
    link_end_request(exchange->link);
    ((Http *)user)->reserved -= exchange->reserved;
    if (exchange->has_begun)
        record(exchange);
    if (exchange->clean_up)
        exchange->clean_up(exchange);
    if (exchange->response)
        MHD_destroy_response(exchange->response);
    problem_clear(&exchange->problem);
    json_decref(exchange->query);
    free(exchange->path);
    free(exchange);
}

Http *http_create(Service *service, const HttpSetup *setup) {
    Links *links = links_create(setup->max_connections);
    if (!links)
        return NULL;
    Http *http = allocate(sizeof *http);
    *http = (Http){.service = service, .setup = *setup, .links = links};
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
    links_end_waits(http->links);
}

HttpCounts http_count(Http *http) {
    return links_count(http->links);
}

void http_stop(Http *http) {
    links_abandon_all(http->links);
    if (http->daemon)
        MHD_stop_daemon(http->daemon);
    http->daemon = NULL;
}

void http_destroy(Http *http) {
    if (http)
        links_destroy(http->links);
    free(http);
}

void http_notify(Http *http, const char *topic, bool is_final) {
    links_notify(http->links, topic, is_final);
}
