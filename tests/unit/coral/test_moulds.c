// The rules that grow a colony's mould.
#include "tests/unit/support.h"

#include "engine/coral/mould/rules.h"

// A hillock's last two draws are its tint and then how far it sinks. Every pinned boulder and reef depends on
// that order, which must not be left to the compiler.
static void a_boulder_draws_its_numbers_in_one_order(void **state) {
    Context context;
    context_open(&context, backend_cpu(), 1);
    Beads beads = {&context};
    Recipe recipe = {.richness = 1, .plumpness = 1};
    grow_boulder(&beads, &recipe);
    assert_true(context_ok(&context));
    recipe.dice.draws -= 2;
    assert_true(beads.items[beads.count - 1].tint == dice_between(&recipe.dice, 0.5F, 0.68F));
    context_close(&context);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_boulder_draws_its_numbers_in_one_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
