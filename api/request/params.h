// Parameters described as data. Checks, defaults, JSON Schema, the manual's tables and the playground's forms
// all derive from a table of them. A format's options, which come from a query string, are such a table too.
#pragma once

#include "api/request/faults.h"
#include "engine/image/picture.h"
#include "engine/result.h"

#include <jansson.h>

typedef enum {
    INPUT_NONE,
    INPUT_BYTES,  // an upload, a data: URL, a form's part or a path; or bulky inline JSON, kept as a file
    INPUT_JOB,    // the result of a job that has succeeded
    INPUT_INLINE, // any other array or object, which the job type reads and checks
    INPUT_LIST,   // several inputs, for a parameter with `max_files`
} InputKind;

// The value of a parameter that takes a file. All of it lasts as long as the parameters do.
typedef struct Input {
    InputKind kind;
    const uint8_t *bytes; // INPUT_BYTES
    size_t size;
    const char *job_type; // INPUT_JOB
    const Result *result;
    struct Input *items; // INPUT_LIST
    size_t count;
    const json_t *value; // as the request gave it: inline data, or a reference with any keys beside it
} Input;

// Each kind fills a field of one C type.
typedef enum {
    PARAM_BOOLEAN, // bool
    PARAM_INTEGER, // int64_t, PARAM_UNSET without a value
    PARAM_NUMBER,  // double, NAN without a value
    PARAM_CHOICE,  // int, an index into `choices`; -1 without a value
    PARAM_SET,     // int64_t, a bit for each of `choices` in a list with commas; PARAM_UNSET without a value
    PARAM_COLOR,   // int64_t, a Color; PARAM_UNSET without a value
    PARAM_POINT,   // double[3], from "x,y,z"; all NAN without a value
    PARAM_BOX,     // double[4], from "x0,y0,x1,y1"; all NAN without a value
    PARAM_INPUT,   // Input
    PARAM_JSON,    // json_t *, which is owned; NULL without a value. The job type's `settle` checks it
} ParamKind;

#define PARAM_UNSET INT64_MIN
#define PARAM_MAX_SEED 9007199254740991.0

typedef struct {
    const char *name; // NULL ends a table
    ParamKind kind;
    size_t offset;        // of its field
    const char *fallback; // the default as JSON text; NULL if there is none, or if `settle` works it out
    double minimum, maximum;
    const char *unit;
    const char *description;    // one sentence
    const char *const *choices; // ends with NULL
    const char *schema;         // JSON Schema text, for a PARAM_JSON or for a PARAM_INPUT's inline forms
    const char *beside;         // the keys allowed beside an input's reference, as JSON Schema `properties`
    const char *group;          // the heading that forms fold it under; NULL for a main setting
    bool required;
    size_t max_files; // for a PARAM_INPUT that may be a list of so many
} Param;

// A NULL table has no parameters.
// NOLINTBEGIN(bugprone-macro-parentheses): `param` is being declared
#define FOR_EACH_PARAM(param, table) for (const Param *param = (table); (param) && (param)->name; (param)++)
// NOLINTEND(bugprone-macro-parentheses)

// Fills `fields` from the object `given`, which may be NULL. A parameter that is absent, null or refused gets
// its default. An input is not opened: it gets only its `value`. `noun` is what a message calls the keys,
// such as "a coral parameter".
void params_read(const Param *table, void *fields, const json_t *given, const char *noun, Faults *faults);

// The same for an object of strings, as a query gives them.
void params_read_query(const Param *table, void *fields, const json_t *query, const char *noun,
                       Faults *faults);

// Returns an object with every parameter, and null for one that has no value. Reading that object back gives
// the same fields.
json_t *params_to_json(const Param *table, const void *fields);

void params_free(const Param *table, void *fields);

const Param *params_find(const Param *table, const char *name); // NULL if there is none

static inline void *param_field(const Param *param, const void *fields) {
    return (char *)fields + param->offset;
}

// A parameter whose bounds are both left at 0 may be any number.
static inline bool param_has_range(const Param *param) {
    return param->minimum != 0 || param->maximum != 0;
}
