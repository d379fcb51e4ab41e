// Whose turn it is in one lane: the owner that was served longest ago goes first.
//
// Turns at long work are also counted apart. Otherwise an owner whose short work is served all the time
// would always lose the long slots to owners that have only long work.
#pragma once

#include "server/work/demand.h"

typedef struct {
    char owner[OWNER_SIZE];
    uint64_t last_turn, last_long_turn;
} Served;

// Starts zeroed.
typedef struct {
    Served *owners; // as few as there are API keys
    int count;
    uint64_t turn;
} Turns;

void turns_free(Turns *turns);
void turns_note_served(Turns *turns, const Demand *demand);

// Finds the demand that goes first, among those shown to it one by one. Starts zeroed.
typedef struct {
    const Demand *best_short, *best_long;
} Choice;

void choice_consider(Choice *choice, const Turns *turns, const Demand *demand);
const Demand *choice_winner(const Choice *choice, const Turns *turns); // NULL if it was shown none
