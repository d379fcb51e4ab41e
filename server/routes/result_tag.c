#include "server/routes/result_tag.h"

#include "api/io/allocate.h"
#include "kernels/math/math.h"
#include "server/store/holdings.h"

// Replaces the id in {"file": ID} or {"job": ID} by the hash of what it names, in a list of them too.
static bool name_by_content(Store *store, const Job *job, json_t *value, Problem *problem) {
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!name_by_content(store, job, json_array_get(value, i), problem))
            return false;
    const char *kind = json_object_get(value, "file") ? "file" : "job";
    const char *id = json_string_value(json_object_get(value, kind));
    if (!id || !id_is_valid(id))
        return true;
    BlobRecord blob;
    if (!holdings_find(store, job->id, id, &blob, problem))
        return false;
    json_object_set_new(value, kind, json_string(blob.checksum.hash));
    return true;
}

static void hash_text(Hasher *hasher, const char *text) {
    hasher_add(hasher, text, strlen(text) + 1);
}

bool result_tag(Store *store, const Job *job, const View *view, bool is_gzipped, char tag[HASH_SIZE],
                Problem *problem) {
    json_t *params = json_loads(job->params, 0, NULL), *value;
    const char *name;
    bool is_known = params || problem_set(problem, 500, "damaged", "the job's record is damaged");
    json_object_foreach (params, name, value)
        is_known = is_known && name_by_content(store, job, value, problem);
    char *sorted = is_known ? json_dumps(params, JSON_SORT_KEYS | JSON_COMPACT) : NULL;
    json_decref(params);
    if (!is_known)
        return false;
    if (!sorted)
        out_of_memory();

    // The same request may have had another result from an earlier release.
    json_t *outcome = json_loads(job->outcome, 0, NULL);
    const char *digest = "";
    json_unpack(outcome, "{ss}", "digest", &digest);
    char *options = view_name(view);
    Hasher *hasher = hasher_create();
    const char *pieces[] = {SPRAWL_VERSION, job->type, digest, sorted, options, is_gzipped ? "gzip" : ""};
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        hash_text(hasher, pieces[i]);
    hasher_finish(hasher, tag);
    json_decref(outcome);
    free(options);
    free(sorted);
    return true;
}
