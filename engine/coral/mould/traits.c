#include "engine/coral/mould/traits.h"

// clang-format off
static const MouldTraits traits[CORAL_FORM_COUNT] = {
    [CORAL_BRANCHING] =   {"branching",   grow_bush,        false, 0.7F, 2.4F, 0.40F, 0,     0,     {0xee9a58ff, 0xe8c44cff, 0xe86a5cff}},
    [CORAL_TABLE] =       {"table",       grow_table,       false, 0.7F, 2.2F, 0.40F, 0,     0,     {0x62b09aff, 0x9ab86aff, 0xc9a67aff}},
    [CORAL_FAN] =         {"fan",         grow_fan,         false, 0.6F, 1.8F, 0.50F, 0,     0,     {0xc04c96ff, 0xe0563cff, 0x9a5cd0ff}},
    [CORAL_MASSIVE] =     {"massive",     grow_boulder,     true,  0.5F, 9.0F, 0.20F, 1.0F,  120,   {0xbdb562ff, 0x8fae6cff, 0xc49a6cff}},
    [CORAL_COLUMN] =      {"column",      grow_pillar,      false, 0.7F, 8.0F, 0.15F, 0.55F, 80,    {0xc99a58ff, 0xb89a50ff, 0xc98a5cff}},
    [CORAL_STAGHORN] =    {"staghorn",    grow_staghorn,    false, 1.0F, 3.0F, 0.30F, 3.2F,  2200,  {0xcf9048ff, 0x7a8fd8ff, 0xb97ac0ff}},
    [CORAL_BRAIN] =       {"brain",       grow_brain,       true,  0.5F, 4.5F, 0.15F, 1.0F,  3500,  {0xc2a850ff, 0x86b060ff, 0xd08a6aff}},
    [CORAL_CAULIFLOWER] = {"cauliflower", grow_cauliflower, false, 0.7F, 4.5F, 0.25F, 1.3F,  2800,  {0xd9709cff, 0xa878d0ff, 0xe89a78ff}},
    [CORAL_PLATE] =       {"plate",       grow_plates,      false, 1.3F, 2.6F, 0.15F, 1.9F,  12000, {0xe2683cff, 0x6cae58ff, 0x8e6cc0ff}},
    [CORAL_REEF] =        {"rock",        NULL,             true,  0.8F, 3.5F, 0.20F, 0,     0,     {0xa88f80ff}},
};
// clang-format on

const MouldTraits *mould_traits(CoralForm form) {
    return &traits[form];
}
