// The normal map of surface=polyps, read as a glTF viewer reads it.
#include "tests/unit/coral/solid.h"

#include <stdlib.h>

// An edge of a triangle, by the places of its ends.
typedef struct {
    Vec3 ends[2];
    uint32_t vertices[2];
} Edge;

static int compare_places(const void *one, const void *other) {
    return memcmp(one, other, sizeof(Vec3));
}

static int compare_edges(const void *one, const void *other) {
    return memcmp(one, other, 2 * sizeof(Vec3));
}

// The two sides of an edge follow each other.
static Edge *list_edges(const Mesh *mesh) {
    size_t count = 3 * (size_t)mesh->triangle_count;
    Edge *edges = malloc(count * sizeof *edges);
    for (size_t i = 0; i < count; i++) {
        uint32_t ends[] = {mesh->triangles[i], mesh->triangles[i - i % 3 + (i + 1) % 3]};
        int first = compare_places(&mesh->positions[ends[0]], &mesh->positions[ends[1]]) > 0;
        edges[i] = (Edge){{mesh->positions[ends[first]], mesh->positions[ends[!first]]},
                          {ends[first], ends[!first]}};
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    return edges;
}

static Vec3 read_between_texels(const Texture *map, float u, float v) {
    float x = u * (float)map->width - 0.5F, y = v * (float)map->height - 0.5F;
    Vec3 sum = {-1, -1, -1};
    for (int corner = 0; corner < 4; corner++) {
        int column = (int)x + corner % 2, row = (int)y + corner / 2;
        const uint8_t *texel = map->pixels + 4 * ((size_t)row * (size_t)map->width + (size_t)column);
        float weight = (1 - fabsf(x - (float)column)) * (1 - fabsf(y - (float)row));
        sum = vec3_step(sum, vec3(texel[0], texel[1], texel[2]), weight / 127.5F);
    }
    return sum;
}

static Vec3 middle_of(const Vec3 *directions, const Edge *edge) {
    return vec3_unit(vec3_add(directions[edge->vertices[0]], directions[edge->vertices[1]]), vec3(0, 0, 0));
}

static Vec3 shading_normal(const ScenePart *part, const Edge *edge) {
    Uv from = part->mesh.uvs[edge->vertices[0]], to = part->mesh.uvs[edge->vertices[1]];
    Vec3 texel = read_between_texels(&part->material.normal_map, (from.u + to.u) / 2, (from.v + to.v) / 2);
    Vec3 normal = middle_of(part->mesh.normals, edge), tangent = middle_of(part->mesh.tangents, edge);
    Vec3 sum = vec3_step(vec3_scale(normal, texel.z), tangent, texel.x);
    return vec3_unit(vec3_step(sum, vec3_cross(normal, tangent), texel.y), normal);
}

static void the_two_sides_of_a_seam_are_shaded_alike(void **state) {
    const char *forms[] = {"branching", "massive", "column", "staghorn", "brain", "plate"};
    for (size_t form = 0; form < COUNT_OF(forms); form++) {
        TestJob *job = test_run(1, CORAL("\"form\": \"%s\", \"particles\": 3000"), forms[form]);
        Context context;
        context_open(&context, backend_cpu(), 1);
        const ScenePart *part = test_scene(&context, job, "glb", "surface=polyps&max_triangles=10000").parts;
        Edge *edges = list_edges(&part->mesh);
        double seams = 0, jump = 0, relief = 0;
        for (const Edge *edge = edges; edge < edges + 3 * (size_t)part->mesh.triangle_count; edge += 2) {
            assert_int_equal(compare_edges(edge, edge + 1), 0);
            if (edge[0].vertices[0] == edge[1].vertices[0] && edge[0].vertices[1] == edge[1].vertices[1])
                continue;
            Vec3 here = shading_normal(part, edge);
            jump += vec3_length(vec3_sub(here, shading_normal(part, edge + 1)));
            relief += vec3_length(vec3_sub(here, middle_of(part->mesh.normals, edge)));
            seams++;
        }
        if (seams < 100 || relief / seams < 0.15 || jump > 0.25 * relief)
            fail_msg("%s has %.0f seams, with a relief of %.3f and a jump of %.3f", forms[form], seams,
                     relief / seams, jump / seams);
        free(edges);
        context_close(&context);
        test_job_free(job);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_two_sides_of_a_seam_are_shaded_alike)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
