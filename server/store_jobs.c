// The store's jobs and their queue.
#include "server/store_private.h"

#include "api/allocate.h"
#include "server/clock.h"

// What a job's row, indexes and outcome take on disk besides its params, roughly.
#define JOB_ROW_BYTES 1024

const char *const job_status_names[] = {"queued", "running", "succeeded", "failed", "canceled", NULL};

// In the order that read_job expects.
#define SELECT_JOB                                                                                           \
    "SELECT id, owner, type, label, params, device, outcome, fingerprint, status, attempt, crashes,"         \
    " created_at, started_at, finished_at, expires_at, CASE WHEN status = 'queued' THEN"                     \
    " (SELECT COUNT(*) FROM jobs ahead WHERE ahead.status = 'queued'"                                        \
    " AND (ahead.turn, ahead.created_at) <= (job.turn, job.created_at)) END FROM jobs job "
#define UNEXPIRED "(expires_at IS NULL OR expires_at > $1)"
#define NEXT_IN_QUEUE                                                                                        \
    SELECT_JOB "WHERE status = 'queued' AND (device <> 'gpu' OR $1 = 1) ORDER BY turn, created_at LIMIT 1"
#define REQUEUE "UPDATE jobs SET status = 'queued', worker = NULL, lease_until = NULL, started_at = NULL "

void job_clear(Job *job) {
    free(job->type);
    free(job->label);
    free(job->params);
    free(job->device);
    free(job->outcome);
    *job = (Job){0};
}

static JobStatus status_named(const char *name) {
    for (int status = 0; status < JOB_STATUS_COUNT; status++) {
        if (strcmp(job_status_names[status], name) == 0)
            return (JobStatus)status;
    }
    return JOB_FAILED;
}

static void read_job(void *user, const SqlValue *column) {
    Job *job = user;
    snprintf(job->id, sizeof job->id, "%s", column++->text);
    snprintf(job->owner, sizeof job->owner, "%s", column++->text);
    job->type = copy_text(column++->text);
    job->label = copy_text(column++->text);
    job->params = copy_text(column++->text);
    job->device = copy_text(column++->text);
    job->outcome = copy_text(column++->text);
    snprintf(job->fingerprint, sizeof job->fingerprint, "%s", column++->text);
    job->status = status_named(column++->text);
    job->attempt = column++->integer;
    job->crashes = column++->integer;
    job->created_at = column++->integer;
    job->started_at = column++->integer;
    job->finished_at = column++->integer;
    job->expires_at = column++->integer;
    job->queue_position = column->integer;
}

// Ends a transaction that filled in `job`, which is left empty on any failure.
static StoreStatus end_with_job(Sql *sql, bool found, Job *job) {
    StoreStatus status = store_end(sql, found ? STORE_OK : STORE_NOT_FOUND);
    if (status != STORE_OK)
        job_clear(job);
    return status;
}

static StoreStatus find_job(Store *store, const char *statement, const SqlValue *values, size_t count,
                            Job *job) {
    *job = (Job){0};
    Sql sql = sql_begin(store->database, SQL_READ);
    return end_with_job(&sql, sql_query(&sql, statement, values, count, read_job, job) > 0, job);
}

StoreStatus store_get_job(Store *store, const char *id, Job *job) {
    int64_t now = clock_now();
    return find_job(store, SELECT_JOB "WHERE id = $2 AND " UNEXPIRED, SQL_VALUES(SQL_INT(now), SQL_TEXT(id)),
                    job);
}

StoreStatus store_get_job_by_key(Store *store, const char *owner, const char *idempotency_key, Job *job) {
    int64_t now = clock_now();
    return find_job(store, SELECT_JOB "WHERE owner = $2 AND idempotency_key = $3 AND " UNEXPIRED,
                    SQL_VALUES(SQL_INT(now), SQL_TEXT(owner), SQL_TEXT(idempotency_key)), job);
}

StoreStatus store_peek_job(Store *store, Job *job) {
    return find_job(store, NEXT_IN_QUEUE, SQL_VALUES(SQL_INT(true)), job);
}

typedef struct {
    void (*visit)(void *user, const Job *job);
    void *user;
} Visitor;

static void visit_job(void *user, const SqlValue *columns) {
    const Visitor *visitor = user;
    Job job = {0};
    read_job(&job, columns);
    visitor->visit(visitor->user, &job);
    job_clear(&job);
}

StoreStatus store_list_jobs(Store *store, const JobFilter *filter, void (*visit)(void *user, const Job *job),
                            void *user) {
    int64_t now = clock_now();
    Sql sql = sql_begin(store->database, SQL_READ);
    sql_query(&sql,
              SELECT_JOB "WHERE " UNEXPIRED " AND owner = $2 AND (created_at, id) < ($3, $4)"
                         " AND ($5 = '' OR status = $5) AND ($6 = '' OR type = $6)"
                         " ORDER BY created_at DESC, id DESC LIMIT $7",
              SQL_VALUES(SQL_INT(now), SQL_TEXT(filter->owner), SQL_INT(filter->before),
                         SQL_TEXT(filter->before_id), SQL_TEXT(filter->status), SQL_TEXT(filter->type),
                         SQL_INT(filter->limit)),
              visit_job, &(Visitor){visit, user});
    return store_end(&sql, STORE_OK);
}

static bool key_is_taken(Sql *sql, const char *owner, const char *key, int64_t now) {
    // An expired job that has not been cleaned away yet gives up its key.
    sql_run(sql,
            "UPDATE jobs SET idempotency_key = NULL WHERE owner = $1 AND idempotency_key = $2 AND expires_at "
            "<= $3",
            SQL_VALUES(SQL_TEXT(owner), SQL_TEXT(key), SQL_INT(now)));
    return sql_integer(sql, "SELECT 1 FROM jobs WHERE owner = $1 AND idempotency_key = $2",
                       SQL_VALUES(SQL_TEXT(owner), SQL_TEXT(key)));
}

// The queue is served in order of turn. A job's turn comes after its owner's last, and an owner with
// nothing queued joins the turn now being served, so nobody waits for more than one job of each other.
static int64_t next_turn(Sql *sql, const char *owner) {
    return sql_integer(
        sql,
        "SELECT COALESCE((SELECT MAX(turn) + 1 FROM jobs WHERE owner = $1 AND status = 'queued'),"
        " (SELECT MIN(turn) FROM jobs WHERE status = 'queued'), 0)",
        SQL_VALUES(SQL_TEXT(owner)));
}

static void insert_job(Sql *sql, Job *job, const char *idempotency_key, int64_t bytes) {
    int64_t turn = next_turn(sql, job->owner);

    sql_run(sql,
            "INSERT INTO jobs (id, owner, type, status, device, turn, created_at, bytes, idempotency_key,"
            " fingerprint, label, params) VALUES ($1, $2, $3, 'queued', $4, $5, $6, $7, $8, $9, $10, $11)",
            SQL_VALUES(SQL_TEXT(job->id), SQL_TEXT(job->owner), SQL_TEXT(job->type), SQL_TEXT(job->device),
                       SQL_INT(turn), SQL_INT(job->created_at), SQL_INT(bytes), SQL_TEXT(idempotency_key),
                       SQL_TEXT(job->fingerprint), SQL_TEXT(job->label), SQL_TEXT(job->params)));

    job->status = JOB_QUEUED;
    job->queue_position = sql_integer(sql, "SELECT COUNT(*) FROM jobs WHERE status = 'queued' AND turn <= $1",
                                      SQL_VALUES(SQL_INT(turn)));
}

// Never the same twice, so that the time alone gives the order of submission.
static int64_t next_creation_time(Store *store) {
    int64_t now = clock_now(), last = store->last_created_at;
    while (!atomic_compare_exchange_weak(&store->last_created_at, &last, now > last ? now : last + 1))
        continue;
    return now > last ? now : last + 1;
}

StoreStatus store_add_job(Store *store, Job *job, const char *idempotency_key, const Hold *holds,
                          int hold_count, int64_t max_queue) {
    Sql sql = sql_begin_concurrent(store->database, SQL_WRITE_DURABLE);
    // This locks the owner's row, so that one owner's submissions take turns from here on.
    int64_t bytes = JOB_ROW_BYTES + (int64_t)strlen(job->params);
    store_count_usage(&sql, job->owner, bytes);
    int64_t now = job->created_at = next_creation_time(store);

    if (idempotency_key && key_is_taken(&sql, job->owner, idempotency_key, now))
        return store_end(&sql, STORE_DUPLICATE);
    if (sql_integer(&sql, "SELECT COUNT(*) FROM jobs WHERE owner = $1 AND status = 'queued'",
                    SQL_VALUES(SQL_TEXT(job->owner))) >= max_queue)
        return store_end(&sql, STORE_QUEUE_FULL);

    insert_job(&sql, job, idempotency_key, bytes);
    for (const Hold *hold = holds; hold < holds + hold_count; hold++) {
        if (hold->is_new_file)
            store_insert_file(&sql, job->owner, hold->name, hold->blob, now + store->retention);
        if (!store_hold(&sql, job->id, hold->name, hold->blob))
            return store_end(&sql, STORE_NOT_FOUND);
    }
    return store_end(&sql, STORE_OK);
}

StoreStatus store_claim_job(Store *store, const char *worker, int64_t lease, bool takes_gpu_jobs, Job *job) {
    *job = (Job){0};
    Sql sql = sql_begin_concurrent(store->database, SQL_WRITE);
    const char *next =
        store->database->driver->locks_rows ? NEXT_IN_QUEUE " FOR UPDATE SKIP LOCKED" : NEXT_IN_QUEUE;
    if (!sql_query(&sql, next, SQL_VALUES(SQL_INT(takes_gpu_jobs)), read_job, job))
        return end_with_job(&sql, false, job);
    int64_t now = clock_now();
    job->status = JOB_RUNNING;
    job->queue_position = 0;
    job->attempt++;
    job->started_at = now > job->created_at ? now : job->created_at;
    sql_run(&sql,
            "UPDATE jobs SET status = 'running', attempt = $2, worker = $3, started_at = $4, lease_until = $5"
            " WHERE id = $1",
            SQL_VALUES(SQL_TEXT(job->id), SQL_INT(job->attempt), SQL_TEXT(worker), SQL_INT(job->started_at),
                       SQL_INT(now + lease)));
    return end_with_job(&sql, true, job);
}

StoreStatus store_renew_leases(Store *store, const char *worker, int64_t lease) {
    int64_t until = clock_now() + lease;
    Sql sql = sql_begin_concurrent(store->database, SQL_WRITE);
    sql_run(&sql, "UPDATE jobs SET lease_until = $2 WHERE status = 'running' AND worker = $1",
            SQL_VALUES(SQL_TEXT(worker), SQL_INT(until)));
    return store_end(&sql, STORE_OK);
}

// Ends a job that has not ended, in the given attempt or, with 0, in any.
static bool end_job(const Store *store, Sql *sql, const char *id, int64_t attempt, JobStatus status,
                    const char *outcome) {
    int64_t now = clock_now();
    int64_t expires_at = now + store->retention;
    if (!sql_run(
            sql,
            "UPDATE jobs SET status = $3, outcome = $4, finished_at = $5, expires_at = $6, worker = NULL,"
            " lease_until = NULL WHERE id = $1 AND finished_at IS NULL"
            " AND ($2 = 0 OR (attempt = $2 AND status = 'running'))",
            SQL_VALUES(SQL_TEXT(id), SQL_INT(attempt), SQL_TEXT(job_status_names[status]), SQL_TEXT(outcome),
                       SQL_INT(now), SQL_INT(expires_at))))
        return false;
    // The job's params can be posted again for as long as they can be read.
    sql_run(sql,
            "UPDATE files SET expires_at = $2 WHERE id IN (SELECT name FROM holds WHERE holder = $1)"
            " AND expires_at < $2",
            SQL_VALUES(SQL_TEXT(id), SQL_INT(expires_at)));
    return true;
}

// Not synced: after a power cut the job runs again, to the same result.
StoreStatus store_finish_job(Store *store, const Job *job, const char *result_blob) {
    Sql sql = sql_begin_concurrent(store->database, SQL_WRITE);
    bool ended = end_job(store, &sql, job->id, job->attempt, job->status, job->outcome);
    if (ended && result_blob)
        ended = store_hold(&sql, job->id, job->id, result_blob);
    return store_end(&sql, ended ? STORE_OK : STORE_NOT_FOUND);
}

StoreStatus store_cancel_job(Store *store, const char *id, const char *outcome) {
    Sql sql = sql_begin_concurrent(store->database, SQL_WRITE_DURABLE);
    return store_end(&sql, end_job(store, &sql, id, 0, JOB_CANCELED, outcome) ? STORE_OK : STORE_NOT_FOUND);
}

StoreStatus store_release_jobs(Store *store, const char *worker, int64_t *released) {
    Sql sql = sql_begin_concurrent(store->database, SQL_WRITE_DURABLE);
    *released =
        sql_run(&sql, REQUEUE "WHERE status = 'running' AND worker = $1", SQL_VALUES(SQL_TEXT(worker)));
    return store_end(&sql, STORE_OK);
}

StoreStatus store_recover_jobs(Store *store, int64_t time, const char *crash_outcome, NameBatch *requeued,
                               NameBatch *failed) {
    requeued->count = failed->count = 0;
    Sql sql = sql_begin(store->database, SQL_WRITE_DURABLE);
    if (crash_outcome) {
        sql_run(&sql, "UPDATE jobs SET crashes = crashes + 1 WHERE status = 'running' AND lease_until < $1",
                SQL_VALUES(SQL_INT(time)));
        sql_query(&sql, "SELECT id FROM jobs WHERE status = 'running' AND lease_until < $1 AND crashes >= $2",
                  SQL_VALUES(SQL_INT(time), SQL_INT(MAX_CRASHES)), store_keep_name, failed);
    }
    for (int i = 0; i < failed->count; i++)
        end_job(store, &sql, failed->names[i], 0, JOB_FAILED, crash_outcome);
    sql_query(&sql, REQUEUE "WHERE status = 'running' AND lease_until < $1 RETURNING id",
              SQL_VALUES(SQL_INT(time)), store_keep_name, requeued);
    return store_end(&sql, STORE_OK);
}

StoreStatus store_count_lapsed_jobs(Store *store, int64_t time, int64_t *count) {
    Sql sql = sql_begin(store->database, SQL_READ);
    *count = sql_integer(&sql, "SELECT COUNT(*) FROM jobs WHERE status = 'running' AND lease_until < $1",
                         SQL_VALUES(SQL_INT(time)));
    return store_end(&sql, STORE_OK);
}

static bool delete_job(Sql *sql, const char *id) {
    sql_run(sql,
            "UPDATE storage_use SET bytes = bytes - (SELECT bytes FROM jobs WHERE id = $1)"
            " WHERE owner = (SELECT owner FROM jobs WHERE id = $1)",
            SQL_VALUES(SQL_TEXT(id)));
    store_release_holds(sql, id);
    return sql_run(sql, "DELETE FROM jobs WHERE id = $1", SQL_VALUES(SQL_TEXT(id))) > 0;
}

StoreStatus store_delete_job(Store *store, const char *id) {
    Sql sql = sql_begin(store->database, SQL_WRITE_DURABLE);
    return store_end(&sql, delete_job(&sql, id) ? STORE_OK : STORE_NOT_FOUND);
}

StoreStatus store_expire_jobs(Store *store, NameBatch *expired) {
    int64_t now = clock_now();
    expired->count = 0;
    Sql sql = sql_begin(store->database, SQL_WRITE);
    sql_query(&sql, "SELECT id FROM jobs WHERE expires_at <= $1 LIMIT $2",
              SQL_VALUES(SQL_INT(now), SQL_INT(STORE_BATCH)), store_keep_name, expired);
    for (int i = 0; i < expired->count; i++)
        delete_job(&sql, expired->names[i]);
    return store_end(&sql, STORE_OK);
}

static void read_queue_state(void *user, const SqlValue *columns) {
    *(QueueState *)user = (QueueState){columns[0].integer, columns[1].integer, columns[2].integer};
}

StoreStatus store_queue_state(Store *store, QueueState *state) {
    *state = (QueueState){0};
    Sql sql = sql_begin(store->database, SQL_READ);
    sql_query(&sql,
              "SELECT COUNT(*), (SELECT COUNT(*) FROM jobs WHERE status = 'running'), MIN(created_at)"
              " FROM jobs WHERE status = 'queued'",
              SQL_NO_VALUES, read_queue_state, state);
    return store_end(&sql, STORE_OK);
}
