// openapi.json holds what is the same for every job type; this adds what their tables say.
#include "api/describe/openapi.h"

#include "api/describe/schema.h"
#include "api/io/embed.h"
#include "api/io/json.h"
#include "api/io/text.h"
#include "api/request/view.h"

#include <ctype.h>

EMBED_TEXT(openapi_frame, "api/describe/openapi.json");

#define RESULT_PATH "/v1/jobs/{id}/result.{format}"
#define TILES_FOLDER "/v1/jobs/{id}/tiles/"
#define TILE_TEMPLATE "x-tile-file" // a path, of which each file under that folder gets a copy

static char *finish_document(json_t *document) {
    Text text;
    json_write_indented(text_open(&text), document);
    sink_char(&text.sink, '\n');
    json_decref(document);
    return text_close(&text);
}

static json_t *example_request(const JobType *type, const Example *example) {
    return json_pack("{ss so ss}", "type", type->name, "params", json_constant(example->params), "label",
                     example->title);
}

static json_t *describe_type(const JobType *type) {
    json_t *formats = json_array(), *details = json_object(), *arrays = json_array(),
           *examples = json_array();
    const Format *format;
    for (size_t i = 0; (format = type_format(type, i)); i++) {
        json_array_append_new(formats, json_string(format->name));
        json_object_set_new(details, format->name,
                            json_pack("{ss ss? so}", "media_type", format->media_type, "description",
                                      format->description, "options", params_schema(format->options)));
    }
    for (const PublicArray *array = type->arrays; array && array->name; array++)
        json_array_append_new(arrays, json_pack("{ss ss ss ss}", "name", array->name, "dtype",
                                                safetensors_dtype(array->type), "shape", array->shape,
                                                "description", array->description));
    for (const Example *example = type->examples; example->title; example++)
        json_array_append_new(examples, example_request(type, example));
    return json_pack("{ss ss so so so so so}", "name", type->name, "description", type->description, "schema",
                     params_schema(type->params), "formats", formats, "format_details", details, "arrays",
                     arrays, "examples", examples);
}

char *types_document(void) {
    json_t *types = json_array();
    for (const JobType *const *type = job_types; *type; type++)
        json_array_append_new(types, describe_type(*type));
    return finish_document(json_pack("{so}", "types", types));
}

// Follows a path of keys, which spaces separate, into the document.
static json_t *find(json_t *value, const char *keys) {
    char *path = copy_text(keys);
    for (char *rest = path; rest;)
        value = json_object_get(value, strsep(&rest, " "));
    free(path);
    return value;
}

// Adds a schema named like "ClosestPairParams", and returns the reference to it.
static json_t *add_schema(json_t *document, const JobType *type, const char *suffix, json_t *schema) {
    char name[96];
    size_t length = 0;
    for (const char *c = type->name; *c && length < 64; c++)
        if (*c != '_')
            name[length++] = (char)(c == type->name || c[-1] == '_' ? toupper(*c) : *c);
    snprintf(name + length, sizeof name - length, "%s", suffix);
    json_object_set_new(find(document, "components schemas"), name, schema);
    return json_pack("{so}", "$ref", json_sprintf("#/components/schemas/%s", name));
}

static void add_request(json_t *document, const JobType *type) {
    json_t *params = params_schema(type->params);
    json_t *required =
        json_object_get(params, "required") ? json_pack("[s s]", "type", "params") : json_pack("[s]", "type");
    json_t *properties = json_pack(
        "{s{ss s[s]} so s{ss} s{ss} s{ss}}", "type", "type", "string", "enum", type->name, "params",
        add_schema(document, type, "Params", params), "device", "$ref", "#/components/schemas/Device",
        "label", "$ref", "#/components/schemas/Label", "webhook", "$ref", "#/components/schemas/Webhook");
    json_t *request =
        add_schema(document, type, "Request",
                   json_pack("{ss ss so so sb}", "type", "object", "description", type->description,
                             "required", required, "properties", properties, "additionalProperties", false));
    json_object_set(find(document, "components schemas JobRequest discriminator mapping"), type->name,
                    find(request, "$ref"));
    json_array_append_new(find(document, "components schemas JobRequest oneOf"), request);
    json_array_append_new(find(document, "components schemas JobType enum"), json_string(type->name));
    json_object_set_new(find(document, "paths /v1/jobs post requestBody content application/json examples"),
                        type->name,
                        json_pack("{ss so}", "summary", type->examples->title, "value",
                                  example_request(type, type->examples)));
}

// All formats share one route, but may give the same option different defaults or ranges. So the route lists
// only the option's type, and which formats take it.
static void add_option(json_t *options, const JobType *type, const Format *format, const Param *param) {
    json_t *option = json_object_get(options, param->name), *schema = param_schema(param, false);
    if (!option) {
        option =
            json_pack("{ss ss so s{sO*}}", "name", param->name, "in", "query", "description",
                      json_sprintf("%s For:", param->description), "schema", "type", find(schema, "type"));
        json_object_set_new(options, param->name, option);
    } else if (!json_equal(find(option, "schema type"), find(schema, "type"))) {
        json_object_del(find(option, "schema"), "type");
    }
    json_object_set_new(
        option, "description",
        json_sprintf("%s `%s/%s`", json_string_value(find(option, "description")), type->name, format->name));
    json_decref(schema);
}

// A parameter such as "; charset=utf-8" is left out.
static void add_media_type(json_t *document, const Format *format) {
    char *name = copy_text(format->media_type);
    name[strcspn(name, ";")] = '\0';
    json_object_set_new(find(document, "components responses Result content"), name, json_object());
    free(name);
}

static void add_formats(json_t *document) {
    json_t *names = json_object(), *options = json_object(), *value;
    for (const JobType *const *type = job_types; *type; type++) {
        const Format *format;
        for (size_t i = 0; (format = type_format(*type, i)); i++) {
            json_object_set_new(names, format->name, json_string(format->name));
            add_media_type(document, format);
            FOR_EACH_PARAM (param, format->options)
                add_option(options, *type, format, param);
        }
    }
    const char *key;
    json_object_foreach (names, key, value)
        json_array_append(find(document, "components parameters format schema enum"), value);
    json_object_foreach (options, key, value)
        json_array_append(find(document, "paths " RESULT_PATH " get parameters"), value);
    json_decref(names);
    json_decref(options);
}

static json_t *tile_option(const TileFile *file, const Param *param) {
    char braced[64];
    snprintf(braced, sizeof braced, "{%s}", param->name);
    bool is_in_path = strstr(file->pattern, braced) != NULL;
    return json_pack("{ss ss sb ss so}", "name", param->name, "in", is_in_path ? "path" : "query", "required",
                     is_in_path, "description", param->description, "schema", param_schema(param, false));
}

// Such as "getRoadTilesZXYPng".
static json_t *tile_operation_id(const JobType *type, const TileFile *file) {
    char words[96], id[sizeof words];
    snprintf(words, sizeof words, "get %s tiles %s", type->name, file->pattern);
    size_t length = 0;
    for (const char *c = words; *c; c++)
        if (isalnum(*c))
            id[length++] = (char)(c > words && !isalnum(c[-1]) ? toupper(*c) : *c);
    return json_stringn(id, length);
}

static void add_tile_file(json_t *document, const JobType *type, const TileFile *file) {
    json_t *path = json_deep_copy(find(document, TILE_TEMPLATE)), *operation = find(path, "get");
    json_object_set_new(operation, "operationId", tile_operation_id(type, file));
    json_object_set_new(operation, "summary", json_sprintf("A %s job's %s", type->name, file->pattern));
    json_object_set_new(operation, "description", json_string(file->format.description));
    FOR_EACH_PARAM (param, file->format.options)
        json_array_append_new(find(operation, "parameters"), tile_option(file, param));
    json_t *content = json_pack("{s{}}", file->format.media_type);
    json_object_set(find(operation, "responses 200"), "content", content);
    json_object_set_new(find(operation, "responses 206"), "content", content);
    char name[128];
    snprintf(name, sizeof name, TILES_FOLDER "%s", file->pattern);
    json_object_set_new(find(document, "paths"), name, path);
}

static void add_tiles(json_t *document) {
    for (const JobType *const *type = job_types; *type; type++)
        for (const TileFile *file = (*type)->tiles; file && file->pattern; file++)
            add_tile_file(document, *type, file);
    json_object_del(document, TILE_TEMPLATE);
}

char *openapi_document(const char *server_url) {
    json_t *document = json_constant(openapi_frame);
    json_object_set_new(find(document, "info"), "version", json_string(SPRAWL_VERSION));
    json_object_set_new(document, "servers", json_pack("[{ss}]", "url", *server_url ? server_url : "/"));
    for (const JobType *const *type = job_types; *type; type++)
        add_request(document, *type);
    add_formats(document);
    add_tiles(document);
    return finish_document(document);
}
