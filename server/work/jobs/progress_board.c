#include "server/work/jobs/progress_board.h"

#include "api/io/allocate.h"

#include <pthread.h>
#include <stdatomic.h>

#define MAX_JOBS 1024

struct ProgressBoard {
    atomic_uint queue_moves;
    pthread_mutex_t mutex; // guards the rest
    Change latest[MAX_JOBS];
    int count;
    unsigned evictions;
};

ProgressBoard *progress_board_create(void) {
    ProgressBoard *board = allocate(sizeof *board);
    pthread_mutex_init(&board->mutex, NULL);
    return board;
}

void progress_board_destroy(ProgressBoard *board) {
    free(board);
}

static Change *find_job(ProgressBoard *board, const char *job) {
    for (Change *entry = board->latest; entry < board->latest + board->count; entry++)
        if (strcmp(entry->job, job) == 0)
            return entry;
    return NULL;
}

// If the news of a job's end is lost its entry stays, so a full board gives up its entries in turn.
static Change *new_entry(ProgressBoard *board) {
    return board->count < MAX_JOBS ? &board->latest[board->count++]
                                   : &board->latest[board->evictions++ % MAX_JOBS];
}

void progress_board_note(ProgressBoard *board, const Change *change) {
    if (change->kind != CHANGE_PROGRESS)
        board->queue_moves++;
    pthread_mutex_lock(&board->mutex);
    Change *entry = find_job(board, change->job);
    if (change->kind == CHANGE_PROGRESS)
        *(entry ? entry : new_entry(board)) = *change;
    else if (entry)
        *entry = board->latest[--board->count];
    pthread_mutex_unlock(&board->mutex);
}

const Progress *progress_board_find(ProgressBoard *board, const Job *job, Progress *progress) {
    if (job->status != JOB_RUNNING)
        return NULL;
    pthread_mutex_lock(&board->mutex);
    const Change *entry = find_job(board, job->id);
    if (entry)
        *progress = entry->progress;
    pthread_mutex_unlock(&board->mutex);
    return entry ? progress : NULL;
}

unsigned progress_board_queue_moves(const ProgressBoard *board) {
    return board->queue_moves;
}
