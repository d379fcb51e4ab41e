#include "engine/coral/mould/room.h"

#define CELL 0.05F // in a reef's units, in which a colony's radius is about 1
// A sphere is widened by half a cell's diagonal, so that it holds every cell that it touches.
#define HALF_DIAGONAL 0.87F

Room room_open(Context *context, Box3 box) {
    Room room = {box.low};
    for (int axis = 0; axis < 3; axis++)
        room.sides[axis] = 2 + (int32_t)(vec3_along(vec3_sub(box.high, box.low), axis) / CELL);
    size_t columns = (size_t)room.sides[0] * (size_t)room.sides[2], cells = columns * (size_t)room.sides[1];
    room.columns = CONTEXT_NEW_HOST(context, RoomColumn, columns);
    room.stacks = CONTEXT_NEW_HOST(context, RoomStack, columns);
    room.owners = CONTEXT_NEW_HOST(context, uint8_t, cells);
    if (room.owners) {
        memset(room.columns, 0, columns * sizeof *room.columns);
        memset(room.owners, 0, cells);
    }
    return room;
}

static Vec3 in_cells(const Room *room, Vec3 at) {
    return vec3_scale(vec3_sub(at, room->corner), 1 / CELL);
}

// The last cell whose middle is not past the place.
static int32_t cell_along(const Room *room, int axis, float place) {
    int32_t cell = (int32_t)place;
    return CLAMP(cell, 0, room->sides[axis] - 1);
}

// Returns the end of the list.
static const RoomStack *list_stacks(Room *room, Vec3 at, float radius) {
    at = in_cells(room, at);
    float reach = radius / CELL + HALF_DIAGONAL;
    int32_t first_x = cell_along(room, 0, at.x - reach + 1), last_x = cell_along(room, 0, at.x + reach);
    int32_t last_z = cell_along(room, 2, at.z + reach);
    RoomStack *end = room->stacks;
    for (int32_t z = cell_along(room, 2, at.z - reach + 1); z <= last_z; z++) {
        float in_row = reach * reach - ((float)z - at.z) * ((float)z - at.z);
        for (int32_t x = first_x; x <= last_x; x++) {
            float left = in_row - ((float)x - at.x) * ((float)x - at.x), half = sqrtf(MAX(left, 0.0F));
            *end =
                (RoomStack){(uint32_t)(z * room->sides[0] + x), (int16_t)cell_along(room, 1, at.y - half + 1),
                            (int16_t)cell_along(room, 1, at.y + half)};
            end += end->first <= end->last;
        }
    }
    return end;
}

static uint8_t *owners_of(const Room *room, const RoomStack *stack) {
    return room->owners + (size_t)stack->column * (size_t)room->sides[1];
}

static void take_stacks(Room *room, const RoomStack *end, uint8_t owner) {
    for (const RoomStack *stack = room->stacks; stack < end; stack++) {
        RoomColumn *column = &room->columns[stack->column];
        memset(owners_of(room, stack) + stack->first, owner, (size_t)(stack->last - stack->first) + 1);
        if (stack->last >= column->roof_level)
            *column = (RoomColumn){column->rock_level, stack->last, owner};
    }
}

void room_add_rock(Room *room, Vec3 at, float radius) {
    for (const RoomStack *end = list_stacks(room, at, radius), *stack = room->stacks; stack < end; stack++)
        room->columns[stack->column].rock_level =
            (int16_t)MAX(room->columns[stack->column].rock_level, stack->last);
}

void room_take(Room *room, Vec3 at, float radius, uint8_t owner) {
    take_stacks(room, list_stacks(room, at, radius), owner);
}

// Most beads lie in cells that their colony has already.
bool room_claim(Room *room, Vec3 at, float radius, uint8_t owner) {
    const RoomStack *end = list_stacks(room, at, radius);
    RoomStack *wanted = room->stacks;
    for (const RoomStack *stack = room->stacks; stack < end; stack++) {
        const uint8_t *owners = owners_of(room, stack);
        bool is_new = false;
        for (int32_t y = stack->first; y <= stack->last; y++) {
            if (owners[y] != owner && owners[y])
                return false;
            is_new |= !owners[y];
        }
        *wanted = *stack;
        wanted += is_new;
    }
    take_stacks(room, wanted, owner);
    return true;
}

static const RoomColumn *column_under(const Room *room, Vec3 cells) {
    return &room->columns[cell_along(room, 2, cells.z + 0.5F) * room->sides[0] +
                          cell_along(room, 0, cells.x + 0.5F)];
}

bool room_is_rock(const Room *room, Vec3 at) {
    at = in_cells(room, at);
    return at.y < (float)column_under(room, at)->rock_level;
}

bool room_is_shaded(const Room *room, Vec3 at, uint8_t owner) {
    at = in_cells(room, at);
    const RoomColumn *column = column_under(room, at);
    return column->roof != owner && (float)column->roof_level > at.y;
}
