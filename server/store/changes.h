// How a job's changes reach those who wait for them: waiting requests, event streams and the
// worker. A change is a hint to look at the store again; only progress, which is never stored, travels in
// it. Listeners also look again now and then unasked, so a lost change costs time and nothing else.
#pragma once

#include "server/system/id.h"

#include <stdbool.h>

#define STAGE_SIZE 32

// The numbers travel between processes, which may be of different releases.
typedef enum {
    CHANGE_QUEUED,
    CHANGE_STARTED,
    CHANGE_PROGRESS,
    CHANGE_ENDED, // succeeded, failed or canceled
    CHANGE_DELETED
} ChangeKind;

typedef struct {
    double fraction;
    char stage[STAGE_SIZE];
    char device[4]; // empty until it is chosen
} Progress;

typedef struct {
    ChangeKind kind;
    char job[ID_SIZE];
    Progress progress; // for CHANGE_PROGRESS
} Change;

// Called on any thread. It must not block, nor announce.
typedef void ChangeListener(void *user, const Change *change);

typedef struct Changes Changes;

struct Changes {
    // Tells the listener of every process that shares the store, this one included.
    void (*announce)(Changes *changes, const Change *change);
    void (*close)(Changes *changes);
    // Between these two, the changes of other processes arrive. Stopping sends what is left of this one's.
    bool (*start)(Changes *changes);
    void (*stop)(Changes *changes);
};

// For a lone server: calls `listener` directly.
Changes *changes_in_process(ChangeListener *listener, void *user);

// For a cluster. Stores that share a database hear only their own `store_id`.
Changes *changes_by_postgres(const char *url, const char *store_id, ChangeListener *listener, void *user);

void changes_announce(Changes *changes, ChangeKind kind, const char *job);
