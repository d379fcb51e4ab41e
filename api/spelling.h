// Finds the known word that a mistyped one was meant to be.
#pragma once

typedef struct {
    const char *typed;
    const char *best; // NULL while nothing offered is close
    int distance;     // an offer must be nearer than this
} Spelling;

Spelling spelling_start(const char *typed);
void spelling_offer(Spelling *spelling, const char *known);
