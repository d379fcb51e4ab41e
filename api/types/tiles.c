#include "api/types/tiles.h"

static const char *token_mark(const TileLinks *links) {
    return *links->token ? "?token=" : "";
}

void tile_url_write(const WriteCall *call, const char *path) {
    const TileLinks *links = call->links;
    sink_printf(call->sink, "%s%s%s%s", links->folder, path, token_mark(links), links->token);
}

json_t *tile_url(const WriteCall *call, const char *path) {
    const TileLinks *links = call->links;
    return json_sprintf("%s%s%s%s", links->folder, path, token_mark(links), links->token);
}
