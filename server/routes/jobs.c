#include "server/routes/jobs.h"

#include "server/store/holdings.h"
#include "server/store/problems.h"
#include "server/system/clock.h"
#include "server/work/jobs/job_end.h"

#include <math.h>
#include <stdlib.h>

static void reply_when_ready(Exchange *exchange) {
    const JobRoutes *routes = exchange->parts;
    Job job;
    if (job_await(&routes->viewer, exchange, &job)) {
        job_reply(&routes->viewer, exchange, 200, &job);
        job_clear(&job);
    }
}

void job_get(Exchange *exchange) {
    const JobRoutes *routes = exchange->parts;
    if (job_read_wait(exchange))
        exchange_continue(exchange, routes->viewer.readers, reply_when_ready);
}

// Also succeeds if the job has ended by itself.
static bool cancel(const JobRoutes *routes, Job *job, Problem *problem) {
    if (job_has_ended(job))
        return true;
    Progress progress;
    char *outcome = job_plain_outcome(job, progress_board_find(routes->viewer.board, job, &progress), NULL);
    StoreStatus status = records_cancel_job(routes->store->records, job->id, outcome);
    if (status == STORE_DISK_FULL)
        status = records_cancel_job(routes->store->records, job->id, outcome);
    free(outcome);
    if (status == STORE_OK) {
        job->status = JOB_CANCELED;
        job_report_end(routes->store->changes, job, NULL, NAN, NULL);
    }
    return !store_has_failed(status) || store_problem(problem, status);
}

static void cancel_and_reply(Exchange *exchange) {
    const JobRoutes *routes = exchange->parts;
    Job job;
    bool is_canceled =
        job_find(&routes->viewer, exchange, GRANT_CANCEL, &job) && cancel(routes, &job, &exchange->problem);
    job_clear(&job);
    if (is_canceled && job_find(&routes->viewer, exchange, GRANT_CANCEL, &job))
        job_reply(&routes->viewer, exchange, 200, &job);
    job_clear(&job);
}

void job_cancel(Exchange *exchange) {
    const JobRoutes *routes = exchange->parts;
    exchange_continue(exchange, routes->committers, cancel_and_reply);
}

static bool remove_job(Store *store, const char *id, Problem *problem) {
    StoreStatus status = records_delete_job(store->records, id);
    if (status == STORE_DISK_FULL)
        status = records_delete_job(store->records, id);
    if (store_has_failed(status))
        return store_problem(problem, status);
    changes_announce(store->changes, CHANGE_DELETED, id);
    holdings_sweep(store, clock_now());
    return true;
}

static void delete_and_reply(Exchange *exchange) {
    const JobRoutes *routes = exchange->parts;
    Job job;
    if (job_find(&routes->viewer, exchange, GRANT_OWNER, &job) && cancel(routes, &job, &exchange->problem) &&
        remove_job(routes->store, job.id, &exchange->problem))
        reply_empty(exchange, 204);
    job_clear(&job);
}

void job_delete(Exchange *exchange) {
    const JobRoutes *routes = exchange->parts;
    exchange_continue(exchange, routes->committers, delete_and_reply);
}
