#include "api/request/view.h"

#include "api/io/json.h"
#include "api/io/text.h"
#include "api/request/faults.h"

#define DEFAULT_MEMORY ((size_t)32 << 20)

const Format stored_format = {
    .name = "safetensors",
    .media_type = "application/octet-stream",
    .description = "The stored arrays: the quickest way to read a large result.",
};

const Format *type_format(const JobType *type, size_t index) {
    bool has_own_stored = false;
    for (const Format *format = type->formats; format->name; format++) {
        bool is_offered = !format->except || !strstr(format->except, format->name);
        if (is_offered && index-- == 0)
            return format;
        has_own_stored |= format->is_as_stored != NULL;
    }
    return index == 0 && !has_own_stored ? &stored_format : NULL;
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

static bool check_options(const View *view, Problem *problem) {
    Context context = {0};
    if (view->format->check)
        view->format->check(&context, view->options);
    return context.status == STATUS_OK || problem_from_context(problem, &context);
}

bool view_read(View *view, const Format *format, const json_t *query, Problem *problem) {
    *view = (View){format, allocate(format->options_size)};
    char noun[64];
    snprintf(noun, sizeof noun, "an option of this job's %s", format->name);
    Faults faults = {0};
    params_read_query(format->options, view->options, query, noun, &faults);
    return faults_finish(&faults, problem) && check_options(view, problem);
}

void view_free(View *view) {
    if (view->format)
        params_free(view->format->options, view->options);
    free(view->options);
    free((char *)view->links.folder);
    free((char *)view->links.token);
    *view = (View){0};
}

char *view_name(const View *view) {
    Text text;
    Sink *sink = text_open(&text);
    json_t *options = params_to_json(view->format->options, view->options);
    sink_text(sink, view->tile ? view->tile->pattern : view->format->name);
    json_write(sink, options);
    if (view->links.folder)
        sink_printf(sink, "%s?%s", view->links.folder, view->links.token);
    json_decref(options);
    return text_close(&text);
}

size_t view_memory(const View *view, const Result *result) {
    return view->format->memory ? view->format->memory(result, view->options) : DEFAULT_MEMORY;
}
