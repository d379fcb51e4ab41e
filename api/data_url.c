#include "api/data_url.h"

#include "api/allocate.h"

#include <ctype.h>
#include <nettle/base64.h>
#include <strings.h>

bool is_data_url(const char *text) {
    return text && strncasecmp(text, "data:", 5) == 0;
}

size_t percent_decode(char *text, size_t length) {
    size_t size = 0;
    for (size_t i = 0; i < length; i++) {
        char character = text[i];
        if (character == '%' && i + 2 < length && isxdigit((unsigned char)text[i + 1]) &&
            isxdigit((unsigned char)text[i + 2])) {
            character = (char)strtol((char[]){text[i + 1], text[i + 2], '\0'}, NULL, 16);
            i += 2;
        }
        text[size++] = character;
    }
    return size;
}

// In place. As lenient as browsers, about white space and padding, and takes the URL-safe alphabet too.
static bool decode_base64(char *text, size_t *size) {
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    size_t decoded = 0;
    for (size_t i = 0; i < *size; i++) {
        char digit = (char)(text[i] == '-' ? '+' : text[i] == '_' ? '/' : text[i]);
        int count = base64_decode_single(&decoder, (uint8_t *)text + decoded, digit);
        if (count < 0)
            return false;
        decoded += (size_t)count;
    }
    *size = decoded;
    return true;
}

uint8_t *data_url_decode(const char *url, size_t *size, const char **why) {
    const char *comma = strchr(url, ',');
    if (!comma) {
        *why = "it has no comma before its data";
        return NULL;
    }
    char *data = copy_text(comma + 1);
    *size = percent_decode(data, strlen(data));
    bool is_base64 = comma - url >= 7 && strncasecmp(comma - 7, ";base64", 7) == 0;
    if (is_base64 && !decode_base64(data, size)) {
        *why = "its base64 is malformed";
        free(data);
        return NULL;
    }
    return (uint8_t *)data;
}
