// The route that submits a job: it parses and checks the request, keeps its inputs, commits, and answers.
#pragma once

#include "api/request/request.h"
#include "server/routes/job_view.h"
#include "server/store/store.h"
#include "server/work/budget.h"
#include "server/work/webhook_policy.h"

typedef struct {
    JobViewer viewer;
    Store *store;
    Budget *budget;
    const Hardware *hardware;
    const WebhookPolicy *webhook_policy;
    Pool *committers, *parsers;
    const atomic_bool *is_draining;
    int64_t max_queue;
    bool runs_jobs, is_in_cluster;
} SubmitRoutes;

Step submit_begin; // sees the headers, before the body
