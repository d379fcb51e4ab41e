#include "server/store/blob_health.h"

#include "kernels/math/math.h"
#include "server/store/spool.h"
#include "server/system/clock.h"
#include "server/system/log.h"

#include <unistd.h>

#define LONGEST_PAUSE_SECONDS 4
#define NOTE_TEXT "Sprawl keeps uploads and results here.\n"

static void make_key(const char *prefix, char key[BLOB_KEY_SIZE]) {
    char id[ID_SIZE];
    id_make(id);
    snprintf(key, BLOB_KEY_SIZE, "%s-%s", prefix, id);
}

// Stores a small blob that the records know nothing of.
static bool put_note(Store *store, const char *key, BlobFailure *failure) {
    Problem problem = {0};
    Spool *spool = spool_open(store->quota, NULL, &problem);
    bool is_written = spool && spool_write(spool, NOTE_TEXT, strlen(NOTE_TEXT), &problem);
    if (!is_written)
        blob_fail(failure, problem.status == 507 ? BLOB_STORE_FULL : BLOB_STORE_FAILING, "%s",
                  problem.detail);
    bool is_stored = is_written && store->blobs->put(store->blobs, key, spool->file, spool->path, failure);
    spool_close(spool);
    return is_stored;
}

static bool can_open(Store *store, const char *key, BlobFailure *failure) {
    int file = store->blobs->open(store->blobs, key, failure);
    if (file >= 0)
        close(file);
    return file >= 0;
}

// A store that is merely full still serves results, and lets them be deleted.
static bool passes_probe(Store *store, BlobFailure *failure) {
    char key[BLOB_KEY_SIZE];
    make_key("probe", key);
    if (!put_note(store, key, failure))
        return failure->kind == BLOB_STORE_FULL;
    bool is_readable = can_open(store, key, failure);
    store->blobs->remove(store->blobs, key, &(BlobFailure){0});
    return is_readable;
}

void blob_health_doubt(Store *store, const BlobFailure *failure) {
    if (failure->kind == BLOB_STORE_FAILING)
        store->blob_health.is_in_doubt = true;
}

void blob_health_probe(Store *store) {
    BlobHealth *health = &store->blob_health;
    if (health->is_down ? clock_steady() < health->next_probe_at : !health->is_in_doubt)
        return;
    health->is_in_doubt = false;
    BlobFailure failure = {0};
    bool is_down = !passes_probe(store, &failure);
    health->pause = is_down ? CLAMP(2 * health->pause, 1, LONGEST_PAUSE_SECONDS) : 0;
    health->next_probe_at = clock_steady() + health->pause;

    pthread_mutex_lock(&health->mutex);
    memcpy(health->reason, failure.reason, sizeof health->reason);
    pthread_mutex_unlock(&health->mutex);
    if (is_down && !health->is_down)
        log_message("error", "blobs_down", "%s", failure.reason);
    if (!is_down && health->is_down)
        log_event("info", "blobs_up", NULL);
    health->is_down = is_down;
}

bool blob_health_is_up(Store *store, Problem *problem) {
    BlobHealth *health = &store->blob_health;
    if (!health->is_down)
        return true;
    pthread_mutex_lock(&health->mutex);
    problem_set(problem, 503, "store_unavailable", "the blob store is failing: %s", health->reason);
    pthread_mutex_unlock(&health->mutex);
    return false;
}

static bool refuse_place(const char *place, const BlobFailure *failure) {
    if (failure->kind == BLOB_MISSING)
        log_message(
            "error", "start",
            "--blobs %s is not where this database's other servers keep their blobs; give every "
            "server the same --blobs. If the cluster has moved here, run: UPDATE store SET blobs_mark = ''",
            place);
    else
        log_message("error", "start", "cannot use --blobs %s: %s", place, failure->reason);
    return false;
}

// Leaves a mark, unless another server does so first. Either way `mark` gets the key that the database has
// recorded.
static bool leave_mark(Store *store, char mark[BLOB_KEY_SIZE], BlobFailure *failure) {
    char own[BLOB_KEY_SIZE];
    make_key("mark", own);
    if (!put_note(store, own, failure))
        return false;
    memcpy(mark, own, BLOB_KEY_SIZE);
    if (records_agree_on_mark(store->records, mark) != STORE_OK)
        return blob_fail(failure, BLOB_STORE_FAILING, "the database does not answer");
    if (strcmp(mark, own) != 0)
        store->blobs->remove(store->blobs, own, &(BlobFailure){0});
    return true;
}

static bool has_held_blob(Store *store) {
    BlobRecord sample;
    return records_any_blob(store->records, &sample) == STORE_OK &&
           can_open(store, sample.key, &(BlobFailure){0});
}

bool blob_health_check_mark(Store *store, const char *place) {
    char mark[BLOB_KEY_SIZE] = "";
    BlobFailure failure = {0};
    if (records_agree_on_mark(store->records, mark) != STORE_OK)
        return false;
    if (!mark[0] && !leave_mark(store, mark, &failure))
        return refuse_place(place, &failure);
    if (can_open(store, mark, &failure))
        return true;
    // A bucket's rule for old objects may have removed the mark. One of the cluster's blobs shows the place
    // just as well.
    bool is_marked_again =
        failure.kind == BLOB_MISSING && has_held_blob(store) && put_note(store, mark, &failure);
    return is_marked_again || refuse_place(place, &failure);
}
