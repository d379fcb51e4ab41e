// Moves a scene to host memory. Each download waits for the card, and a detailed scene has hundreds of
// arrays. So unless it is large, they are joined on the card and come as one.
#include "engine/scene/scene.h"

#define MOST_JOINED_BYTES ((size_t)64 << 20)
#define ALIGNMENT 16

typedef struct {
    Context *context;
    size_t size;         // of the arrays so far, as they lie when they are joined
    char *joined, *host; // the same bytes in the two memories
} Fetcher;

// Returns where the array is from now on.
typedef void *ArrayMover(Fetcher *fetcher, void *array, size_t bytes);

static void *measure_array(Fetcher *fetcher, void *array, size_t bytes) {
    if (array)
        fetcher->size += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return array;
}

static void *join_array(Fetcher *fetcher, void *array, size_t bytes) {
    size_t start = fetcher->size;
    if (!measure_array(fetcher, array, bytes))
        return NULL;
    context_copy(fetcher->context, fetcher->joined + start, array, bytes);
    return fetcher->host + start;
}

static void *fetch_array(Fetcher *fetcher, void *array, size_t bytes) {
    return context_fetch(fetcher->context, array, bytes);
}

static void move_mesh(Fetcher *fetcher, ArrayMover *move, Mesh *mesh) {
    size_t vertices = mesh->vertex_count;
    mesh->positions = move(fetcher, mesh->positions, vertices * sizeof(Vec3));
    mesh->normals = move(fetcher, mesh->normals, vertices * sizeof(Vec3));
    mesh->colors = move(fetcher, mesh->colors, vertices * sizeof(Color));
    mesh->uvs = move(fetcher, mesh->uvs, vertices * sizeof(Uv));
    mesh->tangents = move(fetcher, mesh->tangents, vertices * sizeof(Vec3));
    mesh->ids = move(fetcher, mesh->ids, vertices * sizeof(uint32_t));
    mesh->triangles = move(fetcher, mesh->triangles, 3 * sizeof(uint32_t) * mesh->triangle_count);
}

// The first part that wears a texture moves it for all.
static void move_texture(Fetcher *fetcher, ArrayMover *move, Scene *scene, size_t index) {
    Texture texture = scene->parts[index].material.texture;
    if (!texture.pixels || scene_first_with_texture(scene, index) != index)
        return;
    uint8_t *pixels = move(fetcher, texture.pixels, 4 * (size_t)texture.width * (size_t)texture.height);
    for (size_t i = index; i < scene->part_count; i++)
        if (scene->parts[i].material.texture.pixels == texture.pixels)
            scene->parts[i].material.texture.pixels = pixels;
}

static void move_scene(Fetcher *fetcher, ArrayMover *move, Scene *scene) {
    for (size_t i = 0; i < scene->part_count; i++) {
        ScenePart *part = &scene->parts[i];
        move_mesh(fetcher, move, &part->mesh);
        part->instances = move(fetcher, part->instances, part->instance_count * sizeof(Instance));
        move_texture(fetcher, move, scene, i);
        Texture *map = &part->material.normal_map;
        map->pixels = move(fetcher, map->pixels, 4 * (size_t)map->width * (size_t)map->height);
    }
}

void scene_fetch(Context *context, Scene *scene) {
    Fetcher fetcher = {context};
    move_scene(&fetcher, measure_array, scene);
    if (!scene->is_detailed || !context->backend->is_gpu || fetcher.size > MOST_JOINED_BYTES) {
        move_scene(&fetcher, fetch_array, scene);
        return;
    }
    fetcher = (Fetcher){context, 0, CONTEXT_NEW(context, char, fetcher.size),
                        CONTEXT_NEW_HOST(context, char, fetcher.size)};
    if (!context_ok(context))
        return;
    move_scene(&fetcher, join_array, scene);
    context_download(context, fetcher.host, fetcher.joined, fetcher.size);
}
