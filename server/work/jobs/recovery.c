#include "server/work/jobs/recovery.h"

#include "server/system/clock.h"
#include "server/system/log.h"
#include "server/work/jobs/job_end.h"

#include <math.h>
#include <stdlib.h>

// If no look at the database has succeeded for this long, it may have been out.
#define OUTAGE_SECONDS 2.5

bool recover_jobs(Store *store, int64_t time, bool crashed) {
    Problem problem = {0};
    problem_set(&problem, 500, "crashed",
                "the server ended abruptly %d times while running this job, so it will not be tried again",
                MAX_CRASHES);
    char *outcome = crashed ? job_plain_outcome(&(Job){0}, NULL, &problem) : NULL;
    NameBatch requeued, failed;
    StoreStatus status = records_recover_jobs(store->records, time, outcome, &requeued, &failed);
    if (status == STORE_DISK_FULL)
        status = records_recover_jobs(store->records, time, outcome, &requeued, &failed);
    free(outcome);
    if (status != STORE_OK)
        return false;
    if (requeued.count > 0)
        log_event("warn", "requeued", json_pack("{si}", "jobs", requeued.count));
    for (int i = 0; i < requeued.count; i++)
        changes_announce(store->changes, CHANGE_QUEUED, requeued.names[i]);
    for (int i = 0; i < failed.count; i++) {
        Job job;
        if (records_get_job(store->records, failed.names[i], &job) == STORE_OK)
            job_report_end(store->changes, &job, NULL, NAN, &problem);
        job_clear(&job);
    }
    return true;
}

// No worker could renew its leases while the database was out, so afterwards each gets a whole lease's time.
void lease_watch_check(LeaseWatch *watch, Store *store, double lease_seconds) {
    int64_t lapsed;
    if (records_count_lapsed_jobs(store->records, clock_now(), &lapsed) != STORE_OK) {
        watch->database_seen_at = 0;
        return;
    }
    double now = clock_steady();
    if (now > watch->database_seen_at + OUTAGE_SECONDS)
        watch->database_up_since = now;
    watch->database_seen_at = now;
    if (lapsed > 0 && now > watch->database_up_since + lease_seconds)
        recover_jobs(store, clock_now(), true);
}
