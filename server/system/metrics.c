#include "server/system/metrics.h"

#include "api/io/allocate.h"
#include "kernels/math/math.h"

#include <pthread.h>
#include <stdarg.h>

static const double bounds[] = {0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 60, 600};
#define BUCKETS COUNT_OF(bounds)

typedef struct Series {
    struct Series *next;
    char labels[128];
    double sum;
    uint64_t count, at_most[BUCKETS];
} Series;

static struct {
    const char *name;
    bool is_histogram;
    const char *help;
    Series *series; // kept for the life of the process
} families[METRIC_COUNT] = {
    [METRIC_REQUESTS] = {"sprawl_http_requests_total", false, "Requests by route, method and status.", NULL},
    [METRIC_REQUEST_SECONDS] = {"sprawl_http_request_duration_seconds", true,
                                "Time from a request's headers to its last byte, waits included.", NULL},
    [METRIC_JOBS] = {"sprawl_jobs_total", false, "Jobs ended, by type and status.", NULL},
    [METRIC_JOB_SECONDS] = {"sprawl_job_duration_seconds", true,
                            "Time that jobs spent in each stage: queue, load, compute, store.", NULL},
    [METRIC_FORMAT_SECONDS] = {"sprawl_format_duration_seconds", true, "Time to write a result in a format.",
                               NULL},
    [METRIC_GPU_FORMATS] = {"sprawl_gpu_formats_total", false, "Formats whose picture or mesh the GPU made.",
                            NULL},
    [METRIC_DROPPED_CONNECTIONS] = {"sprawl_http_dropped_connections_total", false,
                                    "Connections closed for being stale, or to make room.", NULL},
    [METRIC_TILE_SOURCES] = {"sprawl_tile_sources_total", false,
                             "Results that were opened, or indexed, for their tiles.", NULL},
    [METRIC_DAMAGED] = {"sprawl_damaged_total", false, "Stored files that were found damaged, by kind.",
                        NULL},
    [METRIC_WEBHOOKS] = {"sprawl_webhook_tries_total", false, "Tries to deliver a webhook, by outcome.",
                         NULL},
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

void metrics_add(Metric metric, double value, const char *labels, ...) {
    Series wanted = {0};
    va_list arguments;
    va_start(arguments, labels);
    vsnprintf(wanted.labels, sizeof wanted.labels, labels, arguments);
    va_end(arguments);

    pthread_mutex_lock(&mutex);
    Series **link = &families[metric].series;
    while (*link && strcmp((*link)->labels, wanted.labels) != 0)
        link = &(*link)->next;
    if (!*link)
        *link = memcpy(allocate(sizeof wanted), &wanted, sizeof wanted);
    Series *series = *link;
    series->sum += value;
    series->count++;
    for (size_t i = 0; i < BUCKETS; i++)
        series->at_most[i] += value <= bounds[i];
    pthread_mutex_unlock(&mutex);
}

static void write_sample(Sink *sink, const char *name, const char *suffix, const char *labels, double value) {
    sink_printf(sink, *labels ? "%s%s{%s} " : "%s%s%s ", name, suffix, labels);
    sink_printf(sink, "%.15g\n", value);
}

static void write_histogram(Sink *sink, const char *name, const Series *series) {
    for (size_t i = 0; i < BUCKETS; i++)
        sink_printf(sink, "%s_bucket{%s,le=\"%g\"} %llu\n", name, series->labels, bounds[i],
                    (unsigned long long)series->at_most[i]);
    sink_printf(sink, "%s_bucket{%s,le=\"+Inf\"} %llu\n", name, series->labels,
                (unsigned long long)series->count);
    write_sample(sink, name, "_sum", series->labels, series->sum);
    write_sample(sink, name, "_count", series->labels, (double)series->count);
}

static void write_heading(Sink *sink, const char *name, const char *help, const char *type) {
    sink_printf(sink, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

void metrics_write(Sink *sink) {
    pthread_mutex_lock(&mutex);
    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        const char *name = families[metric].name;
        write_heading(sink, name, families[metric].help,
                      families[metric].is_histogram ? "histogram" : "counter");
        for (const Series *series = families[metric].series; series; series = series->next) {
            if (families[metric].is_histogram)
                write_histogram(sink, name, series);
            else
                write_sample(sink, name, "", series->labels, series->sum);
        }
    }
    pthread_mutex_unlock(&mutex);
}

void metrics_write_gauge(Sink *sink, const char *name, const char *help, const char *labels, double value) {
    write_heading(sink, name, help, "gauge");
    write_sample(sink, name, "", labels, value);
}
