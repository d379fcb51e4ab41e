// The database's tables and their upgrades.
#include "server/store/records/private.h"

#include "api/io/allocate.h"
#include "kernels/math/math.h"
#include "server/system/log.h"

#include <nettle/sha2.h>

// Steps only ever get appended: a database records how many it has had, and gets the rest.
static const char *const upgrades[] = {
    // Release 0.1.0. Only that release uses `turn`. `bytes` is what the row counts for in `storage_use`.
    ("CREATE TABLE jobs (id TEXT PRIMARY KEY, owner TEXT NOT NULL, type TEXT NOT NULL, status TEXT NOT NULL,"
     " device TEXT NOT NULL, turn BIGINT NOT NULL, attempt BIGINT NOT NULL DEFAULT 0,"
     " crashes BIGINT NOT NULL DEFAULT 0, worker TEXT, lease_until BIGINT, created_at BIGINT NOT NULL,"
     " started_at BIGINT, finished_at BIGINT, expires_at BIGINT, bytes BIGINT NOT NULL, idempotency_key TEXT,"
     " fingerprint TEXT NOT NULL, label TEXT, outcome TEXT, params TEXT NOT NULL)"),
    "CREATE INDEX jobs_by_owner ON jobs (owner, created_at, id)",
    "CREATE INDEX jobs_queue ON jobs (status, turn, created_at) WHERE status = 'queued'",
    "CREATE INDEX jobs_queue_by_owner ON jobs (owner, status, turn) WHERE status = 'queued'",
    "CREATE INDEX jobs_running ON jobs (status, worker) WHERE status = 'running'",
    "CREATE INDEX jobs_expiry ON jobs (expires_at) WHERE expires_at IS NOT NULL",
    "CREATE UNIQUE INDEX jobs_by_key ON jobs (owner, idempotency_key) WHERE idempotency_key IS NOT NULL",
    ("CREATE TABLE files (id TEXT PRIMARY KEY, owner TEXT NOT NULL, blob_key TEXT NOT NULL,"
     " expires_at BIGINT NOT NULL)"),
    "CREATE INDEX files_expiry ON files (expires_at)",
    // `remove_at` is NULL while the blob is held, in the future while it is written, and 0 once it is doomed.
    ("CREATE TABLE blobs (blob_key TEXT PRIMARY KEY, owner TEXT NOT NULL, size BIGINT NOT NULL,"
     " remove_at BIGINT)"),
    "CREATE INDEX blobs_removal ON blobs (remove_at) WHERE remove_at IS NOT NULL",
    ("CREATE TABLE holds (holder TEXT NOT NULL, name TEXT NOT NULL, blob_key TEXT NOT NULL,"
     " PRIMARY KEY (holder, name))"),
    "CREATE INDEX holds_by_blob ON holds (blob_key)",
    "CREATE TABLE storage_use (owner TEXT PRIMARY KEY, bytes BIGINT NOT NULL)",

    // Release 0.2.0. Every new column has a default, so servers of 0.1.0 can still write their rows during a
    // cluster's upgrade (docs/upgrading.md). Their jobs count as long ones that are faster on a GPU.
    "ALTER TABLE jobs ADD COLUMN traits BIGINT NOT NULL DEFAULT 4",
    "ALTER TABLE jobs ADD COLUMN cpu_us BIGINT NOT NULL DEFAULT 0",
    "ALTER TABLE jobs ADD COLUMN gpu_us BIGINT NOT NULL DEFAULT 0",
    "DROP INDEX jobs_queue",
    "DROP INDEX jobs_queue_by_owner",
    ("CREATE INDEX jobs_queue ON jobs (status, owner, device, traits, crashes, created_at, cpu_us, gpu_us)"
     " WHERE status = 'queued'"),
    "CREATE INDEX jobs_served ON jobs (owner, started_at) WHERE started_at IS NOT NULL",
    // `webhook_due` is NULL unless a delivery is owed. It is 0 from the submission to the first try.
    "ALTER TABLE jobs ADD COLUMN webhook TEXT",
    "ALTER TABLE jobs ADD COLUMN webhook_due BIGINT",
    "ALTER TABLE jobs ADD COLUMN webhook_tries BIGINT NOT NULL DEFAULT 0",
    "CREATE INDEX jobs_webhooks ON jobs (webhook_due) WHERE webhook_due IS NOT NULL",
    "ALTER TABLE blobs ADD COLUMN hash TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE store ADD COLUMN blobs_mark TEXT NOT NULL DEFAULT ''",
    // For the query in deploy/kubernetes/scaling.yaml, which KEDA runs every few seconds.
    "CREATE INDEX jobs_finished ON jobs (finished_at) WHERE finished_at IS NOT NULL",
};

StoreStatus records_end(Sql *sql, StoreStatus verdict) {
    SqlStatus status = sql_end(sql, verdict == STORE_OK);
    if (status == SQL_OK)
        return verdict;
    return status == SQL_FULL ? STORE_DISK_FULL : STORE_UNAVAILABLE;
}

void records_keep_name(void *batch, const SqlValue *columns) {
    NameBatch *names = batch;
    if (names->count < STORE_BATCH)
        snprintf(names->names[names->count++], BLOB_KEY_SIZE, "%s", columns[0].text);
}

static void keep_secret(void *user, const SqlValue *columns) {
    Records *records = user;
    snprintf(records->secret, sizeof records->secret, "%s", columns[0].text);
}

static StoreStatus upgrade(Records *records) {
    const int64_t latest = COUNT_OF(upgrades);
    Sql sql = sql_begin(records->database, SQL_UPGRADE);
    sql_run(&sql, "CREATE TABLE IF NOT EXISTS store (version BIGINT NOT NULL, secret TEXT NOT NULL)",
            SQL_NO_VALUES);
    if (!sql_query(&sql, "SELECT secret FROM store", SQL_NO_VALUES, keep_secret, records)) {
        for (size_t at = 0; at + ID_LENGTH < sizeof records->secret; at += ID_LENGTH)
            id_make(records->secret + at);
        sql_run(&sql, "INSERT INTO store (version, secret) VALUES (0, $1)",
                SQL_VALUES(SQL_TEXT(records->secret)));
    }
    int64_t version = sql_integer(&sql, "SELECT version FROM store", SQL_NO_VALUES);
    if (version > latest) {
        log_message("error", "database",
                    "the database is from a later release (schema %lld; this one knows %lld)",
                    (long long)version, (long long)latest);
        return records_end(&sql, STORE_UNAVAILABLE);
    }
    for (int64_t step = version; step < latest; step++)
        sql_run(&sql, upgrades[step], SQL_NO_VALUES);
    if (version < latest)
        sql_run(&sql, "UPDATE store SET version = $1", SQL_VALUES(SQL_INT(latest)));
    return records_end(&sql, STORE_OK);
}

Records *records_open(Database *database, int64_t retention) {
    Records *records = allocate(sizeof *records);
    records->database = database;
    records->retention = retention;
    if (upgrade(records) == STORE_OK)
        return records;
    records_close(records);
    return NULL;
}

void records_close(Records *records) {
    if (!records)
        return;
    records->database->driver->close(records->database);
    free(records);
}

const char *records_secret(const Records *records) {
    return records->secret;
}

void records_public_id(const Records *records, char id[STORE_ID_SIZE]) {
    struct sha256_ctx hash;
    uint64_t start;
    sha256_init(&hash);
    sha256_update(&hash, strlen(records->secret), (const uint8_t *)records->secret);
    sha256_digest(&hash, sizeof start, (uint8_t *)&start);
    snprintf(id, STORE_ID_SIZE, "%016llx", (unsigned long long)start);
}
