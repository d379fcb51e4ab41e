#include "server/http/headers.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Returns -1 if there are no digits. A number that is too large is clamped, and does not overflow.
static int64_t read_offset(const char **text) {
    if (!isdigit((unsigned char)**text))
        return -1;
    char *end;
    int64_t offset = strtoll(*text, &end, 10);
    *text = end;
    return offset;
}

Range header_range(const char *header, int64_t size) {
    Range whole = {RANGE_WHOLE, 0, size};
    if (!header || strncasecmp(header, "bytes=", 6) != 0)
        return whole;
    const char *at = header + 6;
    int64_t first = read_offset(&at);
    if (*at++ != '-')
        return whole;
    int64_t last = read_offset(&at);
    if (*at || (first < 0 && last < 0) || (last >= 0 && last < first))
        return whole;
    if (first < 0) {
        first = last < size ? size - last : 0;
        last = -1;
    }
    if (first >= size)
        return (Range){RANGE_OUTSIDE, 0, 0};
    return (Range){RANGE_PART, first, (last < 0 || last >= size ? size - 1 : last) - first + 1};
}

bool header_matches_tag(const char *header, const char *tag) {
    return header && (strcmp(header, "*") == 0 || strstr(header, tag));
}

bool header_accepts_gzip(const char *header) {
    bool any = false;
    for (const char *item = header; item && *(item += strspn(item, ", \t")); item += strcspn(item, ",")) {
        size_t length = strcspn(item, ";, \t");
        const char *weight = memchr(item, '=', strcspn(item, ","));
        bool accepted = !weight || strtod(weight + 1, NULL) > 0;
        if (length == 4 && strncasecmp(item, "gzip", 4) == 0)
            return accepted;
        if (length == 1 && item[0] == '*')
            any = accepted;
    }
    return any;
}

bool header_parameter(const char *header, const char *name, char *value, size_t size) {
    for (const char *at = header; at && *(at += strspn(at, ";, \t"));) {
        size_t length = strcspn(at, "=;, \t");
        bool is_wanted = length == strlen(name) && strncasecmp(at, name, length) == 0;
        at += length;
        at += strspn(at, " \t");
        if (*at != '=')
            continue;
        at += 1 + strspn(at + 1, " \t");
        bool quoted = *at == '"';
        at += quoted;
        length = strcspn(at, quoted ? "\"" : ";, \t\r");
        if (is_wanted) {
            if (length < size)
                *(char *)mempcpy(value, at, length) = '\0';
            return length < size;
        }
        at += length + (at[length] == '"');
    }
    return false;
}
