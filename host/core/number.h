/* Numbers to and from JSON text, exactly and whatever the locale. */
#ifndef DIO_NUMBER_H
#define DIO_NUMBER_H

#include "core/store.h"

/* The room that printing needs, which is more than it uses. */
enum { DIO_NUMBER_ROOM = 64 };

/* Prints the shortest text that reads back as `number`, and returns its end. A float always has a
 * point or an exponent. */
char *dio_number_print(char *out, dio_value number);

/* Reads the number that starts at `*cursor` in NUL-terminated text, and moves past it. On failure
 * returns DIO_NONE and sets `*problem`. */
dio_value dio_number_read(const dio_store *store, const char **cursor, const char **problem);

#endif
