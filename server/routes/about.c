#include "server/routes/about.h"

#include "api/request/run.h"
#include "kernels/math/math.h"
#include "server/store/blob_health.h"
#include "server/store/problems.h"
#include "server/system/clock.h"
#include "server/system/machine.h"
#include "server/system/metrics.h"

#include <stdio.h>

void serve_types(Exchange *exchange) {
    const AboutRoutes *routes = exchange->parts;
    reply_constant(exchange, "application/json", routes->types);
}

void serve_openapi(Exchange *exchange) {
    const AboutRoutes *routes = exchange->parts;
    reply_constant(exchange, "application/json", routes->openapi);
}

void serve_health(Exchange *exchange) {
    reply_json(exchange, 200, json_pack("{ss}", "status", "ok"));
}

static const Backend *best_backend(const Hardware *hardware) {
    return hardware->gpu ? hardware->gpu : backend_cpu();
}

static void check_readiness(Exchange *exchange) {
    const AboutRoutes *routes = exchange->parts;
    const Backend *backend = best_backend(routes->hardware);
    QueueState queue;
    if (*routes->is_draining)
        problem_set(&exchange->problem, 503, "draining", "the server is shutting down");
    else if (records_queue_state(routes->store->records, &queue) != STORE_OK)
        store_problem(&exchange->problem, STORE_UNAVAILABLE);
    else if (blob_health_is_up(routes->store, &exchange->problem))
        reply_json(exchange, 200,
                   json_pack("{ss ss ss ss}", "status", "ready", "version", SPRAWL_VERSION, "device",
                             backend_device_name(backend), "device_name", backend->description));
}

void serve_ready(Exchange *exchange) {
    const AboutRoutes *routes = exchange->parts;
    exchange_continue(exchange, routes->monitors, check_readiness);
}

static void write_gauge(Sink *sink, const char *name, const char *help, double value) {
    metrics_write_gauge(sink, name, help, "", value);
}

// They are left out while the database is down, since a queue depth of 0 would scale the workers away.
static void write_store_gauges(Sink *sink, Store *store) {
    QueueState queue;
    bool is_up =
        records_queue_state(store->records, &queue) == STORE_OK && quota_refresh(store->quota) == STORE_OK;
    write_gauge(sink, "sprawl_store_up", "Whether the job store answers.", is_up);
    if (!is_up)
        return;
    write_gauge(sink, "sprawl_queue_depth", "Jobs queued.", (double)queue.queued);
    write_gauge(sink, "sprawl_queue_oldest_age_seconds", "How long the oldest queued job has waited.",
                queue.queued ? (double)(clock_now() - queue.oldest_queued_at) / MICROSECONDS : 0);
    write_gauge(sink, "sprawl_jobs_running", "Jobs running.", (double)queue.running);
    write_gauge(sink, "sprawl_storage_used_bytes", "Uploads, results and job records.",
                (double)quota_used(store->quota));
}

static void send_metrics(Exchange *exchange) {
    const AboutRoutes *routes = exchange->parts;
    Store *store = routes->store;
    const Backend *backend = best_backend(routes->hardware);
    HttpCounts http = connections_count(exchange->connections);
    const struct {
        const char *name, *help;
        double value;
    } gauges[] = {
        {"sprawl_draining", "Whether the server is shutting down.", *routes->is_draining},
        {"sprawl_blobs_up", "Whether the blob store works.", !store->blob_health.is_down},
        {"sprawl_storage_limit_bytes", "The --max-storage.", (double)quota_limit(store->quota)},
        {"sprawl_storage_cache_bytes", "Cached formats.", (double)cache_bytes(store->cache)},
        {"sprawl_disk_free_bytes", "Free on the data folder's disk.",
         (double)machine_free_disk(store->scratch_folder)},
        {"sprawl_device_memory_used_bytes", "GPU memory held, in use or kept for the next job.",
         (double)backend->memory_held()},
        {"sprawl_device_memory_total_bytes", "The GPU's memory; 0 without one.",
         (double)backend->memory_total},
        {"sprawl_memory_reserved_bytes", "Reserved by jobs, writers and large bodies.",
         (double)budget_taken(routes->budget)},
        {"sprawl_memory_budget_bytes", "What --max-memory leaves for them.",
         (double)budget_total(routes->budget)},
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
    write_store_gauges(sink, store);
    for (size_t i = 0; i < COUNT_OF(gauges); i++)
        write_gauge(sink, gauges[i].name, gauges[i].help, gauges[i].value);
    metrics_write(sink);
    reply_text(exchange, 200, "text/plain; version=0.0.4; charset=utf-8", &text);
}

void serve_metrics(Exchange *exchange) {
    const AboutRoutes *routes = exchange->parts;
    exchange_continue(exchange, routes->monitors, send_metrics);
}
