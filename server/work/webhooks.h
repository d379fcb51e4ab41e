// Delivers ended jobs to their webhooks. One thread makes all the calls at once, so a slow receiver holds up
// no other. What is owed is in the records, so it outlives a restart, and any front end may deliver it.
#pragma once

#include "server/store/records/records.h"
#include "server/work/webhook_policy.h"

typedef struct Webhooks Webhooks;

typedef struct {
    const WebhookPolicy *policy;
    Records *records;
    // Returns the body to send, which the caller frees.
    char *(*describe)(void *user, const Job *job);
    void *user;
} WebhooksSetup;

Webhooks *webhooks_create(const WebhooksSetup *setup);
// Does nothing if webhooks are off.
void webhooks_start(Webhooks *webhooks);
// Breaks off the calls under way. They are made again after a restart.
void webhooks_stop(Webhooks *webhooks);
void webhooks_destroy(Webhooks *webhooks); // takes NULL

// Tells it that a job has ended. It never blocks.
void webhooks_wake(Webhooks *webhooks);
