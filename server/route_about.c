// The routes that tell about the server itself.
#include "server/routes.h"

#include "server/clock.h"
#include "server/machine.h"
#include "server/metrics.h"

void serve_types(Exchange *exchange) {
    reply_constant(exchange, "application/json", exchange->service->types);
}

void serve_openapi(Exchange *exchange) {
    reply_constant(exchange, "application/json", exchange->service->openapi);
}

void serve_health(Exchange *exchange) {
    reply_json(exchange, 200, json_pack("{ss}", "status", "ok"));
}

static const Backend *best_backend(const Service *service) {
    return service->hardware.gpu ? service->hardware.gpu : backend_cpu();
}

void serve_ready(Exchange *exchange) {
    Service *service = exchange->service;
    QueueState queue;
    StoreStatus status = store_queue_state(service->store, &queue);
    if (service->draining)
        problem_set(&exchange->problem, 503, "draining", "the server is shutting down");
    else if (status != STORE_OK)
        store_problem(&exchange->problem, STORE_UNAVAILABLE);
    else
        reply_json(exchange, 200,
                   json_pack("{ss ss ss ss}", "status", "ready", "version", SPRAWL_VERSION, "device",
                             backend_device_name(best_backend(service)), "device_name",
                             best_backend(service)->description));
}

static void write_gauge(Sink *sink, const char *name, const char *help, double value) {
    metrics_write_gauge(sink, name, help, "", value);
}

// Left out while the store is down: a queue depth of 0 would scale the workers away.
static void write_store_gauges(Sink *sink, Service *service) {
    QueueState queue;
    int64_t used, owned;
    bool is_up = store_queue_state(service->store, &queue) == STORE_OK &&
                 store_usage(service->store, "", &used, &owned) == STORE_OK;
    write_gauge(sink, "sprawl_store_up", "Whether the job store answers.", is_up);
    if (!is_up)
        return;
    write_gauge(sink, "sprawl_queue_depth", "Jobs queued.", (double)queue.queued);
    write_gauge(sink, "sprawl_queue_oldest_age_seconds", "How long the oldest queued job has waited.",
                queue.queued ? (double)(clock_now() - queue.oldest_queued_at) / MICROSECONDS : 0);
    write_gauge(sink, "sprawl_jobs_running", "Jobs running.", (double)queue.running);
    write_gauge(sink, "sprawl_storage_used_bytes", "Uploads, results and job records.", (double)used);
}

void serve_metrics(Exchange *exchange) {
    Service *service = exchange->service;
    const Backend *backend = best_backend(service);
    HttpCounts http = http_count(service->http);
    const struct {
        const char *name, *help;
        double value;
    } gauges[] = {
        {"sprawl_draining", "Whether the server is shutting down.", service->draining},
        {"sprawl_storage_limit_bytes", "The --max-storage.", (double)storage_limit(service->storage)},
        {"sprawl_storage_cache_bytes", "Cached formats.", (double)cache_bytes(service->cache)},
        {"sprawl_disk_free_bytes", "Free on the data folder's disk.",
         (double)machine_free_disk(service->settings->data)},
        {"sprawl_device_memory_used_bytes", "GPU memory held, in use or kept for the next job.",
         (double)backend->memory_held()},
        {"sprawl_device_memory_total_bytes", "The GPU's memory; 0 without one.",
         (double)backend->memory_total},
        {"sprawl_memory_reserved_bytes", "Reserved by jobs, writers and large bodies.",
         (double)budget_taken(service->budget)},
        {"sprawl_memory_budget_bytes", "What --max-memory leaves for them.",
         (double)budget_total(service->budget)},
        {"process_resident_memory_bytes", "Resident memory size in bytes.", (double)machine_resident()},
        {"sprawl_http_connections", "Open connections.", http.connections},
        {"sprawl_http_waiting_requests", "Waits and event streams.", http.waiting},
    };
    Text text;
    Sink *sink = text_open(&text);
    char labels[96];
    snprintf(labels, sizeof labels, "version=\"" SPRAWL_VERSION "\",device=\"%s\"",
             backend_device_name(backend));
    metrics_write_gauge(sink, "sprawl_build_info", "The release, and what it computes on.", labels, 1);
    write_store_gauges(sink, service);
    for (size_t i = 0; i < sizeof gauges / sizeof gauges[0]; i++)
        write_gauge(sink, gauges[i].name, gauges[i].help, gauges[i].value);
    metrics_write(sink);
    reply_text(exchange, 200, "text/plain; version=0.0.4; charset=utf-8", &text);
}
