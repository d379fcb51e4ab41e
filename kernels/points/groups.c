#include "kernels/points/groups.h"

KERNEL(groups_key_members, MemberArgs) {
    a->keys[i] = group_of(&a->groups, i);
    a->members[i] = i;
}
