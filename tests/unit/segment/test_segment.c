#include "tests/unit/support.h"

#include "api/io/allocate.h"
#include "api/types/segment/request.h"
#include "engine/segment/memory.h"
#include "engine/segment/outline.h"
#include "engine/segment/tiles.h"
#include "kernels/math/math.h"
#include "kernels/math/random.h"
#include "tests/unit/segment/segment_plain.h"
#include "tests/unit/two_memories.h"

typedef enum {
    FLAT,
    SPECKLED,
    RINGED,
    GRADIENT,
    PATCHES,
    NOISE,
    CHECKS,
    PATTERNS
} ImagePattern;

typedef struct {
    ImagePattern pattern;
    int width, height, bands;
    SampleType type;
    double void_share;
    uint64_t seed;
    SegmentPlan plan;
    bool is_on_card; // the stand-in one

    int32_t *samples; // as segment_plainly takes them
    Result result;
    Regions regions; // of the level that is being checked
    int32_t *labels; // likewise
} SegmentCase;

static double pattern_at(const SegmentCase *c, int x, int y, int band) {
    double noise = random_unit(c->seed + band, (uint64_t)y * c->width + x);
    double radius = sqrt(pow(x - c->width / 2.0, 2) + pow(y - c->height / 2.0, 2));
    double values[] = {
        [FLAT] = 90,
        [SPECKLED] = noise < 0.03 ? 90 + 1000 * noise : 90,
        [RINGED] = (int)(radius / 3) % 2 ? 60 : 180,
        [GRADIENT] = 255.0 * (x + band * y) / (c->width + band * c->height),
        [PATCHES] = 220 * random_unit(c->seed + band, (x + y / 3) / 7 * 1000 + y / 6) + 30 * noise,
        [NOISE] = 255 * noise,
        [CHECKS] = (x + y) % 2 ? 0 : 255,
    };
    return values[c->pattern];
}

static SegmentPlan usual_plan(void) {
    return (SegmentPlan){30, 0.1, 0.5, {1}, .min_size = 1};
}

static void look_at_level(SegmentCase *c, size_t level) {
    c->regions = regions_of_level(&c->result, level);
    for (size_t pixel = 0; pixel < (size_t)c->width * c->height; pixel++)
        c->labels[pixel] = regions_label(&c->regions, pixel);
}

// The memory of the stand-in card's host cannot be given to `free`.
static void unguard_result(const Context *context, Result *result) {
    for (Array *array = result->arrays; array < result->arrays + result->count; array++) {
        void *guarded = (void *)array->data;
        array->data = memcpy(allocate(array_bytes(array) + 1), guarded, array_bytes(array));
        context->host->release(guarded, MAX(array_bytes(array), 1));
    }
}

static void run_case(SegmentCase *c, int threads) {
    size_t pixels = (size_t)c->width * c->height, count = pixels * c->bands;
    Context context;
    const Backend *backend = backend_cpu();
    if (c->is_on_card)
        backend = two_memories_open(&context, threads);
    else
        context_open(&context, backend, threads);
    Tones tones = {.image = {c->width, c->height, c->bands, c->type, .has_alpha = true,
                             .samples = context_alloc(&context, count, 2),
                             .alpha = context_alloc(&context, pixels, 1)}};
    c->samples = allocate(count * sizeof *c->samples);
    for (size_t i = 0; i < count; i++) {
        size_t pixel = i / c->bands;
        double value = pattern_at(c, (int)(pixel % c->width), (int)(pixel / c->width), (int)(i % c->bands));
        if (c->type == SAMPLE_U8)
            c->samples[i] = ((uint8_t *)tones.image.samples)[i] = (uint8_t)value;
        else
            c->samples[i] = ((uint16_t *)tones.image.samples)[i] = (uint16_t)(256 * value + 1);
        tones.image.alpha[pixel] = random_unit(~c->seed, pixel) >= c->void_share;
        c->samples[i] = tones.image.alpha[pixel] ? c->samples[i] : -1;
    }
    tones_survey(&context, &tones, NAN, (double[]){NAN, NAN});
    if (tiling_of(&tones.image, c->plan.tile_size).count == 1)
        tones_cut_whole(&context, &tones);
    context_switch_backend(&context, backend);
    size_t loaded = context.host_bytes;
    segment_image(&context, &c->plan, &tones, &c->result);
    assert_int_equal(context.status, STATUS_OK);
    assert_true(context.host_peak - loaded <= segment_work_memory(&c->plan, &tones.image));
    if (c->is_on_card)
        unguard_result(&context, &c->result);
    context_close(&context);
    c->labels = allocate(pixels * sizeof *c->labels);
    look_at_level(c, 0);
}

static void free_case(SegmentCase *c) {
    free(c->samples);
    free(c->labels);
    result_free(&c->result);
}

static double gain_of(const SegmentCase *c) {
    return c->type == SAMPLE_U8 ? 1 : 255.0 / 65535;
}

static SegmentCase random_case(uint64_t seed) {
    SegmentCase c = {.pattern = seed % PATTERNS, .seed = seed};
    c.width = 1 + (int)(random_hash(seed, 0) % 36);
    c.height = 1 + (int)(random_hash(seed, 1) % 28);
    c.bands = seed % 13 == 0 ? 16 : 1 + (int)(random_hash(seed, 2) % 4);
    c.type = random_hash(seed, 3) % 4 ? SAMPLE_U8 : SAMPLE_U16;
    c.void_share = random_hash(seed, 4) % 3 ? 0 : 0.5 * random_unit(seed, 5);
    c.plan = (SegmentPlan){2 + 60 * pow(random_unit(seed, 6), 2),
                           (double)(random_hash(seed, 7) % 5) / 4.5,
                           random_unit(seed, 8),
                           .min_size = random_hash(seed, 9) % 3 ? 1 : 2 + random_hash(seed, 10) % 30,
                           .heuristic = random_hash(seed, 11) % 2,
                           .shape_measure = random_hash(seed, 12) % 2};
    for (int band = 0; band < c.bands; band++)
        c.plan.band_weights[band] = 2.0 * (band + 1) / (c.bands * (c.bands + 1));
    return c;
}

static void labels_equal_the_plain_version(void **state) {
    for (uint64_t seed = 0; seed < 150; seed++) {
        SegmentCase c = random_case(seed);
        run_case(&c, 1 + (int)(seed % 2));
        int32_t *labels = segment_plainly(&c.plan, c.samples, c.width, c.height, c.bands, gain_of(&c));
        if (memcmp(labels, c.regions.labels, sizeof *labels * c.width * c.height) != 0)
            fail_msg("the labels differ for seed %d", (int)seed);
        free(labels);
        free_case(&c);
    }
}

// Lists the pixels that can be reached from `start` within its region.
static size_t flood(const Regions *regions, size_t start, size_t *pixels, bool *is_seen) {
    size_t count = 1;
    is_seen[pixels[0] = start] = true;
    for (size_t i = 0; i < count; i++) {
        for (int side = 0; side < 4; side++) {
            int64_t x = (int64_t)(pixels[i] % regions->width) + (side == 0) - (side == 1);
            int64_t y = (int64_t)(pixels[i] / regions->width) + (side == 2) - (side == 3);
            size_t next = y * regions->width + x;
            if (regions_label_at(regions, x, y) == regions_label(regions, start) && !is_seen[next])
                is_seen[pixels[count++] = next] = true;
        }
    }
    return count;
}

static void assert_near(double a, double b) {
    if (!(fabs(a - b) <= 1e-9 * (1 + fabs(b))))
        fail_msg("%.17g is not %.17g", a, b);
}

// The axes are found by turning the pixels, each a unit square, until their moments are apart.
static double elongation_of(const Regions *regions, size_t id, const size_t *pixels, size_t area) {
    double xx = 0, yy = 0, xy = 0;
    for (size_t i = 0; i < area; i++) {
        size_t row = pixels[i] / regions->width;
        double x = (double)(pixels[i] % regions->width) + 0.5 - regions->centroids[2 * id];
        double y = (double)row + 0.5 - regions->centroids[2 * id + 1];
        xx += x * x + 1.0 / 12;
        yy += y * y + 1.0 / 12;
        xy += x * y;
    }
    double angle = atan2(2 * xy, xx - yy) / 2, along = cos(angle), across = sin(angle);
    double longer = along * along * xx + 2 * along * across * xy + across * across * yy;
    return sqrt(longer / (xx + yy - longer));
}

static void check_region(const SegmentCase *c, size_t id, const size_t *pixels, size_t area) {
    const Regions *regions = &c->regions;
    assert_int_equal(regions->areas[id], area);
    for (size_t axis = 0; axis < 2; axis++) {
        size_t low = SIZE_MAX, high = 0, sum = 0;
        for (size_t i = 0; i < area; i++) {
            size_t place = axis ? pixels[i] / regions->width : pixels[i] % regions->width;
            low = MIN(low, place);
            high = MAX(high, place + 1);
            sum += place;
        }
        assert_int_equal(regions->boxes[4 * id + axis], low);
        assert_int_equal(regions->boxes[4 * id + 2 + axis], high);
        assert_near(regions->centroids[2 * id + axis], (double)sum / (double)area + 0.5);
    }
    assert_near(regions->elongations[id], elongation_of(regions, id, pixels, area));
    for (size_t band = 0; band < regions->bands; band++) {
        double sum = 0, squares = 0, low = INFINITY, high = 0;
        for (size_t i = 0; i < area; i++) {
            double sample = c->samples[pixels[i] * regions->bands + band];
            sum += sample;
            low = MIN(low, sample);
            high = MAX(high, sample);
        }
        assert_near(regions->minima[id * regions->bands + band], low);
        assert_near(regions->maxima[id * regions->bands + band], high);
        for (size_t i = 0; i < area; i++)
            squares += pow(c->samples[pixels[i] * regions->bands + band] - sum / (double)area, 2);
        assert_near(regions->means[id * regions->bands + band], sum / (double)area);
        assert_near(regions->deviations[id * regions->bands + band], sqrt(squares / (double)area));
    }
}

static void check_regions(const SegmentCase *c) {
    size_t total = (size_t)c->width * c->height, count = 0, *pixels = allocate(total * sizeof *pixels);
    bool *is_seen = allocate(total);
    for (size_t pixel = 0; pixel < total; pixel++) {
        assert_int_equal(c->labels[pixel] == -1, c->samples[pixel * c->bands] < 0);
        if (c->labels[pixel] < 0 || is_seen[pixel])
            continue;
        assert_int_equal(c->labels[pixel], count);
        check_region(c, count++, pixels, flood(&c->regions, pixel, pixels, is_seen));
    }
    assert_int_equal(c->regions.count, count);
    free(pixels);
    free(is_seen);
}

static void check_edges(const SegmentCase *c) {
    const Regions *regions = &c->regions;
    uint32_t *borders = allocate(regions->count * regions->count * sizeof *borders);
    for (int i = 0; i < 2 * c->width * c->height; i++) {
        int x = i / 2 % c->width, y = i / 2 / c->width;
        int32_t a = regions_label_at(regions, x, y), b = regions_label_at(regions, x + i % 2, y + !(i % 2));
        if (a >= 0 && b >= 0 && a != b)
            borders[MIN(a, b) * regions->count + MAX(a, b)]++;
    }
    size_t edge = 0, *neighbors = allocate(regions->count * sizeof *neighbors);
    for (size_t i = 0; i < regions->count * regions->count; i++) {
        if (borders[i] == 0)
            continue;
        assert_true(edge < regions->edge_count);
        const uint32_t *ends = regions->edges + 2 * edge;
        assert_int_equal(ends[0] * regions->count + ends[1], i);
        assert_int_equal(regions->borders[edge++], borders[i]);
        assert_true(MIN(regions->areas[ends[0]], regions->areas[ends[1]]) >= c->plan.min_size);
        neighbors[ends[0]]++;
        neighbors[ends[1]]++;
    }
    for (size_t id = 0; id < regions->count; id++)
        assert_int_equal(regions->neighbors[id], neighbors[id]);
    free(neighbors);
    assert_int_equal(regions->edge_count, edge);
    free(borders);
}

static void check_outline(const Regions *regions, const Outline *outline) {
    double area = 0, length = 0;
    const double *points = outline->points;
    for (size_t ring = 0; ring < outline->ring_count; points += 2 * (size_t)outline->ring_sizes[ring++]) {
        double ring_area = 0;
        for (size_t i = 0; i < outline->ring_sizes[ring]; i++) {
            const double *from = points + 2 * i, *to = points + 2 * ((i + 1) % outline->ring_sizes[ring]);
            ring_area += (from[0] * to[1] - to[0] * from[1]) / 2;
            length += fabs(to[0] - from[0]) + fabs(to[1] - from[1]);
            for (const double *earlier = points; earlier < from; earlier += 2)
                assert_false(earlier[0] == from[0] && earlier[1] == from[1]);
        }
        assert_true(ring == 0 ? ring_area > 0 : ring_area < 0);
        area += ring_area;
    }
    assert_near(area, regions->areas[outline->region]);
    assert_near(length, regions->perimeters[outline->region]);
}

static void check_outlines(const Regions *regions, uint32_t spacing) {
    Context context;
    context_open(&context, backend_cpu(), 1);
    OutlineTracer *tracer = outlines_open(&context, regions, spacing, 0);
    for (size_t id = 0; id < regions->count; id++) {
        Outline outline = outlines_get(tracer, id);
        check_outline(regions, &outline);
    }
    assert_true(context_ok(&context) && context.host_peak <= outlines_memory(regions, 0));
    context_close(&context);
}

static void check_parents(const SegmentCase *c, size_t level) {
    if (level == c->plan.coarse_count) {
        assert_null(c->regions.parents);
        return;
    }
    Regions next = regions_of_level(&c->result, level + 1);
    for (size_t pixel = 0; pixel < (size_t)c->width * c->height; pixel++)
        if (c->labels[pixel] >= 0)
            assert_int_equal(c->regions.parents[c->labels[pixel]], regions_label(&next, pixel));
}

static void check_levels(SegmentCase *c) {
    assert_int_equal(regions_level_count(&c->result), 1 + c->plan.coarse_count);
    for (size_t level = 0; level <= c->plan.coarse_count; level++) {
        look_at_level(c, level);
        check_regions(c);
        check_edges(c);
        check_parents(c, level);
        check_outlines(&c->regions, c->seed % 2 * 4);
        double cheapest = segment_cheapest_merge(&c->plan, c->samples, c->labels, c->width, c->height,
                                                 c->bands, gain_of(c));
        bool ends_with_small_regions = c->plan.min_size > 1 && level == 0 && !c->plan.tile_size;
        assert_true(ends_with_small_regions || cheapest >= pow(plan_scale(&c->plan, level), 2));
    }
}

static void add_levels(SegmentPlan *plan, size_t count) {
    for (plan->coarse_count = 0; plan->coarse_count < count; plan->coarse_count++)
        plan->coarse_scales[plan->coarse_count] = 1.6 * plan_scale(plan, plan->coarse_count);
}

static void results_agree_with_their_labels(void **state) {
    for (uint64_t seed = 1000; seed < 1200; seed++) {
        SegmentCase c = random_case(seed);
        add_levels(&c.plan, seed % 11 == 0 ? SEGMENT_MAX_LEVELS - 1 : seed % 3);
        run_case(&c, 1);
        check_levels(&c);
        free_case(&c);
    }
}

static void the_finest_level_is_a_plain_job(void **state) {
    for (uint64_t seed = 2000; seed < 2040; seed++) {
        SegmentCase plain = random_case(seed);
        plain.plan.tile_size = seed % 2 * 16;
        SegmentCase nested = plain;
        add_levels(&nested.plan, 2);
        run_case(&plain, 1);
        run_case(&nested, 1);
        assert_memory_equal(plain.labels, nested.labels, sizeof *plain.labels * plain.width * plain.height);
        free_case(&plain);
        free_case(&nested);
    }
}

// Tiles far smaller than a request may have make the most of corners and margins.
static SegmentCase random_tiled_case(uint64_t seed) {
    SegmentCase c = random_case(seed);
    c.plan.tile_size = 4 + random_hash(seed, 13) % 16;
    add_levels(&c.plan, seed % 3);
    if (seed % 10 == 0) { // tiles that are wider than their margins
        c.width += 270;
        c.plan.tile_size += 128;
        c.plan.scale = MAX(c.plan.scale, 20);
        add_levels(&c.plan, 1);
    }
    return c;
}

static void tiles_agree_with_their_labels(void **state) {
    for (uint64_t seed = 3000; seed < 3150; seed++) {
        SegmentCase c = random_tiled_case(seed);
        c.void_share = seed % 50 == 1 ? 1 : c.void_share;
        run_case(&c, 1);
        check_levels(&c);
        free_case(&c);
    }
}

static void assert_same_results(const Result *one, const Result *other) {
    assert_int_equal(one->count, other->count);
    for (int i = 0; i < one->count; i++) {
        assert_int_equal(array_bytes(&one->arrays[i]), array_bytes(&other->arrays[i]));
        assert_memory_equal(one->arrays[i].data, other->arrays[i].data, array_bytes(&one->arrays[i]));
    }
}

// The job reads so small an image whole.
static void strips_are_read_between_the_steps_of_a_card(void **state) {
    const char *path = test_shared("images/L7_ETMs.tif");
    TestJob *job =
        test_run(1,
                 "{\"type\": \"segment\", \"params\": {\"tile_size\": 170, \"nodata\": 255,"
                 " \"image\": [{\"path\": \"%s\", \"band\": 4}, {\"path\": \"%s\", \"band\": 1}]}}",
                 path, path);
    SegmentParams params = *(const SegmentParams *)job->request.params;
    params.header.least_rows = 50;
    Context context;
    const Backend *card = two_memories_open(&context, 1);
    const Tones *tones = segment_load(&context, &params);
    assert_null(tones->image.samples);
    context_switch_backend(&context, card);
    SegmentPlan plan = segment_plan_of(&params);
    Result result = {0};
    segment_image(&context, &plan, tones, &result);
    assert_true(context_ok(&context));
    unguard_result(&context, &result);
    context_close(&context);
    assert_same_results(&result, job->result);
    result_free(&result);
    test_job_free(job);
}

static void tiles_give_the_same_everywhere(void **state) {
    for (uint64_t seed = 4000; seed < 4004; seed++) {
        SegmentCase cases[] = {random_tiled_case(seed), random_tiled_case(seed)};
        cases[1].is_on_card = true;
        run_case(&cases[0], 1);
        run_case(&cases[1], 2);
        assert_same_results(&cases[0].result, &cases[1].result);
        free_case(&cases[0]);
        free_case(&cases[1]);
    }
}

// The share of pixels that are borders along the lines at `offset` from the tiles' edges, over that
// elsewhere.
static double seam_ratio(const SegmentCase *c, int offset) {
    double borders[2] = {0}, sides[2] = {0};
    for (int i = 0; i < 2 * c->width * c->height; i++) {
        int x = i / 2 % c->width, y = i / 2 / c->width, line = i % 2 ? x : y;
        if (line < (int)c->plan.tile_size / 2)
            continue;
        bool is_seam = (line - offset) % c->plan.tile_size == 0;
        sides[is_seam]++;
        borders[is_seam] += c->labels[i / 2] != c->labels[i / 2 - (i % 2 ? 1 : c->width)];
    }
    return borders[1] / sides[1] / (borders[0] / sides[0]);
}

// These images have no borders of their own, so a seam would stand out the most.
static void seams_do_not_show(void **state) {
    const struct {
        ImagePattern pattern;
        uint32_t tile_size;
        double scale;
    } cases[] = {{NOISE, 32, 14}, {NOISE, 150, 12}, {FLAT, 24, 2.5}, {SPECKLED, 40, 6}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SegmentCase c = {cases[i].pattern, 480, 480, 1, .plan = usual_plan()};
        c.plan.tile_size = cases[i].tile_size;
        c.plan.scale = cases[i].scale;
        c.plan.heuristic = i == 1 ? SEGMENT_BEST : SEGMENT_MUTUAL_BEST;
        run_case(&c, 1);
        assert_in_range(c.regions.count, 100, 30000);
        for (int offset = -1; offset <= 1; offset++)
            if (!(fabs(seam_ratio(&c, offset) - 1) < 0.2))
                fail_msg("case %zu has %g times the borders at %d", i, seam_ratio(&c, offset), offset);
        free_case(&c);
    }
}

// run_case holds a job to its estimate. A Sentinel-2 tile must leave room for its samples, twice, in 12 GiB.
static void memory_follows_the_tile(void **state) {
    SegmentPlan plan = usual_plan();
    Image image = {10980, 10980, 10, SAMPLE_U16};
    plan.tile_size = 4096;
    assert_true(segment_work_memory(&plan, &image) < ((size_t)12 << 30) - 2 * image_pixels(&image) * 20);
    plan.tile_size = 1024;
    assert_true(segment_work_memory(&plan, &image) < (size_t)3 << 30);
}

// Its sum of squared columns passes 2^32 in each run of pixels.
static void a_long_line_has_its_length_for_elongation(void **state) {
    SegmentCase c = {FLAT, 100000, 1, 1, .plan = {1, .band_weights = {1}, .min_size = 1, .tile_size = 8192}};
    run_case(&c, 1);
    assert_int_equal(c.regions.count, 1);
    assert_near(c.regions.elongations[0], c.width);
    free_case(&c);
}

static void hard_images_take_few_rounds(void **state) {
    for (int i = 0; i < 4 * (GRADIENT + 1); i++) {
        SegmentCase c = {i / 4, 256, 192, 1, .plan = usual_plan()};
        c.plan.heuristic = i % 2;
        c.plan.shape = i / 2 % 2 ? 0 : 0.1;
        run_case(&c, 1);
        assert_in_range(*(const uint32_t *)result_data(&c.result, "rounds"), 2, 99);
        if (c.pattern == FLAT && c.plan.shape == 0)
            assert_int_equal(c.regions.count, 1);
        free_case(&c);
    }
}

static void large_regions_of_deep_samples_do_not_overflow(void **state) {
    SegmentCase c = {CHECKS, 400, 400, 1, SAMPLE_U16, .plan = usual_plan()};
    c.plan.scale = 1e6;
    run_case(&c, 2);
    assert_int_equal(c.regions.count, 1);
    assert_near(c.regions.deviations[0], 255 * 128);
    free_case(&c);
}

// Two pixels of 0 and 255 cost exactly 255.
static void a_merge_must_cost_less_than_the_threshold(void **state) {
    for (int above = 0; above < 2; above++) {
        SegmentCase c = {CHECKS, 2, 1, 1, .plan = {sqrt(255) + (above ? 1e-9 : -1e-9), .band_weights = {1}}};
        run_case(&c, 1);
        assert_int_equal(c.regions.count, above ? 1 : 2);
        free_case(&c);
    }
}

static void the_digest_is_pinned(void **state) {
    test_digest_is("e9f786992bedc62ae36d3c945293c716", "{\"type\": \"segment\", \"params\": %s}",
                   job_type_find("segment")->examples[1].params);
    const char *fields = job_type_find("segment")->examples[0].params;
    test_digest_is("af0c24caecd3b85835ee3200bf140680",
                   "{\"type\": \"segment\", \"params\": {\"tile_size\": 150, \"scales\": [20, 50, 90], %s}",
                   fields + 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(labels_equal_the_plain_version),
        cmocka_unit_test(results_agree_with_their_labels),
        cmocka_unit_test(the_finest_level_is_a_plain_job),
        cmocka_unit_test(tiles_agree_with_their_labels),
        cmocka_unit_test(tiles_give_the_same_everywhere),
        cmocka_unit_test(strips_are_read_between_the_steps_of_a_card),
        cmocka_unit_test(seams_do_not_show),
        cmocka_unit_test(memory_follows_the_tile),
        cmocka_unit_test(a_long_line_has_its_length_for_elongation),
        cmocka_unit_test(hard_images_take_few_rounds),
        cmocka_unit_test(large_regions_of_deep_samples_do_not_overflow),
        cmocka_unit_test(a_merge_must_cost_less_than_the_threshold),
        cmocka_unit_test(the_digest_is_pinned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
