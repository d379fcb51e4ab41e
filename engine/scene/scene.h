// A scene: named parts, each a mesh with a material, and perhaps placed many times. Kernels make its arrays
// in the back end's memory, where the renderer takes them. The file writers take them after scene_fetch.
#pragma once

#include "kernels/runtime/context.h"
#include "kernels/scene/instance.h"
#include "kernels/scene/skin.h"
#include "kernels/scene/texture.h"

#define SCENE_MAX_TRIANGLES 50000000 // of a file, with every instance counted
#define SCENE_LEAST_BUDGET_SHARE 0.7 // of `max_triangles`, that a scene which had to be cut down must use
#define SCENE_MATRIX_SIZE 16         // a matrix is stored column by column
#define USUAL_ROUGHNESS 0.8

// What the alpha of a material's texture stands for.
typedef enum {
    ALPHA_UNUSED,
    ALPHA_ROUGHNESS, // it multiplies the material's, so that one wall can have both plaster and glass
    ALPHA_CUTOUT,    // the surface has holes where it is under a half, and shows its back unless it is closed
} AlphaUse;

// A surface takes its colour from the texture if there is one, or else from its vertices, or else from here.
typedef struct {
    Color color;
    double roughness, metalness; // from 0 to 1, as in glTF
    Texture texture;             // parts may share its pixels
    bool is_clamped;             // the texture is worn once, so a viewer should not blend its opposite edges
    // The texture is the look of some stuff, such as brick. The vertices' colours multiply it, `color` is
    // its usual one, and it need not be stored exactly.
    bool is_pattern;
    AlphaUse alpha_use;
    const char *name; // NULL for that of the part
    // For glb only: the URLs of a pattern that is kept in files of its own. The texture then has a size but
    // no pixels, and the second is NULL without ALPHA_ROUGHNESS.
    const char *color_file, *roughness_file;
    // The renderer shades a skin itself, on a mesh with normals. For glb, engine/scene/bake.h makes it a
    // normal map.
    Skin skin;
    Texture normal_map;
} Material;

// Parts that follow each other under one name are one object in a file, with several materials.
typedef struct {
    const char *name; // it outlives the scene
    Mesh mesh;        // each of its arrays is a whole block of the arena, or host memory
    Material material;
    bool is_closed;      // whether the backs of its faces are always hidden, so that they need not be drawn
    Instance *instances; // NULL for a part that stands once, where its mesh is
    uint32_t instance_count;
    // For files only: x, y and z of each vertex in host memory, in place of `mesh.positions`, where floats
    // would lose digits. Such a part has no instances.
    const double *exact_positions;
    const char *id_name; // of the glTF attribute that holds `mesh.ids`, such as "_BUILDING"
    // It looks the same with flat faces, which a viewer works out, so a compressed file leaves its normals
    // out.
    bool is_faceted;
    const char *shape_name; // of a mesh with instances, among others of its part; may be NULL
} ScenePart;

typedef struct {
    ScenePart *parts; // in host memory; none is empty
    size_t part_count;
    int decimals;    // how many places text formats give a coordinate; -1 for all that a double needs
    bool is_upright; // y is up, so a format whose custom is z up turns the scene; otherwise it keeps its axes
    // It has details of a centimetre, so a compressed file must keep all the `decimals`. Its triangles are in
    // runs of neighbours, which pack well as they are. None of its arrays is in host memory before
    // scene_fetch.
    bool is_detailed;
    const double *matrix; // for glb only: places the whole scene; in host memory, or NULL
} Scene;

static inline Material material_plain(Color color) {
    return (Material){color, USUAL_ROUGHNESS};
}

static inline size_t part_copies(const ScenePart *part) {
    return part->instances ? part->instance_count : 1;
}

// Whether a part is more of the object that the one before it belongs to.
static inline bool scene_continues_object(const Scene *scene, size_t index) {
    const ScenePart *part = &scene->parts[index];
    return index > 0 && strcmp(part[-1].name, part->name) == 0 && !part[-1].instances == !part->instances &&
           !part[-1].exact_positions && !part->exact_positions;
}

// Parts may share a texture. This finds the first that has the pixels of the part at `index`.
static inline size_t scene_first_with_texture(const Scene *scene, size_t index) {
    size_t first = 0;
    while (scene->parts[first].material.texture.pixels != scene->parts[index].material.texture.pixels)
        first++;
    return first;
}

// Allocates a mesh's positions and triangles, and its colours if `has_colors`.
Mesh mesh_allocate(Context *context, uint32_t vertex_count, uint32_t triangle_count, bool has_colors);
void mesh_free(Context *context, const Mesh *mesh);

// Adds the part, unless it has no triangles or the context has failed.
void scene_add(Context *context, Scene *scene, const ScenePart *part);

// These count every instance.
uint64_t scene_vertex_count(const Scene *scene);
uint64_t scene_triangle_count(const Scene *scene);

// Fails the context, naming the limit, if there are more than SCENE_MAX_TRIANGLES.
bool scene_check_size(Context *context, uint64_t triangle_count);

// Moves the scene's arrays to host memory.
void scene_fetch(Context *context, Scene *scene);
