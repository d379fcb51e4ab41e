// Works out a queued job's `queue_position`. Each owner has a line of jobs, and the lines take turns,
// beginning with the owner that was served longest ago. The position assumes that jobs start one at a time;
// a short job that finds a free lane starts sooner.
#pragma once

#include "server/store/database/sql.h"
#include "server/system/id.h"

typedef struct {
    char owner[OWNER_SIZE];
    int64_t length;
} QueueLine;

typedef struct {
    QueueLine *lines; // in the order of their turns
    int count;
} QueueLines;

QueueLines queue_lines_read(Sql *sql);
void queue_lines_free(QueueLines *lines);

// `rank` is the job's place in its owner's line. Both count from 1.
int64_t queue_lines_position(const QueueLines *lines, const char *owner, int64_t rank);
