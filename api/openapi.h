// The documents that describe the API, derived from the job types' tables. The caller frees each.
#pragma once

char *types_document(void);

// `server_url` may be "", for wherever the document came from.
char *openapi_document(const char *server_url);
