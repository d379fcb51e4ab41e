#include "server/postgres.h"

#include "server/clock.h"
#include "server/log.h"

#include <poll.h>
#include <string.h>

#define ANSWER_SECONDS 12

// A frozen process must not keep its locks. The tables start empty and swing in size, so that a plan made
// early would scan them whole for as long as its statement stays prepared.
#define SESSION_SETTINGS                                                                                     \
    "SET statement_timeout = '10s'; SET idle_in_transaction_session_timeout = '5s';"                         \
    " SET client_min_messages = error; SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off"

static void log_failure(const char *message) {
    log_message("error", "database", "%.*s", (int)strcspn(message, "\n"), message[0] ? message : "no answer");
}

bool postgres_check(PGconn *connection, const PGresult *result) {
    if (PQresultStatus(result) == PGRES_COMMAND_OK || PQresultStatus(result) == PGRES_TUPLES_OK)
        return true;
    if (result)
        log_failure(PQresultErrorMessage(result));
    else
        log_message("error", "database", "%s",
                    PQstatus(connection) == CONNECTION_OK ? "no answer" : "the connection is lost");
    return false;
}

static bool await_input(PGconn *connection, double deadline) {
    while (PQisBusy(connection)) {
        struct pollfd socket = {.fd = PQsocket(connection), .events = POLLIN};
        double left = deadline - clock_steady();
        if (left <= 0 || poll(&socket, 1, (int)(1000 * left) + 1) == 0 || !PQconsumeInput(connection))
            return false;
    }
    return true;
}

PGresult *postgres_await(PGconn *connection) {
    double deadline = clock_steady() + ANSWER_SECONDS;
    PGresult *last = NULL;
    while (await_input(connection, deadline)) {
        PGresult *next = PQgetResult(connection);
        if (!next)
            return last;
        PQclear(last);
        last = next;
    }
    PQclear(last);
    return NULL;
}

bool postgres_execute(PGconn *connection, const char *statements) {
    PGresult *result = PQsendQuery(connection, statements) ? postgres_await(connection) : NULL;
    bool is_done = postgres_check(connection, result);
    PQclear(result);
    return is_done;
}

PGconn *postgres_connect(const char *url) {
    PQconninfoOption *parsed = PQconninfoParse(url, NULL);
    if (!parsed) { // libpq's own message would quote it
        log_failure("--database is not a sound PostgreSQL URL; special characters need percent-encoding");
        return NULL;
    }
    PQconninfoFree(parsed);
    // The URL comes last, so that it may override the others.
    const char *keys[] = {"application_name",
                          "connect_timeout",
                          "tcp_user_timeout",
                          "keepalives_idle",
                          "client_encoding",
                          "dbname",
                          NULL};
    const char *values[] = {"sprawl", "3", "10000", "10", "UTF8", url, NULL};
    PGconn *connection = PQconnectdbParams(keys, values, 1);
    if (PQstatus(connection) != CONNECTION_OK)
        log_failure(PQerrorMessage(connection));
    else if (postgres_execute(connection, SESSION_SETTINGS))
        return connection;
    PQfinish(connection);
    return NULL;
}
