#include "core/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

typedef unsigned __int128 wide;

/* digits * 10^exponent */
typedef struct {
  uint64_t digits;
  int exponent;
} decimal;

/* The eight digits of a number below 10^8, one a byte, most significant in the lowest byte. */
static inline uint64_t spread_digits(uint64_t number) {
  uint64_t fours = number / 10000 | (number % 10000) << 32;
  uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007F;
  uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
  uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000F;
  return tens | (twos - tens * 10) << 8;
}

static char *put_digits(char *out, uint64_t spread, size_t count) {
  spread |= 0x3030303030303030;
  memcpy(out, &spread, sizeof spread);
  return out + count;
}

static char *print_unsigned(char *out, uint64_t number) {
  if (number >= 100000000)
    return put_digits(print_unsigned(out, number / 100000000), spread_digits(number % 100000000),
                      8);
  uint64_t spread = spread_digits(number);
  size_t leading_zeros = (size_t)__builtin_ctzll(spread | (uint64_t)1 << 56) / 8;
  return put_digits(out, spread >> leading_zeros * 8, 8 - leading_zeros);
}

/* A count of ten-thousandths, with no trailing zeros but the one after the point. */
static inline char *print_four_places(char *out, uint64_t scaled) {
  uint64_t spread = spread_digits(scaled % 100000000), fraction = spread >> 32;
  if (scaled >= 100000000) {
    out = put_digits(print_unsigned(out, scaled / 100000000), spread, 4);
  } else {
    size_t leading_zeros = (size_t)__builtin_ctzll(spread | (uint64_t)1 << 24) / 8;
    out = put_digits(out, spread >> leading_zeros * 8, 4 - leading_zeros);
  }
  *out = '.';
  return put_digits(out + 1, fraction, 8 - (size_t)__builtin_clzll(fraction | 1) / 8);
}

static uint64_t power_of_five(int exponent) {
  static const uint64_t small[] = {1, 5, 25, 125, 625, 3125, 15625, 78125};
  static const uint64_t large[] = {1, 390625, 152587890625, 59604644775390625};
  return small[exponent % 8] * large[exponent / 8];
}

/* For 2^-33 <= x < 2^52. Scales the interval that rounds to x so that its ends have 17 or 18
 * digits, exactly, then drops digits while a whole number is left inside it. */
static decimal shortest_by_integers(double x) {
  uint64_t bits;
  memcpy(&bits, &x, sizeof bits);
  const uint64_t hidden = (uint64_t)1 << 52;
  uint64_t mantissa = (bits & (hidden - 1)) | hidden;
  int binary_exponent = (int)(bits >> 52) - 1023;
  int scale = 16 - ((binary_exponent * 78913) >> 18); /* 78913 / 2^18 is log10(2) */
  int shift = 54 - binary_exponent - scale;
  uint64_t five = power_of_five(scale), open_ends = mantissa & 1;
  wide middle = (wide)(mantissa * 4) * five;
  wide below = middle - (mantissa == hidden ? (wide)five : (wide)five * 2);
  uint64_t low = (uint64_t)((below - 1 + open_ends) >> shift) + 1;
  uint64_t high = (uint64_t)((middle + (wide)five * 2 - open_ends) >> shift);
  uint64_t digits = (uint64_t)(middle >> shift), unit = 1;
  for (; (low + 9) / 10 <= high / 10; unit *= 10, scale--) {
    low = (low + 9) / 10;
    high /= 10;
    digits /= 10;
  }
  wide twice_rest = (middle - ((wide)(digits * unit) << shift)) * 2, step = (wide)unit << shift;
  digits += twice_rest > step || (twice_rest == step && digits & 1);
  return (decimal){digits < low ? low : digits > high ? high : digits, -scale};
}

/* The text has no decimal point, so the locale plays no part. */
static bool reads_back(decimal number, double x) {
  char text[DIO_NUMBER_ROOM];
  (void)snprintf(text, sizeof text, "%" PRIu64 "e%d", number.digits, number.exponent);
  return strtod(text, NULL) == x;
}

static decimal shortest_by_search(double x) {
  for (int precision = isnormal(x) ? 14 : 0;; precision++) {
    char text[DIO_NUMBER_ROOM];
    (void)snprintf(text, sizeof text, "%.*e", precision, x);
    decimal number = {0};
    const char *at = text;
    for (; *at != 'e'; at++)
      if (*at >= '0' && *at <= '9')
        number.digits = number.digits * 10 + (uint64_t)(*at - '0');
    number.exponent = (int)strtol(at + 1, NULL, 10) - precision;
    if (precision == 16 || reads_back(number, x))
      return number;
    number.digits++; /* a power of two has more room above it than below */
    if (reads_back(number, x))
      return number;
  }
}

static char *print_decimal(char *out, decimal number) {
  for (; number.digits % 10 == 0; number.digits /= 10)
    number.exponent++;
  char digits[48] = {0};
  int count = (int)(print_unsigned(digits, number.digits) - digits);
  int point = count + number.exponent; /* digits before the decimal point */
  if (point < -3 || point > 16) {
    *out++ = digits[0];
    if (count > 1) {
      *out = '.';
      memcpy(out + 1, digits + 1, 24);
      out += count;
    }
    *out++ = 'e';
    *out = '-';
    return print_unsigned(out + (point < 1), (uint64_t)abs(point - 1));
  }
  if (point <= 0) {
    memset(out, '0', 8);
    out[1] = '.';
    memcpy(out + 2 - point, digits, 24);
    return out + 2 - point + count;
  }
  if (point >= count) {
    memset(digits + count, '0', 24);
    count = point + 1;
  }
  memcpy(out, digits, 16);
  out[point] = '.';
  memcpy(out + point + 1, digits + point, 24);
  return out + count + 1;
}

/* Out of line, so that short numbers do not pay for its registers. */
__attribute__((noinline)) static char *print_long_float(char *out, double x) {
  bool in_range = x >= 0x1p-33 && x < 0x1p52;
  return print_decimal(out, in_range ? shortest_by_integers(x) : shortest_by_search(x));
}

static char *print_float(char *out, double x) {
  *out = '-';
  out += signbit(x) != 0;
  x = fabs(x);
  /* Most authored numbers have at most four decimals. With 15 digits or fewer, a decimal that
   * reads back is the only one that does. */
  uint64_t scaled = x < 1e11 ? (uint64_t)(int64_t)(x * 1e4 + 0.5) : 0;
  return (double)(int64_t)scaled / 1e4 == x ? print_four_places(out, scaled)
                                            : print_long_float(out, x);
}

char *dio_number_print(char *out, dio_value number) {
  if (dio_kind_of(number) == DIO_KIND_FLOAT)
    return print_float(out, dio_as_double(number));
  int64_t integer = dio_as_integer(number);
  if (integer >= 0 && integer < 10) {
    *out = (char)('0' + integer);
    return out + 1;
  }
  *out = '-';
  return print_unsigned(out + (integer < 0), integer < 0 ? -(uint64_t)integer : (uint64_t)integer);
}
