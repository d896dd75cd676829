/* What a search by Lua's string library will cost, found by a rehearsal that can be cut short. The
 * library's own matcher cannot be, and a short pattern can keep it busy for years. */
#ifndef DIO_PATTERN_COST_H
#define DIO_PATTERN_COST_H

#include <stddef.h>
#include <stdint.h>

typedef enum {
  DIO_SEARCH_PLAIN,  /* find, for a pattern that is taken literally */
  DIO_SEARCH_FIRST,  /* find and match */
  DIO_SEARCH_GSUB,   /* all matches */
  DIO_SEARCH_GMATCH, /* all matches, and ^ is no anchor */
} dio_search_kind;

typedef struct {
  const char *subject, *pattern; /* both end in a NUL that their lengths do not count */
  size_t subject_length, pattern_length;
  size_t from;
  dio_search_kind kind;
} dio_pattern_search;

typedef struct {
  int64_t steps; /* above the budget if the rehearsal was cut short */
  int64_t matches;
} dio_search_cost;

/* A malformed pattern costs the steps up to where the library will refuse it. */
dio_search_cost dio_pattern_cost(dio_pattern_search search, int64_t budget);

#endif
