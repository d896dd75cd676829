/* Replaces a file so that it is always the whole old one or the whole new one.
 *
 * The bytes go to the sibling ".NAME.saving", which is also the lock: savers of one file take
 * turns, and one that finds the sibling unlocked knows it for a stray and removes it. */
#ifndef DIO_REPLACE_H
#define DIO_REPLACE_H

#include "core/file.h"

typedef struct {
  char target[PATH_MAX], temporary[PATH_MAX];
  int lock;       /* open on the temporary file until the end; -1 when not held */
  int descriptor; /* for the bytes; closed before the rename, since closing can fail */
  bool existed;
  struct stat seen;
  bool renamed;
} dio_replacement;

/* `path` must come from dio_file_resolve. dio_replacement_end always applies afterwards.
 * While another saver has its turn, this waits. Without `wait`, it gives up after a second, with
 * EWOULDBLOCK. */
bool dio_replacement_begin(dio_replacement *replacement, const char *path, bool wait,
                           dio_error *error);

/* Looks at what would be replaced. Sets `existed`, and `digest` if it did. */
bool dio_replacement_inspect(dio_replacement *replacement, dio_digest *digest, dio_error *error);

/* Puts the new file in place, unless the old one is read-only or has changed since it was
 * inspected. If this fails with `renamed` set, the new file is there but may not be durable. */
bool dio_replacement_commit(dio_replacement *replacement, dio_error *error);

/* Removes the temporary file, if it is still there, and lets the next saver in. */
void dio_replacement_end(dio_replacement *replacement);

#endif
