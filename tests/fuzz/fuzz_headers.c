// Request headers: each parser gets the same text.
#include "tests/fuzz/fuzz.h"

#include "server/http/access.h"
#include "server/http/headers.h"

static const Access *keyed_access(void) {
    static char *keys[] = {"key-of-more-bytes-than-a-fuzzer-finds"}, *origins[] = {"https://app.example"};
    static const Settings settings = {
        .api_keys = {keys, 1}, .cors_origins = {origins, 1}, .public_url = "https://own.example/x"};
    static Access *access;
    if (!access) {
        access = access_create(&settings, true);
        access_set_secret(access, "secret");
    }
    return access;
}

static const Access *open_access(void) {
    static const Settings settings = {0};
    static Access *access;
    if (!access)
        access = access_create(&settings, true);
    return access;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *text = fuzz_text(bytes, size);
    const int64_t sizes[] = {0, 1, 1000, INT64_MAX};
    for (int i = 0; i < 4; i++) {
        Range range = header_range(text, sizes[i]);
        REQUIRE(range.first >= 0 && range.length >= (range.kind == RANGE_PART) &&
                range.length <= sizes[i] - range.first);
    }
    char value[8], owner[OWNER_SIZE];
    REQUIRE(!header_parameter(text, "name", value, sizeof value) || strstr(text, value));
    REQUIRE(!header_accepts_gzip(text) || strcasestr(text, "gzip") || strchr(text, '*'));
    REQUIRE(!access_identify(keyed_access(), text, owner) || strstr(text, "key-of-more-bytes"));
    REQUIRE(access_check_token(keyed_access(), "job", text) == GRANT_NONE);
    bool is_local = strcasestr(text, "localhost") || strstr(text, "127.") || strchr(text, '[');
    REQUIRE(!access_allows_host(open_access(), text) || is_local);
    REQUIRE(!access_allows_origin(keyed_access(), text, NULL) || is_local || strcasestr(text, ".example"));
    free(text);
    return 0;
}
