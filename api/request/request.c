#include "api/request/request.h"

#include "api/io/json.h"
#include "api/io/text.h"
#include "api/request/body.h"
#include "api/request/faults.h"
#include "api/request/spelling.h"

const char *const device_names[] = {"auto", "gpu", "cpu", NULL};

Device device_named(const char *name) {
    for (int device = 0; device_names[device]; device++)
        if (strcmp(device_names[device], name) == 0)
            return (Device)device;
    return DEVICE_AUTO;
}

typedef struct {
    json_t *type, *params, *label;
    int device;
} Envelope;

static const Param envelope_keys[] = {
    {"type", PARAM_JSON, .offset = offsetof(Envelope, type)},
    {"params", PARAM_JSON, .offset = offsetof(Envelope, params)},
    {"label", PARAM_JSON, .offset = offsetof(Envelope, label)},
    {"device", PARAM_CHOICE, offsetof(Envelope, device), "\"auto\"", .choices = device_names},
    {0},
};

static const JobType *read_type(const json_t *value, Faults *faults) {
    const char *name = json_string_value(value);
    if (name && job_type_find(name))
        return job_type_find(name);
    Spelling spelling = spelling_start(name ? name : "");
    Text text;
    Sink *sink = text_open(&text);
    for (const JobType *const *type = job_types; *type; type++) {
        sink_printf(sink, "%s%s", type == job_types ? "" : ", ", (*type)->name);
        spelling_offer(&spelling, (*type)->name);
    }
    if (spelling.best)
        sink_printf(sink, "; did you mean %s?", spelling.best);
    char *names = text_close(&text);
    faults_add(faults, "type", "%s one of %s", value ? "must be" : "is required:", names);
    free(names);
    return NULL;
}

static char *read_label(const json_t *value, Faults *faults) {
    size_t characters = 0;
    for (const char *c = json_string_value(value); c && *c; c++)
        characters += (*c & 0xc0) != 0x80;
    if (!value || (json_is_string(value) && characters <= REQUEST_MAX_LABEL))
        return copy_text(json_string_value(value));
    faults_add(faults, "label", "must be a string of at most %d characters", REQUEST_MAX_LABEL);
    return NULL;
}

static size_t count_params(const JobType *type) {
    size_t count = 0;
    FOR_EACH_PARAM (param, type->params)
        count++;
    return count;
}

static InputBacking *backing_of(const Request *request, const Param *param) {
    return &request->backings[param - request->type->params];
}

// An input that could not be opened looks absent to the type's `settle`, which may complain of that too. So
// its faults are dropped for any parameter that has one already.
static void settle(Request *request, Faults *faults) {
    Faults found = {.parent = faults->parent};
    request->type->settle(request->params, &found);
    size_t index;
    json_t *error;
    Faults earlier = *faults;
    earlier.errors = json_copy(faults->errors);
    json_array_foreach (found.errors, index, error) {
        char name[128] = "";
        sscanf(json_string_value(json_object_get(error, "pointer")), "/params/%127[^/]", name);
        if (faults_mention(&earlier, name)) {
            found.count--;
            continue;
        }
        if (!faults->errors)
            faults->errors = json_array();
        json_array_append(faults->errors, error);
    }
    faults->count += found.count;
    json_decref(earlier.errors);
    json_decref(found.errors);
}

static void read_params(Request *request, const json_t *given, InputSource *source, Faults *faults) {
    const JobType *type = request->type;
    request->params = allocate(type->params_size);
    request->backings = allocate(count_params(type) * sizeof *request->backings);
    char noun[64];
    snprintf(noun, sizeof noun, "a %s parameter", type->name);
    faults->parent = "params";
    params_read(type->params, request->params, given, noun, faults);
    bool all_open = true;
    FOR_EACH_PARAM (param, type->params)
        if (param->kind == PARAM_INPUT)
            all_open &= input_open(param, param_field(param, request->params), backing_of(request, param),
                                   source, faults);
    if (all_open && type->settle)
        settle(request, faults);
}

// A parameter beside "type" is a common slip, and deserves better than "unknown key".
static json_t *without_stray_params(const json_t *body, Faults *faults) {
    const char *name = json_string_value(json_object_get(body, "type"));
    const JobType *type = name ? job_type_find(name) : NULL;
    json_t *rest = json_copy((json_t *)body);
    FOR_EACH_PARAM (param, type ? type->params : NULL)
        if (!params_find(envelope_keys, param->name) && json_object_del(rest, param->name) == 0)
            faults_add(faults, param->name, "belongs inside \"params\"");
    return rest;
}

bool request_read(Request *request, const json_t *body, InputSource *source, Problem *problem) {
    *request = (Request){0};
    if (!json_is_object(body)) {
        problem_set(problem, 422, "invalid_request", "the request must be a JSON object with a \"type\"");
        problem->errors = json_pack("[{ss ss}]", "pointer", "", "detail", problem->detail);
        return false;
    }
    Faults faults = {0};
    Envelope envelope;
    json_t *rest = without_stray_params(body, &faults);
    params_read(envelope_keys, &envelope, rest, "a key of a request", &faults);
    json_decref(rest);
    request->type = read_type(envelope.type, &faults);
    request->label = read_label(envelope.label, &faults);
    request->device = (Device)envelope.device;
    if (envelope.params && !json_is_object(envelope.params))
        faults_add(&faults, "params", "must be an object");
    else if (request->type)
        read_params(request, envelope.params, source, &faults);
    params_free(envelope_keys, &envelope);
    return faults_finish(&faults, problem);
}

bool request_restore(Request *request, const char *type, const char *params, InputSource *source,
                     Problem *problem) {
    *request = (Request){.type = job_type_find(type)};
    if (!request->type)
        return problem_set(problem, 500, "internal_error", "this release has no job type called %s", type);
    json_t *given = json_parse(params, strlen(params), problem);
    if (!given)
        return false;
    Faults faults = {0};
    read_params(request, given, source, &faults);
    json_decref(given);
    return faults_finish(&faults, problem);
}

void request_free(Request *request) {
    if (request->params) {
        params_free(request->type->params, request->params);
        FOR_EACH_PARAM (param, request->type->params)
            input_close(backing_of(request, param));
    }
    free(request->params);
    free(request->backings);
    free(request->label);
    *request = (Request){0};
}

bool request_keep_inputs(Request *request, InputKeeper *keep, void *keeper) {
    FOR_EACH_PARAM (param, request->type->params)
        if (param->kind == PARAM_INPUT &&
            !input_keep(param, param_field(param, request->params), backing_of(request, param), keep, keeper))
            return false;
    return true;
}

json_t *request_params(const Request *request) {
    return params_to_json(request->type->params, request->params);
}

size_t request_input_bytes(const Request *request) {
    size_t bytes = 0;
    FOR_EACH_PARAM (param, request->type->params)
        bytes += input_mapped_bytes(backing_of(request, param));
    return bytes;
}
