// The record of jobs, files and blobs. All of the project's SQL is behind this header.
//
// A job or a file *holds* blobs, each under the id by which a request names it: a file holds its bytes,
// a job its inputs and its result. A blob lives until nothing holds it, so deleting a file never breaks a
// job that uses it.
#pragma once

#include "server/blobs.h"
#include "server/id.h"
#include "server/sql.h"

// An owner is derived from an API key, and is empty on a server without keys.
#define OWNER_SIZE 33
#define FINGERPRINT_SIZE 33
// A job that is running at this many unclean exits fails, so that it cannot take the service down for ever.
#define MAX_CRASHES 3

typedef enum {
    STORE_OK,
    STORE_NOT_FOUND,
    STORE_DUPLICATE,
    STORE_QUEUE_FULL,
    STORE_DISK_FULL, // the database then frees its spare space, so what ends or removes things tries again
    STORE_UNAVAILABLE
} StoreStatus;

// Whether the database failed, as against giving an answer.
static inline bool store_has_failed(StoreStatus status) {
    return status == STORE_DISK_FULL || status == STORE_UNAVAILABLE;
}

typedef enum {
    JOB_QUEUED,
    JOB_RUNNING,
    JOB_SUCCEEDED,
    JOB_FAILED,
    JOB_CANCELED,
    JOB_STATUS_COUNT
} JobStatus;

extern const char *const job_status_names[]; // ends with NULL

// Owns its text; free it with job_clear. A time of 0 has not come yet.
typedef struct {
    char id[ID_SIZE];
    char owner[OWNER_SIZE];
    char *type;
    char *label;                        // or NULL
    char *params;                       // JSON
    char *device;                       // as asked for
    char *outcome;                      // JSON: the keys of the job's document that its end decides; or NULL
    char fingerprint[FINGERPRINT_SIZE]; // of the request, if it had an idempotency key
    JobStatus status;
    int64_t queue_position; // from 1; 0 unless queued
    int64_t attempt;
    int64_t crashes;
    int64_t created_at;
    int64_t started_at;
    int64_t finished_at;
    int64_t expires_at;
} Job;

void job_clear(Job *job);

static inline bool job_has_ended(const Job *job) {
    return job->status >= JOB_SUCCEEDED;
}

typedef struct {
    char name[ID_SIZE];
    char blob[BLOB_KEY_SIZE];
    bool is_new_file; // also record the blob as a file with the id `name`
} Hold;

typedef struct {
    char id[ID_SIZE];
    char blob[BLOB_KEY_SIZE];
    int64_t size;
    int64_t expires_at;
} StoredFile;

#define STORE_BATCH 64

typedef struct {
    int count;
    char names[STORE_BATCH][BLOB_KEY_SIZE];
} NameBatch;

typedef struct Store Store;

// Takes over `database`, and creates or upgrades its tables. `retention` is in microseconds.
Store *store_open(Database *database, int64_t retention);
void store_close(Store *store);

// A random secret, made once for the store's life.
const char *store_secret(const Store *store);

#define STORE_ID_SIZE 17

// Tells this store from others, and gives nothing of the secret away.
void store_public_id(const Store *store, char id[STORE_ID_SIZE]);

// Submitting and reading. Expired jobs are never found.

// Records `job` durably, filling in its time and position. STORE_NOT_FOUND: a blob to hold has gone.
// STORE_DUPLICATE: the owner has used `idempotency_key`, which may be NULL.
StoreStatus store_add_job(Store *store, Job *job, const char *idempotency_key, const Hold *holds,
                          int hold_count, int64_t max_queue);
StoreStatus store_get_job(Store *store, const char *id, Job *job);
StoreStatus store_get_job_by_key(Store *store, const char *owner, const char *idempotency_key, Job *job);

typedef struct {
    const char *owner;
    const char *status; // "" for any
    const char *type;   // "" for any
    int64_t before;     // only jobs before this (created_at, id)
    const char *before_id;
    int64_t limit;
} JobFilter;

// Calls `visit` for each job, newest first.
StoreStatus store_list_jobs(Store *store, const JobFilter *filter, void (*visit)(void *user, const Job *job),
                            void *user);

// STORE_NOT_FOUND if there is no such job or it has ended.
StoreStatus store_cancel_job(Store *store, const char *id, const char *outcome);
StoreStatus store_delete_job(Store *store, const char *id);

// Working. Owners take turns, and each one's jobs run in the order submitted.

StoreStatus store_peek_job(Store *store, Job *job);
// Marks the next job as running on `worker` for `lease` microseconds. STORE_NOT_FOUND if none is queued.
StoreStatus store_claim_job(Store *store, const char *worker, int64_t lease, bool takes_gpu_jobs, Job *job);
StoreStatus store_renew_leases(Store *store, const char *worker, int64_t lease);
// Records the `status` and `outcome` of a claimed job, and its result's blob if it has one.
// STORE_NOT_FOUND if the job was canceled, deleted or claimed again meanwhile.
StoreStatus store_finish_job(Store *store, const Job *job, const char *result_blob);
// Puts a worker's jobs back in the queue, with nothing held against them.
StoreStatus store_release_jobs(Store *store, const char *worker, int64_t *released);

// Puts back the jobs whose lease ends before `time`. With a `crash_outcome`, their workers are taken to
// have crashed, and jobs that reach MAX_CRASHES fail with that outcome instead.
StoreStatus store_recover_jobs(Store *store, int64_t time, const char *crash_outcome, NameBatch *requeued,
                               NameBatch *failed);

StoreStatus store_count_lapsed_jobs(Store *store, int64_t time, int64_t *count);

typedef struct {
    int64_t queued;
    int64_t running;
    int64_t oldest_queued_at;
} QueueState;

StoreStatus store_queue_state(Store *store, QueueState *state);

// Files and blobs.

// Records a blob before it is written, so that one orphaned by a crash is found and removed.
StoreStatus store_add_blob(Store *store, const char *key, const char *owner, int64_t size);
// Marks an added blob for removal, unless something holds it.
StoreStatus store_abandon_blob(Store *store, const char *key);
StoreStatus store_held_blob(Store *store, const char *holder, const char *name, char key[BLOB_KEY_SIZE]);

// Records `file` durably and fills in its expiry.
StoreStatus store_add_file(Store *store, const char *owner, StoredFile *file);
StoreStatus store_get_file(Store *store, const char *owner, const char *id, StoredFile *file);
StoreStatus store_delete_file(Store *store, const char *owner, const char *id);

// Bytes of blobs and job records: everyone's, and those of `owner`.
StoreStatus store_usage(Store *store, const char *owner, int64_t *total, int64_t *owned);

// Cleaning, a batch at a time.

StoreStatus store_expire_jobs(Store *store, NameBatch *expired);
StoreStatus store_expire_files(Store *store, NameBatch *expired);
// Blobs that nothing holds or can hold again, counting those added and still unheld at `time`.
StoreStatus store_unheld_blobs(Store *store, int64_t time, NameBatch *unheld);
StoreStatus store_forget_blobs(Store *store, const NameBatch *removed);
