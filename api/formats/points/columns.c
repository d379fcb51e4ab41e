#include "api/formats/points/columns.h"

#include <ctype.h>
#include <stdio.h>
#include <strings.h>
#include <unistr.h>

#define LIST_SIZE 280

typedef struct {
    const char *words[3]; // the names that each axis may have, separated by spaces
    bool in_degrees;
} AxisNaming;

static const AxisNaming namings[] = {
    {{"x", "y", "z"}, false},
    {{"lon lng long longitude decimallongitude", "lat latitude decimallatitude", ""}, true},
    {{"easting east", "northing north", ""}, false},
};

// These may mean other things, so they count only as whole headings, and only if no other names are found.
static const AxisNaming weak_namings[] = {
    {{"e xcoord est este ost rechtswert rw", "n ycoord nord norte hochwert hw"}, false},
    {{"longitud", "latitud"}, true},
};

static const char height_words[] = "z ele elev elevation height alt altitude";
static const char weak_height_words[] = "h rl zcoord";
static const char label_words[] = "id fid objectid index idx no nr number name label row point unnamed";
// A heading made of these, such as "Pt No.", names an id if its numbers are whole.
static const char numbering_words[] = "pt pnt point pid ptid pointid ptno punkt pkt no nr num number";

// Takes the next run of letters and digits, and the character after it.
static Slice take_part(Slice *name) {
    Slice part = {name->at, name->at};
    while (part.end < name->end && isalnum((unsigned char)*part.end))
        part.end++;
    name->at = part.end + (part.end < name->end);
    return part;
}

static bool is_made_of(Slice name, const char *words) {
    bool has_word = false;
    while (name.at < name.end) {
        Slice part = take_part(&name);
        if (part.at < part.end && !slice_is_among(part, words))
            return false;
        has_word |= part.at < part.end;
    }
    return has_word;
}

// How well a name fits the words: 2 if it is one of them, 1 if it contains one, as "pos_x" and "X (m)" do,
// and otherwise 0.
static int name_fit(Slice name, const char *words) {
    for (Slice rest = name; rest.at < rest.end;) {
        Slice part = take_part(&rest);
        if (slice_is_among(part, words))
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

// Returns how many columns tie for the best fit with the words, and puts one of them in `found`.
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

typedef struct {
    char text[LIST_SIZE + 3 * EXCERPT_SIZE];
} ColumnList;

static ColumnList list_columns(const Column *columns, size_t count) {
    ColumnList list = {""};
    char name[EXCERPT_SIZE];
    size_t used = 0, i = 0;
    for (; i < count && used < LIST_SIZE; i++) {
        slice_excerpt(columns[i].name, name);
        used += (size_t)snprintf(list.text + used, sizeof list.text - used,
                                 name[0] ? "%s%zu \"%s\"" : "%s%zu%s", i ? ", " : "", i, name);
    }
    snprintf(list.text + used, sizeof list.text - used, "%s", i < count ? " and more" : "");
    return list;
}

static bool fail_listing(PointReader *reader, const char *fault, const Column *columns, size_t count) {
    for (size_t column = 0; column < count; column++)
        if (u8_check((const uint8_t *)columns[column].name.at, slice_size(columns[column].name)))
            return reader_fail(
                reader,
                "%s. Its headings are not UTF-8; save it as UTF-8, or give \"columns\" as numbers from 0",
                fault);
    return reader_fail(reader, "%s. Its columns are %s; pick two or three with \"columns\"", fault,
                       list_columns(columns, count).text);
}

// Returns how many columns have the name. If none has it exactly, upper and lower case count as the same.
static size_t find_asked(const Column *columns, size_t count, const char *name, size_t *found) {
    size_t matches = 0;
    for (int is_strict = 1; is_strict >= 0 && matches == 0; is_strict--)
        for (size_t i = 0; i < count; i++)
            if (is_strict ? slice_is(columns[i].name, name) : slice_is_any_case(columns[i].name, name)) {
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
    reader->file.in_degrees = name_fit(columns[reader->picked[0]].name, namings[1].words[0]) > 0 ||
                              name_fit(columns[reader->picked[1]].name, namings[1].words[0]) > 0;
    return true;
}

// Returns how many sets of columns are named like coordinates. The pick is sound only if there is one.
static size_t pick_by_name(PointReader *reader, const Column *columns, size_t count) {
    size_t ways = 0;
    for (const AxisNaming *naming = namings; naming < namings + COUNT_OF(namings); naming++) {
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
        return i == 0 && count > 1 &&
               columns[1].name.at != columns[1].name.end; // pandas leaves its index unnamed
    return slice_is_among(columns[i].name, label_words) || name_fit(columns[i].name, "id unnamed") ||
           slice_is(columns[i].name, "#");
}

// Whether the heading, without any unit in brackets, is one of the words.
static bool is_just(Slice heading, const char *words) {
    Slice name = {heading.at, heading.at};
    while (name.end < heading.end && *name.end != '(' && *name.end != '[')
        name.end++;
    Slice word = slice_word(&name);
    return slice_size(slice_word(&name)) == 0 && slice_is_among(word, words);
}

bool headings_name_weakly(const Slice *headings, size_t count) {
    for (const AxisNaming *naming = weak_namings; naming < weak_namings + COUNT_OF(weak_namings); naming++) {
        bool has_x = false, has_y = false;
        for (size_t i = 0; i < count; i++) {
            has_x |= is_just(headings[i], naming->words[0]);
            has_y |= is_just(headings[i], naming->words[1]);
        }
        if (has_x && has_y)
            return true;
    }
    return false;
}

// Finds the only column of numbers that has one of the words for its heading.
static bool find_weakly_named(const Column *columns, size_t count, const char *words, size_t *found) {
    size_t matches = 0;
    for (size_t i = 0; i < count; i++) {
        if (columns[i].is_numeric && is_just(columns[i].name, words)) {
            *found = i;
            matches++;
        }
    }
    return matches == 1;
}

static const AxisNaming *find_weak_naming(const Column *columns, size_t count, size_t found[2]) {
    for (const AxisNaming *naming = weak_namings; naming < weak_namings + COUNT_OF(weak_namings); naming++)
        if (find_weakly_named(columns, count, naming->words[0], &found[0]) &&
            find_weakly_named(columns, count, naming->words[1], &found[1]))
            return naming;
    return NULL;
}

// Returns how many columns of numbers are not named like an id, and puts the first three in `found`.
static size_t find_numeric(const Column *columns, size_t count, const char *more_labels, size_t found[3]) {
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_numbering = !columns[i].has_fractions && is_made_of(columns[i].name, more_labels);
        if (!columns[i].is_numeric || is_label(columns, count, i) || is_numbering)
            continue;
        if (total < 3)
            found[total] = i;
        total++;
    }
    return total;
}

bool column_may_be_id(const Column *column, const Column *second, const Column *third) {
    return column->rises || (column->may_number && second->has_fractions && third->has_fractions);
}

static void warn_of_id(PointReader *reader, const Column *columns) {
    const size_t *picked = reader->picked;
    for (int axis = 0; axis < 3; axis++) {
        size_t first = picked[axis == 0 ? 1 : 0], second = picked[axis == 2 ? 1 : 2];
        if (column_may_be_id(&columns[picked[axis]], &columns[first], &columns[second]))
            context_warn(reader->context, "columns_guessed",
                         "column %zu was taken for a coordinate, but its whole numbers may be ids; "
                         "\"columns\": [%zu, %zu] leaves it out",
                         picked[axis], first, second);
    }
}

static void warn_of_wkt(PointReader *reader, const Column *columns, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (columns[i].is_wkt)
            context_warn(reader->context, "columns_guessed",
                         "the shapes in column %zu were left out, since only points are read from WKT; "
                         "columns %zu and %zu were taken, and \"columns\" picks others",
                         i, reader->picked[0], reader->picked[1]);
}

// Beside E and N, z is the column that is named like a height, or else the only other one with numbers.
static bool pick_weakly_named(PointReader *reader, const Column *columns, size_t count) {
    size_t *picked = reader->picked, numeric[3];
    const AxisNaming *naming = find_weak_naming(columns, count, picked);
    if (!naming)
        return false;
    bool has_z = find_weakly_named(columns, count, height_words, &picked[2]) ||
                 find_weakly_named(columns, count, weak_height_words, &picked[2]);
    if (!has_z && find_numeric(columns, count, numbering_words, numeric) == 3) {
        for (int i = 0; i < 3; i++)
            picked[2] = numeric[i] == picked[0] || numeric[i] == picked[1] ? picked[2] : numeric[i];
        has_z = true;
        warn_of_id(reader, columns);
    }
    reader->file.points.dimensions = has_z ? 3 : 2;
    reader->file.in_degrees = naming->in_degrees;
    return true;
}

static bool pick_numeric(PointReader *reader, const Column *columns, size_t count) {
    size_t found = find_numeric(columns, count, numbering_words, reader->picked);
    if (found < 2)
        found = find_numeric(columns, count, "", reader->picked);
    for (size_t i = 0; (found < 2 || found > 3) && i < count; i++)
        if (columns[i].is_wkt)
            return reader_fail(reader,
                               "has lines or polygons as WKT in column %zu, where only points are read; "
                               "convert it to GeoJSON, as ogr2ogr does",
                               i);
    if (found < 2)
        return fail_listing(reader, "has fewer than two columns of coordinates", columns, count);
    if (found > 3)
        return fail_listing(reader, "has more than three columns of numbers, and none named x and y", columns,
                            count);
    if (found == 3 && reader->picked[0] == 0 && columns[0].counts_up)
        return fail_listing(reader, "begins with a column that counts up, which may be an id or a coordinate",
                            columns, count);
    warn_of_wkt(reader, columns, count);
    if (found == 3)
        warn_of_id(reader, columns);
    reader->file.points.dimensions = (int)found;
    return true;
}

static void warn_of_heights(PointReader *reader, const Column *columns, size_t count) {
    size_t found;
    if (find_named(columns, count, height_words, &found) > 0)
        context_warn(reader->context, "altitude_ignored",
                     "the heights in column %zu were left out; \"columns\": [%zu, %zu, %zu] includes them",
                     found, reader->picked[0], reader->picked[1], found);
}

bool reader_pick_key(PointReader *reader, const Column *columns, size_t count) {
    const char *name = reader->choice->key_name;
    reader->key_column = (size_t)reader->choice->key_number;
    size_t matches =
        name ? find_asked(columns, count, name, &reader->key_column) : reader->key_column < count;
    return matches == 1 || reader_fail(reader, "has %s column that \"group_by\" names. Its columns are %s",
                                       matches ? "more than one" : "no", list_columns(columns, count).text);
}

static bool guess(PointReader *reader, const Column *columns, size_t count) {
    size_t ways = pick_by_name(reader, columns, count);
    if (ways > 1)
        return fail_listing(reader, "has more than one set of columns named like coordinates", columns,
                            count);
    if (ways == 1 && reader->file.points.dimensions == 2)
        warn_of_heights(reader, columns, count);
    return ways == 1 || pick_weakly_named(reader, columns, count) || pick_numeric(reader, columns, count);
}

// The column of the keys is not taken for a coordinate, unless it is asked for.
bool reader_pick(PointReader *reader, const Column *columns, size_t count) {
    bool has_key = reader->choice->is_grouped && reader->key_place != KEY_APART;
    if (has_key && !reader_pick_key(reader, columns, count))
        return false;
    if (reader->choice->count > 0)
        return pick_as_asked(reader, columns, count);
    if (!has_key)
        return guess(reader, columns, count);
    Column *others = CONTEXT_NEW_HOST(reader->context, Column, count);
    for (size_t i = 0; others && i < count; i++)
        others[i] = i == reader->key_column ? (Column){slice_of("")} : columns[i];
    return others && guess(reader, others, count);
}

bool columns_are_named(const PointReader *reader, const Column *columns, size_t count) {
    PointReader trial = *reader;
    return reader->choice->count > 0 || pick_by_name(&trial, columns, count) > 0 ||
           find_weak_naming(columns, count, trial.picked);
}

bool reader_pick_xyz(PointReader *reader, size_t count) {
    Column columns[3];
    for (int axis = 0; axis < 3; axis++)
        columns[axis] = (Column){slice_of(namings[0].words[axis]), true};
    if (count == 2 || count == 3)
        return reader_pick(reader, columns, count);
    if (count < 2 || count > POINT_MAX_COLUMNS)
        return reader_fail(reader, "has %zu value%s for each point, where two or three are needed", count,
                           count == 1 ? "" : "s");
    Column *unnamed = CONTEXT_NEW_HOST(reader->context, Column, count);
    for (size_t i = 0; unnamed && i < count; i++)
        unnamed[i] = (Column){slice_of(""), true};
    return unnamed && reader_pick(reader, unnamed, count);
}

bool reader_pick_of_map(PointReader *reader, size_t count) {
    if (count > 2 && reader->choice->count == 0)
        context_warn(reader->context, "altitude_ignored",
                     "the positions' altitudes were left out; \"columns\": [0, 1, 2] includes them");
    return reader_pick_xyz(reader, MIN(count, reader->choice->count ? 3 : 2));
}
