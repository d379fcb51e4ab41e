#include "api/view.h"

#include "api/data_url.h"
#include "api/faults.h"
#include "api/json.h"
#include "api/text.h"

#define DEFAULT_MEMORY ((size_t)32 << 20)

const Format stored_format = {
    .name = "safetensors",
    .media_type = "application/octet-stream",
    .description = "The stored arrays: the quickest way to read a large result.",
};

const Format *type_format(const JobType *type, size_t index) {
    size_t own = 0;
    while (type->formats[own].name)
        own++;
    return index < own ? &type->formats[index] : index == own ? &stored_format : NULL;
}

const Format *type_find_format(const JobType *type, const char *name, Problem *problem) {
    const Format *format;
    for (size_t i = 0; (format = type_format(type, i)); i++)
        if (strcmp(format->name, name) == 0)
            return format;
    Text text;
    Sink *sink = text_open(&text);
    for (size_t i = 0; (format = type_format(type, i)); i++)
        sink_printf(sink, "%s%s", i > 0 ? ", " : "", format->name);
    char *names = text_close(&text);
    problem_set(problem, 404, "unknown_format", "a %s job has no format \"%.40s\"; its formats are %s",
                type->name, name, names);
    free(names);
    return NULL;
}

static json_t *decode_component(char *text) {
    for (char *plus = text; (plus = strchr(plus, '+'));)
        *plus = ' ';
    size_t length = percent_decode(text, strlen(text));
    for (size_t i = 0; i < length; i++)
        if (text[i] == '\0')
            text[i] = '?';
    text[length] = '\0';
    return json_lossy_string(text);
}

void query_parse(json_t *query, const char *text) {
    char *copy = copy_text(text + (text[0] == '?')), *rest = copy, *pair;
    while ((pair = strsep(&rest, "&"))) {
        if (!*pair)
            continue;
        json_t *key = decode_component(strsep(&pair, "="));
        json_object_set_new(query, json_string_value(key), pair ? decode_component(pair) : json_string(""));
        json_decref(key);
    }
    free(copy);
}

bool view_read(View *view, const Format *format, const json_t *query, Problem *problem) {
    *view = (View){format, allocate(format->options_size)};
    char noun[64];
    snprintf(noun, sizeof noun, "an option of this job's %s", format->name);
    Faults faults = {0};
    params_read_query(format->options, view->options, query, noun, &faults);
    return faults_finish(&faults, problem);
}

void view_free(View *view) {
    if (view->format)
        params_free(view->format->options, view->options);
    free(view->options);
    *view = (View){0};
}

char *view_name(const View *view) {
    Text text;
    Sink *sink = text_open(&text);
    json_t *options = params_to_json(view->format->options, view->options);
    sink_text(sink, view->format->name);
    json_write(sink, options);
    json_decref(options);
    return text_close(&text);
}

size_t view_memory(const View *view, const Result *result) {
    return view->format->memory ? view->format->memory(result, view->options) : DEFAULT_MEMORY;
}

bool view_write(const View *view, const Result *result, const ResultLabel *label, const void *params,
                Sink *sink) {
    if (view->format == &stored_format)
        safetensors_write(sink, result, label);
    else
        view->format->write(&(WriteCall){sink->context, result, params, view->options, sink});
    return sink_flush(sink);
}
