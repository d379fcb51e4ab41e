// The driver's side of kernels/city_model/soup.h and soup_weld.h.
#pragma once

#include "engine/scene/scene.h"
#include "kernels/city_model/soup_weld.h"

#define SOUP_BYTES_FOR_A_TRIANGLE 180 // at the most, with the mesh that it ends in

typedef struct {
    SoupWeldArgs weld;
    SheetStart starts[SOUP_SHEETS + 1];
} Sheets;

// Launches the kernels that fill a soup. Each is to get it with `runs` moved on past those of the kernels
// before.
typedef void SoupFiller(Context *context, Soup soup, const void *state);

// `soup` gives the window, the sheets that are wanted and whether it is plain. The filler's kernels have
// `index_count` indices between them.
Sheets sheets_make(Context *context, Soup soup, size_t index_count, SoupFiller *fill, const void *state);

typedef struct {
    bool has_colors, has_normals;
    float uv_scale; // repeats of its texture in a metre; 0 for no UVs
} SheetLayout;

static inline bool sheets_have(const Sheets *sheets, int sheet) {
    return sheets->starts[sheet + 1].triangle > sheets->starts[sheet].triangle;
}

// The mesh has no triangles if the sheet has none.
Mesh sheets_mesh(Context *context, const Sheets *sheets, int sheet, SheetLayout layout);

void sheets_free(Context *context, const Sheets *sheets);

// Adds a plain soup to the scene as the part `collision`, and frees it.
void sheets_add_collision(Context *context, Scene *scene, Sheets sheets);
