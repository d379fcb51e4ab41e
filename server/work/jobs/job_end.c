#include "server/work/jobs/job_end.h"

#include "api/io/json.h"
#include "kernels/math/math.h"
#include "server/system/log.h"
#include "server/system/metrics.h"

#include <math.h>

double job_queue_ms(const Job *job) {
    return job->started_at ? (double)(job->started_at - job->created_at) / 1000 : NAN;
}

char *job_plain_outcome(const Job *job, const Progress *progress, const Problem *problem) {
    return outcome_text(&(Outcome){
        .fraction = progress ? progress->fraction : 0,
        .stage = progress && progress->stage[0] ? progress->stage : NULL,
        .device = progress && progress->device[0] ? progress->device : NULL,
        .queue_ms = job_queue_ms(job),
        .store_ms = NAN,
        .problem = problem,
    });
}

void job_report_end(Changes *changes, const Job *job, const Run *run, double store_ms,
                    const Problem *problem) {
    const char *status = job_status_names[job->status];
    json_t *fields =
        json_pack("{ss ss ss ss? ss? sI}", "job", job->id, "type", job->type, "status", status, "label",
                  job->label, "device", run ? backend_device_name(run->computing.backend) : NULL, "attempt",
                  (json_int_t)job->attempt);
    const struct {
        const char *stage, *key;
        double ms;
    } times[] = {
        {"queue", "queue_ms", job_queue_ms(job)},
        {"load", "load_ms", run ? run->load_ms : NAN},
        {"compute", "compute_ms", run ? run->compute_ms : NAN},
        {"store", "store_ms", store_ms},
    };
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        if (isnan(times[i].ms))
            continue;
        json_object_set_new(fields, times[i].key, json_real(round(times[i].ms * 1000) / 1000));
        metrics_add(METRIC_JOB_SECONDS, times[i].ms / 1000, "type=\"%s\",stage=\"%s\"", job->type,
                    times[i].stage);
    }
    if (problem) {
        json_object_set_new(fields, "code", json_string(problem->code));
        json_object_set_new(fields, "detail", json_lossy_string(problem->detail));
    }
    metrics_add(METRIC_JOBS, 1, "type=\"%s\",status=\"%s\"", job->type, status);
    log_event(problem ? "warn" : "info", "job", fields);
    changes_announce(changes, CHANGE_ENDED, job->id);
}
