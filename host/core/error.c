#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>

void dio_error_set(dio_error *error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
  error->offset = 0;
  error->system_error = 0;
}
