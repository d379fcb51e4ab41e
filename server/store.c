// The store's tables and their upgrades.
#include "server/store_private.h"

#include "api/allocate.h"
#include "server/log.h"

#include <nettle/sha2.h>

// Steps only ever get appended: a database records how many it has had, and gets the rest.
static const char *const upgrades[] = {
    // `turn` orders the queue; see store_add_job. `bytes` is what the row counts for in `storage_use`.
    "CREATE TABLE jobs (id TEXT PRIMARY KEY, owner TEXT NOT NULL, type TEXT NOT NULL, status TEXT NOT NULL,"
    " device TEXT NOT NULL, turn BIGINT NOT NULL, attempt BIGINT NOT NULL DEFAULT 0,"
    " crashes BIGINT NOT NULL DEFAULT 0, worker TEXT, lease_until BIGINT, created_at BIGINT NOT NULL,"
    " started_at BIGINT, finished_at BIGINT, expires_at BIGINT, bytes BIGINT NOT NULL, idempotency_key TEXT,"
    " fingerprint TEXT NOT NULL, label TEXT, outcome TEXT, params TEXT NOT NULL)",
    "CREATE INDEX jobs_by_owner ON jobs (owner, created_at, id)",
    "CREATE INDEX jobs_queue ON jobs (status, turn, created_at) WHERE status = 'queued'",
    "CREATE INDEX jobs_queue_by_owner ON jobs (owner, status, turn) WHERE status = 'queued'",
    "CREATE INDEX jobs_running ON jobs (status, worker) WHERE status = 'running'",
    "CREATE INDEX jobs_expiry ON jobs (expires_at) WHERE expires_at IS NOT NULL",
    "CREATE UNIQUE INDEX jobs_by_key ON jobs (owner, idempotency_key) WHERE idempotency_key IS NOT NULL",
    "CREATE TABLE files (id TEXT PRIMARY KEY, owner TEXT NOT NULL, blob_key TEXT NOT NULL,"
    " expires_at BIGINT NOT NULL)",
    "CREATE INDEX files_expiry ON files (expires_at)",
    // `remove_at` is NULL while the blob is held, in the future while it is written, and 0 once it is doomed.
    "CREATE TABLE blobs (blob_key TEXT PRIMARY KEY, owner TEXT NOT NULL, size BIGINT NOT NULL, remove_at "
    "BIGINT)",
    "CREATE INDEX blobs_removal ON blobs (remove_at) WHERE remove_at IS NOT NULL",
    "CREATE TABLE holds (holder TEXT NOT NULL, name TEXT NOT NULL, blob_key TEXT NOT NULL,"
    " PRIMARY KEY (holder, name))",
    "CREATE INDEX holds_by_blob ON holds (blob_key)",
    "CREATE TABLE storage_use (owner TEXT PRIMARY KEY, bytes BIGINT NOT NULL)",
};

StoreStatus store_end(Sql *sql, StoreStatus verdict) {
    SqlStatus status = sql_end(sql, verdict == STORE_OK);
    if (status == SQL_OK)
        return verdict;
    return status == SQL_FULL ? STORE_DISK_FULL : STORE_UNAVAILABLE;
}

void store_keep_name(void *batch, const SqlValue *columns) {
    NameBatch *names = batch;
    if (names->count < STORE_BATCH)
        snprintf(names->names[names->count++], BLOB_KEY_SIZE, "%s", columns[0].text);
}

static void keep_secret(void *user, const SqlValue *columns) {
    Store *store = user;
    snprintf(store->secret, sizeof store->secret, "%s", columns[0].text);
}

static StoreStatus upgrade(Store *store) {
    const int64_t latest = sizeof upgrades / sizeof upgrades[0];
    Sql sql = sql_begin(store->database, SQL_WRITE_DURABLE);
    sql_run(&sql, "CREATE TABLE IF NOT EXISTS store (version BIGINT NOT NULL, secret TEXT NOT NULL)",
            SQL_NO_VALUES);
    if (!sql_query(&sql, "SELECT secret FROM store", SQL_NO_VALUES, keep_secret, store)) {
        for (size_t at = 0; at + ID_LENGTH < sizeof store->secret; at += ID_LENGTH)
            id_make(store->secret + at);
        sql_run(&sql, "INSERT INTO store VALUES (0, $1)", SQL_VALUES(SQL_TEXT(store->secret)));
    }
    int64_t version = sql_integer(&sql, "SELECT version FROM store", SQL_NO_VALUES);
    if (version > latest) {
        log_message("error", "database",
                    "the database is from a later release (schema %lld; this one knows %lld)",
                    (long long)version, (long long)latest);
        return store_end(&sql, STORE_UNAVAILABLE);
    }
    for (int64_t step = version; step < latest; step++)
        sql_run(&sql, upgrades[step], SQL_NO_VALUES);
    if (version < latest)
        sql_run(&sql, "UPDATE store SET version = $1", SQL_VALUES(SQL_INT(latest)));
    return store_end(&sql, STORE_OK);
}

Store *store_open(Database *database, int64_t retention) {
    Store *store = allocate(sizeof *store);
    store->database = database;
    store->retention = retention;
    if (upgrade(store) == STORE_OK)
        return store;
    store_close(store);
    return NULL;
}

void store_close(Store *store) {
    if (!store)
        return;
    store->database->driver->close(store->database);
    free(store);
}

const char *store_secret(const Store *store) {
    return store->secret;
}

void store_public_id(const Store *store, char id[STORE_ID_SIZE]) {
    struct sha256_ctx hash;
    uint64_t start;
    sha256_init(&hash);
    sha256_update(&hash, strlen(store->secret), (const uint8_t *)store->secret);
    sha256_digest(&hash, sizeof start, (uint8_t *)&start);
    snprintf(id, STORE_ID_SIZE, "%016llx", (unsigned long long)start);
}
