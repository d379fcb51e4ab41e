// The narrow way to grow a surface: each thread adds one point after another to a patch of it.
//
// The points come in ever larger random samples (Amenta, Choi and Rote 2003). Each finds its face by
// following the cones that have replaced one another, which neighbours in memory do together. Then a patch
// has only a few thousand points waiting, and is finished while it is in the cache.
//
// A thread locks the corners of the faces that it replaces. Claims that share no corner neither overlap nor
// touch, so threads disturb each other only where their patches meet. One that finds a corner taken leaves
// the face for later. Who wins changes only the triangles on the way.
#include "engine/hull/patches.h"

#include "kernels/runtime/primitives.h"

enum {
    SAMPLE_BITS = 4,       // each sample has 2 to this power times the points of the one before
    FIRST_SAMPLE_BITS = 9, // and the first has at least 2 to this power
    PATCH_FACES = 256,     // that a patch begins with
    QUEUE_SIZE = 4096,
    FACES_AT_A_TIME = 1024, // that a thread takes from the array
    MOST_LOCKS = 128,
    PATIENT_GENERATIONS = 24, // of a patch's faces
    PATIENT_PASSES = 8,       // over a sample
    TICKET = 4,               // one will do for all, since no claim is left on a face that stays
};

// A thread's own.
typedef struct {
    uint32_t free_face, free_end; // the faces that it has taken and not used
    uint32_t queue[QUEUE_SIZE], head, tail;
    uint32_t claimed[MOST_LOCKS], claimed_count;
    uint32_t locked[MOST_LOCKS], locked_count;
} Grower;

typedef struct {
    HullGrowth *growth;
    Grower *growers;
    uint32_t *next;   // for each point, the one after it in its face's list
    uint16_t *locks;  // for each point, the number from 1 of the thread that holds it
    uint8_t *is_busy; // for each face, whether it is left for the next pass
    uint32_t *busy;   // the faces of this pass, in the order of their farthest points
    uint32_t busy_count;
    int sample, samples; // they count down to 0
    bool is_shared;      // whether this pass runs on several threads
    _Atomic uint32_t faces_taken;
    atomic_bool is_full;
} Patches;

static void leave_for_later(Patches *patches, uint32_t face) {
    __atomic_store_n(&patches->is_busy[face], 1, __ATOMIC_RELAXED);
}

static bool is_in_sample(const Patches *patches, uint32_t index) {
    int zeros = 32 - bits_needed(shuffle(index));
    return MIN(zeros / SAMPLE_BITS, patches->samples - 1) == patches->sample;
}

static void locate_run(void *state, size_t run, int thread) {
    Patches *patches = state;
    const HullSurface *surface = &patches->growth->surface;
    size_t end = MIN((run + 1) * KERNEL_GRAIN, patches->growth->point_count);
    for (uint32_t index = (uint32_t)(run * KERNEL_GRAIN); index < end; index++) {
        if (!is_in_sample(patches, index))
            continue;
        Sighting sighting = surface_locate(surface, index);
        while (sighting.height > 0 && surface->faces[sighting.face].cone) {
            const Face *gone = &surface->faces[sighting.face];
            sighting = surface_relocate(surface, gone->cone, gone->cone_size, index);
        }
        if (sighting.height <= 0)
            continue;
        Face *face = &surface->faces[sighting.face];
        raise_u64(&face->farthest, sighting_key(surface, sighting, index));
        patches->next[index] = atomic_swap_u32(&face->waiting, index);
        if (patches->next[index] == POINT_NONE)
            leave_for_later(patches, sighting.face);
    }
}

// One thread's work on one patch.
typedef struct {
    Patches *patches;
    Grower *grower;
    HullSurface surface;
    uint16_t owner;
} Patch;

static bool lock(const Patch *patch, uint32_t point) {
    Grower *grower = patch->grower;
    uint16_t *word = &patch->patches->locks[point], held = __atomic_load_n(word, __ATOMIC_RELAXED);
    if (held != 0 || grower->locked_count == MOST_LOCKS)
        return held == patch->owner;
    if (!__atomic_compare_exchange_n(word, &held, patch->owner, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
        return false;
    grower->locked[grower->locked_count++] = point;
    return true;
}

static void unlock_all(const Patch *patch) {
    Grower *grower = patch->grower;
    while (grower->locked_count > 0)
        __atomic_store_n(&patch->patches->locks[grower->locked[--grower->locked_count]], 0, __ATOMIC_RELEASE);
}

// As surface_claim, but it gives up at a corner that it cannot lock. The root's are locked already.
static bool claim_with_locks(const Patch *patch, uint32_t root) {
    Grower *grower = patch->grower;
    Face *faces = patch->surface.faces;
    uint32_t apex = key_point(faces[root].farthest);
    bool may_go_on = lock(patch, apex);
    faces[root].claim = TICKET + ROOT_ENTRY;
    grower->claimed[0] = root;
    grower->claimed_count = 1;
    for (uint32_t i = 0; i < 3 * grower->claimed_count && may_go_on; i++) {
        uint32_t twin = faces[grower->claimed[i / 3]].twins[i % 3];
        if (faces[twin / 4].claim || face_height(&patch->surface, twin / 4, patch->surface.points[apex]) <= 0)
            continue;
        may_go_on =
            grower->claimed_count < MOST_LOCKS && lock(patch, edge_start(faces, edge_next(edge_next(twin))));
        if (may_go_on) {
            faces[twin / 4].claim = TICKET + twin % 4;
            grower->claimed[grower->claimed_count++] = twin / 4;
        }
    }
    return may_go_on;
}

static void withdraw_claim(const Patch *patch) {
    for (uint32_t i = 0; i < patch->grower->claimed_count; i++)
        patch->surface.faces[patch->grower->claimed[i]].claim = 0;
}

// Makes the faces that a thread has not used look like replaced ones.
static void give_up_faces(Face *faces, Grower *grower) {
    while (grower->free_face < grower->free_end)
        faces[grower->free_face++] = (Face){.cone = POINT_NONE, .waiting = POINT_NONE};
}

// Returns whether the thread now has so many faces to use.
static bool take_faces(Patch *patch, uint32_t count) {
    Patches *patches = patch->patches;
    Grower *grower = patch->grower;
    if (count <= grower->free_end - grower->free_face)
        return true;
    give_up_faces(patch->surface.faces, grower);
    uint32_t first = patches->faces_taken, end;
    do {
        end = MIN(first + MAX(count, FACES_AT_A_TIME), patches->growth->capacity);
        if (end - first < count) {
            patches->is_full = true;
            return false;
        }
    } while (!atomic_compare_exchange_weak(&patches->faces_taken, &first, end));
    grower->free_face = first;
    grower->free_end = end;
    return true;
}

static void enqueue(const Patch *patch, uint32_t face) {
    Grower *grower = patch->grower;
    if (grower->tail - grower->head < QUEUE_SIZE)
        grower->queue[grower->tail++ % QUEUE_SIZE] = face;
    else
        leave_for_later(patch->patches, face);
}

static void move_point(const Patch *patch, uint32_t first, uint32_t size, uint32_t index) {
    Sighting sighting = surface_relocate(&patch->surface, first, size, index);
    if (sighting.height <= 0)
        return;
    Face *face = &patch->surface.faces[sighting.face];
    uint64_t key = sighting_key(&patch->surface, sighting, index);
    if (face->waiting == POINT_NONE)
        enqueue(patch, sighting.face);
    face->farthest = MAX(face->farthest, key);
    patch->patches->next[index] = face->waiting;
    face->waiting = index;
}

// Builds the cone, and hands the points of the replaced faces on to it.
static void replace_claimed(const Patch *patch, uint32_t root, uint32_t size) {
    uint32_t first = patch->grower->free_face, edge = 4 * root;
    patch->grower->free_face += size;
    surface_build_cone(&patch->surface, root, TICKET, first, size);
    do {
        Face *face = &patch->surface.faces[edge / 4];
        face->cone_size = size;
        while (face->waiting != POINT_NONE) {
            uint32_t index = face->waiting;
            face->waiting = patch->patches->next[index];
            move_point(patch, first, size, index);
        }
        edge = tour_next(patch->surface.faces, edge, TICKET);
    } while (edge != 4 * root);
}

// This and the next return false to leave the face for later.
static bool add_among_others(Patch *patch, uint32_t root) {
    const Face *face = &patch->surface.faces[root];
    if (!lock(patch, face->corners[0]) || !lock(patch, face->corners[1]) || !lock(patch, face->corners[2]))
        return false;
    if (face->waiting == POINT_NONE)
        return true;
    uint32_t size = claim_with_locks(patch, root) ? surface_horizon(patch->surface.faces, root, TICKET) : 0;
    if (size == 0 || !take_faces(patch, size)) {
        withdraw_claim(patch);
        return false;
    }
    replace_claimed(patch, root, size);
    return true;
}

static bool enlarge(Patches *patches, size_t more) {
    HullGrowth *growth = patches->growth;
    growth->face_count = patches->faces_taken;
    patches->is_full = false;
    if (!growth_make_room(growth, (size_t)growth->capacity + more))
        return false;
    patches->is_busy =
        context_resize(growth->context, patches->is_busy, growth->face_count, growth->capacity, 1);
    if (patches->is_busy)
        memset(patches->is_busy + growth->face_count, 0, growth->capacity - growth->face_count);
    return patches->is_busy != NULL;
}

// Returns false only if the context has failed.
static bool add_alone(Patch *patch, uint32_t root) {
    if (patch->surface.faces[root].waiting == POINT_NONE)
        return true;
    surface_claim(&patch->surface, root, TICKET, true);
    uint32_t size = surface_horizon(patch->surface.faces, root, TICKET);
    while (!take_faces(patch, size)) {
        if (!enlarge(patch->patches, size))
            return false;
        patch->surface.faces = patch->patches->growth->surface.faces;
    }
    replace_claimed(patch, root, size);
    return true;
}

// Faces are taken a generation at a time, so the patch is refined evenly.
static void grow_patch(void *state, size_t number, int thread) {
    Patches *patches = state;
    Grower *grower = &patches->growers[thread];
    Patch patch = {patches, grower, patches->growth->surface, (uint16_t)(thread + 1)};
    for (size_t i = number * PATCH_FACES; i < MIN((number + 1) * PATCH_FACES, patches->busy_count); i++)
        enqueue(&patch, patches->busy[i]);
    for (int generation = 0; grower->head != grower->tail; generation++) {
        patch.surface.at_random |= generation > PATIENT_GENERATIONS;
        for (uint32_t end = grower->tail; grower->head != end;) {
            uint32_t face = grower->queue[grower->head++ % QUEUE_SIZE];
            if (!patches->is_shared && !add_alone(&patch, face))
                return;
            if (patches->is_shared && !add_among_others(&patch, face))
                leave_for_later(patches, face);
            unlock_all(&patch);
        }
    }
}

// The points are in an order in space, so faces that follow each other in the list lie together.
static void list_busy(Patches *patches, uint64_t *keys) {
    const HullGrowth *growth = patches->growth;
    uint32_t count = 0, taken = patches->faces_taken;
    for (uint8_t *mark = patches->is_busy;
         (mark = memchr(mark, 1, taken - (size_t)(mark - patches->is_busy)));) {
        const Face *face = &growth->surface.faces[mark - patches->is_busy];
        *mark = 0;
        if (face->waiting != POINT_NONE) {
            keys[count] = key_point(face->farthest);
            patches->busy[count++] = (uint32_t)(mark - patches->is_busy);
        }
    }
    primitive_sort(growth->context, keys, patches->busy, count, bits_needed(growth->point_count));
    patches->busy_count = count;
}

// A pass that is shared leaves the seams and the largest cones. The next one takes those alone, unless much
// is left.
static void finish_sample(Patches *patches, uint64_t *keys) {
    HullGrowth *growth = patches->growth;
    Context *context = growth->context;
    double done = 1.0 / (double)(1ULL << SAMPLE_BITS * patches->sample);
    for (uint32_t pass = 0, before = UINT32_MAX; context_progress(context, "hull", 0.3 + 0.3 * done);
         pass++) {
        list_busy(patches, keys);
        if (patches->busy_count == 0)
            return;
        size_t count = ((size_t)patches->busy_count + PATCH_FACES - 1) / PATCH_FACES;
        growth->surface.at_random = pass > PATIENT_PASSES;
        patches->is_shared = context_cores(context) > 1 && count > 1 && patches->busy_count < before / 2;
        before = patches->is_shared ? patches->busy_count : UINT32_MAX;
        if (patches->is_shared)
            context_parallel(context, count, grow_patch, patches);
        for (size_t i = 0;
             !patches->is_shared && i < count && context_progress(context, "hull", 0.3 + 0.3 * done); i++)
            grow_patch(patches, i, 0);
        if (patches->is_full && enlarge(patches, 1))
            before = UINT32_MAX;
    }
}

void grow_in_patches(HullGrowth *growth) {
    Context *context = growth->context;
    uint32_t count = growth->point_count;
    int threads = context_threads(context);
    Patches patches = {.growth = growth,
                       .growers = CONTEXT_NEW_ZEROED(context, Grower, (size_t)threads),
                       .next = CONTEXT_NEW(context, uint32_t, count),
                       .locks = CONTEXT_NEW_ZEROED(context, uint16_t, count),
                       .is_busy = CONTEXT_NEW_ZEROED(context, uint8_t, growth->capacity),
                       .busy = CONTEXT_NEW(context, uint32_t, count),
                       .samples = 1 + MAX(bits_needed(count) - 1 - FIRST_SAMPLE_BITS, 0) / SAMPLE_BITS,
                       .faces_taken = growth->face_count};
    uint64_t *keys = CONTEXT_NEW(context, uint64_t, count);
    for (patches.sample = patches.samples - 1; patches.sample >= 0; patches.sample--) {
        growth->surface.at_random = false;
        context_parallel(context, ((size_t)count + KERNEL_GRAIN - 1) / KERNEL_GRAIN, locate_run, &patches);
        finish_sample(&patches, keys);
    }
    for (int thread = 0; thread < threads && context->status == STATUS_OK; thread++)
        give_up_faces(growth->surface.faces, &patches.growers[thread]);
    growth->face_count = patches.faces_taken;
    const void *scratch[] = {keys,          patches.busy, patches.is_busy,
                             patches.locks, patches.next, patches.growers};
    for (size_t i = 0; i < COUNT_OF(scratch); i++)
        context_free(context, scratch[i]);
}
