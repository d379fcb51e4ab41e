// Corner c of a box has x, y and z in bits 0, 1 and 2.
#include "kernels/coral_model/boxes.h"

#include "kernels/coral_model/pinches.h"
#include "kernels/math/random.h"

#define ALL_FACES 63
#define SMALLEST_CUBE 0.75F // these three are shares of a cell's side
#define CUBE_SIZE_RANGE 0.6F
#define CUBE_STRAY 0.2F
#define PINCH_REACH (31.0F / 64) // from a cell's centre to the vertex at a pinch, along two axes
#define CELL_GRAIN 512

typedef struct {
    Vec3 centre, edges[3];
    Color color;
} Cuboid;

// The face's corners in turn, counter-clockwise from outside.
KERNEL_FN int corner_of_face(int face, int turn) {
    const uint16_t octal_digits[6] = {02640, 05731, 04510, 03762, 01320, 06754};
    return octal_digits[face] >> 3 * turn & 7;
}

// A bit for each corner of any of the faces.
KERNEL_FN unsigned corners_of_faces(int faces) {
    unsigned corners = 0;
    for (int face = 0; face < 6; face++)
        for (int turn = 0; turn < 4; turn++)
            corners |= (unsigned)(faces >> face & 1) << corner_of_face(face, turn);
    return corners;
}

// Notes the number of each corner's vertex, and returns that of the next vertex.
KERNEL_FN uint32_t emit_corners(const Mesh *mesh, const Cuboid *box, int faces, uint32_t vertex,
                                uint32_t *vertices) {
    unsigned corners = faces == ALL_FACES ? 255 : corners_of_faces(faces);
    for (int corner = 0; corner < BOX_CORNERS; corner++) {
        vertices[corner] = vertex;
        if (!(corners >> corner & 1))
            continue;
        Vec3 at = box->centre;
        for (int edge = 0; edge < 3; edge++)
            at = vec3_step(at, box->edges[edge], corner >> edge & 1 ? 0.5F : -0.5F);
        mesh->positions[vertex] = at;
        mesh->colors[vertex++] = box->color;
    }
    return vertex;
}

KERNEL_FN void emit_box(const Mesh *mesh, const Cuboid *box, int faces, uint32_t vertex, uint32_t triangle) {
    uint32_t vertices[BOX_CORNERS], *out = &mesh->triangles[3 * (size_t)triangle];
    emit_corners(mesh, box, faces, vertex, vertices);
    for (int face = 0; face < 6; face++) {
        for (int half = 0; half < 2 && (faces >> face & 1); half++) {
            *out++ = vertices[corner_of_face(face, 0)];
            *out++ = vertices[corner_of_face(face, half + 1)];
            *out++ = vertices[corner_of_face(face, half + 2)];
        }
    }
}

// A cell that gives way at some of its edges, and the numbers of its vertices.
typedef struct {
    int pinches;
    uint32_t at_corner[BOX_CORNERS], at_pinch[CELL_PINCHES];
} PinchedCell;

// The triangles fan out from a pinch if there is one, since a fan from a corner could have a sliver along it.
KERNEL_FN uint32_t *emit_pinched_face(const PinchedCell *cell, int face, uint32_t *out) {
    uint32_t ring[8];
    int count = 0, hub = 0;
    for (int turn = 0; turn < 4; turn++) {
        int corner = corner_of_face(face, turn),
            pinch = pinch_between(corner, corner_of_face(face, (turn + 1) % 4));
        ring[count++] = cell->at_corner[corner];
        if (cell->pinches >> pinch & 1) {
            hub = count;
            ring[count++] = cell->at_pinch[pinch];
        }
    }
    for (int step = 1; step + 1 < count; step++) {
        *out++ = ring[hub];
        *out++ = ring[(hub + step) % count];
        *out++ = ring[(hub + step + 1) % count];
    }
    return out;
}

KERNEL_FN void emit_pinched_box(const Mesh *mesh, const Cuboid *box, int faces, int pinches, uint32_t vertex,
                                uint32_t triangle) {
    PinchedCell cell = {pinches, {0}, {0}};
    vertex = emit_corners(mesh, box, faces, vertex, cell.at_corner);
    for (int pinch = 0; pinch < CELL_PINCHES; pinch++) {
        if (!(pinches >> pinch & 1))
            continue;
        Site step = pinch_step(pinch);
        cell.at_pinch[pinch] = vertex;
        mesh->positions[vertex] = vec3_step(box->centre, site_point(step), PINCH_REACH);
        mesh->colors[vertex++] = box->color;
    }
    uint32_t *out = &mesh->triangles[3 * (size_t)triangle];
    for (int face = 0; face < 6; face++)
        if (faces >> face & 1)
            out = emit_pinched_face(&cell, face, out);
}

// In cells, where the corners that neighbours share are exactly equal.
KERNEL_FN Cuboid box_of_cell(const BoxArgs *a, uint32_t cell) {
    Vec3 centre = site_point(a->cells[cell]);
    CoralPaint paint = a->paint;
    paint.color = a->balls[cell].color ? a->balls[cell].color : paint.color;
    Cuboid box = {centre,
                  {vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)},
                  coral_paint_at(paint, vec3_scale(centre, a->cell_side), a->balls[cell].tint)};
    return box;
}

KERNEL(boxes_count_faces, BoxArgs) {
    int faces = a->open_faces[a->first_cell + i];
    int pinch_count = a->pinches ? bits_set(a->pinches[a->first_cell + i]) : 0;
    a->first_vertex[i] = bits_set(corners_of_faces(faces)) + pinch_count;
    a->first_triangle[i] = 2 * (bits_set(faces) + pinch_count);
}

KERNEL_WITH_GRAIN(boxes_emit_faces, BoxArgs, CELL_GRAIN) {
    int faces = a->open_faces[a->first_cell + i];
    if (faces == 0)
        return;
    Cuboid box = box_of_cell(a, a->first_cell + i);
    int pinches = a->pinches ? a->pinches[a->first_cell + i] : 0;
    if (pinches)
        emit_pinched_box(&a->mesh, &box, faces, pinches, a->first_vertex[i], a->first_triangle[i]);
    else
        emit_box(&a->mesh, &box, faces, a->first_vertex[i], a->first_triangle[i]);
}

// Turned by a random quaternion, which need not be of unit length in this form.
KERNEL_FN Cuboid tumble(Cuboid box, uint64_t seed) {
    float w = (float)random_signed(seed, 0), x = (float)random_signed(seed, 1);
    float y = (float)random_signed(seed, 2), z = (float)random_signed(seed, 3);
    float side = SMALLEST_CUBE + CUBE_SIZE_RANGE * (float)random_unit(seed, 4);
    float scale = side / (w * w + x * x + y * y + z * z);
    box.edges[0] =
        vec3_scale(vec3(w * w + x * x - y * y - z * z, 2 * (x * y + w * z), 2 * (x * z - w * y)), scale);
    box.edges[1] =
        vec3_scale(vec3(2 * (x * y - w * z), w * w - x * x + y * y - z * z, 2 * (y * z + w * x)), scale);
    box.edges[2] =
        vec3_scale(vec3(2 * (x * z + w * y), 2 * (y * z - w * x), w * w - x * x - y * y + z * z), scale);
    Vec3 stray =
        vec3((float)random_signed(seed, 5), (float)random_signed(seed, 6), (float)random_signed(seed, 7));
    box.centre = vec3_step(box.centre, stray, CUBE_STRAY);
    return box;
}

KERNEL_WITH_GRAIN(boxes_emit_cubes, BoxArgs, CELL_GRAIN) {
    uint32_t cell = a->first_cell + i;
    Cuboid box = box_of_cell(a, cell);
    for (uint32_t cube = 0; cube < CUBES_IN_CELL; cube++) {
        Cuboid tumbled = tumble(box, random_hash(a->seed, (uint64_t)cell * CUBES_IN_CELL + cube));
        uint32_t number = i * CUBES_IN_CELL + cube;
        emit_box(&a->mesh, &tumbled, ALL_FACES, number * BOX_CORNERS, number * BOX_TRIANGLES);
    }
}
