#include "api/request/query.h"

#include "api/io/allocate.h"
#include "api/io/json.h"
#include "api/io/percent.h"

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
