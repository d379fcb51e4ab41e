#include "api/request/data_url.h"

#include "api/io/allocate.h"
#include "api/io/percent.h"

#include <nettle/base64.h>
#include <strings.h>

#define BASE64_MARK ";base64"

bool is_data_url(const char *text) {
    return text && strncasecmp(text, "data:", strlen("data:")) == 0;
}

// Decodes in place. Nettle passes over white space, and the URL-safe alphabet is first turned into the
// standard one. Browsers do not insist on the closing padding, so base64_decode_final is not asked.
static bool decode_base64(char *text, size_t *size) {
    for (size_t i = 0; i < *size; i++)
        text[i] = (char)(text[i] == '-' ? '+' : text[i] == '_' ? '/' : text[i]);
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    return base64_decode_update(&decoder, size, (uint8_t *)text, *size, text);
}

uint8_t *data_url_decode(const char *url, size_t *size, const char **why) {
    const char *comma = strchr(url, ',');
    if (!comma) {
        *why = "it has no comma before its data";
        return NULL;
    }
    char *data = copy_text(comma + 1);
    *size = percent_decode(data, strlen(data));
    size_t mark = strlen(BASE64_MARK);
    bool is_base64 = (size_t)(comma - url) >= mark && strncasecmp(comma - mark, BASE64_MARK, mark) == 0;
    if (is_base64 && !decode_base64(data, size)) {
        *why = "its base64 is malformed";
        free(data);
        return NULL;
    }
    return (uint8_t *)data;
}
