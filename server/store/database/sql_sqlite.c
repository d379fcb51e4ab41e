// The SQLite driver: one writing connection and a few reading ones over a write-ahead log.
//
// A sync takes milliseconds and a commit microseconds, so commits do not sync. A durable transaction
// releases the writer, then syncs the log itself, together with whoever else committed meanwhile. The
// worker's claims are thus never stuck behind the syncs of submissions.
#include "server/store/database/sql.h"

#include "api/io/allocate.h"
#include "server/system/clock.h"
#include "server/system/log.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sqlite3.h>
#include <unistd.h>

#define READERS 4
#define MAX_STATEMENTS 256
#define MAX_COLUMNS 32
#define BUSY_SECONDS 2
// Disk held back so that, when something else fills the disk, jobs can still end and be deleted.
#define BALLAST_BYTES (2 << 20)
#define BALLAST_RETRY_SECONDS 10

typedef struct {
    pthread_mutex_t mutex;
    sqlite3 *handle;
    int statement_count;
    const char *texts[MAX_STATEMENTS];
    sqlite3_stmt *statements[MAX_STATEMENTS];
} SqliteConnection;

typedef struct {
    Database base;
    SqliteConnection writer;
    SqliteConnection readers[READERS];

    // Guarded by the writer's mutex.
    char ballast_path[PATH_MAX];
    bool has_ballast;
    double ballast_retry_at;

    int log_file;
    pthread_mutex_t sync_mutex;
    _Atomic uint64_t commits;
    uint64_t commits_synced; // guarded by sync_mutex
} Sqlite;

static void make_ballast(Sqlite *sqlite) {
    int file = open(sqlite->ballast_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    sqlite->has_ballast = file >= 0 && posix_fallocate(file, 0, BALLAST_BYTES) == 0;
    sqlite->ballast_retry_at = clock_steady() + BALLAST_RETRY_SECONDS;
    if (file >= 0)
        close(file);
    if (!sqlite->has_ballast)
        unlink(sqlite->ballast_path);
}

static void drop_ballast(Sqlite *sqlite) {
    unlink(sqlite->ballast_path);
    sqlite->has_ballast = false;
    sqlite->ballast_retry_at = clock_steady() + BALLAST_RETRY_SECONDS;
}

static SqlStatus report_failure(Sql *sql, int code) {
    SqliteConnection *connection = sql->connection;
    log_message("error", "database", "%s", sqlite3_errmsg(connection->handle));
    if (code != SQLITE_FULL)
        return SQL_UNAVAILABLE;
    if (sql->mode != SQL_READ)
        drop_ballast((Sqlite *)sql->database);
    return SQL_FULL;
}

static int prepare(SqliteConnection *connection, const char *text, sqlite3_stmt **statement) {
    for (int i = 0; i < connection->statement_count; i++) {
        if (connection->texts[i] == text) {
            *statement = connection->statements[i];
            return SQLITE_OK;
        }
    }
    int code = sqlite3_prepare_v3(connection->handle, text, -1, SQLITE_PREPARE_PERSISTENT, statement, NULL);
    if (code != SQLITE_OK)
        return code;
    if (connection->statement_count == MAX_STATEMENTS)
        sqlite3_finalize(connection->statements[--connection->statement_count]);
    connection->texts[connection->statement_count] = text;
    connection->statements[connection->statement_count++] = *statement;
    return SQLITE_OK;
}

// SQLite takes "$2" for a name and numbers its slots by first appearance, so go by the name.
static void bind_values(sqlite3_stmt *statement, const SqlValue *values, size_t value_count) {
    for (int slot = 1; slot <= sqlite3_bind_parameter_count(statement); slot++) {
        size_t number = strtoul(sqlite3_bind_parameter_name(statement, slot) + 1, NULL, 10);
        if (number < 1 || number > value_count)
            abort();
        const SqlValue *value = &values[number - 1];
        if (value->is_text)
            sqlite3_bind_text(statement, slot, value->text, -1, SQLITE_STATIC);
        else
            sqlite3_bind_int64(statement, slot, value->integer);
    }
}

static void deliver_row(sqlite3_stmt *statement, SqlRow *row, void *user) {
    SqlValue columns[MAX_COLUMNS] = {0};
    for (int i = 0; i < sqlite3_column_count(statement) && i < MAX_COLUMNS; i++) {
        if (sqlite3_column_type(statement, i) == SQLITE_TEXT)
            columns[i] = SQL_TEXT((const char *)sqlite3_column_text(statement, i));
        else
            columns[i] = SQL_INT(sqlite3_column_int64(statement, i));
    }
    row(user, columns);
}

static SqlStatus sqlite_run(Sql *sql, const char *text, const SqlValue *values, size_t value_count,
                            SqlRow *row, void *user, int64_t *count) {
    SqliteConnection *connection = sql->connection;
    sqlite3_stmt *statement;
    int code = prepare(connection, text, &statement);
    if (code != SQLITE_OK)
        return report_failure(sql, code);

    bind_values(statement, values, value_count);
    while ((code = sqlite3_step(statement)) == SQLITE_ROW) {
        ++*count;
        if (row)
            deliver_row(statement, row, user);
    }
    if (code == SQLITE_DONE && sqlite3_column_count(statement) == 0)
        *count = sqlite3_changes(connection->handle);
    SqlStatus status = code == SQLITE_DONE ? SQL_OK : report_failure(sql, code);
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    return status;
}

static SqlStatus run_plain(Sql *sql, const char *text) {
    int64_t count = 0;
    return sqlite_run(sql, text, NULL, 0, NULL, NULL, &count);
}

static SqliteConnection *lock_reader(Sqlite *sqlite) {
    for (int i = 1; i < READERS; i++) {
        if (pthread_mutex_trylock(&sqlite->readers[i].mutex) == 0)
            return &sqlite->readers[i];
    }
    pthread_mutex_lock(&sqlite->readers[0].mutex);
    return &sqlite->readers[0];
}

static SqlStatus sqlite_begin(Sql *sql) {
    Sqlite *sqlite = (Sqlite *)sql->database;
    if (sql->mode == SQL_READ) {
        sql->connection = lock_reader(sqlite);
        return SQL_OK;
    }
    // The wait for the mutex has a limit. Otherwise, in an outage, each writer would have to sit through the
    // timeouts of all the writers ahead of it.
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += (time_t)3 * BUSY_SECONDS;
    if (pthread_mutex_timedlock(&sqlite->writer.mutex, &until) != 0)
        return SQL_UNAVAILABLE;
    sql->connection = &sqlite->writer;
    if (!sqlite->has_ballast && clock_steady() > sqlite->ballast_retry_at)
        make_ballast(sqlite);
    return run_plain(sql, "BEGIN IMMEDIATE");
}

// Commits share syncs: all that wait for the mutex during one sync are made durable by the next one.
static SqlStatus sync_log(Sqlite *sqlite) {
    uint64_t mine = ++sqlite->commits;
    SqlStatus status = SQL_OK;
    pthread_mutex_lock(&sqlite->sync_mutex);
    if (sqlite->commits_synced < mine) {
        uint64_t covered = sqlite->commits;
        if (fdatasync(sqlite->log_file) == 0)
            sqlite->commits_synced = covered;
        else
            status = SQL_UNAVAILABLE;
    }
    pthread_mutex_unlock(&sqlite->sync_mutex);
    return status;
}

static SqlStatus sqlite_end(Sql *sql, bool commit) {
    SqliteConnection *connection = sql->connection;
    if (!connection)
        return SQL_UNAVAILABLE;
    SqlStatus status = SQL_OK;
    if (sql->mode != SQL_READ && commit)
        status = run_plain(sql, "COMMIT");
    if (!sqlite3_get_autocommit(connection->handle))
        run_plain(sql, "ROLLBACK");
    pthread_mutex_unlock(&connection->mutex);
    if (sql->mode >= SQL_WRITE_DURABLE && commit && status == SQL_OK)
        return sync_log((Sqlite *)sql->database);
    return status;
}

static void close_connection(SqliteConnection *connection) {
    for (int i = 0; i < connection->statement_count; i++)
        sqlite3_finalize(connection->statements[i]);
    sqlite3_close(connection->handle);
}

static void sqlite_close(Database *database) {
    Sqlite *sqlite = (Sqlite *)database;
    for (int i = 0; i < READERS; i++)
        close_connection(&sqlite->readers[i]);
    close_connection(&sqlite->writer);
    if (sqlite->log_file >= 0)
        close(sqlite->log_file);
    free(sqlite);
}

static bool open_connection(SqliteConnection *connection, const char *path, const char *pragmas) {
    pthread_mutex_init(&connection->mutex, NULL);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(path, &connection->handle, flags, NULL) == SQLITE_OK &&
        sqlite3_busy_timeout(connection->handle, BUSY_SECONDS * 1000) == SQLITE_OK &&
        sqlite3_exec(connection->handle, pragmas, NULL, NULL, NULL) == SQLITE_OK)
        return true;
    log_message("error", "database", "cannot open %s: %s", path, sqlite3_errmsg(connection->handle));
    return false;
}

Database *sqlite_open(const char *folder) {
    static const SqlDriver driver = {sqlite_begin, sqlite_run, sqlite_end, sqlite_close};
    Sqlite *sqlite = allocate(sizeof *sqlite);
    sqlite->base.driver = &driver;
    sqlite->log_file = -1;
    pthread_mutex_init(&sqlite->sync_mutex, NULL);
    snprintf(sqlite->ballast_path, sizeof sqlite->ballast_path, "%s/ballast", folder);
    unlink(sqlite->ballast_path); // on a full disk, this makes room for the log

    // The last pragma reads the database, which makes SQLite create the log.
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/sprawl.db", folder);
    bool opened =
        open_connection(&sqlite->writer, path,
                        "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA temp_store=MEMORY;"
                        "PRAGMA journal_size_limit=8388608; PRAGMA schema_version");
    for (int i = 0; opened && i < READERS; i++)
        opened = open_connection(&sqlite->readers[i], path, "PRAGMA query_only=ON; PRAGMA cache_size=-512");
    if (opened) {
        // SQLite takes no lock on this file, so a second descriptor cannot undo one.
        snprintf(path, sizeof path, "%s/sprawl.db-wal", folder);
        sqlite->log_file = open(path, O_RDWR | O_CLOEXEC);
        if (sqlite->log_file < 0)
            log_message("error", "database", "cannot open %s: %m", path);
    }
    if (sqlite->log_file < 0) {
        sqlite_close(&sqlite->base);
        return NULL;
    }
    make_ballast(sqlite);
    return &sqlite->base;
}
