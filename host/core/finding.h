/* Paths into values, and lists of things found at such paths. */
#ifndef DIO_FINDING_H
#define DIO_FINDING_H

#include "core/value.h"

/* The last step of a path, linked to the steps before it. These live on the call stack. */
typedef struct dio_path {
  const struct dio_path *up;
  dio_value step; /* a key, or a position counted from 1 */
} dio_path;

static inline dio_path dio_path_into(const dio_path *up, dio_value key, size_t position) {
  return (dio_path){up, key ? key : dio_integer((int64_t)position + 1)};
}

/* The steps as a list, outermost first. */
dio_value dio_path_list(const dio_path *path);

/* Writes "Light.color[2]", cut to fit. */
void dio_path_format(const dio_path *path, char *text, size_t size);

typedef struct {
  const char *kind;
  uint32_t subject; /* the slot of the entity; 0 for the scene itself */
  dio_value path;   /* a list */
  dio_value detail; /* or none */
} dio_finding;

typedef struct {
  dio_finding *items;
  size_t count, capacity;
} dio_findings;

bool dio_findings_add(dio_findings *findings, const char *kind, uint32_t subject,
                      const dio_path *path, dio_value detail);

/* The same with a message for its detail. */
bool dio_findings_say(dio_findings *findings, const char *kind, uint32_t subject,
                      const dio_path *path, const char *message);

void dio_findings_free(dio_findings *findings);

#endif
