// The database's records of jobs, files and blobs. All of the project's SQL is behind this header.
//
// A job or a file *holds* blobs, each under the id by which a request names it: a file holds its bytes,
// a job its inputs and its result. A blob lives until nothing holds it, so deleting a file never breaks a
// job that uses it.
#pragma once

#include "server/store/blobs.h"
#include "server/store/checksum.h"
#include "server/store/database/sql.h"
#include "server/system/id.h"

#define FINGERPRINT_SIZE 33
// A job that is running at this many unclean exits fails, so that it cannot take the service down for ever.
#define MAX_CRASHES 3

typedef enum {
    STORE_OK,
    STORE_NOT_FOUND,
    STORE_DUPLICATE,
    STORE_QUEUE_FULL,
    STORE_DISK_FULL, // the database has now freed its spare space, so a second try may succeed
    STORE_UNAVAILABLE
} StoreStatus;

// Whether the database failed to give an answer. "Not found" and the like are answers.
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
    char id[ID_SIZE]; // which is also the key of its blob
    int64_t size;
    int64_t expires_at;
} StoredFile;

#define STORE_BATCH 64

typedef struct {
    int count;
    char names[STORE_BATCH][BLOB_KEY_SIZE];
} NameBatch;

typedef struct Records Records;

// Takes over `database`, and creates or upgrades its tables. `retention` is in microseconds.
Records *records_open(Database *database, int64_t retention);
void records_close(Records *records);

// A random secret, made once for the store's life.
const char *records_secret(const Records *records);

#define STORE_ID_SIZE 17

// Tells this store from others, and gives nothing of the secret away.
void records_public_id(const Records *records, char id[STORE_ID_SIZE]);

// Submitting and reading. Expired jobs are never found.

// What a scheduler knows of a job before it claims it. The bits are stored, so they never change.
enum {
    JOB_SHORT_ON_CPU = 1,
    JOB_SHORT_ON_GPU = 2,
    JOB_FASTER_ON_GPU = 4,
    JOB_NEEDS_LITTLE_MEMORY = 8,
};

typedef struct {
    int64_t traits;         // the bits above
    int64_t cpu_us, gpu_us; // estimated microseconds on one core, and on a GPU
} JobCost;

// What is recorded with a new job, besides the job itself.
typedef struct {
    const char *idempotency_key; // or NULL
    const char *webhook;         // or NULL
    JobCost cost;
    const Hold *holds;
    int hold_count;
    int64_t max_queue;
} JobExtras;

// Records `job` durably, and fills in its time and its place in the queue.
// STORE_NOT_FOUND: a blob to hold has gone. STORE_DUPLICATE: the owner has used the idempotency key.
StoreStatus records_add_job(Records *records, Job *job, const JobExtras *extras);
StoreStatus records_get_job(Records *records, const char *id, Job *job);
StoreStatus records_get_job_by_key(Records *records, const char *owner, const char *idempotency_key,
                                   Job *job);

typedef struct {
    const char *owner;
    const char *status; // "" for any
    const char *type;   // "" for any
    const char *label;  // NULL for any
    int64_t before;     // only jobs before this (created_at, id)
    const char *before_id;
    int64_t limit;
} JobFilter;

// Calls `visit` for each job, newest first.
StoreStatus records_list_jobs(Records *records, const JobFilter *filter,
                              void (*visit)(void *user, const Job *job), void *user);

// STORE_NOT_FOUND if there is no such job or it has ended.
StoreStatus records_cancel_job(Records *records, const char *id, const char *outcome);
StoreStatus records_delete_job(Records *records, const char *id);

// The queue.

// The queued jobs of one owner that a scheduler treats alike. They run in the order submitted.
typedef struct {
    char owner[OWNER_SIZE];
    char device[8]; // as asked for
    int64_t crashes;
    JobCost cost; // the times are sums over the group
    int64_t count;
    int64_t oldest_created_at;
} QueueGroup;

typedef struct {
    QueueGroup *groups; // the caller frees them
    int count;
} Queue;

StoreStatus records_read_queue(Records *records, Queue *queue);

// Marks the group's oldest job as running on `worker` for `lease` microseconds. STORE_NOT_FOUND if other
// workers have taken them all.
StoreStatus records_claim_job(Records *records, const QueueGroup *group, const char *worker, int64_t lease,
                              Job *job);
StoreStatus records_renew_leases(Records *records, const char *worker, int64_t lease);
// Records the `status` and `outcome` of a claimed job, and its result's blob if it has one.
// STORE_NOT_FOUND if the job was canceled, deleted or claimed again meanwhile.
StoreStatus records_finish_job(Records *records, const Job *job, const char *result_blob);

// Calls `visit` for each job that is recorded as running on `worker`.
StoreStatus records_list_claims(Records *records, const char *worker,
                                void (*visit)(void *user, const char *job, int64_t attempt), void *user);
// Puts one of a worker's jobs back in the queue, or with NULL all of them. It does not count as a crash.
StoreStatus records_release_jobs(Records *records, const char *worker, const char *job, int64_t *released);

// Puts back the jobs whose lease ends before `time`. With a `crash_outcome`, their workers are taken to
// have crashed, and jobs that reach MAX_CRASHES fail with that outcome instead.
StoreStatus records_recover_jobs(Records *records, int64_t time, const char *crash_outcome,
                                 NameBatch *requeued, NameBatch *failed);

StoreStatus records_count_lapsed_jobs(Records *records, int64_t time, int64_t *count);

typedef struct {
    int64_t queued;
    int64_t running;
    int64_t oldest_queued_at;
} QueueState;

StoreStatus records_queue_state(Records *records, QueueState *state);

// Webhooks. A job that has one is kept for a while past its expiry, unless it is delivered or given up.

typedef struct {
    Job job;
    char *url;     // the caller frees it
    int64_t tries; // with this one
} DueWebhook;

typedef struct {
    char job[ID_SIZE];
    char owner[OWNER_SIZE];
} WebhookRef;

// Lists the webhooks that are due: at most STORE_BATCH, and of those at most `each_owner` of one owner.
StoreStatus records_due_webhooks(Records *records, int each_owner, WebhookRef due[STORE_BATCH], int *count);
// Takes a due webhook, which no other server then tries before `until`. STORE_NOT_FOUND if one was quicker.
StoreStatus records_claim_webhook(Records *records, const char *job, int64_t until, DueWebhook *webhook);
// Sets the time of the next try. With 0 there is none.
StoreStatus records_schedule_webhook(Records *records, const char *job, int64_t time);

// Files and blobs.

typedef struct {
    char key[BLOB_KEY_SIZE];
    Checksum checksum; // release 0.1.0 recorded only the size, so the hash may be empty
} BlobRecord;

// Records a blob before it is written, so that one orphaned by a crash is found and removed.
StoreStatus records_add_blob(Records *records, const char *owner, const BlobRecord *blob);
// Marks an added blob for removal, unless something holds it.
StoreStatus records_abandon_blob(Records *records, const char *key);
StoreStatus records_held_blob(Records *records, const char *holder, const char *name, BlobRecord *blob);
// Any one of the blobs that are held.
StoreStatus records_any_blob(Records *records, BlobRecord *blob);
StoreStatus records_set_blob_hash(Records *records, const BlobRecord *blob);

// The key of the blob that marks where a cluster keeps its blobs. If none is recorded yet, `mark` becomes
// it, unless `mark` is empty. Either way `mark` is set to what the database then has.
StoreStatus records_agree_on_mark(Records *records, char mark[BLOB_KEY_SIZE]);

// Records `file` durably and fills in its expiry.
StoreStatus records_add_file(Records *records, const char *owner, StoredFile *file);
StoreStatus records_get_file(Records *records, const char *owner, const char *id, StoredFile *file);
StoreStatus records_delete_file(Records *records, const char *owner, const char *id);

// Calls `visit` with the bytes that each owner's blobs and job records take.
StoreStatus records_list_usage(Records *records, void (*visit)(void *user, const char *owner, int64_t bytes),
                               void *user);

// Cleaning, a batch at a time.

StoreStatus records_expire_jobs(Records *records, NameBatch *expired);
StoreStatus records_expire_files(Records *records, NameBatch *expired);
// Lists the blobs that can be removed: those that are no longer held, and new ones that were never held and
// whose grace period ends before `time`.
StoreStatus records_unheld_blobs(Records *records, int64_t time, NameBatch *unheld);
StoreStatus records_forget_blobs(Records *records, const NameBatch *removed);
