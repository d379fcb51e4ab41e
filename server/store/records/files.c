// The records of files, blobs and holds, and the count of their bytes.
#include "server/store/records/private.h"

#include "server/system/clock.h"

#include <stdio.h>

// How long a blob may take from being added to being held.
#define BLOB_GRACE ((int64_t)3600 * MICROSECONDS)

// A file does not expire while a job that has not ended needs it.
#define FILE_HAS_EXPIRED                                                                                     \
    "(files.expires_at <= $1 AND NOT EXISTS (SELECT 1 FROM holds JOIN jobs ON jobs.id = holds.holder"        \
    " WHERE holds.blob_key = files.blob_key AND jobs.finished_at IS NULL))"

void records_count_usage(Sql *sql, const char *owner, int64_t bytes) {
    sql_run(sql,
            "INSERT INTO storage_use VALUES ($1, $2)"
            " ON CONFLICT (owner) DO UPDATE SET bytes = storage_use.bytes + $2",
            SQL_VALUES(SQL_TEXT(owner), SQL_INT(bytes)));
}

typedef struct {
    void (*visit)(void *user, const char *owner, int64_t bytes);
    void *user;
} UsageVisitor;

static void visit_usage(void *user, const SqlValue *columns) {
    const UsageVisitor *visitor = user;
    visitor->visit(visitor->user, columns[0].text, columns[1].integer);
}

StoreStatus records_list_usage(Records *records, void (*visit)(void *user, const char *owner, int64_t bytes),
                               void *user) {
    Sql sql = sql_begin(records->database, SQL_READ);
    sql_query(&sql, "SELECT owner, bytes FROM storage_use WHERE bytes > 0", SQL_NO_VALUES, visit_usage,
              &(UsageVisitor){visit, user});
    return records_end(&sql, STORE_OK);
}

StoreStatus records_add_blob(Records *records, const char *owner, const BlobRecord *blob) {
    int64_t remove_at = clock_now() + BLOB_GRACE;
    Sql sql = sql_begin_concurrent(records->database, SQL_WRITE);
    sql_run(&sql, "INSERT INTO blobs (blob_key, owner, size, hash, remove_at) VALUES ($1, $2, $3, $4, $5)",
            SQL_VALUES(SQL_TEXT(blob->key), SQL_TEXT(owner), SQL_INT(blob->checksum.size),
                       SQL_TEXT(blob->checksum.hash), SQL_INT(remove_at)));
    records_count_usage(&sql, owner, blob->checksum.size);
    return records_end(&sql, STORE_OK);
}

StoreStatus records_set_blob_hash(Records *records, const BlobRecord *blob) {
    Sql sql = sql_begin_concurrent(records->database, SQL_WRITE);
    sql_run(&sql, "UPDATE blobs SET hash = $2 WHERE blob_key = $1 AND hash = ''",
            SQL_VALUES(SQL_TEXT(blob->key), SQL_TEXT(blob->checksum.hash)));
    return records_end(&sql, STORE_OK);
}

StoreStatus records_abandon_blob(Records *records, const char *key) {
    Sql sql = sql_begin_concurrent(records->database, SQL_WRITE);
    sql_run(&sql, "UPDATE blobs SET remove_at = 0 WHERE blob_key = $1 AND remove_at IS NOT NULL",
            SQL_VALUES(SQL_TEXT(key)));
    return records_end(&sql, STORE_OK);
}

bool records_hold(Sql *sql, const char *holder, const char *name, const char *blob) {
    sql_run(sql, "INSERT INTO holds VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
            SQL_VALUES(SQL_TEXT(holder), SQL_TEXT(name), SQL_TEXT(blob)));
    return sql_run(sql,
                   "UPDATE blobs SET remove_at = NULL WHERE blob_key = $1 AND COALESCE(remove_at, 1) > 0",
                   SQL_VALUES(SQL_TEXT(blob))) > 0;
}

void records_release_holds(Sql *sql, const char *holder) {
    sql_run(sql,
            "UPDATE blobs SET remove_at = 0 WHERE blob_key IN (SELECT blob_key FROM holds WHERE holder = $1)"
            " AND NOT EXISTS (SELECT 1 FROM holds WHERE holds.blob_key = blobs.blob_key AND holder <> $1)",
            SQL_VALUES(SQL_TEXT(holder)));
    sql_run(sql, "DELETE FROM holds WHERE holder = $1", SQL_VALUES(SQL_TEXT(holder)));
}

static void read_blob(void *user, const SqlValue *columns) {
    BlobRecord *blob = user;
    snprintf(blob->key, sizeof blob->key, "%s", columns[0].text);
    blob->checksum.size = columns[1].integer;
    snprintf(blob->checksum.hash, sizeof blob->checksum.hash, "%s", columns[2].text);
}

StoreStatus records_held_blob(Records *records, const char *holder, const char *name, BlobRecord *blob) {
    Sql sql = sql_begin(records->database, SQL_READ);
    bool found = sql_query(&sql,
                           "SELECT blobs.blob_key, size, hash FROM holds"
                           " JOIN blobs ON blobs.blob_key = holds.blob_key WHERE holder = $1 AND name = $2",
                           SQL_VALUES(SQL_TEXT(holder), SQL_TEXT(name)), read_blob, blob);
    return records_end(&sql, found ? STORE_OK : STORE_NOT_FOUND);
}

StoreStatus records_any_blob(Records *records, BlobRecord *blob) {
    Sql sql = sql_begin(records->database, SQL_READ);
    bool found = sql_query(&sql, "SELECT blob_key, size, hash FROM blobs WHERE remove_at IS NULL LIMIT 1",
                           SQL_NO_VALUES, read_blob, blob);
    return records_end(&sql, found ? STORE_OK : STORE_NOT_FOUND);
}

static void keep_key(void *key, const SqlValue *columns) {
    snprintf(key, BLOB_KEY_SIZE, "%s", columns[0].text);
}

StoreStatus records_agree_on_mark(Records *records, char mark[BLOB_KEY_SIZE]) {
    Sql sql = sql_begin(records->database, SQL_WRITE_DURABLE);
    sql_run(&sql, "UPDATE store SET blobs_mark = $1 WHERE blobs_mark = ''", SQL_VALUES(SQL_TEXT(mark)));
    sql_query(&sql, "SELECT blobs_mark FROM store", SQL_NO_VALUES, keep_key, mark);
    return records_end(&sql, STORE_OK);
}

bool records_insert_file(Sql *sql, const char *owner, const char *id, int64_t expires_at) {
    sql_run(sql, "INSERT INTO files VALUES ($1, $2, $1, $3)",
            SQL_VALUES(SQL_TEXT(id), SQL_TEXT(owner), SQL_INT(expires_at)));
    return records_hold(sql, id, id, id);
}

StoreStatus records_add_file(Records *records, const char *owner, StoredFile *file) {
    file->expires_at = clock_now() + records->retention;
    Sql sql = sql_begin_concurrent(records->database, SQL_WRITE_DURABLE);
    bool added = records_insert_file(&sql, owner, file->id, file->expires_at);
    return records_end(&sql, added ? STORE_OK : STORE_UNAVAILABLE);
}

static void read_file(void *user, const SqlValue *columns) {
    StoredFile *file = user;
    snprintf(file->id, sizeof file->id, "%s", columns[0].text);
    file->size = columns[1].integer;
    file->expires_at = columns[2].integer;
}

static bool find_file(Sql *sql, const char *owner, const char *id, StoredFile *file) {
    int64_t now = clock_now();
    return sql_query(sql,
                     "SELECT id, size, expires_at FROM files"
                     " JOIN blobs ON blobs.blob_key = files.blob_key"
                     " WHERE id = $2 AND files.owner = $3 AND NOT " FILE_HAS_EXPIRED,
                     SQL_VALUES(SQL_INT(now), SQL_TEXT(id), SQL_TEXT(owner)), read_file, file);
}

StoreStatus records_get_file(Records *records, const char *owner, const char *id, StoredFile *file) {
    Sql sql = sql_begin(records->database, SQL_READ);
    return records_end(&sql, find_file(&sql, owner, id, file) ? STORE_OK : STORE_NOT_FOUND);
}

static void delete_file(Sql *sql, const char *id) {
    records_release_holds(sql, id);
    sql_run(sql, "DELETE FROM files WHERE id = $1", SQL_VALUES(SQL_TEXT(id)));
}

StoreStatus records_delete_file(Records *records, const char *owner, const char *id) {
    StoredFile file;
    Sql sql = sql_begin(records->database, SQL_WRITE_DURABLE);
    if (!find_file(&sql, owner, id, &file))
        return records_end(&sql, STORE_NOT_FOUND);
    delete_file(&sql, id);
    return records_end(&sql, STORE_OK);
}

StoreStatus records_expire_files(Records *records, NameBatch *expired) {
    int64_t now = clock_now();
    expired->count = 0;
    Sql sql = sql_begin(records->database, SQL_WRITE);
    sql_query(&sql, "SELECT id FROM files WHERE " FILE_HAS_EXPIRED " LIMIT $2",
              SQL_VALUES(SQL_INT(now), SQL_INT(STORE_BATCH)), records_keep_name, expired);
    for (int i = 0; i < expired->count; i++)
        delete_file(&sql, expired->names[i]);
    return records_end(&sql, STORE_OK);
}

StoreStatus records_unheld_blobs(Records *records, int64_t time, NameBatch *unheld) {
    unheld->count = 0;
    Sql sql = sql_begin(records->database, SQL_WRITE);
    sql_run(&sql, "UPDATE blobs SET remove_at = 0 WHERE remove_at > 0 AND remove_at <= $1",
            SQL_VALUES(SQL_INT(time)));
    sql_query(&sql, "SELECT blob_key FROM blobs WHERE remove_at = 0 LIMIT $1",
              SQL_VALUES(SQL_INT(STORE_BATCH)), records_keep_name, unheld);
    return records_end(&sql, STORE_OK);
}

StoreStatus records_forget_blobs(Records *records, const NameBatch *removed) {
    Sql sql = sql_begin(records->database, SQL_WRITE);
    for (int i = 0; i < removed->count; i++) {
        const char *key = removed->names[i];
        sql_run(&sql,
                "UPDATE storage_use SET bytes = bytes - (SELECT size FROM blobs WHERE blob_key = $1)"
                " WHERE owner = (SELECT owner FROM blobs WHERE blob_key = $1)",
                SQL_VALUES(SQL_TEXT(key)));
        sql_run(&sql, "DELETE FROM blobs WHERE blob_key = $1", SQL_VALUES(SQL_TEXT(key)));
    }
    return records_end(&sql, STORE_OK);
}
