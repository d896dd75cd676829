/* A core function that can fail returns false, or no value, and fills in a dio_error. */
#ifndef DIO_ERROR_H
#define DIO_ERROR_H

#include <stdbool.h>
#include <string.h>

typedef struct {
  char message[512];
  size_t offset;    /* where in the text, for errors of the JSON reader */
  int system_error; /* errno, or 0 */
} dio_error;

void dio_error_set(dio_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define DIO_FAIL(error, ...) (dio_error_set(error, __VA_ARGS__), false)

static inline bool dio_out_of_memory(dio_error *error) { return DIO_FAIL(error, "out of memory"); }

/* "action: what the system says about errno `code`" */
static inline bool dio_system_failure(dio_error *error, const char *action, int code) {
  dio_error_set(error, "%s: %s", action, strerror(code));
  error->system_error = code;
  return false;
}

/* Told now and then how far long work has come. Returning false cancels the work. */
typedef struct {
  bool (*report)(void *context, size_t done, size_t total);
  void *context;
} dio_progress;

/* Call once for each step; only every few thousandth reaches the listener. */
static inline bool dio_progress_step(const dio_progress *progress, size_t step, size_t done,
                                     size_t total, dio_error *error) {
  enum { INTERVAL = 16384 };
  if (step % INTERVAL != INTERVAL - 1 || !progress->report)
    return true;
  return progress->report(progress->context, done, total) || DIO_FAIL(error, "interrupted");
}

#endif
