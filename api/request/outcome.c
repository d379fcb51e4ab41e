// Puts what came of a run into JSON.
#include "api/io/json.h"
#include "api/request/run.h"

#include <math.h>

// `run` may be NULL.
static json_t *warnings_of(const Run *run) {
    json_t *list = json_array();
    for (size_t i = 0; run && i < run->warnings.count; i++) {
        const Warning *warning = &run->warnings.items[i];
        json_array_append_new(
            list, json_pack("{ss so}", "code", warning->code, "detail", json_lossy_string(warning->detail)));
    }
    return list;
}

// Rounds to three decimals. NAN becomes null.
static json_t *rounded(double value) {
    return isnan(value) ? json_null() : json_real(round(value * 1000) / 1000);
}

char *outcome_text(const Outcome *outcome) {
    const Run *run = outcome->run;
    bool succeeded = run && run->label.digest[0] && !outcome->problem;
    json_t *progress = json_pack("{so ss?}", "fraction", rounded(outcome->fraction), "stage", outcome->stage);
    json_t *timings = json_pack("{so so so so}", "queue_ms", rounded(outcome->queue_ms), "load_ms",
                                rounded(run ? run->load_ms : NAN), "compute_ms",
                                rounded(run ? run->compute_ms : NAN), "store_ms", rounded(outcome->store_ms));
    json_t *object =
        json_pack("{so ss? so so? so ss? so?}", "progress", progress, "device", outcome->device, "timings",
                  timings, "summary", succeeded ? run->request->type->summary(&run->result) : NULL,
                  "warnings", warnings_of(run), "digest", succeeded ? run->label.digest : NULL, "error",
                  outcome->problem ? problem_to_json(outcome->problem) : NULL);
    char *text = json_text(object);
    json_decref(object);
    return text;
}
