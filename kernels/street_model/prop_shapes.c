// The meshes of trees and lamps. A crown is a heap of cards, each with a spray of leaves on it. Their normals
// point away from the crown's middle, so that it is lit as one round mass. A viewer would turn them round on
// the back of a card and make it black, so cards have one side, which faces outward.
#include "kernels/street_model/town.h"

#define SEED_PROP_SHAPES 42
#define LEAF_SHADE 0x404838ffU
#define ROOT_DEPTH 2.5F // metres that a trunk reaches below its foot, for slopes

typedef struct {
    Vec foot;
    float height, radius; // of the whole tree, and of its crown
    float bare;           // metres of trunk below the crown
    int cards;
    Foliage foliage;
    Color tint;
    uint64_t key;
} Tree;

typedef struct {
    Vec3 middle;
    float radius;
} Ring;

// A round bar between two rings.
KERNEL_FN void shape_bar(Pen *pen, Ring from, Ring to, uint32_t sides) {
    Patch bark = foliage_patch(FOLIAGE_BARK);
    Vec3 axis = vec3_unit(vec3_sub(to.middle, from.middle), vec3(0, 0, 1));
    Vec3 first = vec3_unit(vec3_cross(vec3(0, 1, 0), axis), vec3(1, 0, 0)), second = vec3_cross(first, axis);
    uint32_t mark = pen_mark(pen);
    for (int end = 0; end < 2; end++) {
        Ring ring = end ? to : from;
        for (uint32_t side = 0; side <= sides; side++) {
            Vec turn = vec_of_angle(MATH_TAU * (side % sides) / sides);
            Vec3 normal = vec3_step(vec3_scale(first, turn.x), second, turn.y);
            pen_vertex(pen, vec3_step(ring.middle, normal, ring.radius), normal,
                       vec((float)math_mix(bark.left, bark.right, (double)side / sides),
                           end ? bark.top : bark.bottom));
        }
    }
    pen_join(pen, mark, mark + sides + 1, sides + 1);
}

KERNEL_FN Vec3 random_offset(uint64_t key, float size) {
    return vec3_scale(
        vec3((float)random_signed(key, 0), (float)random_signed(key, 1), (float)random_signed(key, 2)), size);
}

KERNEL_FN void shape_trunk(Pen *pen, const Tree *tree, float top, int boughs) {
    const float slenderness = 48; // a tree's height over its trunk's radius
    float radius = tree->height / slenderness;
    Ring root = {raised(tree->foot, -ROOT_DEPTH), 1.3F * radius},
         tip = {raised(tree->foot, top), 0.25F * radius};
    pen->tint = NO_TINT;
    shape_bar(pen, root, tip, boughs > 0 ? 6 : 4);
    for (int bough = 0; bough < boughs; bough++) {
        Vec out = vec_scale(vec_of_angle(MATH_GOLDEN_ANGLE * bough), 0.6F * tree->radius);
        Ring fork = {raised(tree->foot, tree->bare * (0.9F + 0.15F * (float)bough)), 0.5F * radius};
        Ring end = {raised(vec_add(tree->foot, out), (tree->bare + tree->height) / 2), 0.15F * radius};
        shape_bar(pen, fork, end, 3);
    }
}

// The cards are spread evenly over a lumpy egg, and lean at random. Low ones are darker, as in the crown's
// own shade.
KERNEL_FN void shape_leaf_card(Pen *pen, const Tree *tree, int card) {
    const float lean = 0.85F, cover = 3.9F; // the cards' size, such that they hide most of the sky
    uint64_t key = random_hash(tree->key, (uint64_t)card);
    float up = 1 - 2 * ((float)card + 0.5F) / (float)tree->cards,
          half_height = (tree->height - tree->bare) / 2;
    Vec round = vec_scale(vec_of_angle(MATH_GOLDEN_ANGLE * card), sqrtf(1 - up * up));
    float lobe = noise_3d((uint32_t)tree->key, 1.5F * round.x, 1.5F * round.y, 1.5F * up);
    float depth = (float)math_mix(0.5, 0.85, random_unit(key, 3)) + 0.3F * lobe;
    float half = cover * sqrtf(tree->radius * half_height / (float)tree->cards);
    Vec3 heart = raised(tree->foot, tree->bare + half_height);
    Vec3 middle = vec3_step(heart, raised(vec_scale(round, tree->radius), up * half_height), depth);
    Vec3 facing = vec3_unit(vec3_add(raised(round, up), random_offset(key, lean)), vec3(0, 0, 1));
    Vec3 right = vec3_unit(vec3_cross(random_offset(key + 1, 1), facing), vec3(1, 0, 0)),
         top = vec3_cross(facing, right);
    Patch spray = foliage_patch(tree->foliage);
    pen->tint = color_mix(tree->tint, LEAF_SHADE, 0.17 * (1 - up) + 0.2 * random_unit(key, 4));
    uint32_t mark = pen_mark(pen);
    for (int corner = 0; corner < 4; corner++) {
        bool is_right = corner % 3 != 0, is_top = corner >= 2;
        Vec3 point = vec3_step(vec3_step(middle, right, is_right ? half : -half), top, is_top ? half : -half);
        pen_vertex(pen, point, vec3_add(vec3_unit(vec3_sub(point, heart), facing), vec3(0, 0, 0.35F)),
                   vec(is_right ? spray.right : spray.left, is_top ? spray.top : spray.bottom));
    }
    pen_fill(pen, mark);
}

// Boughs hang from the trunk in a spiral, and grow longer on the way down. They are seen from below too.
KERNEL_FN void shape_bough_card(Pen *pen, const Tree *tree, int card, bool is_underside) {
    const float thickness = 0.08F;   // metres
    const float least_reach = 0.16F; // of the radius, at the top
    uint64_t key = random_hash(tree->key, (uint64_t)card);
    float down = (float)card / (float)(tree->cards - 1);
    down = (down + sqrtf(down)) / 2;
    float reach =
        tree->radius * (float)(math_mix(least_reach, 1, down) * math_mix(0.85, 1.15, random_unit(key, 0)));
    float droop = 0.7F + 0.75F * reach, half = 0.25F + 0.6F * reach;
    float top = (float)math_mix(tree->height, tree->bare + 0.75F * tree->radius, down) -
                (is_underside ? thickness : 0);
    Vec out = vec_of_angle(MATH_GOLDEN_ANGLE * card);
    Vec3 side = raised(vec_left(out), 0.3F * (float)random_signed(key, 1));
    Patch bough = foliage_patch(FOLIAGE_NEEDLES);
    pen->tint = color_mix(tree->tint, LEAF_SHADE, 0.2 * down + 0.2 * random_unit(key, 2));
    uint32_t mark = pen_mark(pen);
    for (int corner = 0; corner < 4; corner++) {
        bool is_right = (corner % 3 != 0) != is_underside, is_top = corner >= 2;
        Vec3 stem = is_top ? raised(tree->foot, top) : raised(vec_step(tree->foot, out, reach), top - droop);
        pen_vertex(pen, vec3_step(stem, side, is_right ? half : -half),
                   vec3_step(raised(out, 0.8F), side, is_right ? 0.4F : -0.4F),
                   vec(is_right ? bough.right : bough.left, is_top ? bough.top : bough.bottom));
    }
    pen_fill(pen, mark);
}

KERNEL_FN void shape_tree(Pen *pen, const Tree *tree, int boughs) {
    bool is_conifer = tree->foliage == FOLIAGE_NEEDLES;
    if (tree->bare > 0)
        shape_trunk(pen, tree, (is_conifer ? 0.95F : 0.7F) * tree->height, is_conifer ? 0 : boughs);
    for (int card = 0; card < tree->cards; card++) {
        if (is_conifer) {
            shape_bough_card(pen, tree, card, false);
            shape_bough_card(pen, tree, card, true);
        } else {
            shape_leaf_card(pen, tree, card);
        }
    }
}

KERNEL_FN Tree tree_of_kind(PropKind kind, uint64_t key) {
    const Tree trees[] = {
        {{0, 0}, 12, 0, 2.8F, 64, FOLIAGE_FINE, 0xe0f0d8ff, 0},     // oak
        {{0, 0}, 9.5F, 0, 3.0F, 52, FOLIAGE_BROAD, 0xffffe0ff, 0},  // lime
        {{0, 0}, 14, 0, 1.8F, 38, FOLIAGE_NEEDLES, 0xffffffff, 0},  // spruce
        {{0, 0}, 1.7F, 0, -0.3F, 22, FOLIAGE_BROAD, 0xd0e8d8ff, 0}, // bush
    };
    Tree tree = trees[kind];
    tree.radius = prop_radius(kind);
    tree.key = key;
    return tree;
}

// Trees in a wood are taller, and hide each other, so each needs fewer cards.
KERNEL_FN void shape_grove(Pen *pen, PropKind kind, uint64_t key) {
    const int cards = kind == PROP_OAK_GROVE ? 34 : 22;
    for (int at = 0; at < GROVE_TREES; at++) {
        Tree tree =
            tree_of_kind(kind == PROP_OAK_GROVE ? PROP_OAK : PROP_SPRUCE, random_hash(key, (uint64_t)at));
        float growth = 1.1F + 0.13F * (float)at;
        tree.foot = grove_trunk(at);
        tree.height *= growth;
        tree.bare *= growth;
        tree.radius = prop_radius(kind);
        tree.cards = cards;
        tree.tint = color_mix(tree.tint, 0xfff0b0ff, at % 2 ? 0.5 : 0);
        shape_tree(pen, &tree, 0);
    }
}

KERNEL_FN void shape_lamp(Pen *pen) {
    const Color iron = 0x485054ff, lens = 0xfff8e0ff;
    const Ring post[] = {{{0, 0, -0.5F}, 0.11F}, {{0, 0, 1}, 0.1F},         {{0, 0, 1.15F}, 0.07F},
                         {{0, 0, 6.2F}, 0.05F},  {{0.35F, 0, 6.7F}, 0.04F}, {{1.3F, 0, 6.9F}, 0.035F}};
    const Vec head = {1.55F, 0}, half = {0.38F, 0.15F};
    const float under = 6.84F, over = 6.97F;
    pen->tint = iron;
    for (size_t at = 0; at + 1 < COUNT_OF(post); at++)
        shape_bar(pen, post[at], post[at + 1], 6);
    pen_box(pen, head, vec(1, 0), half, under, over, true);
    pen->tint = lens;
    pen_tiled_quad(pen, vec3(head.x - half.x, half.y, under), vec3(head.x + half.x, half.y, under),
                   vec3(head.x + half.x, -half.y, under), vec3(head.x - half.x, -half.y, under));
}

KERNEL(street_shape_props, PropShapeArgs) {
    const int boughs = 3;
    PropKind kind = (PropKind)i;
    uint64_t key = random_hash(a->seed + SEED_PROP_SHAPES, i);
    Pen pen;
    pen_begin(&pen, &a->to, 0);
    pen.layer = i;
    pen.material = prop_material(kind);
    if (kind == PROP_LAMP) {
        shape_lamp(&pen);
    } else if (kind >= PROP_OAK_GROVE) {
        shape_grove(&pen, kind, key);
    } else {
        Tree tree = tree_of_kind(kind, key);
        shape_tree(&pen, &tree, boughs);
    }
    pen_end(&pen, 0);
}
