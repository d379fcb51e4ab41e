// The PostgreSQL driver. Connections are opened as they are needed. Reads and writes have a pool each, so
// that a poll never queues behind a commit. Every commit is synced, since other processes act on it.
#include "server/store/database/sql.h"

#include "api/io/allocate.h"
#include "api/io/number.h"
#include "server/store/database/postgres.h"
#include "server/store/database/postgres_fitness.h"
#include "server/system/clock.h"

#include <poll.h>
#include <pthread.h>

#define POOL_SIZE 4
#define MAX_STATEMENTS 256
#define MAX_COLUMNS 32
#define NAME_SIZE 16
#define WAIT_SECONDS 8
#define RECONNECT_SECONDS 0.25
#define INT8_OID 20
#define TEXT_OID 25
#define DISK_FULL_STATE "53100"

// The key of an advisory lock. There is one for each schema, so that several stores can share a database.
#define STORE_LOCK "(7370, hashtext(current_schema()))"

// An upgrade may work for an hour. It still gives up soon on a table that it cannot lock, as during a backup,
// because all other servers wait behind it.
#define UPGRADE_SECONDS 3600
#define UPGRADE_SETTINGS "SET LOCAL statement_timeout = '1h'; SET LOCAL lock_timeout = '10s'"

typedef struct {
    PGconn *handle; // NULL until it is needed, and after it has failed
    bool is_taken;
    int statement_count;
    const char *statements[MAX_STATEMENTS]; // those prepared so far; each is named after its index
} PooledConnection;

typedef struct {
    PooledConnection connections[POOL_SIZE];
    pthread_cond_t freed;
} ConnectionPool;

typedef struct {
    Database base;
    char *url;
    pthread_mutex_t mutex; // guards the rest
    ConnectionPool readers, writers;
    double next_try; // when to try a server that is down again; 0 while it is up
} Postgres;

static ConnectionPool *pool_of(const Sql *sql) {
    Postgres *postgres = (Postgres *)sql->database;
    return sql->mode == SQL_READ ? &postgres->readers : &postgres->writers;
}

static void disconnect(PooledConnection *connection) {
    PQfinish(connection->handle);
    connection->handle = NULL;
    connection->statement_count = 0;
}

static PooledConnection *take_connection(Postgres *postgres, ConnectionPool *pool) {
    double deadline = clock_steady() + WAIT_SECONDS;
    PooledConnection *found = NULL;
    pthread_mutex_lock(&postgres->mutex);
    while (!found && clock_steady() < deadline) {
        for (int i = POOL_SIZE - 1; i >= 0; i--)
            found = pool->connections[i].is_taken ? found : &pool->connections[i];
        if (found)
            found->is_taken = true;
        else
            clock_wait(&pool->freed, &postgres->mutex, deadline - clock_steady());
    }
    pthread_mutex_unlock(&postgres->mutex);
    return found;
}

// While the server is down one caller at a time tries it, and the others fail at once.
static bool connect_if_due(Postgres *postgres, PooledConnection *connection) {
    pthread_mutex_lock(&postgres->mutex);
    bool is_due = clock_steady() >= postgres->next_try;
    if (is_due && postgres->next_try > 0)
        postgres->next_try = clock_steady() + WAIT_SECONDS;
    pthread_mutex_unlock(&postgres->mutex);
    if (!is_due)
        return false;
    connection->handle = postgres_connect(postgres->url);
    pthread_mutex_lock(&postgres->mutex);
    postgres->next_try = connection->handle ? 0 : clock_steady() + RECONNECT_SECONDS;
    pthread_mutex_unlock(&postgres->mutex);
    return connection->handle != NULL;
}

static const char *opening_of(const Sql *sql) {
    if (sql->mode == SQL_UPGRADE)
        return "BEGIN; SELECT pg_advisory_xact_lock" STORE_LOCK "; " UPGRADE_SETTINGS;
    return sql->is_concurrent ? "BEGIN; SELECT pg_advisory_xact_lock_shared" STORE_LOCK
                              : "BEGIN; SELECT pg_advisory_xact_lock" STORE_LOCK;
}

static SqlStatus postgres_begin(Sql *sql) {
    Postgres *postgres = (Postgres *)sql->database;
    PooledConnection *connection = sql->connection = take_connection(postgres, pool_of(sql));
    if (!connection)
        return SQL_UNAVAILABLE;
    // An idle connection has something to read only if the server has closed it.
    if (connection->handle && poll(&(struct pollfd){PQsocket(connection->handle), POLLIN, 0}, 1, 0) != 0)
        disconnect(connection);
    if (!connection->handle && !connect_if_due(postgres, connection))
        return SQL_UNAVAILABLE;
    return sql->mode == SQL_READ || postgres_execute(connection->handle, opening_of(sql)) ? SQL_OK
                                                                                          : SQL_UNAVAILABLE;
}

// Prepares the statement unless this connection already has, and puts its name in `name`.
static bool prepare(PooledConnection *connection, const char *statement, const SqlValue *values, size_t count,
                    char name[NAME_SIZE]) {
    int index = 0;
    while (index < connection->statement_count && connection->statements[index] != statement)
        index++;
    snprintf(name, NAME_SIZE, "s%d", index);
    if (index < connection->statement_count)
        return true;
    if (index == MAX_STATEMENTS || count > MAX_COLUMNS)
        abort(); // the statements are constants of the program, so this is a bug
    Oid types[MAX_COLUMNS];
    for (size_t i = 0; i < count; i++)
        types[i] = values[i].is_text ? TEXT_OID : INT8_OID;
    PGconn *handle = connection->handle;
    PGresult *result =
        PQsendPrepare(handle, name, statement, (int)count, types) ? postgres_await(handle) : NULL;
    bool is_prepared = postgres_check(handle, result);
    PQclear(result);
    if (is_prepared)
        connection->statements[connection->statement_count++] = statement;
    return is_prepared;
}

static PGresult *execute(PGconn *handle, SqlMode mode, const char *name, const SqlValue *values,
                         size_t count) {
    char numbers[MAX_COLUMNS][NUMBER_TEXT_SIZE];
    const char *texts[MAX_COLUMNS];
    for (size_t i = 0; i < count; i++) {
        *number_write_integer(numbers[i], values[i].integer) = '\0';
        texts[i] = values[i].is_text ? values[i].text : numbers[i];
    }
    if (!PQsendQueryPrepared(handle, name, (int)count, texts, NULL, NULL, 0))
        return NULL;
    return mode == SQL_UPGRADE ? postgres_await_for(handle, UPGRADE_SECONDS) : postgres_await(handle);
}

static void deliver_rows(const PGresult *result, SqlRow *row, void *user) {
    for (int index = 0; index < PQntuples(result); index++) {
        SqlValue columns[MAX_COLUMNS] = {0};
        for (int i = 0; i < PQnfields(result) && i < MAX_COLUMNS; i++) {
            const char *text = PQgetvalue(result, index, i);
            if (!PQgetisnull(result, index, i))
                columns[i] =
                    PQftype(result, i) == TEXT_OID ? SQL_TEXT(text) : SQL_INT(strtoll(text, NULL, 10));
        }
        row(user, columns);
    }
}

static SqlStatus postgres_run(Sql *sql, const char *statement, const SqlValue *values, size_t value_count,
                              SqlRow *row, void *user, int64_t *count) {
    PooledConnection *connection = sql->connection;
    char name[NAME_SIZE];
    if (!prepare(connection, statement, values, value_count, name))
        return SQL_UNAVAILABLE;
    PGresult *result = execute(connection->handle, sql->mode, name, values, value_count);
    SqlStatus status = SQL_OK;
    if (!postgres_check(connection->handle, result)) {
        const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
        status = state && strcmp(state, DISK_FULL_STATE) == 0 ? SQL_FULL : SQL_UNAVAILABLE;
    } else if (sql->mode == SQL_READ && !postgres_check_primary(connection->handle)) {
        status = SQL_UNAVAILABLE; // a write would have been refused by the server itself
    } else {
        *count = strtoll(PQcmdTuples(result), NULL, 10);
        if (row)
            deliver_rows(result, row, user);
    }
    PQclear(result);
    return status;
}

static SqlStatus postgres_end(Sql *sql, bool commit) {
    Postgres *postgres = (Postgres *)sql->database;
    PooledConnection *connection = sql->connection;
    if (!connection)
        return SQL_UNAVAILABLE;
    bool is_sound =
        sql->status == SQL_OK &&
        (sql->mode == SQL_READ || postgres_execute(connection->handle, commit ? "COMMIT" : "ROLLBACK"));
    if (!is_sound)
        disconnect(connection); // which also rolls back
    pthread_mutex_lock(&postgres->mutex);
    connection->is_taken = false;
    pthread_cond_signal(&pool_of(sql)->freed);
    pthread_mutex_unlock(&postgres->mutex);
    return is_sound ? SQL_OK : SQL_UNAVAILABLE;
}

static void postgres_close(Database *database) {
    Postgres *postgres = (Postgres *)database;
    for (int i = 0; i < POOL_SIZE; i++) {
        disconnect(&postgres->readers.connections[i]);
        disconnect(&postgres->writers.connections[i]);
    }
    free(postgres->url);
    free(postgres);
}

Database *postgres_open(const char *url) {
    static const SqlDriver driver = {postgres_begin, postgres_run, postgres_end, postgres_close,
                                     .locks_rows = true};
    if (!postgres_is_fit(url))
        return NULL;
    Postgres *postgres = allocate(sizeof *postgres);
    postgres->base.driver = &driver;
    postgres->url = copy_text(url);
    pthread_mutex_init(&postgres->mutex, NULL);
    pthread_cond_init(&postgres->readers.freed, NULL);
    pthread_cond_init(&postgres->writers.freed, NULL);
    return &postgres->base;
}
