#include "server/store/quota.h"

#include "api/io/allocate.h"
#include "kernels/math/math.h"
#include "server/store/problems.h"
#include "server/system/machine.h"

#include <pthread.h>

// Left free on the disk, so that the database can go on recording what happens.
#define DISK_HEADROOM ((int64_t)8 << 20)
#define MAX_CACHE ((int64_t)16 << 30)

typedef struct {
    char owner[OWNER_SIZE];
    int64_t bytes;
} Account;

// Bytes by owner. There are as few owners as API keys.
typedef struct {
    Account *accounts;
    int count;
    int64_t total;
} Ledger;

struct Quota {
    QuotaSetup setup;

    pthread_mutex_t mutex; // guards these three
    Ledger stored;         // as the database last said
    Ledger incoming;       // set aside for uploads and results that it does not count yet
    int64_t format_bytes;  // set aside for formats being written

    pthread_mutex_t refresh_mutex; // held across SQL, so never taken by an event thread
    _Atomic uint64_t refreshes_wanted;
    uint64_t refreshes_done;
};

static Account *ledger_account(Ledger *ledger, const char *owner) {
    for (Account *account = ledger->accounts; account < ledger->accounts + ledger->count; account++)
        if (strcmp(account->owner, owner) == 0)
            return account;
    return NULL;
}

static int64_t ledger_bytes(Ledger *ledger, const char *owner) {
    const Account *account = ledger_account(ledger, owner);
    return account ? account->bytes : 0;
}

static void ledger_open_account(void *user, const char *owner, int64_t bytes) {
    Ledger *ledger = user;
    ledger->accounts = reallocate(ledger->accounts, (size_t)(ledger->count + 1) * sizeof(Account));
    Account *account = &ledger->accounts[ledger->count++];
    snprintf(account->owner, sizeof account->owner, "%s", owner);
    account->bytes = bytes;
    ledger->total += bytes;
}

static void ledger_add(Ledger *ledger, const char *owner, int64_t bytes) {
    Account *account = ledger_account(ledger, owner);
    if (!account) {
        ledger_open_account(ledger, owner, bytes);
        return;
    }
    account->bytes += bytes;
    ledger->total += bytes;
}

static StoreStatus read_totals(Quota *quota) {
    Ledger fresh = {0};
    StoreStatus status = records_list_usage(quota->setup.records, ledger_open_account, &fresh);
    if (status != STORE_OK) {
        free(fresh.accounts);
        return status;
    }
    pthread_mutex_lock(&quota->mutex);
    free(quota->stored.accounts);
    quota->stored = fresh;
    pthread_mutex_unlock(&quota->mutex);
    return STORE_OK;
}

// Callers that queue on the mutex during one reading are all served by the next.
StoreStatus quota_refresh(Quota *quota) {
    uint64_t mine = ++quota->refreshes_wanted;
    StoreStatus status = STORE_OK;
    pthread_mutex_lock(&quota->refresh_mutex);
    if (quota->refreshes_done < mine) {
        quota->refreshes_done = quota->refreshes_wanted;
        status = read_totals(quota);
    }
    pthread_mutex_unlock(&quota->refresh_mutex);
    return status;
}

Quota *quota_create(const QuotaSetup *setup) {
    Quota *quota = allocate(sizeof *quota);
    quota->setup = *setup;
    pthread_mutex_init(&quota->mutex, NULL);
    pthread_mutex_init(&quota->refresh_mutex, NULL);
    quota_refresh(quota);
    if (setup->limit == 0)
        quota->setup.limit = (machine_free_disk(setup->disk) + quota->stored.total) / 5 * 4;
    return quota;
}

void quota_destroy(Quota *quota) {
    if (!quota)
        return;
    free(quota->stored.accounts);
    free(quota->incoming.accounts);
    free(quota);
}

int64_t quota_limit(const Quota *quota) {
    return quota->setup.limit;
}

int64_t quota_used(Quota *quota) {
    pthread_mutex_lock(&quota->mutex);
    int64_t used = quota->stored.total;
    pthread_mutex_unlock(&quota->mutex);
    return used;
}

const char *quota_scratch_folder(const Quota *quota) {
    return quota->setup.scratch_folder;
}

static void trim_cache(Quota *quota, int64_t wanted) {
    int64_t limit = quota->setup.limit, share = MIN(limit / 2, MAX_CACHE);
    int64_t unused = limit - quota->stored.total - quota->incoming.total - quota->format_bytes;
    cache_trim(quota->setup.cache, MIN(share, unused - wanted));
}

static bool make_room_on_disk(Quota *quota, int64_t bytes) {
    const QuotaSetup *setup = &quota->setup;
    int64_t lacking = bytes + DISK_HEADROOM - machine_free_disk(setup->scratch_folder);
    if (lacking <= 0)
        return true;
    cache_trim(setup->cache, cache_bytes(setup->cache) - lacking);
    return machine_free_disk(setup->scratch_folder) >= bytes + DISK_HEADROOM;
}

static bool fits(int64_t bytes, const char *whose, int64_t used, int64_t limit, Problem *problem) {
    return bytes <= limit - used ||
           problem_set(problem, 507, "storage_full",
                       "%lld more bytes do not fit: %s %lld of the %lld that --max-storage allows; delete "
                       "jobs or files, or wait for them to expire",
                       (long long)bytes, whose, (long long)used, (long long)limit);
}

// A format may be written even when results fill the storage, so that they can be fetched and then deleted.
static bool is_within_limits(Quota *quota, const char *owner, int64_t bytes, Problem *problem) {
    int64_t limit = quota->setup.limit;
    if (!owner)
        return fits(bytes, "formats being written take", quota->format_bytes, limit, problem);
    int64_t owned = ledger_bytes(&quota->stored, owner) + ledger_bytes(&quota->incoming, owner);
    return (!quota->setup.is_shared || fits(bytes, "this key uses", owned, limit / 2, problem)) &&
           fits(bytes, "the server uses", quota->stored.total + quota->incoming.total, limit, problem);
}

static bool make_room(Quota *quota, const char *owner, int64_t bytes, Problem *problem) {
    if (!is_within_limits(quota, owner, bytes, problem))
        return false;
    trim_cache(quota, bytes);
    return make_room_on_disk(quota, bytes) || disk_full_problem(problem);
}

static void set_aside(Quota *quota, const char *owner, int64_t bytes) {
    if (owner)
        ledger_add(&quota->incoming, owner, bytes);
    else
        quota->format_bytes += bytes;
}

bool quota_has_room(Quota *quota, const char *owner, int64_t bytes, Problem *problem) {
    pthread_mutex_lock(&quota->mutex);
    bool has_room = make_room(quota, owner, bytes, problem);
    pthread_mutex_unlock(&quota->mutex);
    return has_room;
}

bool quota_take(Quota *quota, const char *owner, int64_t bytes, Problem *problem) {
    pthread_mutex_lock(&quota->mutex);
    bool has_room = make_room(quota, owner, bytes, problem);
    if (has_room)
        set_aside(quota, owner, bytes);
    pthread_mutex_unlock(&quota->mutex);
    return has_room;
}

void quota_give(Quota *quota, const char *owner, int64_t bytes) {
    pthread_mutex_lock(&quota->mutex);
    set_aside(quota, owner, -bytes);
    pthread_mutex_unlock(&quota->mutex);
}

void quota_trim_cache(Quota *quota) {
    pthread_mutex_lock(&quota->mutex);
    trim_cache(quota, 0);
    pthread_mutex_unlock(&quota->mutex);
}
