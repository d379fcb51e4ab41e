// Counters and histograms for Prometheus. Label values come from the program, never from a request.
#pragma once

#include "api/io/sink.h"

typedef enum {
    METRIC_REQUESTS,
    METRIC_REQUEST_SECONDS,
    METRIC_JOBS,
    METRIC_JOB_SECONDS,
    METRIC_FORMAT_SECONDS,
    METRIC_GPU_FORMATS,
    METRIC_DROPPED_CONNECTIONS,
    METRIC_TILE_SOURCES,
    METRIC_DAMAGED,
    METRIC_WEBHOOKS,
    METRIC_COUNT,
} Metric;

// Adds `value` to a counter, or observes it in a histogram. `labels` formats such as `route="%s"`.
void metrics_add(Metric metric, double value, const char *labels, ...) __attribute__((format(printf, 3, 4)));

void metrics_write(Sink *sink);
void metrics_write_gauge(Sink *sink, const char *name, const char *help, const char *labels, double value);
