// The documents that describe the API, derived from the job types' tables. The caller frees each.
#pragma once

char *types_document(void);

// An empty `server_url` tells clients to call the server that they got the document from.
char *openapi_document(const char *server_url);
