// The routes that tell about the server itself.
#pragma once

#include "api/request/request.h"
#include "server/http/reply.h"
#include "server/store/store.h"
#include "server/work/budget.h"

typedef struct {
    const char *types, *openapi; // documents that never change
    const Hardware *hardware;
    Store *store;
    Budget *budget;
    const atomic_bool *is_draining;
    Pool *monitors;
} AboutRoutes;

Step serve_types, serve_openapi, serve_health, serve_ready, serve_metrics;
