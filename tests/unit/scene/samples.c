#include "tests/unit/scene/samples.h"

uint32_t sample_cube_triangles[36] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                      2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};

ScenePart sample_cube(Vec3 positions[8], Color color, float x, float half) {
    for (int i = 0; i < 8; i++)
        positions[i] = vec3(x + (i & 1 ? half : -half), i & 2 ? half : -half, i & 4 ? half : -half);
    return (ScenePart){"cube", {positions, .triangles = sample_cube_triangles, 8, 12}, material_plain(color)};
}

SinkMemory sample_write(MeshWriter *write, const Scene *scene, bool compress) {
    static Sink sink;
    Context context;
    SinkMemory memory = {0};
    context_open(&context, backend_cpu(), 1);
    sink_open(&sink, &context, sink_to_memory, &memory);
    write(&sink, scene, &(MeshFileOptions){compress});
    sink_flush(&sink);
    context_close(&context);
    return memory;
}
