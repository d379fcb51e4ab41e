#include "server/store/database/postgres.h"

#include "server/system/clock.h"
#include "server/system/log.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>

#define ANSWER_SECONDS 12
#define MESSAGE_SIZE 1000

// The time-outs keep a frozen process from holding its locks. Scans are turned off because the tables start
// empty: a plan made then would read a whole table for as long as its statement stays prepared.
#define SESSION_SETTINGS                                                                                     \
    "SET statement_timeout = '10s'; SET idle_in_transaction_session_timeout = '5s';"                         \
    " SET client_min_messages = error; SET enable_seqscan = off; SET enable_bitmapscan = off; SET jit = off"

static void log_failure(const char *message) {
    log_message("error", "database", "%.*s", (int)strcspn(message, "\n"), message[0] ? message : "no answer");
}

// libpq gives a line for each host that it tried. Its indented lines are only hints, and are left out.
static void log_connection_failure(const PGconn *connection) {
    char lines[MESSAGE_SIZE], joined[2 * MESSAGE_SIZE] = "", *rest;
    snprintf(lines, sizeof lines, "%s", PQerrorMessage(connection));
    size_t length = 0;
    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        if (line[0] != '\t')
            length +=
                (size_t)snprintf(joined + length, sizeof joined - length, "%s%s", length ? "; " : "", line);
    log_failure(joined);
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

PGresult *postgres_await_for(PGconn *connection, double seconds) {
    double deadline = clock_steady() + seconds;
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

PGresult *postgres_await(PGconn *connection) {
    return postgres_await_for(connection, ANSWER_SECONDS);
}

bool postgres_execute(PGconn *connection, const char *statements) {
    PGresult *result = PQsendQuery(connection, statements) ? postgres_await(connection) : NULL;
    bool is_done = postgres_check(connection, result);
    PQclear(result);
    return is_done;
}

// PostgreSQL 14 and later report this setting whenever it changes.
bool postgres_check_primary(PGconn *connection) {
    const char *is_read_only = PQparameterStatus(connection, "default_transaction_read_only");
    if (!is_read_only || strcmp(is_read_only, "on") != 0)
        return true;
    log_failure("the server has become read-only; looking for the primary");
    return false;
}

PGconn *postgres_connect_plainly(const char *url) {
    PQconninfoOption *parsed = PQconninfoParse(url, NULL);
    if (!parsed) { // libpq's own message would quote the URL, password and all
        log_failure("--database is not a sound PostgreSQL URL; special characters need percent-encoding");
        return NULL;
    }
    PQconninfoFree(parsed);
    // Later settings win, so the URL may override all but the last. Without that one, libpq takes the first
    // host that answers, even a standby.
    const char *keys[] = {"application_name", "connect_timeout", "tcp_user_timeout",     "keepalives_idle",
                          "client_encoding",  "dbname",          "target_session_attrs", NULL};
    const char *values[] = {"sprawl", "3", "10000", "10", "UTF8", url, "read-write", NULL};
    PGconn *connection = PQconnectdbParams(keys, values, 1);
    if (PQstatus(connection) == CONNECTION_OK)
        return connection;
    log_connection_failure(connection);
    PQfinish(connection);
    return NULL;
}

PGconn *postgres_connect(const char *url) {
    PGconn *connection = postgres_connect_plainly(url);
    if (connection && postgres_execute(connection, SESSION_SETTINGS))
        return connection;
    PQfinish(connection);
    return NULL;
}
