// The last step of a task: its result becomes a blob, and its end a record.
#include "server/work/jobs/task.h"

#include "server/store/blob_health.h"
#include "server/store/holdings.h"
#include "server/work/jobs/job_end.h"
#include "server/work/jobs/result_spool.h"

#include <math.h>

static bool write_blob(Task *task, const char *key) {
    Store *store = task->workshop->store;
    Spool *spool = spool_open(store->quota, task->job.owner, &task->problem);
    if (!spool)
        return false;
    spool->flushes_early = store->blobs->flushes_files;
    bool is_kept = result_spool_write(spool, &task->run, task->workshop->hardware->threads, &task->problem) &&
                   holdings_keep(store, spool, key, &task->problem);
    spool_close(spool);
    return is_kept;
}

// While the blob store is known to be down only its probe calls it, however many results are waiting.
static bool try_storing(Task *task, int try, char key[BLOB_KEY_SIZE]) {
    // The key is new at each try, so that no attempt can overwrite another's result.
    snprintf(key, BLOB_KEY_SIZE, "%s-%d-%d", task->job.id, (int)task->job.attempt, try % 1000000);
    problem_clear(&task->problem);
    return blob_health_is_up(task->workshop->store, &task->problem) && write_blob(task, key);
}

// A failure is left in the task's `problem`.
static void store_result(Task *task, char key[BLOB_KEY_SIZE]) {
    Backoff backoff = backoff_start(task->workshop->timeout);
    for (int try = 0; !try_storing(task, try, key) && task->problem.status == 503; try++) {
        if (!task_back_off(task, &backoff)) {
            Problem cause = task->problem;
            problem_set(&task->problem, 500, "storage_failed",
                        "the result could not be stored within --job-timeout: %.800s", cause.detail);
            return;
        }
    }
}

static StoreStatus record_end(Task *task, const char *result_blob) {
    Backoff backoff = backoff_start(INFINITY);
    StoreStatus status;
    do
        status = records_finish_job(task->workshop->store->records, &task->job, result_blob);
    while (store_has_failed(status) && task_back_off(task, &backoff));
    return status;
}

bool task_save(Task *task) {
    Store *store = task->workshop->store;
    Job *job = &task->job;
    const Run *run = task->has_run ? &task->run : NULL;
    if (run && run_failure(run))
        problem_from_context(&task->problem, run_failure(run));
    char key[BLOB_KEY_SIZE];
    double began = clock_ms();
    if (!task->problem.status)
        store_result(task, key);
    const Problem *problem = task->problem.status ? &task->problem : NULL;
    if (problem && task->waiting.cancel)
        return false; // it has ended already, or will run again after the restart

    double store_ms = problem ? NAN : clock_ms() - began;
    job->status = problem ? JOB_FAILED : JOB_SUCCEEDED;
    job->outcome = outcome_text(&(Outcome){
        .fraction = problem ? task->progress.fraction : 1,
        .stage = task->progress.stage[0] ? task->progress.stage : NULL,
        .device = task->progress.device[0] ? task->progress.device : NULL,
        .queue_ms = job_queue_ms(job),
        .store_ms = store_ms,
        .run = run,
        .problem = problem,
    });
    bool is_recorded = record_end(task, problem ? NULL : key) == STORE_OK;
    if (is_recorded)
        job_report_end(store->changes, job, run, store_ms, problem);
    else if (!problem)
        records_abandon_blob(store->records, key);
    return is_recorded;
}
