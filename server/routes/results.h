// The routes of a job's result in a format, and of its tiles: from the store as it is, from the cache, or
// from a write.
#pragma once

#include "server/routes/job_view.h"
#include "server/work/writes/writes.h"

typedef struct {
    JobViewer viewer;
    Store *store;
    Writes *writes;
    Pool *verifiers, *fetchers;
} ResultRoutes;

Step job_result, job_tile;
