// The queue's records: what waits in it, and the claims and leases of the workers that take from it.
#include "server/store/records/private.h"

#include "api/io/allocate.h"
#include "server/system/clock.h"

#define REQUEUE "UPDATE jobs SET status = 'queued', worker = NULL, lease_until = NULL, started_at = NULL "
#define OLDEST_OF_GROUP                                                                                      \
    "SELECT " JOB_COLUMNS " FROM jobs WHERE status = 'queued' AND owner = $1 AND device = $2"                \
    " AND traits = $3 AND crashes = $4 ORDER BY created_at LIMIT 1"

static void add_group(void *user, const SqlValue *column) {
    Queue *queue = user;
    queue->groups = reallocate(queue->groups, (size_t)(queue->count + 1) * sizeof *queue->groups);
    QueueGroup *group = &queue->groups[queue->count++];
    snprintf(group->owner, sizeof group->owner, "%s", column++->text);
    snprintf(group->device, sizeof group->device, "%s", column++->text);
    group->cost.traits = column++->integer;
    group->crashes = column++->integer;
    group->cost.cpu_us = column++->integer;
    group->cost.gpu_us = column++->integer;
    group->count = column++->integer;
    group->oldest_created_at = column->integer;
}

StoreStatus records_read_queue(Records *records, Queue *queue) {
    *queue = (Queue){0};
    Sql sql = sql_begin(records->database, SQL_READ);
    sql_query(&sql,
              "SELECT owner, device, traits, crashes, SUM(cpu_us), SUM(gpu_us), COUNT(*), MIN(created_at)"
              " FROM jobs WHERE status = 'queued' GROUP BY owner, device, traits, crashes",
              SQL_NO_VALUES, add_group, queue);
    return records_end(&sql, STORE_OK);
}

StoreStatus records_claim_job(Records *records, const QueueGroup *group, const char *worker, int64_t lease,
                              Job *job) {
    *job = (Job){0};
    Sql sql = sql_begin_concurrent(records->database, SQL_WRITE);
    const char *oldest =
        records->database->driver->locks_rows ? OLDEST_OF_GROUP " FOR UPDATE SKIP LOCKED" : OLDEST_OF_GROUP;
    if (!sql_query(&sql, oldest,
                   SQL_VALUES(SQL_TEXT(group->owner), SQL_TEXT(group->device), SQL_INT(group->cost.traits),
                              SQL_INT(group->crashes)),
                   records_read_job, job))
        return records_end_with_job(&sql, false, job);
    int64_t now = clock_now();
    job->status = JOB_RUNNING;
    job->attempt++;
    job->started_at = now > job->created_at ? now : job->created_at;
    sql_run(&sql,
            "UPDATE jobs SET status = 'running', attempt = $2, worker = $3, started_at = $4, lease_until = $5"
            " WHERE id = $1",
            SQL_VALUES(SQL_TEXT(job->id), SQL_INT(job->attempt), SQL_TEXT(worker), SQL_INT(job->started_at),
                       SQL_INT(now + lease)));
    return records_end_with_job(&sql, true, job);
}

StoreStatus records_renew_leases(Records *records, const char *worker, int64_t lease) {
    int64_t until = clock_now() + lease;
    Sql sql = sql_begin_concurrent(records->database, SQL_WRITE);
    sql_run(&sql, "UPDATE jobs SET lease_until = $2 WHERE status = 'running' AND worker = $1",
            SQL_VALUES(SQL_TEXT(worker), SQL_INT(until)));
    return records_end(&sql, STORE_OK);
}

typedef struct {
    void (*visit)(void *user, const char *job, int64_t attempt);
    void *user;
} ClaimVisitor;

static void visit_claim(void *user, const SqlValue *columns) {
    const ClaimVisitor *visitor = user;
    visitor->visit(visitor->user, columns[0].text, columns[1].integer);
}

StoreStatus records_list_claims(Records *records, const char *worker,
                                void (*visit)(void *user, const char *job, int64_t attempt), void *user) {
    Sql sql = sql_begin(records->database, SQL_READ);
    sql_query(&sql, "SELECT id, attempt FROM jobs WHERE status = 'running' AND worker = $1",
              SQL_VALUES(SQL_TEXT(worker)), visit_claim, &(ClaimVisitor){visit, user});
    return records_end(&sql, STORE_OK);
}

StoreStatus records_release_jobs(Records *records, const char *worker, const char *job, int64_t *released) {
    Sql sql = sql_begin_concurrent(records->database, SQL_WRITE_DURABLE);
    *released = sql_run(&sql, REQUEUE "WHERE status = 'running' AND worker = $1 AND ($2 IS NULL OR id = $2)",
                        SQL_VALUES(SQL_TEXT(worker), SQL_TEXT(job)));
    return records_end(&sql, STORE_OK);
}

StoreStatus records_recover_jobs(Records *records, int64_t time, const char *crash_outcome,
                                 NameBatch *requeued, NameBatch *failed) {
    requeued->count = failed->count = 0;
    Sql sql = sql_begin(records->database, SQL_WRITE_DURABLE);
    if (crash_outcome) {
        sql_run(&sql, "UPDATE jobs SET crashes = crashes + 1 WHERE status = 'running' AND lease_until < $1",
                SQL_VALUES(SQL_INT(time)));
        sql_query(&sql, "SELECT id FROM jobs WHERE status = 'running' AND lease_until < $1 AND crashes >= $2",
                  SQL_VALUES(SQL_INT(time), SQL_INT(MAX_CRASHES)), records_keep_name, failed);
    }
    for (int i = 0; i < failed->count; i++)
        records_end_job(records, &sql, failed->names[i], 0, JOB_FAILED, crash_outcome);
    sql_query(&sql, REQUEUE "WHERE status = 'running' AND lease_until < $1 RETURNING id",
              SQL_VALUES(SQL_INT(time)), records_keep_name, requeued);
    return records_end(&sql, STORE_OK);
}

StoreStatus records_count_lapsed_jobs(Records *records, int64_t time, int64_t *count) {
    Sql sql = sql_begin(records->database, SQL_READ);
    *count = sql_integer(&sql, "SELECT COUNT(*) FROM jobs WHERE status = 'running' AND lease_until < $1",
                         SQL_VALUES(SQL_INT(time)));
    return records_end(&sql, STORE_OK);
}

static void read_queue_state(void *user, const SqlValue *columns) {
    *(QueueState *)user = (QueueState){columns[0].integer, columns[1].integer, columns[2].integer};
}

StoreStatus records_queue_state(Records *records, QueueState *state) {
    *state = (QueueState){0};
    Sql sql = sql_begin(records->database, SQL_READ);
    sql_query(&sql,
              "SELECT COUNT(*), (SELECT COUNT(*) FROM jobs WHERE status = 'running'), MIN(created_at)"
              " FROM jobs WHERE status = 'queued'",
              SQL_NO_VALUES, read_queue_state, state);
    return records_end(&sql, STORE_OK);
}
