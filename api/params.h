// Parameters described as data. Checking, defaults, JSON Schema, the reference and forms all derive
// from a table of these, and so do the options of a format, which come from a query string.
#pragma once

#include "engine/picture.h"
#include "engine/result.h"

#include <jansson.h>

// What is wrong with a request: every fault is gathered, each with its JSON pointer.
typedef struct Faults Faults;

// `name` is a parameter, or a path within one such as "spawn_points/3". The text continues the
// sentence "params.NAME ...". A limit's fault is answered with 413 or 422 and names the limit.
void faults_add(Faults *faults, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

typedef enum {
    INPUT_NONE,
    INPUT_BYTES,  // an upload, a data: URL, a form's part or a path; or bulky inline JSON, kept as a file
    INPUT_JOB,    // the result of a job that has succeeded
    INPUT_INLINE, // any other array or object, which the job type reads and checks
} InputKind;

// The value of a parameter that takes a file. All of it lasts as long as the parameters do.
typedef struct {
    InputKind kind;
    const uint8_t *bytes; // INPUT_BYTES
    size_t size;
    const char *job_type; // INPUT_JOB
    const Result *result;
    const json_t *value; // as given: inline data, or the reference with the keys beside it
} Input;

// Each kind fills a field of one C type.
typedef enum {
    PARAM_BOOLEAN, // bool
    PARAM_INTEGER, // int64_t, PARAM_UNSET without a value
    PARAM_NUMBER,  // double, NAN without a value
    PARAM_CHOICE,  // int, an index into `choices`; -1 without a value
    PARAM_SET,     // int64_t, a bit for each of `choices`, listed with commas; PARAM_UNSET without a value
    PARAM_COLOR,   // int64_t, a Color; PARAM_UNSET without a value
    PARAM_INPUT,   // Input
    PARAM_JSON,    // json_t *, owned and NULL without a value; the job type's `settle` checks it
} ParamKind;

#define PARAM_UNSET INT64_MIN
#define PARAM_MAX_SEED 9007199254740991.0

typedef struct {
    const char *name; // NULL ends a table
    ParamKind kind;
    size_t offset;        // of its field
    const char *fallback; // the default as JSON text; NULL if there is none, or `settle` works it out
    double minimum, maximum;
    const char *unit;
    const char *description;    // one sentence
    const char *const *choices; // ends with NULL
    const char *schema;         // JSON Schema text: of a PARAM_JSON, or of a PARAM_INPUT's inline forms
    const char *beside;         // JSON Schema `properties` text: the keys allowed beside an input's reference
    const char *group;          // the heading that forms fold it under; NULL for a main setting
    bool required;
} Param;

// A NULL table has no parameters.
// NOLINTBEGIN(bugprone-macro-parentheses): `param` is being declared
#define FOR_EACH_PARAM(param, table) for (const Param *param = (table); (param) && (param)->name; (param)++)
// NOLINTEND(bugprone-macro-parentheses)

// Fills `fields` from the object `given`, which may be NULL; what is absent, null or refused gets its
// default. An input gets only its `value`. `noun` names a key in messages, as in "a coral parameter".
void params_read(const Param *table, void *fields, const json_t *given, const char *noun, Faults *faults);

// The same for an object of strings, as a query gives them.
void params_read_query(const Param *table, void *fields, const json_t *query, const char *noun,
                       Faults *faults);

// Every parameter, with null for one that has no value. Reading it back gives the same fields.
json_t *params_to_json(const Param *table, const void *fields);

void params_free(const Param *table, void *fields);

const Param *params_find(const Param *table, const char *name); // NULL if there is none

static inline void *param_field(const Param *param, const void *fields) {
    return (char *)fields + param->offset;
}

// A table that gives neither bound allows any number.
static inline bool param_has_range(const Param *param) {
    return param->minimum != 0 || param->maximum != 0;
}
