// Decides which of a file's columns are the coordinates: as asked, by their names, or for want of others.
#include "api/formats/point_reader.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>

#define LIST_SIZE 280

typedef struct {
    const char *words[3]; // for each axis, with spaces between
    bool in_degrees;
} Naming;

static const Naming namings[] = {
    {{"x", "y", "z"}, false},
    {{"lon lng long longitude decimallongitude", "lat latitude decimallatitude", ""}, true},
    {{"easting east", "northing north", ""}, false},
};

static const char label_words[] = "id fid objectid index idx no nr number name label row point unnamed";

static bool same_word(Slice a, Slice b) {
    return slice_size(a) == slice_size(b) && (a.at == a.end || strncasecmp(a.at, b.at, slice_size(a)) == 0);
}

static bool is_among(Slice word, const char *words) {
    Slice rest = slice_of(words);
    for (Slice known = slice_word(&rest); known.at < known.end; known = slice_word(&rest))
        if (same_word(word, known))
            return true;
    return false;
}

// 2 if the name is one of the words, 1 if it holds one, as "pos_x" and "X (m)" do; otherwise 0.
static int name_fit(Slice name, const char *words) {
    for (Slice part = {name.at, name.at}; part.at < name.end; part.at = part.end + (part.end < name.end)) {
        for (part.end = part.at; part.end < name.end && isalnum((unsigned char)*part.end);)
            part.end++;
        if (is_among(part, words))
            return slice_size(part) == slice_size(name) ? 2 : 1;
    }
    return 0;
}

int column_axis(Slice name) {
    for (size_t naming = 0; naming < COUNT_OF(namings); naming++)
        for (int axis = 0; axis < 3; axis++)
            if (name_fit(name, namings[naming].words[axis]))
                return axis;
    return -1;
}

// Returns how many columns fit the words best, and one of them.
static size_t find_named(const Column *columns, size_t count, const char *words, size_t *found) {
    size_t ties = 0;
    int best = 1;
    for (size_t i = 0; i < count; i++) {
        int fit = name_fit(columns[i].name, words);
        if (fit < best)
            continue;
        ties = fit > best ? 1 : ties + 1;
        best = fit;
        *found = i;
    }
    return ties;
}

static bool fail_listing(PointReader *reader, const char *fault, const Column *columns, size_t count) {
    char list[LIST_SIZE + 2 * EXCERPT_SIZE] = "", name[EXCERPT_SIZE];
    size_t used = 0, i = 0;
    for (; i < count && used < LIST_SIZE; i++) {
        slice_excerpt(columns[i].name, name);
        used += (size_t)snprintf(list + used, sizeof list - used, name[0] ? "%s%zu \"%s\"" : "%s%zu%s",
                                 i ? ", " : "", i, name);
    }
    return reader_fail(reader, "%s. Its columns are %s%s; pick two or three with \"columns\"", fault, list,
                       i < count ? " and more" : "");
}

// Returns how many columns have the name. Case matters only if it tells them apart.
static size_t find_asked(const Column *columns, size_t count, const char *name, size_t *found) {
    size_t matches = 0;
    for (int is_strict = 1; is_strict >= 0 && matches == 0; is_strict--)
        for (size_t i = 0; i < count; i++)
            if (is_strict ? slice_is(columns[i].name, name) : same_word(columns[i].name, slice_of(name))) {
                *found = i;
                matches++;
            }
    return matches;
}

static bool pick_as_asked(PointReader *reader, const Column *columns, size_t count) {
    const ColumnChoice *choice = reader->choice;
    char fault[2 * EXCERPT_SIZE], name[EXCERPT_SIZE];
    for (int axis = 0; axis < choice->count; axis++) {
        reader->picked[axis] = (size_t)choice->numbers[axis];
        size_t matches = reader->picked[axis] < count;
        snprintf(fault, sizeof fault, "has no column %zu", reader->picked[axis]);
        if (choice->names[axis]) {
            matches = find_asked(columns, count, choice->names[axis], &reader->picked[axis]);
            slice_excerpt(slice_of(choice->names[axis]), name);
            snprintf(fault, sizeof fault, "has %s column \"%s\"", matches ? "more than one" : "no", name);
        }
        if (matches != 1)
            return fail_listing(reader, fault, columns, count);
    }
    reader->file.points.dimensions = choice->count;
    reader->file.in_degrees = name_fit(columns[reader->picked[0]].name, namings[1].words[0]) > 0;
    return true;
}

// Returns how many ways the names could be read.
static size_t pick_by_name(PointReader *reader, const Column *columns, size_t count) {
    size_t ways = 0;
    for (const Naming *naming = namings; naming < namings + COUNT_OF(namings); naming++) {
        size_t found[3] = {0}, ties[3];
        for (int axis = 0; axis < 3; axis++)
            ties[axis] = find_named(columns, count, naming->words[axis], &found[axis]);
        if (ties[0] == 0 || ties[1] == 0 || found[0] == found[1])
            continue;
        ways += ties[0] * ties[1] * MAX(ties[2], 1);
        memcpy(reader->picked, found, sizeof found);
        reader->file.points.dimensions = ties[2] ? 3 : 2;
        reader->file.in_degrees = naming->in_degrees;
    }
    return ways;
}

static bool is_label(const Column *columns, size_t count, size_t i) {
    if (columns[i].name.at == columns[i].name.end)
        return i == 0 && count > 1 && columns[1].name.at != columns[1].name.end; // a data frame's index
    return is_among(columns[i].name, label_words) || name_fit(columns[i].name, "id unnamed") ||
           slice_is(columns[i].name, "#");
}

static bool pick_numeric(PointReader *reader, const Column *columns, size_t count) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (!columns[i].is_numeric || is_label(columns, count, i))
            continue;
        if (found < 3)
            reader->picked[found] = i;
        found++;
    }
    if (found < 2)
        return fail_listing(reader, "has fewer than two columns of coordinates", columns, count);
    if (found > 3)
        return fail_listing(reader, "has more than three columns of numbers, and none named x and y", columns,
                            count);
    if (found == 3 && columns[reader->picked[0]].counts_up)
        return fail_listing(reader, "begins with a column that counts up, which may be an id or a coordinate",
                            columns, count);
    reader->file.points.dimensions = (int)found;
    return true;
}

static void warn_of_heights(PointReader *reader, const Column *columns, size_t count) {
    size_t found;
    if (find_named(columns, count, "z ele elev elevation height alt altitude", &found) > 0)
        context_warn(reader->context, "altitude_ignored",
                     "the heights in column %zu were left out; \"columns\": [%zu, %zu, %zu] includes them",
                     found, reader->picked[0], reader->picked[1], found);
}

bool reader_pick(PointReader *reader, const Column *columns, size_t count) {
    if (reader->choice->count > 0)
        return pick_as_asked(reader, columns, count);
    size_t ways = pick_by_name(reader, columns, count);
    if (ways > 1)
        return fail_listing(reader, "has more than one set of columns named like coordinates", columns,
                            count);
    if (ways == 1 && reader->file.points.dimensions == 2)
        warn_of_heights(reader, columns, count);
    return ways == 1 || pick_numeric(reader, columns, count);
}

bool reader_pick_xyz(PointReader *reader, size_t count) {
    Column columns[3];
    for (int axis = 0; axis < 3; axis++)
        columns[axis] = (Column){slice_of(namings[0].words[axis]), true, false};
    if (count == 2 || count == 3)
        return reader_pick(reader, columns, count);
    if (count < 2 || count > POINT_MAX_COLUMNS)
        return reader_fail(reader, "has %zu value%s for each point, where two or three are needed", count,
                           count == 1 ? "" : "s");
    Column *unnamed = CONTEXT_NEW_HOST(reader->context, Column, count);
    for (size_t i = 0; unnamed && i < count; i++)
        unnamed[i] = (Column){slice_of(""), true, false};
    return unnamed && reader_pick(reader, unnamed, count);
}
