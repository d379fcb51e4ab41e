#include "kernels/road/growth.h"

#include "kernels/road/collector.h"
#include "kernels/road/fit.h"
#include "kernels/road/highway.h"
#include "kernels/road/prefetch.h"
#include "kernels/road/route.h"
#include "kernels/road/street.h"

KERNEL_FN uint64_t tip_rank(const Tip *tip) {
    return tip->key >> (64 - RANK_BITS);
}

// A later round's claims are lower than those of all earlier rounds, so old claims need no clearing.
KERNEL_FN uint64_t claim_of(const Tip *tip, uint32_t round) {
    return (uint64_t)(CLAIM_ROUNDS - 1 - round % CLAIM_ROUNDS) << RANK_BITS | tip_rank(tip);
}

// The claim has a margin, so that two segments that share no cell are further apart than fit_clearance.
KERNEL_FN Box claimed_cells(const GrowthArgs *a, const Tip *tip, const Proposal *proposal) {
    Box box = box_around(tip->at, proposal->end, CLAIM_MARGIN * a->rules.min_length);
    return grid_cells_of(box, a->claims.scale, a->claims.columns, a->claims.rows);
}

KERNEL_FN void claim(const GrowthArgs *a, const Tip *tip, const Proposal *proposal, uint32_t round) {
    Box cells = claimed_cells(a, tip, proposal);
    for (int32_t row = cells.south; row <= cells.north; row++)
        for (int32_t column = cells.west; column <= cells.east; column++)
            atomic_min_u64(&a->claims.cells[row * a->claims.columns + column], claim_of(tip, round));
    if (proposal->split != ROAD_NONE)
        atomic_min_u64(&a->claims.edges[proposal->split], claim_of(tip, round));
}

// A tip wins if every one of its claims is still its own. The loop has no branch, so that its loads overlap.
KERNEL_FN bool wins(const GrowthArgs *a, const Tip *tip, const Proposal *proposal, uint32_t round) {
    uint64_t own = claim_of(tip, round);
    uint64_t others = proposal->split == ROAD_NONE ? 0 : a->claims.edges[proposal->split] ^ own;
    Box cells = claimed_cells(a, tip, proposal);
    for (int32_t row = cells.south; row <= cells.north; row++)
        for (int32_t column = cells.west; column <= cells.east; column++)
            others |= a->claims.cells[row * a->claims.columns + column] ^ own;
    return others == 0 && tip_rank(tip) < a->rank_limit;
}

// Returns false if the tip ends here. Routes, hill streets and loose ends have further wishes after one is
// refused.
KERNEL_FN bool make_wish(const GrowthArgs *a, GrowthStage stage, Squad squad, Tip *tip, Wish *wish) {
    memset(wish, 0, sizeof *wish);
    wish->heading = tip->heading;
    if (stage == STAGE_ROUTES)
        return route_wish(a, squad, tip, wish);
    if (stage == STAGE_STREETS && tip->flags & TIP_LOOSE)
        return street_seeks_road(tip) ? street_seeking_wish(a, tip, wish) : street_wish(a, tip, wish);
    if (stage == STAGE_STREETS)
        return (tip->refusals == 0 && street_wish(a, tip, wish)) || hill_street_last_wish(a, tip, wish);
    return stage == STAGE_HIGHWAYS ? highway_wish(a, squad, tip, wish) : collector_wish(a, squad, tip, wish);
}

KERNEL_FN bool tries_again(const GrowthArgs *a, const Tip *tip) {
    return a->stage == STAGE_ROUTES ||
           (a->stage == STAGE_STREETS && (tip->hill.sense != 0 || street_seeks_road(tip)));
}

// A round lasts as long as its slowest tip, so a tip tries only one wish in each. The whole squad works it
// out, and the first thread records it.
KERNEL_FN void propose(const GrowthArgs *a, GrowthStage stage, Squad squad, uint32_t round, uint32_t i) {
    Tip tip = ready_tips_of_round(a, round)[i];
    Wish wish;
    Proposal proposal;
    bool has_wish = make_wish(a, stage, squad, &tip, &wish);
    bool fits = has_wish && fit_segment(a, squad, &tip, wish, &proposal);
    squad_sync(squad); // since all must have read the tip before it is written
    if (squad.rank > 0)
        return;
    if (fits) {
        proposal.state = PROPOSAL_MADE;
        proposal.is_last |= stage == STAGE_ROUTES && route_arrives(a, &tip, proposal.end);
        a->proposals[i] = proposal;
        claim(a, &tip, &proposal, round);
    } else {
        a->proposals[i].state = has_wish && tries_again(a, &tip) ? PROPOSAL_REFUSED : PROPOSAL_NONE;
    }
    if (has_wish && stage != STAGE_STREETS)
        ready_tips_of_round(a, round)[i] = tip; // it may have a new goal
}

KERNEL_FN uint32_t add_node(const GrowthArgs *a, Spot at, int32_t z, uint32_t marks) {
    uint32_t id = atomic_take_u32(&a->counters->nodes, 1);
    a->nodes[id] = node_at(at, z, marks);
    return id;
}

KERNEL_FN void put_edge(const GrowthArgs *a, uint32_t id, Edge edge) {
    a->edges[id] = edge;
    grid_insert(&a->grid, id, edge.a, edge.b);
}

// Cuts an edge in two at the proposal's end. The first part keeps the edge's id, and the second gets
// `rest_id`. Returns the new node between them.
KERNEL_FN uint32_t split_edge(const GrowthArgs *a, const Proposal *proposal, uint32_t rest_id) {
    Edge *first = &a->edges[proposal->split], rest = *first;
    uint32_t marks = (first->flags & EDGE_BY_SMALL_CELL ? NODE_BY_SMALL_CELL : 0) |
                     (first->flags & EDGE_EXISTING ? NODE_EXISTING : 0);
    uint32_t middle = add_node(a, proposal->end, proposal->z, marks);
    node_attach(&a->nodes[middle], first->a, first->flags);
    node_attach(&a->nodes[middle], first->b, first->flags);
    first->b = proposal->end;
    first->to = middle;
    rest.a = proposal->end;
    rest.from = middle;
    put_edge(a, rest_id, rest);
    return middle;
}

KERNEL_FN uint32_t edges_added_by(const Proposal *proposal) {
    return proposal->split == ROAD_NONE ? 1 : 2;
}

// Whether the road is meant to go on beyond this segment. If it never does, something stopped it.
KERNEL_FN bool would_go_on(const GrowthArgs *a, const Tip *tip, const Proposal *proposal) {
    if (a->stage == STAGE_ROUTES)
        return !proposal->is_last; // a route that the limits cut short leads nowhere
    if (a->stage == STAGE_STREETS && proposal->is_on_slope)
        return true; // even at the world's edge, toward which a hillside sends many
    bool may_end = tip->flags & (TIP_CUL_DE_SAC | TIP_FARM) && tip->depth > 0;
    return !proposal->is_last && !may_end && tip->generation + 1 < a->max_generations &&
           tip->depth + 1 < a->max_depth;
}

// The nodes at both ends lie in cells that this tip has won, so no other thread changes them in this round.
KERNEL_FN Edge build(const GrowthArgs *a, const Tip *tip, const Proposal *proposal) {
    uint32_t id = atomic_take_u32(&a->counters->edges, edges_added_by(proposal));
    uint32_t flags = (stage_builds_highways(a->stage) ? EDGE_HIGHWAY : 0) |
                     (proposal->is_bridge ? EDGE_BRIDGE : 0) | (uint32_t)tip->road_class << EDGE_CLASS_SHIFT;
    flags |= a->stage == STAGE_ROUTES ? (uint32_t)tip->route << EDGE_ROUTE_SHIFT : 0;
    uint32_t town = a->stage == STAGE_STREETS ? ROAD_NONE : tip->town;
    uint32_t marks = would_go_on(a, tip, proposal) ? NODE_STRANDED : 0;
    Edge edge = {tip->at, proposal->end, tip->node, proposal->node, flags, {town}};
    if (edge.from == ROAD_NONE)
        edge.from = add_node(a, tip->at, proposal->start_z, marks);
    if (proposal->split != ROAD_NONE)
        edge.to = split_edge(a, proposal, id + 1);
    else if (edge.to == ROAD_NONE)
        edge.to = add_node(a, proposal->end, proposal->z, marks);
    node_attach(&a->nodes[edge.from], edge.b, flags);
    node_attach(&a->nodes[edge.to], edge.a, flags);
    put_edge(a, id, edge);
    return edge;
}

// Moves the tip to the end of its new edge, and asks the rules for the tips that follow it. A seed grew
// backwards, toward its artery, so it turns round and stays where it was.
KERNEL_FN void breed(const GrowthArgs *a, GrowthStage stage, const Tip *tip, const Proposal *made, Edge edge,
                     Brood *brood) {
    bool is_seed = tip_is_seed(tip);
    Vec span = is_seed ? spot_to(edge.b, edge.a) : spot_to(edge.a, edge.b);
    float length = vec_length(span);
    Tip stem = *tip;
    stem.at = is_seed ? edge.a : edge.b;
    stem.node = is_seed ? edge.from : edge.to;
    stem.heading = vec_scale(span, 1 / length);
    stem.refusals = 0;
    stem.generation++;
    stem.depth++;
    stem.since_branch = is_seed ? length : stem.since_branch + length;
    stem.flags &= (uint16_t) ~(TIP_BRANCH | TIP_LOOSE);
    if (is_seed)
        street_breed_seed(a, &stem, made, brood);
    else if (stage == STAGE_ROUTES)
        route_breed(a, &stem, made, length, brood);
    else if (made->is_last ||
             (stage != STAGE_STREETS && artery_curls(&stem, tip->heading) && !proposal_joins(made)))
        return;
    else if (stage == STAGE_STREETS)
        street_breed(a, &stem, made, length, brood);
    else if (stage == STAGE_HIGHWAYS)
        highway_breed(a, &stem, made, length, brood);
    else
        collector_breed(a, &stem, made, brood);
}

// A CPU thread gathers its new tips in an outbox, and takes room in a list for many at once. Otherwise the
// threads would queue at the list's counter. A GPU needs no outbox, since a warp adds to the counter as one.
#define OUTBOX_SIZE (KERNEL_ON_GPU ? 1 : 64)

typedef struct {
    Tip tips[TIP_LISTS][OUTBOX_SIZE];
    uint32_t counts[TIP_LISTS];
} Outbox;

KERNEL_FN void send_tips(const GrowthArgs *a, uint32_t round, int list, const Tip *tips, uint32_t count) {
    uint32_t first = atomic_take_u32(&tip_counts_of_round(a->counters, round + 1)[list], count);
    Tip *room = tips_of_round(a, round + 1, list, first, count);
    for (uint32_t i = 0; i < count; i++)
        room[i] = tips[i];
}

KERNEL_FN void post(const GrowthArgs *a, uint32_t round, int list, const Tip *tip, Outbox *outbox) {
    outbox->tips[list][outbox->counts[list]++] = *tip;
    if (outbox->counts[list] == OUTBOX_SIZE) {
        send_tips(a, round, list, outbox->tips[list], OUTBOX_SIZE);
        outbox->counts[list] = 0;
    }
}

KERNEL_FN void pass_on(const GrowthArgs *a, uint32_t round, const Tip *tip, Outbox *outbox) {
    if (tip->generation >= a->max_generations || tip->depth >= a->max_depth)
        return;
    bool is_artery = a->stage == STAGE_HIGHWAYS || a->stage == STAGE_COLLECTORS;
    if (tip->wait > 0 || (is_artery && tip->flags & TIP_BRANCH && !artery_looks_in(round + 1)))
        post(a, round, TIPS_WAITING, tip, outbox);
    else
        post(a, round, TIPS_READY, tip, outbox);
}

KERNEL_FN void commit(const GrowthArgs *a, GrowthStage stage, uint32_t round, uint32_t i, Outbox *outbox) {
    const Tip *tip = &ready_tips_of_round(a, round)[i];
    const Proposal *proposal = &a->proposals[i];
    if (proposal->state == PROPOSAL_REFUSED) {
        Tip again = *tip;
        again.refusals++;
        pass_on(a, round, &again, outbox);
    }
    if (proposal->state != PROPOSAL_MADE)
        return;
    if (!wins(a, tip, proposal, round)) {
        pass_on(a, round, tip, outbox);
        return;
    }
    Brood brood;
    brood.count = 0;
    breed(a, stage, tip, proposal, build(a, tip, proposal), &brood);
    for (int child = 0; child < brood.count; child++)
        pass_on(a, round, &brood.tips[child], outbox);
    if (a->stage == STAGE_HIGHWAYS)
        highway_serve(a, proposal->end);
}

KERNEL_FN void commit_all(const GrowthArgs *a, GrowthStage stage, Team team, uint32_t round,
                          const uint32_t *counts) {
    Outbox outbox;
    outbox.counts[TIPS_READY] = outbox.counts[TIPS_WAITING] = 0;
    TEAM_FOR_SPREAD (i, counts[TIPS_READY]) {
        prefetch_for_commits(a, ready_tips_of_round(a, round), i, counts[TIPS_READY]);
        commit(a, stage, round, i, &outbox);
    }
    TEAM_FOR (i, counts[TIPS_WAITING]) {
        Tip tip = tips_of_round(a, round, TIPS_WAITING, 0, counts[TIPS_WAITING])[i];
        if (tip.wait > 0)
            tip.wait--;
        pass_on(a, round, &tip, &outbox);
    }
    for (int list = 0; list < TIP_LISTS; list++)
        if (outbox.counts[list] > 0)
            send_tips(a, round, list, outbox.tips[list], outbox.counts[list]);
}

// The round after the next will fill these.
KERNEL_FN void clear_spare_tip_counts(Counters *counters, uint32_t round) {
    uint32_t *spare = tip_counts_of_round(counters, round + 2);
    spare[TIPS_READY] = 0;
    spare[TIPS_WAITING] = 0;
}

// Every thread must leave the loop in the same round. It does, because the counters that steer the loop
// change only while tips build, and a sync follows that.
KERNEL_FN void grow(const GrowthArgs *a, GrowthStage stage, Team team) {
    Counters *counters = a->counters;
    for (uint32_t round = counters->round; round < a->last_round; round++) {
        const uint32_t *live = tip_counts_of_round(counters, round);
        uint32_t counts[] = {live[TIPS_READY], live[TIPS_WAITING]};
        if (growth_most_tips(counts) == 0 || !growth_has_room(a, counters, counts))
            return;
        uint32_t proposals = a->phases & PHASE_PROPOSE ? counts[TIPS_READY] : 0;
        Squad squad = team_squad(team, proposals);
        TEAM_FOR_SQUADS (i, proposals, squad) {
            prefetch_for_proposals(a, ready_tips_of_round(a, round), i, proposals);
            propose(a, stage, squad, round, i);
        }
        team_sync(team);
        if (!(a->phases & PHASE_COMMIT))
            return;
        commit_all(a, stage, team, round, counts);
        if (team.rank == 0) {
            clear_spare_tip_counts(counters, round);
            counters->round = round + 1;
        }
        team_sync(team);
    }
}

// Each stage has its own kernel, and hands its `stage` down as a constant, so that the compiler drops the
// others' wishes and broods. nvcc does not do so for `a->stage`, even if it is told the value.
TEAM_KERNEL(road_run_routes, GrowthArgs) {
    grow(a, STAGE_ROUTES, team);
}

TEAM_KERNEL(road_run_highways, GrowthArgs) {
    grow(a, STAGE_HIGHWAYS, team);
}

TEAM_KERNEL(road_run_collectors, GrowthArgs) {
    grow(a, STAGE_COLLECTORS, team);
}

TEAM_KERNEL(road_run_streets, GrowthArgs) {
    grow(a, STAGE_STREETS, team);
}

KERNEL(road_tally_winners, GrowthArgs) {
    uint32_t round = a->counters->round;
    const Proposal *proposal = &a->proposals[i];
    if (proposal->state == PROPOSAL_MADE && wins(a, &ready_tips_of_round(a, round)[i], proposal, round))
        atomic_add_u32(&a->counters->edges_to_come, edges_added_by(proposal));
}
