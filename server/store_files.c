// The store's files, blobs and holds, and the count of their bytes.
#include "server/store_private.h"

#include "server/clock.h"

#include <stdio.h>

// How long a blob may take from being added to being held.
#define BLOB_GRACE ((int64_t)3600 * MICROSECONDS)

// A file does not expire while a job that has not ended needs it.
#define FILE_HAS_EXPIRED                                                                                     \
    "(files.expires_at <= $1 AND NOT EXISTS (SELECT 1 FROM holds JOIN jobs ON jobs.id = holds.holder"        \
    " WHERE holds.blob_key = files.blob_key AND jobs.finished_at IS NULL))"

void store_count_usage(Sql *sql, const char *owner, int64_t bytes) {
    sql_run(sql,
            "INSERT INTO storage_use VALUES ($1, $2)"
            " ON CONFLICT (owner) DO UPDATE SET bytes = storage_use.bytes + $2",
            SQL_VALUES(SQL_TEXT(owner), SQL_INT(bytes)));
}

static void read_usage(void *user, const SqlValue *columns) {
    int64_t *sums = user;
    sums[0] = columns[0].integer;
    sums[1] = columns[1].integer;
}

StoreStatus store_usage(Store *store, const char *owner, int64_t *total, int64_t *owned) {
    int64_t sums[2] = {0, 0};
    Sql sql = sql_begin(store->database, SQL_READ);
    sql_query(&sql, "SELECT SUM(bytes), SUM(CASE WHEN owner = $1 THEN bytes END) FROM storage_use",
              SQL_VALUES(SQL_TEXT(owner)), read_usage, sums);
    *total = sums[0];
    *owned = sums[1];
    return store_end(&sql, STORE_OK);
}

StoreStatus store_add_blob(Store *store, const char *key, const char *owner, int64_t size) {
    int64_t remove_at = clock_now() + BLOB_GRACE;
    Sql sql = sql_begin_concurrent(store->database, SQL_WRITE);
    sql_run(&sql, "INSERT INTO blobs VALUES ($1, $2, $3, $4)",
            SQL_VALUES(SQL_TEXT(key), SQL_TEXT(owner), SQL_INT(size), SQL_INT(remove_at)));
    store_count_usage(&sql, owner, size);
    return store_end(&sql, STORE_OK);
}

StoreStatus store_abandon_blob(Store *store, const char *key) {
    Sql sql = sql_begin_concurrent(store->database, SQL_WRITE);
    sql_run(&sql, "UPDATE blobs SET remove_at = 0 WHERE blob_key = $1 AND remove_at IS NOT NULL",
            SQL_VALUES(SQL_TEXT(key)));
    return store_end(&sql, STORE_OK);
}

bool store_hold(Sql *sql, const char *holder, const char *name, const char *blob) {
    sql_run(sql, "INSERT INTO holds VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
            SQL_VALUES(SQL_TEXT(holder), SQL_TEXT(name), SQL_TEXT(blob)));
    return sql_run(sql,
                   "UPDATE blobs SET remove_at = NULL WHERE blob_key = $1 AND COALESCE(remove_at, 1) > 0",
                   SQL_VALUES(SQL_TEXT(blob))) > 0;
}

void store_release_holds(Sql *sql, const char *holder) {
    sql_run(sql,
            "UPDATE blobs SET remove_at = 0 WHERE blob_key IN (SELECT blob_key FROM holds WHERE holder = $1)"
            " AND NOT EXISTS (SELECT 1 FROM holds WHERE holds.blob_key = blobs.blob_key AND holder <> $1)",
            SQL_VALUES(SQL_TEXT(holder)));
    sql_run(sql, "DELETE FROM holds WHERE holder = $1", SQL_VALUES(SQL_TEXT(holder)));
}

static void keep_key(void *key, const SqlValue *columns) {
    snprintf(key, BLOB_KEY_SIZE, "%s", columns[0].text);
}

StoreStatus store_held_blob(Store *store, const char *holder, const char *name, char key[BLOB_KEY_SIZE]) {
    Sql sql = sql_begin(store->database, SQL_READ);
    bool found = sql_query(&sql, "SELECT blob_key FROM holds WHERE holder = $1 AND name = $2",
                           SQL_VALUES(SQL_TEXT(holder), SQL_TEXT(name)), keep_key, key);
    return store_end(&sql, found ? STORE_OK : STORE_NOT_FOUND);
}

bool store_insert_file(Sql *sql, const char *owner, const char *id, const char *blob, int64_t expires_at) {
    sql_run(sql, "INSERT INTO files VALUES ($1, $2, $3, $4)",
            SQL_VALUES(SQL_TEXT(id), SQL_TEXT(owner), SQL_TEXT(blob), SQL_INT(expires_at)));
    return store_hold(sql, id, id, blob);
}

StoreStatus store_add_file(Store *store, const char *owner, StoredFile *file) {
    file->expires_at = clock_now() + store->retention;
    Sql sql = sql_begin_concurrent(store->database, SQL_WRITE_DURABLE);
    bool added = store_insert_file(&sql, owner, file->id, file->blob, file->expires_at);
    return store_end(&sql, added ? STORE_OK : STORE_UNAVAILABLE);
}

static void read_file(void *user, const SqlValue *columns) {
    StoredFile *file = user;
    snprintf(file->id, sizeof file->id, "%s", columns[0].text);
    snprintf(file->blob, sizeof file->blob, "%s", columns[1].text);
    file->size = columns[2].integer;
    file->expires_at = columns[3].integer;
}

static bool find_file(Sql *sql, const char *owner, const char *id, StoredFile *file) {
    int64_t now = clock_now();
    return sql_query(sql,
                     "SELECT id, files.blob_key, size, expires_at FROM files"
                     " JOIN blobs ON blobs.blob_key = files.blob_key"
                     " WHERE id = $2 AND files.owner = $3 AND NOT " FILE_HAS_EXPIRED,
                     SQL_VALUES(SQL_INT(now), SQL_TEXT(id), SQL_TEXT(owner)), read_file, file);
}

StoreStatus store_get_file(Store *store, const char *owner, const char *id, StoredFile *file) {
    Sql sql = sql_begin(store->database, SQL_READ);
    return store_end(&sql, find_file(&sql, owner, id, file) ? STORE_OK : STORE_NOT_FOUND);
}

static void delete_file(Sql *sql, const char *id) {
    store_release_holds(sql, id);
    sql_run(sql, "DELETE FROM files WHERE id = $1", SQL_VALUES(SQL_TEXT(id)));
}

StoreStatus store_delete_file(Store *store, const char *owner, const char *id) {
    StoredFile file;
    Sql sql = sql_begin(store->database, SQL_WRITE_DURABLE);
    if (!find_file(&sql, owner, id, &file))
        return store_end(&sql, STORE_NOT_FOUND);
    delete_file(&sql, id);
    return store_end(&sql, STORE_OK);
}

StoreStatus store_expire_files(Store *store, NameBatch *expired) {
    int64_t now = clock_now();
    expired->count = 0;
    Sql sql = sql_begin(store->database, SQL_WRITE);
    sql_query(&sql, "SELECT id FROM files WHERE " FILE_HAS_EXPIRED " LIMIT $2",
              SQL_VALUES(SQL_INT(now), SQL_INT(STORE_BATCH)), store_keep_name, expired);
    for (int i = 0; i < expired->count; i++)
        delete_file(&sql, expired->names[i]);
    return store_end(&sql, STORE_OK);
}

StoreStatus store_unheld_blobs(Store *store, int64_t time, NameBatch *unheld) {
    unheld->count = 0;
    Sql sql = sql_begin(store->database, SQL_WRITE);
    sql_run(&sql, "UPDATE blobs SET remove_at = 0 WHERE remove_at > 0 AND remove_at <= $1",
            SQL_VALUES(SQL_INT(time)));
    sql_query(&sql, "SELECT blob_key FROM blobs WHERE remove_at = 0 LIMIT $1",
              SQL_VALUES(SQL_INT(STORE_BATCH)), store_keep_name, unheld);
    return store_end(&sql, STORE_OK);
}

StoreStatus store_forget_blobs(Store *store, const NameBatch *removed) {
    Sql sql = sql_begin(store->database, SQL_WRITE);
    for (int i = 0; i < removed->count; i++) {
        const char *key = removed->names[i];
        sql_run(&sql,
                "UPDATE storage_use SET bytes = bytes - (SELECT size FROM blobs WHERE blob_key = $1)"
                " WHERE owner = (SELECT owner FROM blobs WHERE blob_key = $1)",
                SQL_VALUES(SQL_TEXT(key)));
        sql_run(&sql, "DELETE FROM blobs WHERE blob_key = $1", SQL_VALUES(SQL_TEXT(key)));
    }
    return store_end(&sql, STORE_OK);
}
