#include "api/describe/schema.h"

#include "api/io/json.h"

#include <math.h>

static json_t *choices_of(const Param *param) {
    json_t *choices = json_array();
    for (const char *const *choice = param->choices; *choice; choice++)
        json_array_append_new(choices, json_string(*choice));
    return choices;
}

static json_t *reference_schema(const Param *param, const char *key, const char *description) {
    json_t *properties = json_pack("{s{ss ss}}", key, "type", "string", "description", description);
    if (param->beside)
        json_object_update_new(properties, json_constant(param->beside));
    return json_pack("{ss s[s] so sb}", "type", "object", "required", key, "properties", properties,
                     "additionalProperties", false);
}

static json_t *input_schema(const Param *param) {
    json_t *forms =
        json_pack("[o o {ss ss ss}]", reference_schema(param, "file", "The id of an upload, or a data: URL."),
                  reference_schema(param, "job", "The id of a job that has succeeded."), "type", "string",
                  "pattern", "^data:", "description", "A file as a data: URL.");
    if (param->schema)
        json_array_append_new(forms, json_constant(param->schema));
    if (param->max_files > 0)
        json_array_append_new(forms,
                              json_pack("{ss si sI s{so}}", "type", "array", "minItems", 1, "maxItems",
                                        (json_int_t)param->max_files, "items", "anyOf", json_copy(forms)));
    return json_pack("{so ss}", "anyOf", forms, "x-kind", "input");
}

static json_t *number_schema(const Param *param) {
    json_t *schema = json_pack("{ss}", "type", param->kind == PARAM_INTEGER ? "integer" : "number");
    if (param_has_range(param) && isfinite(param->minimum))
        json_object_set_new(schema, "minimum", json_real(param->minimum));
    if (param_has_range(param) && isfinite(param->maximum))
        json_object_set_new(schema, "maximum", json_real(param->maximum));
    return schema;
}

static json_t *value_schema(const Param *param) {
    switch (param->kind) {
    case PARAM_BOOLEAN:
        return json_pack("{ss}", "type", "boolean");
    case PARAM_INTEGER:
    case PARAM_NUMBER:
        return number_schema(param);
    case PARAM_CHOICE:
        return json_pack("{ss so}", "type", "string", "enum", choices_of(param));
    case PARAM_SET:
        return json_pack("{ss ss so}", "type", "string", "x-kind", "set", "x-choices", choices_of(param));
    case PARAM_COLOR:
        return json_pack("{ss ss}", "type", "string", "x-kind", "color");
    case PARAM_POINT:
        return json_pack("{ss ss}", "type", "string", "x-kind", "point");
    case PARAM_BOX:
        return json_pack("{ss ss}", "type", "string", "x-kind", "box");
    case PARAM_INPUT:
        return input_schema(param);
    case PARAM_JSON:
        break;
    }
    return param->schema ? json_constant(param->schema) : json_object();
}

static void allow_null(json_t *schema) {
    json_t *type = json_object_get(schema, "type");
    if (json_is_string(type))
        json_object_set_new(schema, "type", json_pack("[O s]", type, "null"));
    else
        json_array_append_new(type, json_string("null"));
    // Appending to a keyword that is absent does nothing.
    json_array_append_new(json_object_get(schema, "enum"), json_null());
    json_array_append_new(json_object_get(schema, "anyOf"), json_pack("{ss}", "type", "null"));
    json_array_append_new(json_object_get(schema, "oneOf"), json_pack("{ss}", "type", "null"));
}

json_t *param_schema(const Param *param, bool nullable) {
    json_t *schema = value_schema(param);
    if (nullable)
        allow_null(schema);
    json_object_update_new(schema,
                           json_pack("{ss* so* ss* ss*}", "description", param->description, "default",
                                     param->fallback ? json_constant(param->fallback) : NULL, "x-unit",
                                     param->unit, "x-group", param->group));
    return schema;
}

json_t *params_schema(const Param *table) {
    json_t *properties = json_object(), *required = json_array();
    FOR_EACH_PARAM (param, table) {
        json_object_set_new(properties, param->name, param_schema(param, !param->required));
        if (param->required)
            json_array_append_new(required, json_string(param->name));
    }
    json_t *schema =
        json_pack("{ss so sb}", "type", "object", "properties", properties, "additionalProperties", false);
    if (json_array_size(required) > 0)
        json_object_set(schema, "required", required);
    json_decref(required);
    return schema;
}
