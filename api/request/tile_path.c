// Reads the path of a tile as a view.
#include "api/io/text.h"
#include "api/request/view.h"

// Returns the texts that stand for the pattern's braces, by their names, or NULL if the path does not match.
static json_t *match_pattern(const char *pattern, const char *path) {
    json_t *numbers = json_object();
    while (*pattern) {
        size_t digits = strspn(path, "0123456789");
        if (*pattern == '{' && digits > 0) {
            size_t name_length = strcspn(++pattern, "}");
            json_object_setn_new(numbers, pattern, name_length, json_stringn(path, digits));
            pattern += name_length + 1;
            path += digits;
        } else if (*pattern == *path && *pattern != '{') {
            pattern++;
            path++;
        } else {
            break;
        }
    }
    if (!*pattern && !*path)
        return numbers;
    json_decref(numbers);
    return NULL;
}

// A number that is out of its range names no tile, whereas a bad option is a 422.
static bool check_numbers(const TileFile *file, const json_t *numbers, Problem *problem) {
    FOR_EACH_PARAM (param, file->format.options) {
        const char *text = json_string_value(json_object_get(numbers, param->name));
        double number = 0;
        if (text && (!number_read(text, strchr(text, '\0'), &number) || number < param->minimum ||
                     number > param->maximum))
            return problem_set(problem, 404, "not_found",
                               "there is no such tile: in %s, %s runs from %.0f to %.0f", file->pattern,
                               param->name, param->minimum, param->maximum);
    }
    return true;
}

static bool refuse_path(const JobType *type, Problem *problem) {
    if (!type->tiles)
        return problem_set(problem, 404, "not_found", "a %s job has no tiles", type->name);
    Text text;
    Sink *sink = text_open(&text);
    for (const TileFile *file = type->tiles; file->pattern; file++)
        sink_printf(sink, "%s%s", file > type->tiles ? ", " : "", file->pattern);
    char *patterns = text_close(&text);
    problem_set(problem, 404, "not_found", "there is no such file; under tiles/ a %s job has %s", type->name,
                patterns);
    free(patterns);
    return false;
}

bool view_read_tile(View *view, const JobType *type, const char *path, const json_t *query,
                    Problem *problem) {
    *view = (View){0};
    for (const TileFile *file = type->tiles; file && file->pattern; file++) {
        json_t *options = match_pattern(file->pattern, path);
        if (!options)
            continue;
        bool is_valid = check_numbers(file, options, problem);
        json_object_update_missing(options, (json_t *)query);
        is_valid = is_valid && view_read(view, &file->format, options, problem);
        view->tile = file;
        json_decref(options);
        return is_valid;
    }
    return refuse_path(type, problem);
}
