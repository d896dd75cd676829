#include "core/pattern_cost.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

/* The library gives up at these. */
enum { MOST_CAPTURES = 32, DEEPEST = 200 };

typedef const unsigned char *cursor;

typedef struct {
  cursor start;
  enum { OPEN, CLOSED, POSITION } state;
  size_t length;
} capture;

typedef struct {
  cursor subject, subject_end, pattern_end;
  int64_t steps, budget;
  bool malformed;
  int depth, capture_count;
  capture captures[MOST_CAPTURES];
} rehearsal;

static bool is_over(const rehearsal *r) { return r->malformed || r->steps > r->budget; }

static cursor give_up(rehearsal *r) {
  r->malformed = true;
  return NULL;
}

static bool in_class(int byte, int letter) {
  static const char letters[] = "acdglpsuwx";
  static int (*const tests[])(int) = {isalpha, iscntrl, isdigit, isgraph, islower,
                                      ispunct, isspace, isupper, isalnum, isxdigit};
  const char *known = letter ? strchr(letters, tolower(letter)) : NULL;
  if (!known && tolower(letter) != 'z')
    return byte == letter;
  bool inside = known ? tests[known - letters](byte) != 0 : byte == 0;
  return inside == (islower(letter) != 0);
}

/* `item` is at the "[" and `close` at the "]". */
static bool in_set(int byte, cursor item, cursor close) {
  bool negated = item[1] == '^';
  for (cursor at = item + 1 + negated; at < close; at++) {
    bool inside = *at == byte;
    if (*at == '%') {
      inside = in_class(byte, *++at);
    } else if (at[1] == '-' && at + 2 < close) {
      inside = at[0] <= byte && byte <= at[2];
      at += 2;
    }
    if (inside)
      return !negated;
  }
  return negated;
}

/* Past the character, class or set at `item`. */
static cursor item_end(rehearsal *r, cursor item) {
  if (*item == '%')
    return item + 1 < r->pattern_end ? item + 2 : give_up(r);
  if (*item != '[')
    return item + 1;
  cursor first = item + 1 + (item[1] == '^');
  for (cursor at = first; at < r->pattern_end; at += *at == '%' ? 2 : 1, r->steps++)
    if (*at == ']' && at != first)
      return at + 1;
  return give_up(r);
}

static bool fits(rehearsal *r, cursor at, cursor item, cursor end) {
  r->steps += end - item;
  if (at >= r->subject_end || is_over(r))
    return false;
  if (*item == '%')
    return in_class(*at, item[1]);
  return *item == '[' ? in_set(*at, item, end - 1) : *item == '.' || *item == *at;
}

/* Each of these returns the end of what it matched, or NULL. */
static cursor attempt(rehearsal *r, cursor at, cursor item);

static cursor open_capture(rehearsal *r, cursor at, cursor item) {
  if (r->capture_count == MOST_CAPTURES)
    return give_up(r);
  bool is_position = item[1] == ')';
  r->captures[r->capture_count++] = (capture){at, is_position ? POSITION : OPEN, 0};
  cursor end = attempt(r, at, item + 1 + is_position);
  r->capture_count -= !end;
  return end;
}

static cursor close_capture(rehearsal *r, cursor at, cursor item) {
  int index = r->capture_count - 1;
  while (index >= 0 && r->captures[index].state != OPEN)
    index--;
  if (index < 0)
    return give_up(r);
  capture *closing = &r->captures[index];
  *closing = (capture){closing->start, CLOSED, (size_t)(at - closing->start)};
  cursor end = attempt(r, at, item + 1);
  if (!end)
    closing->state = OPEN;
  return end;
}

static cursor balanced(rehearsal *r, cursor at, cursor pair) {
  if (pair + 1 >= r->pattern_end)
    return give_up(r);
  if (*at != pair[0])
    return NULL;
  for (int64_t open = 1; ++at < r->subject_end; r->steps++) {
    open += *at == pair[1] ? -1 : *at == pair[0];
    if (open == 0)
      return at + 1;
  }
  return NULL;
}

static cursor repeated_capture(rehearsal *r, cursor at, int index) {
  if (index < 0 || index >= r->capture_count || r->captures[index].state == OPEN)
    return give_up(r);
  capture earlier = r->captures[index];
  if (earlier.state == POSITION || earlier.length > (size_t)(r->subject_end - at))
    return NULL;
  r->steps += (int64_t)earlier.length / 16;
  return memcmp(earlier.start, at, earlier.length) == 0 ? at + earlier.length : NULL;
}

/* %b, %f and %1 to %9. Moves `*item` past it. */
static cursor special(rehearsal *r, cursor at, cursor *item) {
  cursor rest = *item + 2;
  if (rest[-1] != 'f') {
    *item = rest[-1] == 'b' ? rest + 2 : rest;
    return rest[-1] == 'b' ? balanced(r, at, rest) : repeated_capture(r, at, rest[-1] - '1');
  }
  cursor end = *rest == '[' ? item_end(r, rest) : give_up(r);
  if (!end)
    return NULL;
  *item = end;
  int before = at == r->subject ? 0 : at[-1];
  return !in_set(before, rest, end - 1) && in_set(*at, rest, end - 1) ? at : NULL;
}

/* An item with *, + or - after it, which is known to fit once. */
static cursor repetition(rehearsal *r, cursor at, cursor item, cursor end) {
  cursor found = NULL;
  if (*end == '-') {
    while (!(found = attempt(r, at, end + 1)) && fits(r, at, item, end))
      at++;
    return found;
  }
  cursor least = at + (*end == '+');
  while (fits(r, at, item, end))
    at++;
  for (ptrdiff_t extra = at - least; extra >= 0 && !found && !is_over(r); extra--)
    found = attempt(r, least + extra, end + 1);
  return found;
}

static cursor follow(rehearsal *r, cursor at, cursor item) {
  while (at && item < r->pattern_end) {
    r->steps++;
    if (is_over(r))
      return NULL;
    if (*item == '(' || *item == ')')
      return *item == '(' ? open_capture(r, at, item) : close_capture(r, at, item);
    if (*item == '$' && item + 1 == r->pattern_end)
      return at == r->subject_end ? at : NULL;
    if (*item == '%' && (item[1] == 'b' || item[1] == 'f' || isdigit(item[1]))) {
      at = special(r, at, &item);
      continue;
    }
    cursor end = item_end(r, item), found = NULL;
    if (!end)
      return NULL;
    bool fitting = fits(r, at, item, end), optional = *end == '*' || *end == '-' || *end == '?';
    if (fitting && (*end == '*' || *end == '+' || *end == '-'))
      return repetition(r, at, item, end);
    if (fitting && optional && (found = attempt(r, at + 1, end + 1)))
      return found;
    if (!optional)
      at = fitting ? at + 1 : NULL;
    item = end + optional;
  }
  return is_over(r) ? NULL : at;
}

static cursor attempt(rehearsal *r, cursor at, cursor item) {
  r->steps++;
  r->depth++;
  cursor end = r->depth > DEEPEST ? give_up(r) : follow(r, at, item);
  r->depth--;
  return end;
}

static dio_search_cost plain_cost(dio_pattern_search search, int64_t budget) {
  dio_search_cost cost = {0};
  size_t at = search.from, length = search.pattern_length;
  for (; at + length <= search.subject_length && !cost.matches && cost.steps <= budget; at++) {
    if (length && search.subject[at] != search.pattern[0])
      continue;
    cost.steps += 1 + (int64_t)length / 16;
    cost.matches = memcmp(search.subject + at, search.pattern, length) == 0;
  }
  cost.steps += (int64_t)(at - search.from) / 8;
  return cost;
}

dio_search_cost dio_pattern_cost(dio_pattern_search search, int64_t budget) {
  if (search.kind == DIO_SEARCH_PLAIN)
    return plain_cost(search, budget);
  cursor subject = (cursor)search.subject, pattern = (cursor)search.pattern, previous_end = NULL;
  rehearsal r = {.subject = subject,
                 .subject_end = subject + search.subject_length,
                 .pattern_end = pattern + search.pattern_length,
                 .budget = budget};
  bool anchored = *pattern == '^' && search.kind != DIO_SEARCH_GMATCH;
  int64_t matches = 0;
  for (size_t at = search.from; at <= search.subject_length && !is_over(&r);) {
    r.capture_count = 0;
    cursor end = attempt(&r, subject + at, pattern + anchored);
    if (end && end != previous_end) {
      matches++;
      previous_end = end;
      at = (size_t)(end - subject);
    } else {
      at++;
    }
    if (anchored || (matches && search.kind == DIO_SEARCH_FIRST))
      break;
  }
  return (dio_search_cost){r.steps, matches};
}
