// Bridges: a deck, on piers if it is long. It is arched only where roads are draped, since the graph is
// straight.
#pragma once

#include "kernels/city_model/roads.h"

enum {
    BRIDGE_PIECES = 12,
    ROUGH_BRIDGE_PIECES = 3, // on rough terrain, where it has no piers either
    BRIDGE_PIERS = 3,
};

// All of these are metres.
#define DECK_DEPTH 1.6
#define MAX_BRIDGE_RISE 12
#define PIER_HALF_LENGTH 1.5
#define LONGEST_FREE_SPAN 50

KERNEL_FN double bridge_rise(double length) {
    const double span_over_rise = 22;
    return MIN(length / span_over_rise, MAX_BRIDGE_RISE);
}

KERNEL_FN uint32_t bridge_pieces(const Terrain *terrain) {
    return !terrain->is_draped ? 1 : terrain->is_rough ? ROUGH_BRIDGE_PIECES : BRIDGE_PIECES;
}

KERNEL_FN uint32_t bridge_piers(const City *city, const Terrain *terrain, uint32_t edge) {
    return !terrain->is_rough && city_edge_length(city, edge) > LONGEST_FREE_SPAN ? BRIDGE_PIERS : 0;
}

KERNEL_FN MeshSize bridge_size(const City *city, const Terrain *terrain, uint32_t edge) {
    uint32_t pieces = bridge_pieces(terrain), piers = bridge_piers(city, terrain, edge);
    MeshSize size = {4 * (pieces + 1) + 8 * piers, 8 * pieces + 12 * piers};
    return size;
}

// Its heights are metres above the straight line between its ends on the ground.
typedef struct {
    RoadStrip strip;
    double lifts[2]; // at its tail and its head
    double rise;     // of its arch, which only a bridge of one edge has
} BridgeDeck;

KERNEL_FN BridgeDeck bridge_deck(const City *city, const Terrain *terrain, uint32_t edge) {
    BridgeDeck deck = {road_strip(city, edge), {deck_lift(city, 2 * edge), deck_lift(city, 2 * edge + 1)}, 0};
    if (terrain->is_draped && deck.lifts[0] + deck.lifts[1] == 0)
        deck.rise = bridge_rise(city_edge_length(city, edge));
    return deck;
}

// A cross-section of the deck or of a pier: top left, top right, bottom right, bottom left. Returns the first
// vertex.
KERNEL_FN uint32_t bridge_add_section(const Terrain *terrain, MeshCursor *cursor, const BridgeDeck *deck,
                                      double share, bool is_pier) {
    uint32_t first = cursor->vertex;
    for (int corner = 0; corner < 4; corner++) {
        const KerbPoint *kerb = corner == 0 || corner == 3 ? deck->strip.left : deck->strip.right;
        KerbPoint place = kerb_mix(kerb[0], kerb[1], share);
        double straight = math_mix(road_height(terrain, kerb[0]), road_height(terrain, kerb[1]), share);
        double least = road_height(terrain, place), top = MAX(straight, least) +
                                                          deck->rise * 4 * share * (1 - share) +
                                                          math_mix(deck->lifts[0], deck->lifts[1], share);
        double height = corner < 2 ? top : top - DECK_DEPTH;
        if (is_pier)
            height =
                corner < 2 ? top - DECK_DEPTH / 2 : terrain_height(terrain, place.x, place.y) - DECK_DEPTH;
        cursor_vertex(cursor, model_point(place.x, place.y, height), 0);
    }
    return first;
}

KERNEL_FN void bridge_join_sections(MeshCursor *cursor, uint32_t near, uint32_t far) {
    for (uint32_t side = 0; side < 4; side++)
        cursor_quad(cursor, near + side, near + (side + 1) % 4, far + (side + 1) % 4, far + side);
}

KERNEL_FN void bridge_build(const City *city, const Terrain *terrain, MeshCursor *cursor, uint32_t edge) {
    BridgeDeck deck = bridge_deck(city, terrain, edge);
    double length = city_edge_length(city, edge);
    for (uint32_t piece = 0, pieces = bridge_pieces(terrain); piece <= pieces; piece++) {
        uint32_t section = bridge_add_section(terrain, cursor, &deck, (double)piece / pieces, false);
        if (piece > 0)
            bridge_join_sections(cursor, section - 4, section);
    }
    for (uint32_t pier = 1; pier <= bridge_piers(city, terrain, edge); pier++) {
        double share = (double)pier / (BRIDGE_PIERS + 1), half = PIER_HALF_LENGTH / length;
        uint32_t near = bridge_add_section(terrain, cursor, &deck, share - half, true);
        uint32_t far = bridge_add_section(terrain, cursor, &deck, share + half, true);
        bridge_join_sections(cursor, near, far);
        cursor_quad(cursor, near + 3, near + 2, near + 1, near);
        cursor_quad(cursor, far, far + 1, far + 2, far + 3);
    }
}
