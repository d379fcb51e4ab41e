// Turns parameters back into JSON.
#include "api/io/text.h"
#include "api/request/params.h"

static json_t *set_to_json(const Param *param, int64_t bits) {
    Text text;
    Sink *sink = text_open(&text);
    for (int i = 0; param->choices[i]; i++)
        if (bits >> i & 1)
            sink_printf(sink, ",%s", param->choices[i]);
    char *list = text_close(&text);
    json_t *string = json_string(list + (bits != 0));
    free(list);
    return string;
}

static json_t *numbers_to_json(const double *numbers, int count) {
    if (isnan(numbers[0]))
        return NULL;
    char text[4 * NUMBER_TEXT_SIZE], *end = text;
    for (int at = 0; at < count; at++) {
        end = number_write(end, numbers[at]);
        *end++ = ',';
    }
    return json_stringn(text, (size_t)(end - text) - 1);
}

// Returns NULL if the field has no value.
static json_t *value_to_json(const Param *param, const void *field) {
    switch (param->kind) {
    case PARAM_BOOLEAN:
        return json_boolean(*(const bool *)field);
    case PARAM_NUMBER:
        return json_real(*(const double *)field);
    case PARAM_CHOICE:
        return *(const int *)field < 0 ? NULL : json_string(param->choices[*(const int *)field]);
    case PARAM_POINT:
        return numbers_to_json(field, 3);
    case PARAM_BOX:
        return numbers_to_json(field, 4);
    case PARAM_INPUT:
        return json_incref((json_t *)((const Input *)field)->value);
    case PARAM_JSON:
        return json_incref(*(json_t *const *)field);
    default:
        break;
    }
    int64_t integer = *(const int64_t *)field;
    if (integer == PARAM_UNSET)
        return NULL;
    if (param->kind == PARAM_COLOR)
        return json_sprintf("#%08x", (unsigned)integer);
    return param->kind == PARAM_SET ? set_to_json(param, integer) : json_integer(integer);
}

json_t *params_to_json(const Param *table, const void *fields) {
    json_t *object = json_object();
    FOR_EACH_PARAM (param, table) {
        json_t *value = value_to_json(param, param_field(param, fields));
        json_object_set_new(object, param->name, value ? value : json_null());
    }
    return object;
}
