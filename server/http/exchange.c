#include "server/http/exchange.h"

#include "api/io/json.h"
#include "kernels/math/math.h"

#include <stdlib.h>
#include <strings.h>

#define SMALL_ANSWER 32768 // a connection's own share of the memory covers it

const char *exchange_header(const Exchange *exchange, const char *name) {
    return MHD_lookup_connection_value(exchange->handle, MHD_HEADER_KIND, name);
}

typedef struct {
    const char *name;
    json_t *joined; // or NULL
} HeaderLines;

static enum MHD_Result join_line(void *user, enum MHD_ValueKind kind, const char *name, const char *value) {
    HeaderLines *lines = user;
    if (!value || strcasecmp(name, lines->name) != 0)
        return MHD_YES;
    json_t *line = json_lossy_string(value), *earlier = lines->joined;
    lines->joined = earlier ? json_sprintf("%s, %s", json_string_value(earlier), json_string_value(line))
                            : json_incref(line);
    json_decref(earlier);
    json_decref(line);
    return MHD_YES;
}

const char *exchange_header_list(Exchange *exchange, const char *name) {
    HeaderLines lines = {name};
    MHD_get_connection_values(exchange->handle, MHD_HEADER_KIND, join_line, &lines);
    if (!lines.joined)
        return NULL;
    if (!exchange->joined_headers)
        exchange->joined_headers = json_array();
    json_array_append_new(exchange->joined_headers, lines.joined);
    return json_string_value(lines.joined);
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
    AnswerRoom *room = exchange->answer_room;
    if (bytes <= SMALL_ANSWER || bytes <= exchange->reserved)
        return true;
    size_t more = bytes - exchange->reserved;
    if (atomic_fetch_add(&room->reserved, more) + more <= room->limit) {
        exchange->reserved = bytes;
        return true;
    }
    room->reserved -= more;
    return problem_set(&exchange->problem, 503, "busy",
                       "too many large answers are on their way; try again shortly");
}

bool exchange_watch(Exchange *exchange, const char *topic, Watch watch) {
    return connection_watch(exchange->connection, topic, watch);
}

void exchange_sleep(Exchange *exchange, double seconds) {
    exchange->sleep_seconds = MAX(seconds, 0);
}

bool exchange_may_wait(const Exchange *exchange) {
    return connections_may_wait(exchange->connections);
}

bool exchange_is_abandoned(const Exchange *exchange) {
    return connection_is_abandoned(exchange->connection);
}

void exchange_continue(Exchange *exchange, Pool *pool, Step *step) {
    exchange->pool = pool;
    exchange->step = step;
}

bool exchange_is_answered(const Exchange *exchange) {
    return exchange->response || exchange->problem.status;
}

// Runs steps until one answers, sleeps, or moves the exchange off this pool.
static void run_steps(void *argument) {
    Exchange *exchange = argument;
    const Pool *pool = exchange->pool;
    exchange->sleep_seconds = -1;
    do
        exchange->step(exchange);
    while (!exchange_is_answered(exchange) && exchange->sleep_seconds < 0 && exchange->pool == pool);
    connection_release(exchange->connection, exchange->sleep_seconds);
}

bool exchange_offload(Exchange *exchange) {
    bool is_held = connection_hold(exchange->connection);
    if (is_held)
        pool_add(exchange->pool, run_steps, exchange);
    return is_held;
}
