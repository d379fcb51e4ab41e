#include "server/cli/commands.h"

#include "api/describe/openapi.h"

#include <stdlib.h>

int command_types(const Settings *settings) {
    char *document = types_document();
    bool is_written = fputs(document, stdout) >= 0 && fflush(stdout) == 0;
    free(document);
    return is_written ? 0 : EXIT_FAILED;
}
