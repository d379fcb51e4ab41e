// Writes a scene as binary STL, which has neither parts nor colours. Slicers take z to be up, so the point
// (x, y, z) of an upright scene is written as (x, -z, y).
#include "api/formats/mesh/bounds.h"
#include "api/formats/mesh/flattened.h"
#include "api/formats/mesh/mesh_formats.h"
#include "api/io/sink_items.h"

#define FACET_SIZE (4 * sizeof(Vec3) + sizeof(uint16_t))

typedef struct {
    const ScenePart *part;
    bool turns_up;
} StlWriter;

// Zeros if the triangle has no area. The corners are within a float's range, so nothing here can overflow.
static Vec3 normal_of(const Point3 corners[3]) {
    Point3 u = point3_minus(corners[1], corners[0]), v = point3_minus(corners[2], corners[0]);
    double x = u.y * v.z - u.z * v.y, y = u.z * v.x - u.x * v.z, z = u.x * v.y - u.y * v.x;
    double length = sqrt(x * x + y * y + z * z), scale = length > 0 ? 1 / length : 0;
    return vec3((float)(x * scale), (float)(y * scale), (float)(z * scale));
}

static char *write_facet(const void *state, size_t triangle, char *out) {
    const StlWriter *writer = state;
    Point3 corners[3];
    Vec3 facet[4];
    for (size_t i = 0; i < 3; i++) {
        double at[3];
        flattened_position(writer->part, flattened_corner(writer->part, triangle, i), at);
        corners[i] = writer->turns_up ? (Point3){at[0], 0 - at[2], at[1]} : (Point3){at[0], at[1], at[2]};
        facet[1 + i] = vec3((float)corners[i].x, (float)corners[i].y, (float)corners[i].z);
    }
    facet[0] = normal_of(corners);
    return item_put(item_put(out, facet, sizeof facet), &(uint16_t){0}, sizeof(uint16_t));
}

void stl_write_scene(Sink *sink, const Scene *scene, const MeshFileOptions *options) {
    if (!scene_check_single_precision(sink->context, scene, "stl"))
        return;
    // A header that began with "solid" would be taken for the text form.
    const char header[80] = "Binary STL made by Sprawl";
    uint32_t count = (uint32_t)scene_triangle_count(scene);
    sink_write(sink, header, sizeof header);
    sink_write(sink, &count, sizeof count);
    for (size_t i = 0; i < scene->part_count; i++) {
        StlWriter writer = {&scene->parts[i], scene->is_upright};
        sink_items(sink, flattened_triangle_count(writer.part), FACET_SIZE, write_facet, &writer);
    }
}
