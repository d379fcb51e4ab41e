// Command lines, an argument a line. Whatever is accepted lies within its flag's range.
#include "tests/fuzz/fuzz.h"

#include "server/system/settings.h"

#define MAX_ARGUMENTS 16

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *text = fuzz_text(bytes, size), *rest = text, *arguments[MAX_ARGUMENTS];
    int count = 0;
    while (rest && count < MAX_ARGUMENTS)
        arguments[count++] = strsep(&rest, "\n");
    Settings settings;
    if (settings_read(&settings, COMMAND_SERVE, count, arguments) && !settings.help)
        REQUIRE(settings.port >= 0 && settings.port <= 65535 && settings.retention > 0 &&
                settings.max_memory > 0 && settings.max_queue > 0 && settings.threads > 0);
    settings_free(&settings);
    free(text);
    return 0;
}
