#include "server/store/holdings.h"

#include "server/store/blob_health.h"
#include "server/store/problems.h"
#include "server/system/log.h"
#include "server/system/metrics.h"

#include <unistd.h>

static bool blob_problem(Store *store, const char *action, const BlobFailure *failure, Problem *problem) {
    blob_health_doubt(store, failure);
    if (failure->kind == BLOB_STORE_FULL)
        return disk_full_problem(problem);
    return problem_set(problem, 503, "store_unavailable", "the server cannot %s its storage: %s", action,
                       failure->reason);
}

bool holdings_keep(Store *store, Spool *spool, const char *key, Problem *problem) {
    BlobRecord blob = {0};
    int64_t set_back_to = checksum_set_back(spool->file);
    if (!spool_checksum(spool, &blob.checksum, problem))
        return false;
    snprintf(blob.key, sizeof blob.key, "%s", key);
    StoreStatus status = records_add_blob(store->records, spool->owner, &blob);
    if (status != STORE_OK)
        return store_problem(problem, status);
    spool_give_up_room(spool);
    quota_refresh(store->quota);

    BlobFailure failure;
    if (store->blobs->put(store->blobs, key, spool->file, spool->path, &failure)) {
        checksum_trust(spool->file, &blob.checksum, set_back_to);
        return true;
    }
    records_abandon_blob(store->records, key);
    return blob_problem(store, "write to", &failure, problem);
}

static bool find_record(Store *store, const char *holder, const char *name, BlobRecord *blob,
                        Problem *problem) {
    StoreStatus status = records_held_blob(store->records, holder, name, blob);
    if (status == STORE_NOT_FOUND)
        return problem_set(problem, 404, "not_found", "the stored data has been removed");
    return status == STORE_OK || store_problem(problem, status);
}

// An upload's blob has the upload's id for its key. A result's key has more.
static bool is_result(const BlobRecord *blob) {
    return !id_is_valid(blob->key);
}

static bool report_damage(const BlobRecord *blob, const char *how, Problem *problem) {
    const char *kind = is_result(blob) ? "result" : "upload";
    metrics_add(METRIC_DAMAGED, 1, "kind=\"%s\"", kind);
    log_event("error", "damaged", json_pack("{ss ss ss}", "kind", kind, "blob", blob->key, "how", how));
    return problem_set(problem, 500, "damaged", "the stored %s %.24s is damaged: %s; %s", kind, blob->key,
                       how, is_result(blob) ? "submit its job again" : "upload it again");
}

static bool matches_own_digest(int file) {
    Mapping mapping;
    Result result;
    ResultLabel label;
    char digest[DIGEST_SIZE] = "";
    bool is_readable =
        mapping_open(&mapping, file) && safetensors_read(mapping.bytes, mapping.size, &result, &label);
    if (is_readable)
        result_digest(&result, digest);
    mapping_close(&mapping);
    return is_readable && strcmp(digest, label.digest) == 0;
}

// Release 0.1.0 recorded no hash, so its blobs are checked by their size and, for results, the digest in
// their header. The hash is recorded then, for next time.
static bool adopt_hash(Store *store, BlobRecord *blob, int file) {
    Checksum found;
    if (!checksum_of_file(file, &found) || found.size != blob->checksum.size ||
        (is_result(blob) && !matches_own_digest(file)))
        return false;
    blob->checksum = found;
    records_set_blob_hash(store->records, blob);
    return true;
}

static bool is_whole(Store *store, BlobRecord *blob, int file) {
    return blob->checksum.hash[0] ? checksum_matches(file, &blob->checksum) : adopt_hash(store, blob, file);
}

int holdings_open(Store *store, const char *holder, const char *name, BlobRecord *blob, Problem *problem) {
    BlobRecord unwanted;
    blob = blob ? blob : &unwanted;
    if (!find_record(store, holder, name, blob, problem))
        return -1;
    BlobFailure failure;
    int file = store->blobs->open(store->blobs, blob->key, &failure);
    if (file >= 0 && is_whole(store, blob, file))
        return file;

    if (file >= 0) {
        close(file);
        report_damage(blob, "its bytes are not those that were stored", problem);
    } else if (failure.kind != BLOB_MISSING) {
        blob_problem(store, "read from", &failure, problem);
    } else if (find_record(store, holder, name, blob, problem)) { // so it was not deleted just now
        report_damage(blob, "it is missing from the storage", problem);
    }
    return -1;
}

bool holdings_find(Store *store, const char *holder, const char *name, BlobRecord *blob, Problem *problem) {
    if (!find_record(store, holder, name, blob, problem))
        return false;
    if (blob->checksum.hash[0])
        return true;
    int file = holdings_open(store, holder, name, blob, problem);
    if (file >= 0)
        close(file);
    return file >= 0;
}

// Returns whether there may be more to remove.
static bool sweep_batch(Store *store, int64_t time) {
    NameBatch unheld;
    if (store->blob_health.is_down || records_unheld_blobs(store->records, time, &unheld) != STORE_OK)
        return false;
    NameBatch removed = {0};
    for (int i = 0; i < unheld.count && !store->blob_health.is_down; i++) {
        BlobFailure failure;
        if (store->blobs->remove(store->blobs, unheld.names[i], &failure))
            memcpy(removed.names[removed.count++], unheld.names[i], BLOB_KEY_SIZE);
        else
            blob_health_doubt(store, &failure);
    }
    return removed.count > 0 && records_forget_blobs(store->records, &removed) == STORE_OK &&
           unheld.count == STORE_BATCH;
}

void holdings_sweep(Store *store, int64_t time) {
    pthread_mutex_lock(&store->sweep_mutex);
    while (sweep_batch(store, time))
        continue;
    pthread_mutex_unlock(&store->sweep_mutex);
    quota_refresh(store->quota);
}

static int open_input(InputSource *base, ReferenceKind kind, const char *name, char why[INPUT_WHY_SIZE]) {
    HeldSource *source = (HeldSource *)base;
    int file = holdings_open(source->store, source->job, name, NULL, &source->problem);
    if (file < 0)
        snprintf(why, INPUT_WHY_SIZE, "cannot be read: %.300s", source->problem.detail);
    return file;
}

HeldSource held_source(Store *store, const char *job) {
    return (HeldSource){.base = {open_input}, .store = store, .job = job};
}

bool held_source_blame(const HeldSource *source, Problem *problem) {
    const Problem *cause = &source->problem;
    return cause->status >= 500 && problem_set(problem, cause->status, cause->code, "%s", cause->detail);
}
