/* String tokens: checked here, decoded by cJSON. */
#ifndef DIO_JSON_STRING_H
#define DIO_JSON_STRING_H

#include "core/store.h"

typedef struct {
  const char *start, *end; /* quotes included */
  bool escaped, has_nul;
} dio_string_token;

/* Checks the string that opens at `start`. Returns NULL, or the cause with token->end at the fault.
 */
const char *dio_string_token_scan(const char *start, const char *limit, dio_string_token *token);

/* Appends the token in a form whose decoding by cJSON holds no NUL. */
bool dio_string_token_append(dio_buffer *buffer, const dio_string_token *token);

/* Turns what cJSON decoded from such a token into the real bytes, in place; returns their length.
 */
size_t dio_string_token_restore(char *decoded);

dio_value dio_string_token_value(dio_store *store, const dio_string_token *token);

#endif
