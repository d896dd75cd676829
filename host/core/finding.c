#include "core/finding.h"

#include "core/text.h"

#include <inttypes.h>
#include <stdio.h>

static bool push_steps(dio_stack *steps, const dio_path *path) {
  return !path || (push_steps(steps, path->up) && dio_stack_push(steps, dio_retain(path->step)));
}

dio_value dio_path_list(const dio_path *path) {
  dio_stack steps = {0};
  dio_value list = push_steps(&steps, path) ? dio_stack_pop_list(&steps, 0) : DIO_NONE;
  dio_stack_free(&steps);
  return list;
}

void dio_path_format(const dio_path *path, char *text, size_t size) {
  text[0] = '\0';
  if (!path)
    return;
  dio_path_format(path->up, text, size);
  size_t used = strlen(text);
  if (dio_is_string(path->step))
    (void)snprintf(text + used, size - used, "%s%s", path->up ? "." : "", dio_bytes(path->step));
  else
    (void)snprintf(text + used, size - used, "[%" PRId64 "]", dio_as_integer(path->step));
}

bool dio_findings_add(dio_findings *findings, const char *kind, uint32_t subject,
                      const dio_path *path, dio_value detail) {
  dio_value steps = DIO_RESERVE(findings, 1) ? dio_path_list(path) : DIO_NONE;
  if (steps)
    findings->items[findings->count++] = (dio_finding){kind, subject, steps, dio_retain(detail)};
  return steps != DIO_NONE;
}

bool dio_findings_say(dio_findings *findings, const char *kind, uint32_t subject,
                      const dio_path *path, const char *message) {
  /* A message that was cut to fit may end inside a character. */
  dio_value detail = dio_string(message, dio_utf8_prefix(message, strlen(message)));
  bool added = detail && dio_findings_add(findings, kind, subject, path, detail);
  dio_release(detail);
  return added;
}

void dio_findings_free(dio_findings *findings) {
  for (size_t i = 0; i < findings->count; i++) {
    dio_release(findings->items[i].path);
    dio_release(findings->items[i].detail);
  }
  free(findings->items);
  *findings = (dio_findings){0};
}
