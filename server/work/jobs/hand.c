#include "server/work/jobs/hand.h"

#include "server/work/jobs/offers.h"

#include <stdio.h>

void hand_open(Hand *hand) {
    pthread_mutex_init(&hand->mutex, NULL);
    TAILQ_INIT(&hand->tasks);
}

void hand_add(Hand *hand, Task *task) {
    pthread_mutex_lock(&hand->mutex);
    TAILQ_INSERT_TAIL(&hand->tasks, task, link);
    if (hand->cancels_all)
        task_cancel(task);
    pthread_mutex_unlock(&hand->mutex);
}

void hand_remove(Hand *hand, Task *task) {
    pthread_mutex_lock(&hand->mutex);
    TAILQ_REMOVE(&hand->tasks, task, link);
    pthread_mutex_unlock(&hand->mutex);
}

HandState hand_state(Hand *hand) {
    HandState state = {0};
    pthread_mutex_lock(&hand->mutex);
    const Task *task;
    TAILQ_FOREACH (task, &hand->tasks, link) {
        state.count++;
        state.has_job_that_runs_alone |= must_run_alone(task->job.crashes);
    }
    pthread_mutex_unlock(&hand->mutex);
    return state;
}

void hand_cancel(Hand *hand, const char *job) {
    pthread_mutex_lock(&hand->mutex);
    Task *task;
    TAILQ_FOREACH (task, &hand->tasks, link)
        if (hand->cancels_all || strcmp(task->job.id, job) == 0)
            task_cancel(task);
    pthread_mutex_unlock(&hand->mutex);
}

void hand_cancel_all(Hand *hand) {
    pthread_mutex_lock(&hand->mutex);
    hand->cancels_all = true;
    pthread_mutex_unlock(&hand->mutex);
    hand_cancel(hand, "");
}

// With the mutex held. Returns NULL if the attempt is not in hand.
static Task *find_attempt(Hand *hand, const char *job, int64_t attempt) {
    Task *task;
    TAILQ_FOREACH (task, &hand->tasks, link)
        if (strcmp(task->job.id, job) == 0 && task->job.attempt == attempt)
            break;
    return task;
}

static void confirm_claim(void *user, const char *job, int64_t attempt) {
    Hand *hand = user;
    pthread_mutex_lock(&hand->mutex);
    Task *task = find_attempt(hand, job, attempt);
    if (task)
        task->is_unconfirmed = false;
    pthread_mutex_unlock(&hand->mutex);
}

// Only tasks that were in hand before the query are judged by it, since it may miss a later claim.
void hand_drop_lost_jobs(Hand *hand, Records *records, const char *worker) {
    Task *task;
    pthread_mutex_lock(&hand->mutex);
    bool is_empty = TAILQ_EMPTY(&hand->tasks);
    TAILQ_FOREACH (task, &hand->tasks, link)
        task->is_unconfirmed = true;
    pthread_mutex_unlock(&hand->mutex);
    if (is_empty || records_list_claims(records, worker, confirm_claim, hand) != STORE_OK)
        return;
    pthread_mutex_lock(&hand->mutex);
    TAILQ_FOREACH (task, &hand->tasks, link)
        if (task->is_unconfirmed)
            task_cancel(task);
    pthread_mutex_unlock(&hand->mutex);
}

typedef struct {
    Hand *hand;
    NameBatch *strays;
} StraySearch;

static void note_if_stray(void *user, const char *job, int64_t attempt) {
    StraySearch *search = user;
    NameBatch *strays = search->strays;
    pthread_mutex_lock(&search->hand->mutex);
    if (!find_attempt(search->hand, job, attempt) && strays->count < STORE_BATCH)
        snprintf(strays->names[strays->count++], BLOB_KEY_SIZE, "%s", job);
    pthread_mutex_unlock(&search->hand->mutex);
}

StoreStatus hand_find_strays(Hand *hand, Records *records, const char *worker, NameBatch *strays) {
    strays->count = 0;
    return records_list_claims(records, worker, note_if_stray, &(StraySearch){hand, strays});
}
