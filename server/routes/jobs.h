// The routes that read, list, cancel and delete jobs.
#pragma once

#include "server/routes/job_view.h"
#include "server/store/store.h"

typedef struct {
    JobViewer viewer;
    Store *store;
    Pool *committers;
    Pool *listers;
} JobRoutes;

Step job_get, job_cancel, job_delete; // jobs.c
Step job_list;                        // job_list.c
