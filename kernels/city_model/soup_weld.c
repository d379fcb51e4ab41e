#include "kernels/city_model/soup_weld.h"

#include "kernels/math/random.h"

#define EMPTY_SLOT UINT32_MAX

enum {
    VERTEX_WORDS = sizeof(PackedVertex) / sizeof(uint32_t)
};

KERNEL(soup_number_triangles, SoupWeldArgs) {
    a->order[i] = i;
}

KERNEL_FN const PackedVertex *vertex_of(const SoupWeldArgs *a, uint32_t corner) {
    return &a->soup.corners[3 * (size_t)a->order[corner / 3] + corner % 3];
}

KERNEL_FN bool is_same_vertex(const SoupWeldArgs *a, uint32_t corner, const uint32_t *words, uint64_t sheet) {
    uint32_t own[VERTEX_WORDS], differences = 0;
    memcpy(own, vertex_of(a, corner), sizeof own);
    for (int word = 0; word < VERTEX_WORDS; word++)
        differences |= own[word] ^ words[word];
    return differences == 0 && a->soup.sheets[corner / 3] == sheet;
}

KERNEL(soup_hash_corners, SoupWeldArgs) {
    uint32_t words[VERTEX_WORDS];
    memcpy(words, vertex_of(a, i), sizeof words);
    uint64_t sheet = a->soup.sheets[i / 3], hash = sheet;
    for (int word = 0; word < VERTEX_WORDS; word++)
        hash = (hash + words[word]) * 0x9e3779b97f4a7c15ULL;
    uint32_t slot = (uint32_t)((random_mix(hash) >> 32) * a->table_size >> 32);
    for (;; slot = slot + 1 < a->table_size ? slot + 1 : 0) {
        uint32_t holder = atomic_cas_u32(&a->table[slot], EMPTY_SLOT, i);
        if (holder == EMPTY_SLOT)
            break;
        if (is_same_vertex(a, holder, words, sheet)) {
            atomic_min_u32(&a->table[slot], i);
            break;
        }
    }
    a->firsts[i] = slot;
}

KERNEL(soup_find_firsts, SoupWeldArgs) {
    a->firsts[i] = a->table[a->firsts[i]];
    a->vertices[i] = a->firsts[i] == i;
    if (i == 0)
        a->vertices[3 * (size_t)a->triangle_count] = 0;
}

KERNEL(soup_find_sheets, SoupWeldArgs) {
    uint32_t low = 0, high = a->triangle_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (a->soup.sheets[middle] < i)
            low = middle + 1;
        else
            high = middle;
    }
    a->starts[i].triangle = low;
    a->starts[i].vertex = a->vertices[3 * (size_t)low];
}

KERNEL(soup_copy_sheet, SoupWeldArgs) {
    const Mesh *mesh = &a->mesh;
    uint32_t corner = 3 * a->start.triangle + i, vertex = a->vertices[a->firsts[corner]] - a->start.vertex;
    mesh->triangles[i] = vertex;
    if (a->firsts[corner] != corner)
        return;
    const PackedVertex *packed = vertex_of(a, corner);
    mesh->positions[vertex] = packed->position;
    if (mesh->colors)
        mesh->colors[vertex] = packed->color;
    if (mesh->normals)
        mesh->normals[vertex] = soup_unpack_normal(packed->normal);
    if (mesh->uvs) {
        mesh->uvs[vertex].u = packed->uv.u * a->uv_scale;
        mesh->uvs[vertex].v = packed->uv.v * a->uv_scale;
    }
}
