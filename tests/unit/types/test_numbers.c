// Numbers as text, against the C library's.
#include "tests/unit/support.h"

#include "api/io/number.h"

#include <inttypes.h>
#include <stdio.h>

#define MOST_DECIMALS 9

static void check_integer(int64_t value) {
    char got[NUMBER_TEXT_SIZE + 1], wanted[NUMBER_TEXT_SIZE];
    *number_write_integer(got, value) = '\0';
    snprintf(wanted, sizeof wanted, "%" PRId64, value);
    assert_string_equal(got, wanted);
}

static void check_fixed(double value, int decimals) {
    char got[NUMBER_TEXT_SIZE + 1], wanted[NUMBER_TEXT_SIZE];
    *number_write_fixed(got, value, decimals) = '\0';
    char *end = wanted + snprintf(wanted, sizeof wanted, "%.*f", decimals, value);
    while (decimals > 0 && end[-1] == '0')
        end--;
    end[end[-1] == '.' ? -1 : 0] = '\0';
    assert_string_equal(got, wanted);
}

// With the point at every place, and both signs.
static void check_digits(int64_t digits) {
    check_integer(digits);
    check_integer(-digits);
    for (int decimals = 0; decimals <= MOST_DECIMALS; decimals++) {
        check_fixed((double)digits / pow(10, decimals), decimals);
        check_fixed((double)-digits / pow(10, decimals), decimals);
    }
}

static void numbers_are_written_as_printf_writes_them(void **state) {
    for (int64_t low = 0; low <= 10000; low++) {
        check_digits(low);
        check_digits(10000 * low);
        check_digits(10001 * low);
    }
    for (int64_t power = 10; power <= 1000000000000; power *= 10)
        for (int64_t near = power - 1; near <= power + 1; near++)
            check_digits(near);
    check_integer(INT64_MIN);
    check_integer(INT64_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(numbers_are_written_as_printf_writes_them)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
