#include "core/spelling.h"

#include <stdint.h>
#include <string.h>

enum { LONGEST = 63 };

static int folded(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

static unsigned least(unsigned a, unsigned b) { return a < b ? a : b; }

/* Insertions, deletions, changes and swaps of neighbours, ignoring case. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
  uint8_t cost[LONGEST + 1][LONGEST + 1];
  for (size_t i = 0; i <= a_length; i++) {
    for (size_t j = 0; j <= b_length; j++) {
      unsigned best = (unsigned)(i + j);
      if (i && j) {
        best = least(cost[i - 1][j], cost[i][j - 1]) + 1;
        best = least(best, cost[i - 1][j - 1] + (folded(a[i - 1]) != folded(b[j - 1])));
      }
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        best = least(best, cost[i - 2][j - 2] + 1U);
      cost[i][j] = (uint8_t)best;
    }
  }
  return cost[a_length][b_length];
}

void dio_guess_offer(dio_guess *guess, const char *candidate) {
  size_t typed_length = strlen(guess->typed), length = strlen(candidate);
  if (typed_length > LONGEST || length > LONGEST)
    return;
  size_t distance = edit_distance(guess->typed, typed_length, candidate, length);
  size_t shorter = typed_length < length ? typed_length : length;
  int abbreviates = shorter >= 3 && strncmp(guess->typed, candidate, shorter) == 0;
  if (distance > (typed_length + 2) / 3 && !abbreviates)
    return;
  if (!guess->best || distance < guess->distance ||
      (distance == guess->distance && strcmp(candidate, guess->best) < 0)) {
    guess->best = candidate;
    guess->distance = distance;
  }
}
