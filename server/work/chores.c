#include "server/work/chores.h"

#include "api/io/allocate.h"
#include "server/store/blob_health.h"
#include "server/store/holdings.h"
#include "server/system/clock.h"
#include "server/system/pool.h"
#include "server/work/jobs/recovery.h"

#define INTERVAL_SECONDS 1
#define CHORE_COUNT 4

typedef struct {
    void (*run)(Chores *chores);
    Chores *chores;
    atomic_bool is_running;
} Chore;

struct Chores {
    ChoresSetup setup;
    Pool *pool;
    Chore list[CHORE_COUNT];
    double due_at;
    LeaseWatch lease_watch;
};

static void clean(Chores *chores) {
    Store *store = chores->setup.store;
    if (!chores->setup.cleans)
        return;
    NameBatch expired;
    while (records_expire_jobs(store->records, &expired) == STORE_OK && expired.count > 0)
        for (int i = 0; i < expired.count; i++)
            changes_announce(store->changes, CHANGE_DELETED, expired.names[i]);
    while (records_expire_files(store->records, &expired) == STORE_OK && expired.count > 0)
        continue;
    holdings_sweep(store, clock_now());
}

static void watch_leases(Chores *chores) {
    if (chores->setup.lease > 0)
        lease_watch_check(&chores->lease_watch, chores->setup.store, chores->setup.lease);
}

static void probe_blobs(Chores *chores) {
    blob_health_probe(chores->setup.store);
}

// This is how a server learns what the others of its cluster have stored and removed.
static void refresh_quota(Chores *chores) {
    quota_refresh(chores->setup.store->quota);
}

Chores *chores_create(const ChoresSetup *setup) {
    Chores *chores = allocate(sizeof *chores);
    *chores = (Chores){
        .setup = *setup,
        .pool = pool_create("chores", CHORE_COUNT),
        .list = {{clean, chores}, {watch_leases, chores}, {probe_blobs, chores}, {refresh_quota, chores}},
    };
    return chores;
}

void chores_destroy(Chores *chores) {
    if (chores)
        pool_destroy(chores->pool);
    free(chores);
}

static void run_chore(void *argument) {
    Chore *chore = argument;
    chore->run(chore->chores);
    chore->is_running = false;
}

void chores_tick(Chores *chores) {
    if (clock_steady() < chores->due_at)
        return;
    chores->due_at = clock_steady() + INTERVAL_SECONDS;
    for (Chore *chore = chores->list; chore < chores->list + CHORE_COUNT; chore++)
        if (!atomic_exchange(&chore->is_running, true))
            pool_add(chores->pool, run_chore, chore);
}
