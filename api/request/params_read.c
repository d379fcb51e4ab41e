// Reads parameters from JSON or from a query, and checks them against their table.
#include "api/io/json.h"
#include "api/io/text.h"
#include "api/request/params.h"
#include "api/request/spelling.h"
#include "kernels/math/math.h"

#include <math.h>
#include <strings.h>

#define MAX_QUOTED_STRING 60

// Adds the fault "... must be EXPECTED, not VALUE". Always returns false.
static bool refuse(const Param *param, const json_t *value, const char *expected, Faults *faults) {
    if (json_is_array(value) || json_is_object(value)) {
        faults_add(faults, param->name, "must be %s, not an %s", expected,
                   json_is_array(value) ? "array" : "object");
    } else if (json_string_length(value) > MAX_QUOTED_STRING) {
        faults_add(faults, param->name, "must be %s, not a long string", expected);
    } else {
        char *text = json_text(value);
        faults_add(faults, param->name, "must be %s, not %s", expected, text);
        free(text);
    }
    return false;
}

static bool read_number(const Param *param, void *field, const json_t *value, Faults *faults) {
    bool whole = param->kind == PARAM_INTEGER, bounded = param_has_range(param);
    double low = bounded ? param->minimum : -INFINITY, high = bounded ? param->maximum : INFINITY;
    if (whole) {
        low = fmax(low, -PARAM_MAX_SEED);
        high = fmin(high, PARAM_MAX_SEED);
    }
    double number = json_number_value(value);
    if (json_is_number(value) && number >= low && number <= high && (!whole || number == floor(number))) {
        if (whole)
            *(int64_t *)field = (int64_t)number;
        else
            *(double *)field = number + 0.0; // turns -0 into 0
        return true;
    }
    char expected[160];
    int length = snprintf(expected, sizeof expected, whole ? "an integer" : "a number");
    if (isfinite(low) && isfinite(high))
        snprintf(expected + length, sizeof expected - length, " from %.16g to %.16g", low, high);
    else if (isfinite(low) || isfinite(high))
        snprintf(expected + length, sizeof expected - length, " of at %s %.16g",
                 isfinite(low) ? "least" : "most", isfinite(low) ? low : high);
    return refuse(param, value, expected, faults);
}

static int find_choice(const Param *param, const char *text, size_t length) {
    for (int i = 0; param->choices[i]; i++)
        if (strlen(param->choices[i]) == length && memcmp(param->choices[i], text, length) == 0)
            return i;
    return -1;
}

static bool refuse_choice(const Param *param, const json_t *value, Faults *faults) {
    Text text;
    Sink *sink = text_open(&text);
    sink_text(sink, param->kind == PARAM_SET ? "a comma-separated list of " : "one of ");
    for (int i = 0; param->choices[i]; i++)
        sink_printf(sink, "%s%s", i > 0 ? ", " : "", param->choices[i]);
    char *expected = text_close(&text);
    refuse(param, value, expected, faults);
    free(expected);
    return false;
}

static bool read_choice(const Param *param, int *field, const json_t *value, Faults *faults) {
    *field =
        json_is_string(value) ? find_choice(param, json_string_value(value), json_string_length(value)) : -1;
    return *field >= 0 || refuse_choice(param, value, faults);
}

static bool read_set(const Param *param, int64_t *field, const json_t *value, Faults *faults) {
    if (!json_is_string(value))
        return refuse_choice(param, value, faults);
    *field = 0;
    const char *text = json_string_value(value);
    while (*(text += strspn(text, ", "))) {
        size_t length = strcspn(text, ", ");
        int choice = find_choice(param, text, length);
        if (choice < 0)
            return refuse_choice(param, value, faults);
        *field |= (int64_t)1 << choice;
        text += length;
    }
    return true;
}

// Reads CSS's hexadecimal forms and its commonest names. The '#' may be left out, since a URL must escape it.
static bool parse_color(const char *text, int64_t *color) {
    static const char *const names[][2] = {
        {"transparent", "0000"}, {"none", "0000"},   {"white", "fff"},     {"black", "000"},
        {"gray", "808080"},      {"grey", "808080"}, {"silver", "c0c0c0"}, {"red", "f00"},
        {"green", "008000"},     {"blue", "00f"},    {"yellow", "ff0"},    {"orange", "ffa500"},
        {"purple", "800080"},    {"pink", "ffc0cb"}, {"navy", "000080"},   {"teal", "008080"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcasecmp(text, names[i][0]) == 0)
            text = names[i][1];
    text += text[0] == '#';
    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (text[digits] || (digits != 3 && digits != 4 && digits != 6 && digits != 8))
        return false;
    char full[] = "ffffffff";
    size_t repeat = digits <= 4 ? 2 : 1;
    for (size_t i = 0; i < digits * repeat; i++)
        full[i] = text[i / repeat];
    *color = strtoll(full, NULL, 16);
    return true;
}

// Spaces may stand around the commas.
static bool parse_numbers(const char *text, double *numbers, int count) {
    const char *end = text + strlen(text);
    for (int at = 0; at < count; at++) {
        text = number_read(text + strspn(text, " "), end, &numbers[at]);
        if (!text || !isfinite(numbers[at]))
            return false;
        numbers[at] += 0.0; // turns -0 into 0
        text += strspn(text, " ");
        if (*text++ != (at + 1 < count ? ',' : '\0'))
            return false;
    }
    return true;
}

static bool read_box(const Param *param, double box[4], const json_t *value, Faults *faults) {
    if (!json_is_string(value) || !parse_numbers(json_string_value(value), box, 4))
        return refuse(param, value, "four numbers with commas, such as 0,0,500,500", faults);
    return (box[0] < box[2] && box[1] < box[3]) ||
           refuse(param, value, "x0,y0,x1,y1 with x0 below x1 and y0 below y1", faults);
}

static bool read_value(const Param *param, void *field, const json_t *value, Faults *faults) {
    switch (param->kind) {
    case PARAM_BOOLEAN:
        *(bool *)field = json_is_true(value);
        return json_is_boolean(value) || refuse(param, value, "true or false", faults);
    case PARAM_INTEGER:
    case PARAM_NUMBER:
        return read_number(param, field, value, faults);
    case PARAM_CHOICE:
        return read_choice(param, field, value, faults);
    case PARAM_SET:
        return read_set(param, field, value, faults);
    case PARAM_COLOR:
        return (json_is_string(value) && parse_color(json_string_value(value), field)) ||
               refuse(param, value, "a colour such as #1e90ff, white or transparent", faults);
    case PARAM_POINT:
        return (json_is_string(value) && parse_numbers(json_string_value(value), field, 3)) ||
               refuse(param, value, "three numbers with commas, such as 120,80,1.7", faults);
    case PARAM_BOX:
        return read_box(param, field, value, faults);
    case PARAM_INPUT:
        ((Input *)field)->value = json_incref((json_t *)value);
        return true;
    case PARAM_JSON:
        *(json_t **)field = json_incref((json_t *)value);
        return true;
    }
    return false;
}

static void set_unset(const Param *param, void *field) {
    switch (param->kind) {
    case PARAM_BOOLEAN:
        *(bool *)field = false;
        break;
    case PARAM_NUMBER:
        *(double *)field = NAN;
        break;
    case PARAM_POINT:
        memcpy(field, (double[]){NAN, NAN, NAN}, 3 * sizeof(double));
        break;
    case PARAM_BOX:
        memcpy(field, (double[]){NAN, NAN, NAN, NAN}, 4 * sizeof(double));
        break;
    case PARAM_CHOICE:
        *(int *)field = -1;
        break;
    case PARAM_INPUT:
        *(Input *)field = (Input){0};
        break;
    case PARAM_JSON:
        *(json_t **)field = NULL;
        break;
    default:
        *(int64_t *)field = PARAM_UNSET;
    }
}

static void read_param(const Param *param, void *field, const json_t *value, Faults *faults) {
    bool given = value && !json_is_null(value);
    set_unset(param, field);
    if (given && read_value(param, field, value, faults))
        return;
    if (!given && param->required)
        faults_add(faults, param->name, "is required");
    set_unset(param, field);
    if (param->fallback) {
        json_t *fallback = json_constant(param->fallback);
        if (!json_is_null(fallback))
            read_value(param, field, fallback, faults);
        json_decref(fallback);
    }
}

static void refuse_unknown_keys(const Param *table, const json_t *given, const char *noun, Faults *faults) {
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)given, key, value) {
        if (params_find(table, key))
            continue;
        Spelling spelling = spelling_start(key);
        FOR_EACH_PARAM (param, faults->count < FAULTS_MAX_LISTED ? table : NULL)
            spelling_offer(&spelling, param->name);
        if (spelling.best)
            faults_add_key(faults, key, "is not %s; did you mean %s?", noun, spelling.best);
        else
            faults_add_key(faults, key, "is not %s", noun);
    }
}

void params_read(const Param *table, void *fields, const json_t *given, const char *noun, Faults *faults) {
    refuse_unknown_keys(table, given, noun, faults);
    FOR_EACH_PARAM (param, table)
        read_param(param, param_field(param, fields), json_object_get(given, param->name), faults);
}

// Converts a query's text to the JSON value that the parameter expects. Text that cannot be converted stays
// a string, so that the fault can quote it.
static json_t *value_from_text(const Param *param, json_t *string) {
    const char *text = json_string_value(string), *end = text + json_string_length(string);
    json_t *value = NULL;
    double number;
    if (!*text && param->kind != PARAM_BOOLEAN && param->kind != PARAM_SET) {
        value = json_null(); // a form sends an empty field for a value that was left out
    } else if (param->kind == PARAM_BOOLEAN) {
        if (!*text || strcasecmp(text, "true") == 0 || strcmp(text, "1") == 0)
            value = json_true();
        else if (strcasecmp(text, "false") == 0 || strcmp(text, "0") == 0)
            value = json_false();
    } else if (param->kind == PARAM_INTEGER || param->kind == PARAM_NUMBER) {
        if (number_read(text, end, &number) == end)
            value = json_real(number);
    } else if (param->kind == PARAM_JSON) {
        value = json_loads(text, JSON_DECODE_ANY, NULL);
    }
    return value ? value : json_incref(string);
}

void params_read_query(const Param *table, void *fields, const json_t *query, const char *noun,
                       Faults *faults) {
    json_t *given = json_object();
    const char *key;
    json_t *string;
    json_object_foreach ((json_t *)query, key, string) {
        const Param *param = params_find(table, key);
        json_object_set_new(given, key, param ? value_from_text(param, string) : json_null());
    }
    params_read(table, fields, given, noun, faults);
    json_decref(given);
}
