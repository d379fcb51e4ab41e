#include "api/types/tiles.h"

json_t *tile_url(const WriteCall *call, const char *path) {
    const TileLinks *links = call->links;
    return json_sprintf("%s%s%s%s", links->folder, path, *links->token ? "?token=" : "", links->token);
}
