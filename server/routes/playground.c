#include "server/routes/playground.h"

#include "api/io/embed.h"
#include "kernels/math/math.h"

EMBED_TEXT(playground_page, "server/playground/index.html");
EMBED_TEXT(client_module, "api/client/sprawl.js");

// The Makefile lists the other files, as X(symbol, name, path).
#define X(symbol, name, path) EMBED_TEXT(playground_##symbol, path);
PAGE_FILES
#undef X

#define X(symbol, name, path) {name, playground_##symbol},
static const struct { const char *name, *text; } page_files[] = {PAGE_FILES};

#define SCRIPT_TYPE "text/javascript; charset=utf-8"

static void reply_built_in(Exchange *exchange, const char *media_type, const char *text) {
    reply_constant(exchange, media_type, text);
    reply_header(exchange, "Cache-Control", "no-cache"); // or an upgrade would mix old files with new
}

void serve_page(Exchange *exchange) {
    const PageRoutes *routes = exchange->parts;
    const char *public_url = routes->public_url;
    // The page's links are relative, so under a path prefix its address must end with a slash.
    if (exchange->path[strlen(exchange->path) - 1] != '/') {
        reply_empty(exchange, 308);
        reply_header(exchange, "Location", "%s/", public_url);
        return;
    }
    reply_built_in(exchange, "text/html; charset=utf-8", playground_page);
    // three.js fetches the textures within a GLB from blob: addresses, and unpacks its meshes in WebAssembly.
    reply_header(
        exchange, "Content-Security-Policy",
        "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; style-src 'self'; "
        "img-src 'self' blob: data:; connect-src 'self' blob: %s%s; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'",
        public_url, *public_url ? "/" : "");
}

void serve_client(Exchange *exchange) {
    reply_built_in(exchange, SCRIPT_TYPE, client_module);
}

static const char *media_type_of(const char *name) {
    const char *extension = strrchr(name, '.');
    if (strcmp(extension, ".css") == 0)
        return "text/css; charset=utf-8";
    return strcmp(extension, ".svg") == 0 ? "image/svg+xml" : SCRIPT_TYPE;
}

void serve_page_file(Exchange *exchange) {
    for (size_t i = 0; i < COUNT_OF(page_files); i++) {
        if (strcmp(page_files[i].name, exchange->name) == 0) {
            reply_built_in(exchange, media_type_of(page_files[i].name), page_files[i].text);
            return;
        }
    }
    problem_set(&exchange->problem, 404, "not_found", "the playground has no such file");
}
