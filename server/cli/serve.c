// `sprawl serve`: starts the service, runs it until a signal comes, and drains it.
#include "server/cli/commands.h"

#include "api/io/json.h"
#include "kernels/math/math.h"
#include "server/http/address.h"
#include "server/service.h"
#include "server/store/data_folder.h"
#include "server/store/holdings.h"
#include "server/system/clock.h"
#include "server/system/log.h"
#include "server/work/jobs/recovery.h"

#include <malloc.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#define TICK_MS 100
#define DRAIN_TICK_MS 10
// The last answers get this long to go out, even if --drain-timeout has passed.
#define FAREWELL_SECONDS 0.5

typedef struct {
    Service service;
    int lock, port;
    sigset_t stop_signals;
} Server;

// A lone server has its store to itself, so whatever is marked as running or being written is left over.
static bool recover(Server *server) {
    Store *store = &server->service.store;
    if (server->service.settings->database)
        return true;
    if (!recover_jobs(store, INT64_MAX, !data_folder_was_left_cleanly(server->lock)))
        return false;
    data_folder_mark_in_use(server->lock);
    holdings_sweep(store, INT64_MAX);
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
                        (json_int_t)quota_limit(service->store.quota)));
    bool needs_brackets = strchr(settings->host, ':') && settings->host[0] != '[';
    printf(needs_brackets ? "listening on http://[%s]:%d\n" : "listening on http://%s:%d\n", settings->host,
           server->port);
    fflush(stdout);
}

static bool start(Server *server, const Address *address) {
    Service *service = &server->service;
    const Settings *settings = service->settings;
    server->lock = data_folder_lock(settings->data);
    Device device = service->runs_jobs ? device_named(settings->device) : DEVICE_CPU;
    if (server->lock < 0 || !hardware_open(&service->hardware, device, settings))
        return false;
    int socket = address_listen(address, &server->port);
    if (socket < 0) {
        log_message("error", "start", "cannot listen on %s port %d: %m", settings->host, (int)settings->port);
        return false;
    }
    if (!service_open(service, socket) || !recover(server) || !service_start(service))
        return false;
    announce_start(server);
    return true;
}

static bool signal_comes_within(const Server *server, long ms) {
    return sigtimedwait(&server->stop_signals, NULL, &(struct timespec){.tv_nsec = ms * 1000000}) > 0;
}

// Waits for the running jobs to end, and then for the open requests to be answered. Both waits share
// --drain-timeout, and a second signal cuts them short.
static void drain(Server *server) {
    Service *service = &server->service;
    service->is_draining = true;
    log_event("info", "draining", NULL);
    bool has_lost_device = worker_has_lost_device(service->worker);
    double deadline = clock_steady() + (has_lost_device ? 0 : service->settings->drain_timeout);
    worker_drain(service->worker);
    while (!worker_is_done(service->worker) && clock_steady() < deadline) {
        service_tick(service);
        if (signal_comes_within(server, DRAIN_TICK_MS))
            deadline = 0;
    }
    worker_stop(service->worker);

    http_end_waits(service->http);
    deadline = MAX(deadline, clock_steady() + FAREWELL_SECONDS);
    while (http_count(service->http).requests > 0 && clock_steady() < deadline &&
           !signal_comes_within(server, DRAIN_TICK_MS))
        continue;
}

// Returns false if the server has had to stop because the GPU failed.
static bool run_until_stopped(Server *server) {
    Service *service = &server->service;
    do
        service_tick(service);
    while (!worker_has_lost_device(service->worker) && !signal_comes_within(server, TICK_MS));
    drain(server);
    return !worker_has_lost_device(service->worker);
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

static bool read_policies(Service *service, Address *address) {
    const Settings *settings = service->settings;
    if (!store_check_settings(settings) || !address_resolve(address, settings->host, (int)settings->port))
        return false;
    service->access = access_create(settings, address_is_loopback(address));
    service->webhook_policy = service->access ? webhook_policy_create(settings) : NULL;
    return service->webhook_policy != NULL;
}

int command_serve(const Settings *settings) {
    log_use_json(strcmp(settings->log_format, "json") == 0);
    Server server = {.service = {
                         .settings = settings,
                         .serves_api = strcmp(settings->role, "worker") != 0,
                         .runs_jobs = strcmp(settings->role, "api") != 0,
                     }};
    Address address;
    if (!read_policies(&server.service, &address)) {
        service_close(&server.service);
        return EXIT_USAGE;
    }

    prepare_process(&server);
    bool has_started = start(&server, &address);
    bool is_clean = has_started && run_until_stopped(&server);
    if (is_clean)
        data_folder_mark_clean(server.lock);
    service_close(&server.service);
    if (has_started)
        log_event(is_clean ? "info" : "error", "stop", NULL);
    return is_clean ? 0 : EXIT_FAILED;
}
