// `sprawl serve`: puts the service together, looks after it, and takes it down in order.
#include "server/commands.h"

#include "api/json.h"
#include "api/openapi.h"
#include "kernels/math.h"
#include "server/address.h"
#include "server/clock.h"
#include "server/data.h"
#include "server/folder.h"
#include "server/log.h"
#include "server/machine.h"
#include "server/routes.h"
#include "server/worker.h"
#include "server/writers.h"

#include <malloc.h>

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#define COMMITTERS 32 // they share syncs, so more of them commit more in a second
#define PARSERS 4
#define LISTERS 2
#define MAX_CONNECTIONS 16384
#define CONNECTION_BYTES ((int64_t)64 << 10)
// What the process may come to use outside the budget: stacks, the database's caches, small requests.
#define GROWTH_BYTES ((int64_t)16 << 20)
#define MIN_ANSWER_BYTES ((int64_t)4 << 20) // the largest job, streamed, or the largest page of them
#define MIN_BUDGET ((int64_t)8 << 20)
#define CHORE_SECONDS 1
// Time for the last answers to go out, even when the drain has used up its own.
#define FAREWELL_SECONDS 0.5

typedef struct {
    Service service;
    int lock, socket, port;
    sigset_t stop_signals;
} Server;

// A connection takes a descriptor, another for a file in transit, and some memory: an eighth of it in all.
static int connection_limit(const Settings *settings) {
    int64_t by_files = (machine_open_files() - 256) / 2,
            by_memory = settings->max_memory / 8 / CONNECTION_BYTES;
    return (int)CLAMP(MIN(by_files, by_memory), 16, MAX_CONNECTIONS);
}

static bool create_parts(Server *server) {
    Service *service = &server->service;
    int connections = connection_limit(service->settings);
    int64_t answers = MAX(service->settings->max_memory / 32, MIN_ANSWER_BYTES);
    int64_t fixed = machine_resident() + GROWTH_BYTES + answers + connections * CONNECTION_BYTES;
    if (service->settings->max_memory < fixed + MIN_BUDGET) {
        log_message("error", "start", "--max-memory must be at least %lld MiB here",
                    (long long)((fixed + MIN_BUDGET) >> 20) + 1);
        return false;
    }
    service->hardware.memory = (size_t)(service->settings->max_memory - fixed);
    service->budget = budget_create(service->hardware.memory);
    service->committers = pool_create("committer", COMMITTERS);
    service->parsers = pool_create("parser", PARSERS);
    service->listers = pool_create("lister", LISTERS);
    service->worker = worker_create(service);
    service->writers = writers_create(service);
    service->types = types_document();
    service->openapi = openapi_document(access_public_url(service->access));
    service->http =
        http_create(service, &(HttpSetup){server->socket, connections, (size_t)answers, route_request});
    return service->http != NULL;
}

// A lone server has its store to itself, so whatever is marked as running or being written is left over.
static bool recover(Server *server) {
    Service *service = &server->service;
    if (service->is_in_cluster)
        return true;
    if (!data_recover_jobs(service, INT64_MAX, !folder_was_left_cleanly(server->lock)))
        return false;
    folder_mark_in_use(server->lock);
    storage_sweep(service->storage, INT64_MAX);
    return true;
}

static void announce_start(const Server *server) {
    const Service *service = &server->service;
    const Settings *settings = service->settings;
    if (service->runs_jobs && !service->hardware.gpu && device_named(settings->device) == DEVICE_AUTO)
        log_message("warn", "device", "no GPU, so jobs run on the CPU: %s", service->hardware.why_no_gpu);
    log_event("info", "start",
              json_pack("{ss ss ss si si so sI sI}", "version", SPRAWL_VERSION, "role", settings->role,
                        "device", service->hardware.gpu ? service->hardware.gpu->description : "CPU",
                        "threads", service->hardware.threads, "keys", access_key_count(service->access),
                        "data", json_lossy_string(settings->data), "max_memory",
                        (json_int_t)settings->max_memory, "max_storage",
                        (json_int_t)storage_limit(service->storage)));
    bool needs_brackets = strchr(settings->host, ':') && settings->host[0] != '[';
    printf(needs_brackets ? "listening on http://[%s]:%d\n" : "listening on http://%s:%d\n", settings->host,
           server->port);
    fflush(stdout);
}

static bool start(Server *server, const Address *address) {
    Service *service = &server->service;
    const Settings *settings = service->settings;
    server->lock = folder_lock(settings->data);
    Device device = service->runs_jobs ? device_named(settings->device) : DEVICE_CPU;
    if (server->lock < 0 || !hardware_open(&service->hardware, device, settings))
        return false;
    server->socket = address_listen(address, &server->port);
    if (server->socket < 0) {
        log_message("error", "start", "cannot listen on %s port %d: %m", settings->host, (int)settings->port);
        return false;
    }
    if (!data_open(service) || !create_parts(server) || !recover(server))
        return false;
    if (!service->changes->start(service->changes) || !http_start(service->http) ||
        (service->runs_jobs && !worker_start(service->worker))) {
        log_message("error", "start", "cannot start the server's threads: %m");
        return false;
    }
    announce_start(server);
    return true;
}

static bool signal_comes_within(const Server *server, long ms) {
    return sigtimedwait(&server->stop_signals, NULL, &(struct timespec){.tv_nsec = ms * 1000000}) > 0;
}

static void do_chores(void *argument) {
    Service *service = argument;
    if (service->is_in_cluster)
        data_watch_leases(service);
    if (service->serves_api) // there may be very many workers
        service_clean(service);
    service->doing_chores = false;
}

// On a pool, so that a store that is out cannot make the server deaf to signals.
static void schedule_chores(Service *service, double *due) {
    if (clock_steady() < *due || service->doing_chores)
        return;
    *due = clock_steady() + CHORE_SECONDS;
    service->doing_chores = true;
    pool_add(service->committers, do_chores, service);
}

// First the running job gets its time, then the responses in hand. A second signal ends both waits.
static void drain(Server *server, double *chores_due) {
    Service *service = &server->service;
    service->draining = true;
    log_event("info", "draining", NULL);
    double deadline = clock_steady() + service->settings->drain_timeout;
    worker_drain(service->worker);
    while (service->runs_jobs && !worker_is_done(service->worker) && clock_steady() < deadline) {
        schedule_chores(service, chores_due);
        if (signal_comes_within(server, 10))
            deadline = 0;
    }
    worker_stop(service->worker);

    http_end_waits(service->http);
    double farewell = clock_steady() + FAREWELL_SECONDS;
    deadline = service->device_lost ? farewell : MAX(deadline, farewell);
    while (http_count(service->http).requests > 0 && clock_steady() < deadline &&
           !signal_comes_within(server, 10))
        continue;
}

static void run_until_stopped(Server *server) {
    double chores_due = 0;
    while (!server->service.device_lost && !signal_comes_within(server, 100))
        schedule_chores(&server->service, &chores_due);
    drain(server, &chores_due);
}

// Each part goes before those that it uses.
static void take_down(Service *service) {
    if (service->changes)
        service->changes->stop(service->changes);
    if (service->http) {
        budget_close(service->budget);
        writers_forget_job(service->writers, NULL);
        http_stop(service->http);
        writers_forget_job(service->writers, NULL);
    }
    pool_destroy(service->committers);
    pool_destroy(service->parsers);
    pool_destroy(service->listers);
    writers_destroy(service->writers);
    worker_destroy(service->worker);
    http_destroy(service->http);
    budget_destroy(service->budget);
    storage_destroy(service->storage);
    cache_destroy(service->cache);
    if (service->changes)
        service->changes->close(service->changes);
    if (service->blobs)
        service->blobs->close(service->blobs);
    store_close(service->store);
    access_destroy(service->access);
    free(service->types);
    free(service->openapi);
}

static void prepare_process(Server *server) {
    // Blocked before any thread starts, so that only sigtimedwait sees them.
    sigemptyset(&server->stop_signals);
    sigaddset(&server->stop_signals, SIGTERM);
    sigaddset(&server->stop_signals, SIGINT);
    pthread_sigmask(SIG_BLOCK, &server->stop_signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    umask(077); // the database holds the secret behind every token
    // Dozens of threads with a heap each would keep far more than they use.
    mallopt(M_ARENA_MAX, 4);
    json_object_seed(0);
}

int command_serve(const Settings *settings) {
    log_use_json(strcmp(settings->log_format, "json") == 0);
    Server server = {.service = {.settings = settings, .progress_mutex = PTHREAD_MUTEX_INITIALIZER}};
    Service *service = &server.service;
    service->serves_api = strcmp(settings->role, "worker") != 0;
    service->runs_jobs = strcmp(settings->role, "api") != 0;
    service->is_in_cluster = settings->database != NULL;
    Address address;
    if (!data_check_settings(settings) || !address_resolve(&address, settings->host, (int)settings->port))
        return EXIT_USAGE;
    service->access = access_create(settings, address_is_loopback(&address));
    if (!service->access)
        return EXIT_USAGE;

    prepare_process(&server);
    bool started = start(&server, &address);
    if (started)
        run_until_stopped(&server);
    bool is_clean = started && !service->device_lost;
    if (is_clean)
        folder_mark_clean(server.lock);
    take_down(service);
    if (started)
        log_event(is_clean ? "info" : "error", "stop", NULL);
    return is_clean ? 0 : EXIT_FAILED;
}
