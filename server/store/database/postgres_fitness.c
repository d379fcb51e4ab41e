#include "server/store/database/postgres_fitness.h"

#include "server/store/database/postgres.h"
#include "server/system/log.h"

#include <stdlib.h>
#include <string.h>

#define POOLER_ROUNDS 3

static bool query_number(PGconn *connection, const char *statement, long *number) {
    PGresult *result = PQsendQuery(connection, statement) ? postgres_await(connection) : NULL;
    bool is_answered = postgres_check(connection, result) && PQntuples(result) == 1;
    *number = is_answered ? strtol(PQgetvalue(result, 0, 0), NULL, 10) : 0;
    PQclear(result);
    return is_answered;
}

// A store that an earlier release made in such a database must still open, so that only earns a warning.
static bool check_encoding(PGconn *connection) {
    const char *encoding = PQparameterStatus(connection, "server_encoding");
    if (!encoding || strcmp(encoding, "UTF8") == 0)
        return true;
    long has_store;
    if (!query_number(connection, "SELECT count(to_regclass('storage_use'))", &has_store))
        return false;
    log_message(has_store ? "warn" : "error", "start",
                "the database's encoding is %s, not UTF-8, so some labels and parameters may not fit in it; "
                "use one made with CREATE DATABASE ... ENCODING 'UTF8' TEMPLATE template0",
                encoding);
    return has_store;
}

static bool query_process(PGconn *connection, long *process) {
    return query_number(connection, "SELECT pg_backend_pid()", process);
}

// A session has one server process to itself. A pooler in transaction mode gives itself away either by
// handing that process to a second client, or by serving one client from several processes.
static bool check_sessions(PGconn *first, PGconn *second) {
    long own, again, other;
    if (!query_process(first, &own))
        return false;
    for (int round = 0; round < POOLER_ROUNDS; round++) {
        if (!query_process(first, &again) || !query_process(second, &other))
            return false;
        if (again != own || other == own) {
            log_message(
                "error", "start",
                "--database leads to a pooler in transaction mode, which loses prepared statements and "
                "notifications; connect to PostgreSQL directly, or set pool_mode = session");
            return false;
        }
    }
    return true;
}

bool postgres_is_fit(const char *url) {
    PGconn *first = postgres_connect_plainly(url), *second = first ? postgres_connect_plainly(url) : NULL;
    bool is_fit = second && check_encoding(first) && check_sessions(first, second);
    PQfinish(first);
    PQfinish(second);
    return is_fit;
}
