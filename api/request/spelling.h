// Finds the known word that a mistyped one was meant to be.
#pragma once

typedef struct {
    const char *typed;
    const char *best; // the closest word offered so far; NULL while none is close
    int distance;     // a word must need fewer edits than this to become the best
} Spelling;

Spelling spelling_start(const char *typed);
void spelling_offer(Spelling *spelling, const char *known);
