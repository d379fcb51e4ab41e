// The seam between the store's SQL and a database. A driver fills in `SqlDriver`; the store speaks only
// through the functions below, in SQL that SQLite and PostgreSQL both accept, with $1, $2... for values.
#pragma once

#include "server/system/event_thread.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    SQL_OK,
    SQL_FULL,       // the database's disk is full
    SQL_UNAVAILABLE // locked, unreachable or failing: worth another try later
} SqlStatus;

// A bound value or a column. A NULL column reads as 0 and as a NULL `text`.
typedef struct {
    bool is_text;
    int64_t integer;
    const char *text;
} SqlValue;

#define SQL_INT(value) ((SqlValue){.integer = (value)})
#define SQL_TEXT(value) ((SqlValue){.is_text = true, .text = (value)})
// Expands to the `values, count` arguments of sql_run and sql_query.
#define SQL_VALUES(...) (const SqlValue[]){__VA_ARGS__}, sizeof((SqlValue[]){__VA_ARGS__}) / sizeof(SqlValue)
#define SQL_NO_VALUES NULL, 0

// Called for each row. The columns' text lasts until it returns.
typedef void SqlRow(void *user, const SqlValue *columns);

typedef enum {
    SQL_READ,          // single statements, never blocked by a writer
    SQL_WRITE,         // a transaction that outlives a crash of the process
    SQL_WRITE_DURABLE, // one that outlives a power cut too
    SQL_UPGRADE        // a durable one whose statements may take long, since they go over whole tables
} SqlMode;

typedef struct Database Database;

// A borrowed connection. Its status is sticky: after a failure, statements do nothing, so a transaction
// is written straight through and checked once, by sql_end.
typedef struct {
    Database *database;
    SqlMode mode;
    bool is_concurrent;
    SqlStatus status;
    void *connection;
} Sql;

typedef struct {
    // A write transaction runs alone, unless it and the others are all concurrent.
    SqlStatus (*begin)(Sql *sql);
    // `statement` is a string constant, so its address may key a cache. `count` gets the rows read or
    // changed.
    SqlStatus (*run)(Sql *sql, const char *statement, const SqlValue *values, size_t value_count, SqlRow *row,
                     void *user, int64_t *count);
    // Commits or rolls back, and returns the connection.
    SqlStatus (*end)(Sql *sql, bool commit);
    void (*close)(Database *database);
    bool locks_rows; // whether it has FOR UPDATE SKIP LOCKED
} SqlDriver;

struct Database {
    const SqlDriver *driver;
};

// Opens or creates `folder`/sprawl.db. Logs the cause and returns NULL if it cannot.
Database *sqlite_open(const char *folder);

// Logs the cause and returns NULL if the database cannot be reached, or is not fit for use.
Database *postgres_open(const char *url);

// Begins a write that may run beside other concurrent ones, so it must be correct with row locks alone. It is
// meant for the frequent writes that every job makes.
static inline Sql sql_begin_concurrent(Database *database, SqlMode mode) {
    Sql sql = {.database = database, .mode = mode, .is_concurrent = true};
    event_thread_forbid();
    sql.status = database->driver->begin(&sql);
    return sql;
}

static inline Sql sql_begin(Database *database, SqlMode mode) {
    Sql sql = {.database = database, .mode = mode};
    event_thread_forbid();
    sql.status = database->driver->begin(&sql);
    return sql;
}

// Returns the number of rows read.
static inline int64_t sql_query(Sql *sql, const char *statement, const SqlValue *values, size_t value_count,
                                SqlRow *row, void *user) {
    int64_t count = 0;
    if (sql->status == SQL_OK)
        sql->status = sql->database->driver->run(sql, statement, values, value_count, row, user, &count);
    return count;
}

// Returns the number of rows changed.
static inline int64_t sql_run(Sql *sql, const char *statement, const SqlValue *values, size_t value_count) {
    return sql_query(sql, statement, values, value_count, NULL, NULL);
}

static inline void sql_keep_integer(void *user, const SqlValue *columns) {
    *(int64_t *)user = columns[0].integer;
}

// The first column of the only row; 0 if there is none.
static inline int64_t sql_integer(Sql *sql, const char *statement, const SqlValue *values,
                                  size_t value_count) {
    int64_t integer = 0;
    sql_query(sql, statement, values, value_count, sql_keep_integer, &integer);
    return integer;
}

static inline SqlStatus sql_end(Sql *sql, bool commit) {
    SqlStatus ended = sql->database->driver->end(sql, commit && sql->status == SQL_OK);
    return sql->status == SQL_OK ? ended : sql->status;
}
