#include "server/store/changes.h"

#include "api/io/allocate.h"

typedef struct {
    Changes base;
    ChangeListener *listener;
    void *user;
} LocalChanges;

static void local_announce(Changes *changes, const Change *change) {
    LocalChanges *local = (LocalChanges *)changes;
    local->listener(local->user, change);
}

static bool local_start(Changes *changes) {
    return true;
}

static void local_stop(Changes *changes) {
}

static void local_close(Changes *changes) {
    free(changes);
}

Changes *changes_in_process(ChangeListener *listener, void *user) {
    LocalChanges *local = allocate(sizeof *local);
    *local = (LocalChanges){{local_announce, local_close, local_start, local_stop}, listener, user};
    return &local->base;
}

void changes_announce(Changes *changes, ChangeKind kind, const char *job) {
    Change change = {.kind = kind};
    snprintf(change.job, sizeof change.job, "%s", job);
    changes->announce(changes, &change);
}
