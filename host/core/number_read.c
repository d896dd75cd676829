#include "core/number.h"

#include <math.h>

enum { EXACT_DIGITS = 19 };

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

/* `*digits` wraps around past EXACT_DIGITS; the caller counts. */
static const char *read_digits(const char *at, uint64_t *digits) {
  uint64_t sum = *digits;
  for (; is_digit(*at); at++)
    sum = sum * 10 + (uint64_t)(*at - '0');
  *digits = sum;
  return at;
}

/* digits / 10^places, correctly rounded: a quotient of 63 or 64 bits, made odd if inexact. */
static double divide_exactly(uint64_t digits, int places) {
  uint64_t divisor = 1;
  for (uint64_t square = 5, rest = (uint64_t)places; rest; rest >>= 1, square *= square)
    divisor *= rest & 1 ? square : 1;
  int shift = 63 + __builtin_clzll(digits) - __builtin_clzll(divisor);
  unsigned __int128 dividend = (unsigned __int128)digits << shift;
  uint64_t quotient = (uint64_t)(dividend / divisor);
  quotient |= (unsigned __int128)quotient * divisor != dividend;
  uint64_t scale_bits = (uint64_t)(1023 - shift - places) << 52;
  double scale;
  memcpy(&scale, &scale_bits, sizeof scale);
  return (double)quotient * scale;
}

static double scale_down(uint64_t digits, int places) {
  static const double tens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
                                1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19};
  /* When both operands are exact, so is the rounding of their quotient. */
  return digits >> 53 ? divide_exactly(digits, places) : (double)(int64_t)digits / tens[places];
}

static dio_value refuse(const char **problem, const char *cause) {
  *problem = cause;
  return DIO_NONE;
}

static dio_value whole_number(uint64_t digits, size_t count, bool negative, const char **problem) {
  if (count > EXACT_DIGITS || digits > (uint64_t)INT64_MAX + negative)
    return refuse(problem, "this integer does not fit in 64 bits; quote it, or add .0 to round it");
  if (negative && digits == 0)
    return dio_float(-0.0);
  dio_value integer = dio_integer((int64_t)(negative ? -digits : digits));
  return integer ? integer : refuse(problem, "out of memory");
}

dio_value dio_number_read(const dio_store *store, const char **cursor, const char **problem) {
  const char *start = *cursor;
  bool negative = *start == '-';
  const char *first = start + negative;
  uint64_t digits = 0;
  const char *at = read_digits(first, &digits);
  size_t count = (size_t)(at - first), places = 0;
  if (count == 0)
    return refuse(problem, "a digit must follow the minus sign");
  if (count > 1 && *first == '0')
    return refuse(problem, "a number cannot have a leading zero");
  if (*at == '.') {
    const char *fraction = at + 1;
    at = read_digits(fraction, &digits);
    places = (size_t)(at - fraction);
    if (places == 0)
      return refuse(problem, "a digit must follow the decimal point");
  }
  bool has_exponent = *at == 'e' || *at == 'E';
  if (has_exponent) {
    at += at[1] == '+' || at[1] == '-' ? 2 : 1;
    if (!is_digit(*at))
      return refuse(problem, "the exponent of this number has no digits");
    while (is_digit(*at))
      at++;
  }
  *cursor = at;
  if (!places && !has_exponent)
    return whole_number(digits, count, negative, problem);
  if (!has_exponent && count + places - (*first == '0') <= EXACT_DIGITS)
    return dio_float(scale_down(digits, (int)places) * (negative ? -1 : 1));
  double number = strtod_l(start, NULL, store->c_locale);
  return isfinite(number) ? dio_float(number) : refuse(problem, "this number is too large");
}
