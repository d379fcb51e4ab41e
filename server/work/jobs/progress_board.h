// The latest progress of the running jobs, on this server or any other. Progress is never stored.
#pragma once

#include "server/store/changes.h"
#include "server/store/records/records.h"

typedef struct ProgressBoard ProgressBoard;

ProgressBoard *progress_board_create(void);
void progress_board_destroy(ProgressBoard *board);

void progress_board_note(ProgressBoard *board, const Change *change);

// Fills in `progress` and returns it. Returns NULL if the job is not running, or has not reported yet.
const Progress *progress_board_find(ProgressBoard *board, const Job *job, Progress *progress);

// Counts the changes that can alter a job's place in the queue.
unsigned progress_board_queue_moves(const ProgressBoard *board);
