// Lights what the eye sees: a sun with soft shadows, and a sky dimmed by ambient occlusion.
//
// Occlusion and shadow are probed once a pixel, with a pattern that turns from pixel to pixel within
// a 4x4 tile. Averaging over a tile's worth of neighbours at a like depth then removes the pattern.
// Vectors here are in the eye's axes: x right, y down, z away.
#include "engine/render_stage.h"
#include "kernels/math.h"

enum {
    TILE = 4,
    TURNS = TILE * TILE,
    SKY_PROBES = 14,
    SUN_PROBES = 3,
    TONES = 4096,      // steps of light from black to TONE_RANGE
    GROUND_SIDE = 256, // of the blurred copy of the sun's view
};

#define TONE_RANGE 1.5F
#define NO_DEPTH 1e9F
#define GOLDEN_ANGLE 2.399963229728653
#define SKY_REACH 0.11 // how far occluders are looked for, as a share of the picture's shorter side
#define GROUND_DARKNESS 0.26F

typedef struct {
    float x, y, z;
} Vector;

// A pixel's nearest sample.
typedef struct {
    float depth; // in pixels
    uint8_t sample;
    uint8_t sky, sun; // how much of each reaches it
} Probe;

typedef struct {
    const Stage3d *stage;
    Picture *picture;
    Probe *probes;
    float pixels_per_unit, sky_reach;
    Vector to_sun, up, halfway;
    int16_t sky_offsets[TURNS][SKY_PROBES][2];
    float sun_offsets[TURNS][SUN_PROBES][2];
    float linear[256];
    uint8_t tones[TONES];
    float ground[2][GROUND_SIDE][GROUND_SIDE];
} Lighting;

size_t render_light_memory(size_t pixel_count) {
    return sizeof(Lighting) + pixel_count * sizeof(Probe);
}

static float dot(Vector a, Vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static Vector unit(Vector v) {
    float scale = 1 / sqrtf(dot(v, v));
    return (Vector){v.x * scale, v.y * scale, v.z * scale};
}

static Vector in_eye_axes(const Camera *eye, double x, double y, double z) {
    const double v[3] = {x, y, z};
    return (Vector){(float)stage_dot(v, eye->axes[0]), (float)stage_dot(v, eye->axes[1]),
                    (float)stage_dot(v, eye->axes[2])};
}

static uint64_t sample_of(const Stage3d *stage, int column, int row, int sample) {
    int n = stage->oversampling;
    int down = (sample >= n) + (sample >= 2 * n); // there are three rows at most
    return stage
        ->samples[(size_t)(row * n + down) * (size_t)stage->eye.width + column * n + sample - down * n];
}

static float depth_of(const Lighting *lighting, uint64_t sample) {
    float steps = (float)(int32_t)(sample >> SAMPLE_DEPTH_SHIFT);
    return (steps * (float)(2 * DEPTH_REACH / DEPTH_STEPS) - (float)DEPTH_REACH) * lighting->pixels_per_unit;
}

static inline Vector normal_of(uint64_t sample) {
    int sum = (int)(sample >> (SAMPLE_NORMAL_SHIFT + 8) & 255) - 127;
    int difference = (int)(sample >> SAMPLE_NORMAL_SHIFT & 255) - 127;
    float x = (float)(sum + difference), y = (float)(sum - difference);
    return unit((Vector){x, y, fabsf(x) + fabsf(y) - 254});
}

// From a position in pixels to scene space.
static inline void unproject(const Lighting *lighting, Vector at, double scene[3]) {
    const Camera *eye = &lighting->stage->eye;
    double pixel = 1.0 / lighting->pixels_per_unit;
    double right = (at.x - lighting->picture->width * 0.5) * pixel + eye->centre[0];
    double down = (at.y - lighting->picture->height * 0.5) * pixel + eye->centre[1];
    for (int axis = 0; axis < 3; axis++)
        scene[axis] =
            right * eye->axes[0][axis] + down * eye->axes[1][axis] + at.z * pixel * eye->axes[2][axis];
}

static void find_nearest(void *state, size_t row, int thread) {
    const Lighting *lighting = state;
    int samples = lighting->stage->oversampling * lighting->stage->oversampling;
    for (int column = 0; column < lighting->picture->width; column++) {
        uint64_t nearest = SAMPLE_EMPTY;
        Probe probe = {.depth = NO_DEPTH};
        for (int i = 0; i < samples; i++) {
            uint64_t sample = sample_of(lighting->stage, column, (int)row, i);
            probe.sample = sample < nearest ? (uint8_t)i : probe.sample;
            nearest = MIN(nearest, sample);
        }
        if (nearest != SAMPLE_EMPTY)
            probe.depth = depth_of(lighting, nearest);
        lighting->probes[row * (size_t)lighting->picture->width + column] = probe;
    }
}

// Whatever rises above the tangent plane hides some sky, the more the steeper and nearer it is.
static float probe_sky(const Lighting *lighting, int column, int row, float depth, Vector normal, int turn) {
    const Picture *picture = lighting->picture;
    float hidden = 0, far = 9 * lighting->sky_reach * lighting->sky_reach;
    for (int i = 0; i < SKY_PROBES; i++) {
        const int16_t *offset = lighting->sky_offsets[turn][i];
        int x = column + offset[0], y = row + offset[1];
        if (x < 0 || y < 0 || x >= picture->width || y >= picture->height)
            continue;
        Vector to = {offset[0], offset[1], lighting->probes[(size_t)y * picture->width + x].depth - depth};
        float squared = dot(to, to) + 1;
        float rise = (dot(to, normal) - 0.6F) / sqrtf(squared) - 0.08F;
        hidden += (rise + fabsf(rise)) * 0.5F * far / (far + squared);
    }
    float open = 1 - hidden * (1.9F / SKY_PROBES);
    return MAX(open, 0.0F);
}

static float probe_sun(const Lighting *lighting, Vector at, Vector normal, int turn) {
    const Camera *sun = &lighting->stage->sun;
    // Lifted off the surface by more than the probes stray, or it would shadow itself.
    float lift = 3 * lighting->pixels_per_unit / (float)sun->scale + 0.7F;
    double scene[3], seen[3];
    unproject(lighting, (Vector){at.x + lift * normal.x, at.y + lift * normal.y, at.z + lift * normal.z},
              scene);
    camera_project(sun, scene, seen);
    double depth = (seen[2] + DEPTH_REACH) * (DEPTH_STEPS / (2 * DEPTH_REACH));
    int lit = 0;
    for (int i = 0; i < SUN_PROBES; i++) {
        double x = seen[0] + lighting->sun_offsets[turn][i][0],
               y = seen[1] + lighting->sun_offsets[turn][i][1];
        bool inside = x >= 0 && y >= 0 && x < sun->width && y < sun->height;
        lit += !inside || depth <= lighting->stage->shadows[(size_t)y * (size_t)sun->width + (size_t)x];
    }
    return (float)lit / SUN_PROBES;
}

static void probe_row(void *state, size_t row, int thread) {
    const Lighting *lighting = state;
    for (int column = 0; column < lighting->picture->width; column++) {
        Probe *probe = &lighting->probes[row * (size_t)lighting->picture->width + column];
        if (probe->depth == NO_DEPTH)
            continue;
        int turn = (int)(row % TILE) * TILE + column % TILE;
        Vector normal = normal_of(sample_of(lighting->stage, column, (int)row, probe->sample));
        Vector at = {(float)column + 0.5F, (float)row + 0.5F, probe->depth};
        probe->sky = (uint8_t)(255 * probe_sky(lighting, column, (int)row, probe->depth, normal, turn));
        probe->sun = (uint8_t)(255 * probe_sun(lighting, at, normal, turn));
    }
}

typedef struct {
    float depth, sky, sun;
} Exposure;

// Neighbours count by how near they lie to the tangent plane.
static Exposure gather(const Lighting *lighting, int column, int row, float depth, Vector normal) {
    const Picture *picture = lighting->picture;
    float sky = 0, sun = 0, total = 1e-30F;
    for (int y = MAX(row - 1, 0); y < MIN(row + TILE - 1, picture->height); y++) {
        for (int x = MAX(column - 1, 0); x < MIN(column + TILE - 1, picture->width); x++) {
            const Probe *probe = &lighting->probes[(size_t)y * picture->width + x];
            float deeper = probe->depth - depth;
            float off = dot((Vector){(float)(x - column), (float)(y - row), deeper}, normal);
            float weight = 1 / (1 + off * off + 0.02F * deeper * deeper);
            sky += weight * (float)probe->sky;
            sun += weight * (float)probe->sun;
            total += weight;
        }
    }
    return (Exposure){depth, sky / (255 * total), sun / (255 * total)};
}

static void shade(const Lighting *lighting, uint64_t sample, Vector normal, Exposure exposure, float sum[3]) {
    const float sun_color[3] = {0.76F, 0.72F, 0.65F}, sky_color[3] = {0.56F, 0.59F, 0.64F};
    float facing = dot(normal, lighting->to_sun), glint = dot(normal, lighting->halfway);
    float sun = MAX(facing, 0.0F) * exposure.sun * (0.6F + 0.4F * exposure.sky);
    float sky =
        (0.66F + 0.24F * dot(normal, lighting->up) - 0.22F * normal.z + 0.1F * normal.x) * exposure.sky;
    glint = MAX(glint, 0.25F);
    for (int squaring = 0; squaring < 5; squaring++)
        glint *= glint;
    for (int channel = 0; channel < 3; channel++) {
        float albedo = lighting->linear[sample >> (16 - 8 * channel) & 255];
        // Light that bounces in a hollow takes the surface's colour, which keeps shade from going grey.
        float bounce = 0.09F * albedo * (1 - exposure.sky) + 0.025F;
        float light =
            albedo * (sun * sun_color[channel] + sky * sky_color[channel] + bounce) + 0.07F * glint * sun;
        int tone = (int)(light * (TONES / TONE_RANGE));
        sum[channel] += (float)lighting->tones[CLAMP(tone, 0, TONES - 1)];
    }
}

// How dark the ground is behind a pixel. It fades towards the picture's edge, which must not cut it.
static float ground_shade(const Lighting *lighting, int column, int row) {
    const Stage3d *stage = lighting->stage;
    const double *away = stage->eye.axes[2];
    if (!stage->view->ground_shadow || away[1] > -0.01)
        return 0;
    double scene[3], seen[3];
    unproject(lighting, (Vector){(float)column + 0.5F, (float)row + 0.5F, 0}, scene);
    double distance = (stage->ground - scene[1]) / away[1];
    for (int axis = 0; axis < 3; axis++)
        scene[axis] += distance * away[axis];
    camera_project(&stage->sun, scene, seen);
    double x = seen[0] * GROUND_SIDE / stage->sun.width - 0.5,
           y = seen[1] * GROUND_SIDE / stage->sun.height - 0.5;
    if (!(x >= 0 && y >= 0 && x < GROUND_SIDE - 1 && y < GROUND_SIDE - 1))
        return 0;
    const float *upper = &lighting->ground[0][(int)y][(int)x],
                *lower = &lighting->ground[0][(int)y + 1][(int)x];
    double across = x - (int)x;
    double cover =
        math_mix(math_mix(upper[0], upper[1], across), math_mix(lower[0], lower[1], across), y - (int)y);
    double right = 2 * (column + 0.5) / lighting->picture->width - 1,
           down = 2 * (row + 0.5) / lighting->picture->height - 1;
    double inward = (1 - right * right) * (1 - down * down * down * down);
    return GROUND_DARKNESS * (float)(cover * math_smoothstep(0, 0.6, inward));
}

static void paint_pixel(const Lighting *lighting, int column, int row, uint8_t *pixel) {
    int samples = lighting->stage->oversampling * lighting->stage->oversampling, covered = 0;
    float sum[3] = {0};
    Exposure exposure = {.depth = NO_DEPTH};
    for (int i = 0; i < samples; i++) {
        uint64_t sample = sample_of(lighting->stage, column, row, i);
        if (sample == SAMPLE_EMPTY)
            continue;
        float depth = depth_of(lighting, sample);
        Vector normal = normal_of(sample);
        if (fabsf(depth - exposure.depth) > 4)
            exposure = gather(lighting, column, row, depth, normal);
        shade(lighting, sample, normal, exposure, sum);
        covered++;
    }
    Color background = lighting->stage->view->background;
    float empty = (float)(samples - covered), dark = empty > 0 ? ground_shade(lighting, column, row) : 0;
    float clear = empty * (1 - dark) * (float)color_channel(background, 3) / 255;
    float alpha = (float)covered + empty * dark + clear;
    for (int channel = 0; channel < 3; channel++) {
        float total = sum[channel] + clear * (float)color_channel(background, channel);
        pixel[channel] = alpha > 0 ? (uint8_t)math_round(total / alpha) : 0;
    }
    pixel[3] = (uint8_t)(255 * alpha / (float)samples + 0.5F);
}

static void paint_row(void *state, size_t row, int thread) {
    const Lighting *lighting = state;
    size_t width = (size_t)lighting->picture->width;
    for (size_t column = 0; column < width; column++)
        paint_pixel(lighting, (int)column, (int)row, &lighting->picture->pixels[4 * (row * width + column)]);
}

typedef struct {
    float (*from)[GROUND_SIDE], (*to)[GROUND_SIDE];
} Blur;

// Blurs along rows and writes them as columns, so two passes blur both ways.
static void blur_and_turn(void *state, size_t column, int thread) {
    const Blur *blur = state;
    const int reach = 7, x = (int)column;
    for (int y = 0; y < GROUND_SIDE; y++) {
        float sum = 0;
        for (int i = MAX(x - reach, 0); i <= MIN(x + reach, GROUND_SIDE - 1); i++)
            sum += blur->from[y][i];
        blur->to[x][y] = sum / (float)(2 * reach + 1);
    }
}

static void prepare_ground(Lighting *lighting) {
    const Stage3d *stage = lighting->stage;
    size_t side = (size_t)stage->sun.width;
    for (size_t y = 0; y < GROUND_SIDE; y++)
        for (size_t x = 0; x < GROUND_SIDE; x++)
            lighting->ground[0][y][x] =
                stage->shadows[y * side / GROUND_SIDE * side + x * side / GROUND_SIDE] != SHADOW_EMPTY;
    for (int pass = 0; pass < 6; pass++)
        context_parallel(stage->context, GROUND_SIDE, blur_and_turn,
                         &(Blur){lighting->ground[pass % 2], lighting->ground[1 - pass % 2]});
}

// Probes lie on spirals. The sky's spread out by octaves, so that twigs and trunks both cast shade.
static void prepare_probes(Lighting *lighting) {
    for (int turn = 0; turn < TURNS; turn++) {
        double phase = (turn * 7 % TURNS + 0.5) / TURNS, sine, cosine;
        for (int i = 0; i < SKY_PROBES; i++) {
            double radius = 2 * math_pow(lighting->sky_reach / 2, (i + phase) / SKY_PROBES);
            math_sincos(i * GOLDEN_ANGLE + turn * (MATH_TAU / TURNS), &sine, &cosine);
            lighting->sky_offsets[turn][i][0] = (int16_t)math_round(radius * cosine);
            lighting->sky_offsets[turn][i][1] = (int16_t)math_round(radius * sine);
        }
        for (int i = 0; i < SUN_PROBES; i++) {
            double radius = 2.5 * sqrt((i + phase) / SUN_PROBES);
            math_sincos(i * GOLDEN_ANGLE + turn * (MATH_TAU / TURNS), &sine, &cosine);
            lighting->sun_offsets[turn][i][0] = (float)(radius * cosine);
            lighting->sun_offsets[turn][i][1] = (float)(radius * sine);
        }
    }
}

// Bright light rolls off towards white rather than clipping.
static void prepare_tones(Lighting *lighting) {
    const double knee = 0.75;
    for (int value = 0; value < 256; value++)
        lighting->linear[value] = (float)mesh_linear_color((uint8_t)value);
    for (int tone = 0; tone < TONES; tone++) {
        double light = (tone + 0.5) * TONE_RANGE / TONES;
        if (light > knee)
            light = 1 - (1 - knee) * math_exp((knee - light) / (1 - knee));
        double value = light <= 0.0031308 ? 12.92 * light : 1.055 * math_pow(light, 1 / 2.4) - 0.055;
        lighting->tones[tone] = (uint8_t)(255 * value + 0.5);
    }
}

void render_light(const Stage3d *stage, Picture *picture) {
    Context *context = stage->context;
    Lighting *lighting = CONTEXT_NEW_HOST(context, Lighting, 1);
    Probe *probes = CONTEXT_NEW_HOST(context, Probe, (size_t)picture->width * (size_t)picture->height);
    if (!context_ok(context))
        return;
    const double *sunward = stage->sun.axes[2];
    lighting->stage = stage;
    lighting->picture = picture;
    lighting->probes = probes;
    lighting->pixels_per_unit = (float)(stage->eye.scale / stage->oversampling);
    lighting->sky_reach = (float)(2 + SKY_REACH * MIN(picture->width, picture->height));
    lighting->up = in_eye_axes(&stage->eye, 0, 1, 0);
    Vector to_sun = in_eye_axes(&stage->eye, -sunward[0], -sunward[1], -sunward[2]);
    lighting->to_sun = to_sun;
    lighting->halfway = unit((Vector){to_sun.x, to_sun.y, to_sun.z - 1});
    prepare_probes(lighting);
    prepare_tones(lighting);
    if (stage->view->ground_shadow)
        prepare_ground(lighting);
    context_parallel(context, (size_t)picture->height, find_nearest, lighting);
    context_parallel(context, (size_t)picture->height, probe_row, lighting);
    context_parallel(context, (size_t)picture->height, paint_row, lighting);
}
