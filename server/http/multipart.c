#include "server/http/multipart.h"

#include "api/io/allocate.h"
#include "server/http/headers.h"

#include <strings.h>

#define MAX_BOUNDARY 200
#define BUFFER_SIZE 16384 // also the most that a part's headers may take

typedef enum {
    IN_PREAMBLE,
    IN_HEADERS, // from the end of a delimiter
    IN_DATA,
    IN_EPILOGUE,
} Place;

struct Multipart {
    PartHandler handler;
    char delimiter[MAX_BOUNDARY + sizeof "\r\n--"];
    Place place;
    size_t start, end; // of what is in the buffer and unread
    char buffer[BUFFER_SIZE];
};

static bool malformed(Problem *problem, const char *why) {
    return problem_set(problem, 400, "malformed_form", "the multipart body is malformed: %s", why);
}

bool is_multipart(const char *content_type) {
    return content_type && strncasecmp(content_type, "multipart/form-data", 19) == 0;
}

Multipart *multipart_open(const char *content_type, PartHandler handler, Problem *problem) {
    char boundary[MAX_BOUNDARY + 1];
    if (!header_parameter(content_type, "boundary", boundary, sizeof boundary) || !boundary[0]) {
        malformed(problem, "Content-Type names no boundary (let your HTTP client set that header)");
        return NULL;
    }
    Multipart *multipart = allocate(sizeof *multipart);
    multipart->handler = handler;
    snprintf(multipart->delimiter, sizeof multipart->delimiter, "\r\n--%s", boundary);
    // With a line end put before the body, the first delimiter is like the others.
    multipart->buffer[multipart->end++] = '\r';
    multipart->buffer[multipart->end++] = '\n';
    return multipart;
}

// Passes on the data up to the next delimiter. If the buffer holds no delimiter, its last few bytes are kept
// back, since they could be the beginning of one.
static bool read_data(Multipart *multipart) {
    const char *data = multipart->buffer + multipart->start;
    size_t available = multipart->end - multipart->start, length = strlen(multipart->delimiter);
    const char *found = memmem(data, available, multipart->delimiter, length);
    size_t size = found ? (size_t)(found - data) : available >= length ? available - length + 1 : 0;
    if (multipart->place == IN_DATA && size > 0 &&
        !multipart->handler.data(multipart->handler.user, data, size))
        return false;
    multipart->start += found ? size + length : size;
    if (found)
        multipart->place = IN_HEADERS;
    return true;
}

static bool read_headers(Multipart *multipart, Problem *problem) {
    char *headers = multipart->buffer + multipart->start;
    size_t available = multipart->end - multipart->start;
    if (available >= 2 && memcmp(headers, "--", 2) == 0) {
        multipart->place = IN_EPILOGUE;
        return true;
    }
    char *blank = memmem(headers, available, "\r\n\r\n", 4);
    if (!blank)
        return available < BUFFER_SIZE || malformed(problem, "a part's headers are too long");
    *blank = '\0';
    char *disposition = strcasestr(headers, "\r\nContent-Disposition:"), name[PART_NAME_SIZE];
    if (disposition)
        *strchrnul(disposition + 2, '\r') = '\0';
    if (!disposition || !header_parameter(strchr(disposition, ':') + 1, "name", name, sizeof name))
        return malformed(problem, "a part has no name, or one too long");
    multipart->start += (size_t)(blank - headers) + 4;
    multipart->place = IN_DATA;
    return multipart->handler.begin(multipart->handler.user, name);
}

static bool read_buffer(Multipart *multipart, Problem *problem) {
    while (multipart->place != IN_EPILOGUE) {
        Place before = multipart->place;
        if (!(before == IN_HEADERS ? read_headers(multipart, problem) : read_data(multipart)))
            return false;
        if (multipart->place == before)
            break;
    }
    multipart->end -= multipart->start;
    memmove(multipart->buffer, multipart->buffer + multipart->start, multipart->end);
    multipart->start = 0;
    return true;
}

bool multipart_feed(Multipart *multipart, const char *bytes, size_t size, Problem *problem) {
    while (size > 0 && multipart->place != IN_EPILOGUE) {
        size_t room = BUFFER_SIZE - multipart->end, taken = size < room ? size : room;
        memcpy(multipart->buffer + multipart->end, bytes, taken);
        multipart->end += taken;
        bytes += taken;
        size -= taken;
        if (!read_buffer(multipart, problem))
            return false;
    }
    return true;
}

bool multipart_finish(const Multipart *multipart, Problem *problem) {
    return multipart->place == IN_EPILOGUE || malformed(problem, "it ends before its closing boundary");
}

void multipart_free(Multipart *multipart) {
    free(multipart);
}
