#include "api/input.h"

#include "api/allocate.h"
#include "api/data_url.h"
#include "api/json.h"

#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

// Inline JSON longer than this would weigh down every poll of its job.
#define MAX_INLINE_TEXT 8192

static const char *const reference_keys[REFERENCE_KINDS] = {"file", "job", "path"};

static int open_path(InputSource *source, ReferenceKind kind, const char *name, char why[INPUT_WHY_SIZE]) {
    if (kind != REFERENCE_PATH) {
        snprintf(why, INPUT_WHY_SIZE, "names a %s on a server; here, use {\"path\": ...}%s",
                 reference_keys[kind], kind == REFERENCE_JOB ? " with the job's .safetensors file" : "");
        return -1;
    }
    char path[2 * PATH_MAX];
    if (name[0] == '/')
        snprintf(path, sizeof path, "%s", name);
    else
        snprintf(path, sizeof path, "%s/%s", ((PathSource *)source)->folder, name);
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        snprintf(why, INPUT_WHY_SIZE, "names %.300s, which cannot be opened: %m", path);
    return file;
}

PathSource path_source(const char *folder) {
    return (PathSource){{open_path}, folder};
}

// REFERENCE_KINDS if `value` is no reference.
static ReferenceKind reference_kind(const json_t *value) {
    int kind = 0;
    while (kind < REFERENCE_KINDS && !json_object_get(value, reference_keys[kind]))
        kind++;
    return (ReferenceKind)kind;
}

static json_t *keys_beside(const Param *param) {
    return param->beside ? json_constant(param->beside) : json_object();
}

static bool check_keys(const Param *param, const json_t *reference, ReferenceKind kind, Faults *faults) {
    json_t *allowed = keys_beside(param), *member;
    const char *key;
    bool valid = true;
    json_object_foreach ((json_t *)reference, key, member) {
        bool is_reference = strcmp(key, reference_keys[kind]) == 0;
        if (is_reference ? json_is_string(member) : json_object_get(allowed, key) != NULL)
            continue;
        char path[256];
        snprintf(path, sizeof path, "%s/%s", param->name, key);
        if (is_reference)
            faults_add(faults, path, "must be a string");
        else
            faults_add(faults, strpbrk(key, "/~") ? param->name : path, "is not allowed beside \"%s\"",
                       reference_keys[kind]);
        valid = false;
    }
    json_decref(allowed);
    return valid;
}

static void open_data_url(const Param *param, const char *url, Input *input, InputBacking *backing,
                          Faults *faults) {
    const char *why;
    backing->decoded = data_url_decode(url, &input->size, &why);
    if (!backing->decoded) {
        faults_add(faults, param->name, "is not a valid data: URL: %s", why);
        return;
    }
    input->kind = INPUT_BYTES;
    input->bytes = backing->decoded;
}

static bool read_as_result(Input *input, InputBacking *backing) {
    backing->result = allocate(sizeof *backing->result);
    if (!safetensors_read(backing->mapping.bytes, backing->mapping.size, backing->result, &backing->label))
        return false;
    input->kind = INPUT_JOB;
    input->job_type = backing->label.type;
    input->result = backing->result;
    return true;
}

static void open_reference(const Param *param, ReferenceKind kind, const char *name, Input *input,
                           InputBacking *backing, InputSource *source, Faults *faults) {
    char why[INPUT_WHY_SIZE];
    int file = source->open(source, kind, name, why);
    if (file < 0) {
        faults_add(faults, param->name, "%s", why);
        return;
    }
    bool mapped = mapping_open(&backing->mapping, file);
    if (!mapped)
        faults_add(faults, param->name, "names %.300s, which cannot be read as a file: %m", name);
    close(file);
    // Job types trust a result's arrays, so an upload is never taken for one.
    if (!mapped || (kind != REFERENCE_FILE && read_as_result(input, backing)))
        return;
    if (kind == REFERENCE_JOB) {
        faults_add(faults, param->name, "names a job whose stored result is damaged");
        return;
    }
    input->kind = INPUT_BYTES;
    input->bytes = backing->mapping.bytes;
    input->size = backing->mapping.size;
}

bool input_open(const Param *param, Input *input, InputBacking *backing, InputSource *source,
                Faults *faults) {
    const json_t *value = input->value;
    if (!value)
        return true;
    ReferenceKind kind = reference_kind(value);
    if (kind != REFERENCE_KINDS) {
        const char *name = json_string_value(json_object_get(value, reference_keys[kind]));
        if (!check_keys(param, value, kind, faults))
            return true;
        if (kind == REFERENCE_FILE && is_data_url(name))
            open_data_url(param, name, input, backing, faults);
        else if (source)
            open_reference(param, kind, name, input, backing, source, faults);
        else
            return false;
    } else if (is_data_url(json_string_value(value))) {
        open_data_url(param, json_string_value(value), input, backing, faults);
    } else if (param->schema && (json_is_object(value) || json_is_array(value))) {
        input->kind = INPUT_INLINE;
    } else {
        faults_add(faults, param->name, "must be {\"file\": ID}, {\"job\": ID}%s a data: URL%s%s",
                   param->schema ? "," : " or", param->schema ? " or the data itself" : "",
                   json_is_string(value)
                       ? "; no other URL is fetched, and only `sprawl run` takes {\"path\": ...}"
                       : "");
    }
    return true;
}

void input_close(InputBacking *backing) {
    mapping_close(&backing->mapping);
    free(backing->decoded);
    free(backing->result);
    *backing = (InputBacking){0};
}

// Moves the keys that may stand beside a reference from a copy of `value` into `reference`.
static json_t *split_off_keys(const Param *param, const json_t *value, json_t *reference) {
    if (!json_is_object(value))
        return json_incref((json_t *)value);
    json_t *rest = json_copy((json_t *)value), *allowed = keys_beside(param), *schema;
    const char *key;
    json_object_foreach (allowed, key, schema) {
        if (json_object_get(rest, key))
            json_object_set(reference, key, json_object_get(rest, key));
        json_object_del(rest, key);
    }
    json_decref(allowed);
    return rest;
}

bool input_keep(const Param *param, Input *input, const InputBacking *backing, InputKeeper *keep,
                void *keeper) {
    if (!backing->decoded && input->kind != INPUT_INLINE)
        return true;
    json_t *reference = json_pack("{sn}", "file"), *data = split_off_keys(param, input->value, reference);
    char *text = backing->decoded ? NULL : json_text(data);
    size_t size = text ? strlen(text) : input->size;
    bool stays = text && size <= MAX_INLINE_TEXT;
    const char *id = stays ? NULL : keep(keeper, text ? (void *)text : backing->decoded, size);
    if (id) {
        json_object_set_new(reference, "file", json_string(id));
        json_decref((json_t *)input->value);
        input->value = json_incref(reference);
    }
    free(text);
    json_decref(data);
    json_decref(reference);
    return stays || id;
}
