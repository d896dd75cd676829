/* Finds the name that a misspelled one was probably meant to be. */
#ifndef DIO_SPELLING_H
#define DIO_SPELLING_H

#include <stddef.h>

/* Set `typed`, offer each candidate, then read `best`. */
typedef struct {
  const char *typed;
  const char *best; /* NULL while nothing is near enough */
  size_t distance;
} dio_guess;

void dio_guess_offer(dio_guess *guess, const char *candidate);

#endif
