#include "api/request/faults.h"

#include "api/io/json.h"
#include "api/io/text.h"

#include <ctype.h>
#include <stdarg.h>

#define MAX_IN_DETAIL 3
#define MAX_NAME 200

static void write_pointer(Sink *sink, const char *parent, const char *name, bool is_path) {
    if (parent)
        sink_printf(sink, "/%s", parent);
    sink_char(sink, '/');
    for (size_t i = 0; name[i] && i < MAX_NAME; i++) {
        if (!is_path && (name[i] == '~' || name[i] == '/'))
            sink_text(sink, name[i] == '~' ? "~0" : "~1");
        else
            sink_char(sink, name[i]);
    }
}

// Writes a path as a sentence gives it: "points/3/x" becomes points[3].x.
static void write_path(Sink *sink, const char *name, bool is_path) {
    size_t length = is_path ? strcspn(name, "/") : strlen(name);
    sink_write(sink, name, length < MAX_NAME ? length : MAX_NAME);
    while (name[length] == '/') {
        name += length + 1;
        length = strcspn(name, "/");
        sink_printf(sink, isdigit((unsigned char)name[0]) ? "[%.*s]" : ".%.*s",
                    length < MAX_NAME ? (int)length : MAX_NAME, name);
    }
}

static void write_subject(Sink *sink, const char *parent, const char *name, bool is_path) {
    if (parent) {
        write_path(sink, parent, true);
        sink_char(sink, '.');
    }
    write_path(sink, name, is_path);
}

static json_t *close_as_string(Text *text) {
    char *bytes = text_close(text);
    json_t *string = json_lossy_string(bytes);
    free(bytes);
    return string;
}

static void add(Faults *faults, const char *name, bool is_path, const char *format, va_list arguments) {
    if (faults->count++ >= FAULTS_MAX_LISTED)
        return;
    char predicate[CONTEXT_TEXT_SIZE];
    vsnprintf(predicate, sizeof predicate, format, arguments);

    Text text;
    write_pointer(text_open(&text), faults->parent, name, is_path);
    json_t *pointer = close_as_string(&text);
    write_subject(text_open(&text), faults->parent, name, is_path);
    sink_printf(&text.sink, " %s", predicate);
    if (!faults->errors)
        faults->errors = json_array();
    json_array_append_new(faults->errors,
                          json_pack("{so so}", "pointer", pointer, "detail", close_as_string(&text)));
}

void faults_add(Faults *faults, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(faults, name, true, format, arguments);
    va_end(arguments);
}

void faults_add_key(Faults *faults, const char *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add(faults, key, false, format, arguments);
    va_end(arguments);
}

static const char *field_of(const Faults *faults, size_t index, const char *key) {
    return json_string_value(json_object_get(json_array_get(faults->errors, index), key));
}

bool faults_mention(const Faults *faults, const char *name) {
    char prefix[2 * MAX_NAME];
    size_t length = (size_t)snprintf(prefix, sizeof prefix, "%s%s/%s", faults->parent ? "/" : "",
                                     faults->parent ? faults->parent : "", name);
    for (size_t i = 0; i < json_array_size(faults->errors); i++) {
        const char *pointer = field_of(faults, i, "pointer");
        if (strncmp(pointer, prefix, length) == 0 && (pointer[length] == '\0' || pointer[length] == '/'))
            return true;
    }
    return false;
}

bool faults_finish(Faults *faults, Problem *problem) {
    if (faults->count == 0)
        return true;
    Text text;
    Sink *sink = text_open(&text);
    for (size_t i = 0; i < faults->count && i < MAX_IN_DETAIL; i++)
        sink_printf(sink, "%s%.900s", i > 0 ? " | " : "", field_of(faults, i, "detail"));
    if (faults->count > MAX_IN_DETAIL)
        sink_printf(sink, " | and %zu more", faults->count - MAX_IN_DETAIL);
    char *detail = text_close(&text);
    problem_set(problem, 422, "invalid_request", "%s", detail);
    free(detail);
    problem->errors = faults->errors;
    *faults = (Faults){0};
    return false;
}
