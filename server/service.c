#include "server/service.h"

#include "api/describe/openapi.h"
#include "api/describe/schema.h"
#include "kernels/math/math.h"
#include "server/store/blob_health.h"
#include "server/system/log.h"
#include "server/system/machine.h"

#include <stdlib.h>

#define READERS 4 // as many as the database has connections for
#define LISTERS 2 // fewer, so that long queries leave connections for the readers
#define MONITORS 2
#define COMMITTERS 32 // they share syncs, so more of them commit more in a second
#define PARSERS 16
#define VERIFIERS 16
#define FETCHERS 16

#define MAX_CONNECTIONS 16384
#define LEAST_CONNECTIONS 16
#define CONNECTION_BYTES ((int64_t)64 << 10)
#define SPARE_FILES 256
// What the process may come to use outside the budget: stacks, the database's caches, small requests.
#define GROWTH_BYTES ((int64_t)16 << 20)
#define MIN_ANSWER_BYTES ((int64_t)4 << 20) // the largest job, streamed, or the largest page of them
#define MIN_BUDGET ((int64_t)8 << 20)

static void on_change(void *user, const Change *change) {
    Service *service = user;
    bool is_final = change->kind == CHANGE_ENDED || change->kind == CHANGE_DELETED;
    progress_board_note(service->board, change);
    if (change->kind == CHANGE_QUEUED)
        worker_wake(service->worker);
    if (is_final)
        worker_drop(service->worker, change->job);
    if (change->kind == CHANGE_ENDED)
        webhooks_wake(service->webhooks);
    if (change->kind == CHANGE_DELETED)
        writes_forget_job(service->writes, change->job);
    http_notify(service->http, change->job, is_final);
}

static void on_room(void *user) {
    Service *service = user;
    worker_wake(service->worker);
}

static void on_device_lost(void *user) {
    Service *service = user;
    worker_lose_device(service->worker);
}

static void on_write_done(void *user, const char *name) {
    Service *service = user;
    http_notify(service->http, name, true);
}

// The job has ended, so its receiver gets links that only read.
static char *describe_for_webhook(void *user, const Job *job) {
    Service *service = user;
    Text text;
    job_write(&service->router.events, text_open(&text), job, GRANT_READ);
    return text_close(&text);
}

static bool open_store(Service *service) {
    const Settings *settings = service->settings;
    bool is_shared = access_key_count(service->access) > 1;
    if (!store_open(&service->store, &(StoreSetup){settings, is_shared, on_change, service}))
        return false;
    access_set_secret(service->access, records_secret(service->store.records));
    return !settings->database || !settings->blobs ||
           blob_health_check_mark(&service->store, settings->blobs);
}

// How --max-memory is divided.
typedef struct {
    int connections;
    int64_t answers; // for large answers on their way out
    int64_t budget;
} MemoryPlan;

// A connection takes a descriptor, another for a file in transit, and some memory: an eighth of it in all.
static int connection_limit(const Settings *settings) {
    int64_t by_files = (machine_open_files() - SPARE_FILES) / 2;
    int64_t by_memory = settings->max_memory / 8 / CONNECTION_BYTES;
    return (int)CLAMP(MIN(by_files, by_memory), LEAST_CONNECTIONS, MAX_CONNECTIONS);
}

static bool plan_memory(const Settings *settings, MemoryPlan *plan) {
    plan->connections = connection_limit(settings);
    plan->answers = MAX(settings->max_memory / 32, MIN_ANSWER_BYTES);
    int64_t fixed = machine_resident() + GROWTH_BYTES + plan->answers + plan->connections * CONNECTION_BYTES;
    plan->budget = settings->max_memory - fixed;
    if (plan->budget < MIN_BUDGET)
        log_message("error", "start", "--max-memory must be at least %lld MiB here",
                    (long long)((fixed + MIN_BUDGET) >> 20) + 1);
    return plan->budget >= MIN_BUDGET;
}

static void create_work(Service *service, size_t budget) {
    const Settings *settings = service->settings;
    bool is_in_cluster = settings->database != NULL;
    service->hardware.memory = budget;
    service->workshop = (Workshop){
        .store = &service->store,
        .scheduler = scheduler_create(
            &(SchedulerSetup){(int)settings->cpu_jobs, service->hardware.threads, on_room, service}),
        .budget = budget_create(budget),
        .hardware = &service->hardware,
        .timeout = settings->job_timeout,
        .on_device_lost = on_device_lost,
        .user = service,
    };
    service->board = progress_board_create();
    service->worker = worker_create(&service->workshop, settings->lease, is_in_cluster);
    service->writes = writes_create(&service->workshop, on_write_done, service);
    service->webhooks = webhooks_create(
        &(WebhooksSetup){service->webhook_policy, service->store.records, describe_for_webhook, service});
    service->chores = chores_create(
        &(ChoresSetup){&service->store, service->serves_api, is_in_cluster ? settings->lease : 0});
}

static RequestPools create_pools(void) {
    return (RequestPools){
        .readers = pool_create("reader", READERS),
        .listers = pool_create("lister", LISTERS),
        .monitors = pool_create("monitor", MONITORS),
        .committers = pool_create("committer", COMMITTERS),
        .parsers = pool_create("parser", PARSERS),
        .verifiers = pool_create("verifier", VERIFIERS),
        .fetchers = pool_create("fetcher", FETCHERS),
    };
}

static void destroy_pools(const RequestPools *pools) {
    Pool *all[] = {pools->readers, pools->listers,   pools->monitors, pools->committers,
                   pools->parsers, pools->verifiers, pools->fetchers};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        pool_destroy(all[i]);
}

static Router wire_routes(Service *service) {
    const RequestPools *pools = &service->pools;
    Store *store = &service->store;
    Budget *budget = service->workshop.budget;
    JobViewer viewer = {service->access, store->records, service->board, pools->readers};
    return (Router){
        .access = service->access,
        .serves_api = service->serves_api,
        .jobs = {viewer, store, pools->committers, pools->listers},
        .events = viewer,
        .submit =
            {
                .viewer = viewer,
                .store = store,
                .budget = budget,
                .hardware = &service->hardware,
                .webhook_policy = service->webhook_policy,
                .committers = pools->committers,
                .parsers = pools->parsers,
                .is_draining = &service->is_draining,
                .max_queue = service->settings->max_queue,
                .runs_jobs = service->runs_jobs,
                .is_in_cluster = service->settings->database != NULL,
            },
        .results = {viewer, store, service->writes, pools->verifiers, pools->fetchers},
        .files = {service->access, store, pools->readers, pools->committers, pools->fetchers},
        .about = {service->types, service->openapi, &service->hardware, store, budget, &service->is_draining,
                  pools->monitors},
        .pages = {access_public_url(service->access)},
    };
}

bool service_open(Service *service, int socket) {
    MemoryPlan plan;
    checksum_use_threads(service->hardware.threads);
    if (!open_store(service) || !plan_memory(service->settings, &plan))
        return false;
    create_work(service, (size_t)plan.budget);
    service->pools = create_pools();
    service->types = types_document();
    service->openapi = openapi_document(access_public_url(service->access));
    service->router = wire_routes(service);
    service->http = http_create(
        &(HttpSetup){socket, plan.connections, (size_t)plan.answers, route_request, &service->router});
    return service->http != NULL;
}

static bool start_gpu_worker(Service *service) {
    return !service->hardware.gpu || (service->workshop.gpu_worker = gpu_worker_start()) != NULL;
}

bool service_start(Service *service) {
    Changes *changes = service->store.changes;
    if (!start_gpu_worker(service) || !changes->start(changes) || !http_start(service->http)) {
        log_message("error", "start", "cannot start the server's threads: %m");
        return false;
    }
    if (service->runs_jobs)
        worker_start(service->worker);
    if (service->serves_api)
        webhooks_start(service->webhooks);
    return true;
}

void service_tick(Service *service) {
    scheduler_tick(service->workshop.scheduler);
    writes_tick(service->writes);
    chores_tick(service->chores);
}

// Ends every thread that could still call another part.
static void stop_parts(Service *service) {
    worker_stop(service->worker);
    webhooks_stop(service->webhooks);
    chores_destroy(service->chores);
    service->store.changes->stop(service->store.changes);
    budget_close(service->workshop.budget);
    writes_forget_job(service->writes, NULL);
    if (service->http)
        http_stop(service->http);
    destroy_pools(&service->pools);
    writes_forget_job(service->writes, NULL); // those that the last requests began
    writes_destroy(service->writes);
    gpu_worker_stop(service->workshop.gpu_worker);
}

void service_close(Service *service) {
    if (service->worker)
        stop_parts(service);
    http_destroy(service->http);
    webhooks_destroy(service->webhooks);
    worker_destroy(service->worker);
    scheduler_destroy(service->workshop.scheduler);
    budget_destroy(service->workshop.budget);
    progress_board_destroy(service->board);
    store_close(&service->store);
    webhook_policy_destroy(service->webhook_policy);
    access_destroy(service->access);
    free(service->types);
    free(service->openapi);
}
