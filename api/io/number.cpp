// Wraps <charconv>, which is several times faster than printf and strtod.
#include "api/io/number.h"

#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>

char *number_write_integer(char *out, int64_t value) {
    return std::to_chars(out, out + NUMBER_TEXT_SIZE, value).ptr;
}

char *number_write(char *out, double value) {
    // A whole number is written as one, even where an exponent would be shorter: 100000, and not 1e+05.
    bool whole = std::fabs(value) < 1e15 && value != 0 && value == (double)(int64_t)value;
    if (whole)
        return number_write_integer(out, (int64_t)value);
    return std::to_chars(out, out + NUMBER_TEXT_SIZE, value).ptr;
}

char *number_write_fixed(char *out, double value, int decimals) {
    static const double powers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    double scaled = std::fabs(value) * powers[decimals] + 0.5;
    if (!(scaled < 9e15))
        return number_write(out, value);
    auto units = (uint64_t)(int64_t)scaled;
    if (value < 0 && units > 0)
        *out++ = '-';
    for (; decimals > 0 && units % 10 == 0; decimals--)
        units /= 10;
    char fraction[9];
    for (int place = decimals - 1; place >= 0; place--, units /= 10)
        fraction[place] = (char)('0' + units % 10);
    out = number_write_integer(out, (int64_t)units);
    if (decimals > 0)
        *out++ = '.';
    for (int place = 0; place < decimals; place++)
        *out++ = fraction[place];
    return out;
}

const char *number_read(const char *text, const char *end, double *value) {
    if (end - text > 1 && text[0] == '+' && text[1] != '-')
        text++;
    std::from_chars_result read = std::from_chars(text, end, *value);
    // from_chars does not say whether such a number is too large or too small, but strtod does. That is safe
    // to call, since the program never leaves the C locale.
    if (read.ec == std::errc::result_out_of_range)
        *value = std::strtod(std::string(text, read.ptr).c_str(), nullptr);
    return read.ec == std::errc::invalid_argument ? nullptr : read.ptr;
}
