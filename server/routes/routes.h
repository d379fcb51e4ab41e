// The router. Each group of routes has a struct of the parts of the service that it uses, and a request is
// handed only its own group's, as `exchange->parts`.
#pragma once

#include "server/routes/about.h"
#include "server/routes/events.h"
#include "server/routes/files.h"
#include "server/routes/jobs.h"
#include "server/routes/playground.h"
#include "server/routes/results.h"
#include "server/routes/submit.h"

typedef struct {
    const Access *access;
    bool serves_api; // a worker answers only the routes that monitor it

    JobRoutes jobs;
    JobViewer events;
    SubmitRoutes submit;
    ResultRoutes results;
    FileRoutes files;
    AboutRoutes about;
    PageRoutes pages;
} Router;

// Checks a request's origin and credentials, and sets its route going. `user` is the Router.
void route_request(const void *user, Exchange *exchange);
