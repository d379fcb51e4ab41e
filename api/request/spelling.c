#include "api/request/spelling.h"

#include "kernels/math/math.h"

#include <ctype.h>
#include <string.h>

#define MAX_WORD 48

// Levenshtein's distance, ignoring case. A swap of two neighbouring letters counts as one edit.
static int edit_distance(const char *a, int a_length, const char *b, int b_length) {
    int cost[MAX_WORD + 1][MAX_WORD + 1] = {{0}};
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int differs = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            int gap = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            cost[i][j] = MIN(gap, cost[i - 1][j - 1] + differs);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

Spelling spelling_start(const char *typed) {
    return (Spelling){.typed = typed, .distance = 2 + (int)strnlen(typed, MAX_WORD) / 4};
}

void spelling_offer(Spelling *spelling, const char *known) {
    size_t typed_length = strlen(spelling->typed), known_length = strlen(known);
    if (typed_length > MAX_WORD || known_length > MAX_WORD)
        return;
    int distance = edit_distance(spelling->typed, (int)typed_length, known, (int)known_length);
    if (distance < spelling->distance) {
        spelling->distance = distance;
        spelling->best = known;
    } else if (!spelling->best && typed_length >= 4 && strstr(known, spelling->typed)) {
        spelling->best = known; // what was typed is a part of it; a closer word may still replace it
    }
}
