#include "api/request/input.h"

#include "api/io/allocate.h"
#include "api/io/json.h"
#include "api/request/data_url.h"

#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

// Longer inline JSON is stored as a file, or every poll of its job would carry it.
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

// Returns REFERENCE_KINDS if `value` is not a reference.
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
    // Only a job or a path can name a result. An upload is always a file of data.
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

static bool open_one(const Param *param, Input *input, InputBacking *backing, InputSource *source,
                     Faults *faults) {
    const json_t *value = input->value;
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

InputName input_item_name(const char *list, size_t index) {
    InputName name;
    snprintf(name.text, sizeof name.text, "%s/%zu", list, index);
    return name;
}

static bool open_list(const Param *param, Input *input, InputBacking *backing, InputSource *source,
                      Faults *faults) {
    size_t count = json_array_size(input->value);
    if (count == 0 || count > param->max_files) {
        faults_add(faults, param->name, "must list from 1 to %zu files", param->max_files);
        return true;
    }
    input->kind = INPUT_LIST;
    input->count = backing->count = count;
    input->items = backing->items = allocate(count * sizeof *backing->items);
    backing->item_backings = allocate(count * sizeof *backing->item_backings);
    bool all_open = true;
    for (size_t i = 0; i < count; i++) {
        InputName name = input_item_name(param->name, i);
        Param item = *param;
        item.name = name.text;
        input->items[i].value = json_incref(json_array_get(input->value, i));
        all_open &= open_one(&item, &input->items[i], &backing->item_backings[i], source, faults);
    }
    return all_open;
}

bool input_open(const Param *param, Input *input, InputBacking *backing, InputSource *source,
                Faults *faults) {
    if (param->max_files > 0 && json_is_array(input->value))
        return open_list(param, input, backing, source, faults);
    return !input->value || open_one(param, input, backing, source, faults);
}

size_t input_mapped_bytes(const InputBacking *backing) {
    size_t bytes = backing->mapping.size;
    for (size_t i = 0; i < backing->count; i++)
        bytes += backing->item_backings[i].mapping.size;
    return bytes;
}

void input_close(InputBacking *backing) {
    for (size_t i = 0; i < backing->count; i++) {
        json_decref((json_t *)backing->items[i].value);
        input_close(&backing->item_backings[i]);
    }
    free(backing->items);
    free(backing->item_backings);
    mapping_close(&backing->mapping);
    free(backing->decoded);
    free(backing->result);
    *backing = (InputBacking){0};
}

// Some keys, such as "invert", say how to read the data and are not part of it. This adds them to
// `reference`, and returns a copy of `value` without them.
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

static bool keep_list(const Param *param, Input *input, const InputBacking *backing, InputKeeper *keep,
                      void *keeper) {
    json_t *references = json_array();
    bool is_kept = true;
    for (size_t i = 0; i < input->count && is_kept; i++) {
        is_kept = input_keep(param, &input->items[i], &backing->item_backings[i], keep, keeper);
        json_array_append(references, (json_t *)input->items[i].value);
    }
    json_decref((json_t *)input->value);
    input->value = references;
    return is_kept;
}

bool input_keep(const Param *param, Input *input, const InputBacking *backing, InputKeeper *keep,
                void *keeper) {
    if (input->kind == INPUT_LIST)
        return keep_list(param, input, backing, keep, keeper);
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
