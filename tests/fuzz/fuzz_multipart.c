// Forms. However the body is cut into pieces, the verdict and the parts must be the same.
#include "tests/fuzz/fuzz.h"

#include "server/http/multipart.h"

static bool hash_data(void *hash, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        *(uint64_t *)hash = *(uint64_t *)hash * 1099511628211u + (uint8_t)bytes[i] + 1;
    return true;
}

static bool hash_name(void *hash, const char *name) {
    return hash_data(hash, name, strlen(name) + 1);
}

// 0 for a malformed body.
static uint64_t read_in_pieces(const char *bytes, size_t size, size_t piece) {
    uint64_t hash = 1;
    Problem problem = {0};
    Multipart *form = multipart_open("multipart/form-data; boundary=B",
                                     (PartHandler){hash_name, hash_data, &hash}, &problem);
    bool valid = true;
    for (size_t at = 0; valid && at < size; at += piece)
        valid = multipart_feed(form, bytes + at, size - at < piece ? size - at : piece, &problem);
    valid = valid && multipart_finish(form, &problem);
    REQUIRE(valid == (problem.status == 0));
    multipart_free(form);
    return valid ? hash : 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    uint64_t whole = read_in_pieces((const char *)bytes, size, size);
    REQUIRE(read_in_pieces((const char *)bytes, size, 1 + size % 7) == whole);
    return 0;
}
