// The route of a job's result in a format: from the store as it is, from the cache, or from a write.
#pragma once

#include "server/routes/job_view.h"
#include "server/work/writes.h"

typedef struct {
    JobViewer viewer;
    Store *store;
    Writes *writes;
    Pool *verifiers, *fetchers;
} ResultRoutes;

Step job_result;
