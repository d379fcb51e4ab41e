// Stored results. Whatever is read lies within the file, and survives being written and read again.
#include "tests/fuzz/fuzz.h"

#include "api/formats/arrays/safetensors.h"
#include "api/io/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Result result, again;
    ResultLabel label;
    if (!safetensors_read(bytes, size, &result, &label))
        return 0;
    char first[DIGEST_SIZE], second[DIGEST_SIZE];
    result_digest(&result, first);

    Text text;
    safetensors_write(text_open(&text), &result, &label);
    char *written = text_close(&text);
    REQUIRE(safetensors_read((const uint8_t *)written, text.memory.size, &again, &label));
    result_digest(&again, second);
    REQUIRE(strcmp(first, second) == 0);
    free(written);
    return 0;
}
