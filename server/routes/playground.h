// The routes of the playground and the JavaScript client, which are built into the program.
#pragma once

#include "server/http/reply.h"

typedef struct {
    const char *public_url;
} PageRoutes;

Step serve_page, serve_client, serve_page_file;
