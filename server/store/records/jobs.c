// Adding, reading, ending and removing the records of jobs.
#include "server/store/records/private.h"

#include "api/io/allocate.h"
#include "server/store/records/position.h"
#include "server/system/clock.h"

// What a job's row, indexes and outcome take on disk besides its params, roughly.
#define JOB_ROW_BYTES 1024
// How long an expired job is kept for its webhook. It is longer than all the tries take.
#define WEBHOOK_GRACE ((int64_t)3 * 3600 * MICROSECONDS)

const char *const job_status_names[] = {"queued", "running", "succeeded", "failed", "canceled", NULL};

// After the job's own columns comes its rank among its owner's queued jobs. Adding 0 keeps the database
// from counting them along the index of all the owner's jobs.
#define SELECT_JOB                                                                                           \
    "SELECT " JOB_COLUMNS ", CASE WHEN status = 'queued' THEN (SELECT COUNT(*) FROM jobs own"                \
    " WHERE own.status = 'queued' AND own.owner = job.owner AND own.created_at + 0 <= job.created_at) END"   \
    " FROM jobs job "
#define UNEXPIRED "(expires_at IS NULL OR expires_at > $1)"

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

void records_read_job(void *user, const SqlValue *column) {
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
    job->expires_at = column->integer;
}

// Leaves the job's rank in `queue_position`, for queue_lines_position to turn into its place.
static void read_ranked_job(void *user, const SqlValue *columns) {
    Job *job = user;
    records_read_job(job, columns);
    job->queue_position = columns[JOB_COLUMN_COUNT].integer;
}

static void place_in_queue(Sql *sql, Job *job) {
    if (job->status != JOB_QUEUED)
        return;
    QueueLines lines = queue_lines_read(sql);
    job->queue_position = queue_lines_position(&lines, job->owner, job->queue_position);
    queue_lines_free(&lines);
}

StoreStatus records_end_with_job(Sql *sql, bool found, Job *job) {
    StoreStatus status = records_end(sql, found ? STORE_OK : STORE_NOT_FOUND);
    if (status != STORE_OK)
        job_clear(job);
    return status;
}

static StoreStatus find_job(Records *records, const char *statement, const SqlValue *values, size_t count,
                            Job *job) {
    *job = (Job){0};
    Sql sql = sql_begin(records->database, SQL_READ);
    bool found = sql_query(&sql, statement, values, count, read_ranked_job, job) > 0;
    if (found)
        place_in_queue(&sql, job);
    return records_end_with_job(&sql, found, job);
}

StoreStatus records_get_job(Records *records, const char *id, Job *job) {
    int64_t now = clock_now();
    return find_job(records, SELECT_JOB "WHERE id = $2 AND " UNEXPIRED,
                    SQL_VALUES(SQL_INT(now), SQL_TEXT(id)), job);
}

StoreStatus records_get_job_by_key(Records *records, const char *owner, const char *idempotency_key,
                                   Job *job) {
    int64_t now = clock_now();
    return find_job(records, SELECT_JOB "WHERE owner = $2 AND idempotency_key = $3 AND " UNEXPIRED,
                    SQL_VALUES(SQL_INT(now), SQL_TEXT(owner), SQL_TEXT(idempotency_key)), job);
}

typedef struct {
    void (*visit)(void *user, const Job *job);
    void *user;
    QueueLines lines;
} JobVisitor;

static void visit_job(void *user, const SqlValue *columns) {
    const JobVisitor *visitor = user;
    Job job = {0};
    read_ranked_job(&job, columns);
    if (job.status == JOB_QUEUED)
        job.queue_position = queue_lines_position(&visitor->lines, job.owner, job.queue_position);
    visitor->visit(visitor->user, &job);
    job_clear(&job);
}

StoreStatus records_list_jobs(Records *records, const JobFilter *filter,
                              void (*visit)(void *user, const Job *job), void *user) {
    int64_t now = clock_now();
    Sql sql = sql_begin(records->database, SQL_READ);
    JobVisitor visitor = {visit, user, queue_lines_read(&sql)};
    sql_query(&sql,
              SELECT_JOB "WHERE " UNEXPIRED " AND owner = $2 AND (created_at, id) < ($3, $4)"
                         " AND ($5 = '' OR status = $5) AND ($6 = '' OR type = $6)"
                         " AND ($8 IS NULL OR label = $8)"
                         " ORDER BY created_at DESC, id DESC LIMIT $7",
              SQL_VALUES(SQL_INT(now), SQL_TEXT(filter->owner), SQL_INT(filter->before),
                         SQL_TEXT(filter->before_id), SQL_TEXT(filter->status), SQL_TEXT(filter->type),
                         SQL_INT(filter->limit), SQL_TEXT(filter->label)),
              visit_job, &visitor);
    queue_lines_free(&visitor.lines);
    return records_end(&sql, STORE_OK);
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

static void insert_job(Sql *sql, const Job *job, const JobExtras *extras, int64_t bytes) {
    sql_run(sql,
            "INSERT INTO jobs (id, owner, type, status, device, turn, created_at, bytes, idempotency_key,"
            " fingerprint, label, params, traits, cpu_us, gpu_us, webhook, webhook_due)"
            " VALUES ($1, $2, $3, 'queued', $4, 0, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14,"
            " CASE WHEN $14 IS NOT NULL THEN 0 END)",
            SQL_VALUES(SQL_TEXT(job->id), SQL_TEXT(job->owner), SQL_TEXT(job->type), SQL_TEXT(job->device),
                       SQL_INT(job->created_at), SQL_INT(bytes), SQL_TEXT(extras->idempotency_key),
                       SQL_TEXT(job->fingerprint), SQL_TEXT(job->label), SQL_TEXT(job->params),
                       SQL_INT(extras->cost.traits), SQL_INT(extras->cost.cpu_us),
                       SQL_INT(extras->cost.gpu_us), SQL_TEXT(extras->webhook)));
}

// No two jobs get the same time, so the time alone gives the order of submission.
static int64_t next_creation_time(Records *records) {
    int64_t now = clock_now(), last = records->last_created_at;
    while (!atomic_compare_exchange_weak(&records->last_created_at, &last, now > last ? now : last + 1))
        continue;
    return now > last ? now : last + 1;
}

StoreStatus records_add_job(Records *records, Job *job, const JobExtras *extras) {
    Sql sql = sql_begin_concurrent(records->database, SQL_WRITE_DURABLE);
    // This locks the owner's row, so one owner's submissions pass the checks below one at a time.
    int64_t bytes = JOB_ROW_BYTES + (int64_t)strlen(job->params);
    records_count_usage(&sql, job->owner, bytes);
    int64_t now = job->created_at = next_creation_time(records);

    if (extras->idempotency_key && key_is_taken(&sql, job->owner, extras->idempotency_key, now))
        return records_end(&sql, STORE_DUPLICATE);
    int64_t queued = sql_integer(&sql, "SELECT COUNT(*) FROM jobs WHERE owner = $1 AND status = 'queued'",
                                 SQL_VALUES(SQL_TEXT(job->owner)));
    if (queued >= extras->max_queue)
        return records_end(&sql, STORE_QUEUE_FULL);

    insert_job(&sql, job, extras, bytes);
    job->status = JOB_QUEUED;
    job->queue_position = queued + 1;
    place_in_queue(&sql, job);
    for (const Hold *hold = extras->holds; hold < extras->holds + extras->hold_count; hold++) {
        if (hold->is_new_file)
            records_insert_file(&sql, job->owner, hold->name, now + records->retention);
        if (!records_hold(&sql, job->id, hold->name, hold->blob))
            return records_end(&sql, STORE_NOT_FOUND);
    }
    return records_end(&sql, STORE_OK);
}

bool records_end_job(const Records *records, Sql *sql, const char *id, int64_t attempt, JobStatus status,
                     const char *outcome) {
    int64_t now = clock_now();
    int64_t expires_at = now + records->retention;
    if (!sql_run(
            sql,
            "UPDATE jobs SET status = $3, outcome = $4, finished_at = $5, expires_at = $6, worker = NULL,"
            " lease_until = NULL WHERE id = $1 AND finished_at IS NULL"
            " AND ($2 = 0 OR (attempt = $2 AND status = 'running'))",
            SQL_VALUES(SQL_TEXT(id), SQL_INT(attempt), SQL_TEXT(job_status_names[status]), SQL_TEXT(outcome),
                       SQL_INT(now), SQL_INT(expires_at))))
        return false;
    // Its files last as long as the job does, so that its params can be posted again.
    sql_run(sql,
            "UPDATE files SET expires_at = $2 WHERE id IN (SELECT name FROM holds WHERE holder = $1)"
            " AND expires_at < $2",
            SQL_VALUES(SQL_TEXT(id), SQL_INT(expires_at)));
    return true;
}

// Not synced: after a power cut the job runs again, to the same result.
StoreStatus records_finish_job(Records *records, const Job *job, const char *result_blob) {
    Sql sql = sql_begin_concurrent(records->database, SQL_WRITE);
    bool ended = records_end_job(records, &sql, job->id, job->attempt, job->status, job->outcome);
    if (ended && result_blob)
        ended = records_hold(&sql, job->id, job->id, result_blob);
    return records_end(&sql, ended ? STORE_OK : STORE_NOT_FOUND);
}

StoreStatus records_cancel_job(Records *records, const char *id, const char *outcome) {
    Sql sql = sql_begin_concurrent(records->database, SQL_WRITE_DURABLE);
    return records_end(&sql, records_end_job(records, &sql, id, 0, JOB_CANCELED, outcome) ? STORE_OK
                                                                                          : STORE_NOT_FOUND);
}

static bool delete_job(Sql *sql, const char *id) {
    sql_run(sql,
            "UPDATE storage_use SET bytes = bytes - (SELECT bytes FROM jobs WHERE id = $1)"
            " WHERE owner = (SELECT owner FROM jobs WHERE id = $1)",
            SQL_VALUES(SQL_TEXT(id)));
    records_release_holds(sql, id);
    return sql_run(sql, "DELETE FROM jobs WHERE id = $1", SQL_VALUES(SQL_TEXT(id))) > 0;
}

StoreStatus records_delete_job(Records *records, const char *id) {
    Sql sql = sql_begin(records->database, SQL_WRITE_DURABLE);
    return records_end(&sql, delete_job(&sql, id) ? STORE_OK : STORE_NOT_FOUND);
}

StoreStatus records_expire_jobs(Records *records, NameBatch *expired) {
    int64_t now = clock_now();
    expired->count = 0;
    Sql sql = sql_begin(records->database, SQL_WRITE);
    sql_query(
        &sql,
        "SELECT id FROM jobs WHERE expires_at <= $1 AND (webhook_due IS NULL OR expires_at <= $3) LIMIT $2",
        SQL_VALUES(SQL_INT(now), SQL_INT(STORE_BATCH), SQL_INT(now - WEBHOOK_GRACE)), records_keep_name,
        expired);
    for (int i = 0; i < expired->count; i++)
        delete_job(&sql, expired->names[i]);
    return records_end(&sql, STORE_OK);
}
