#include "core/json_string.h"

#include <cJSON.h>

/* Stands for NUL inside cJSON. No UTF-8 text holds this byte. */
#define NUL_STAND_IN '\xFF'

/* The code unit of the \uXXXX at `at`, or -1. */
static long code_unit(const char *at) {
  if (at[0] != '\\' || at[1] != 'u')
    return -1;
  char digits[5] = {at[2], at[3], at[4], at[5], '\0'};
  return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

static const char *scan_escape(dio_string_token *token) {
  const char *at = token->end;
  token->escaped = true;
  if (at[1] && strchr("\"\\/bfnrt", at[1])) {
    token->end += 2;
    return NULL;
  }
  long unit = code_unit(at);
  if (unit < 0)
    return at[1] == 'u' ? "\\u must be followed by four hexadecimal digits"
                        : "unknown escape; a backslash is written \\\\";
  bool surrogate = (unit & 0xF800) == 0xD800;
  if (surrogate && (unit >= 0xDC00 || (code_unit(at + 6) & ~0x3FF) != 0xDC00))
    return "this escape is half of a surrogate pair";
  token->has_nul |= unit == 0;
  token->end += surrogate ? 12 : 6;
  return NULL;
}

const char *dio_string_token_scan(const char *start, const char *limit, dio_string_token *token) {
  *token = (dio_string_token){.start = start, .end = start + 1};
  for (;;) {
    token->end += dio_plain_ascii_prefix(token->end, (size_t)(limit - token->end));
    char next = *token->end;
    if (next == '"') {
      token->end++;
      return NULL;
    }
    if (next == '\\') {
      const char *problem = scan_escape(token);
      if (problem)
        return problem;
    } else if (next & 0x80) {
      size_t length = dio_utf8_sequence(token->end, (size_t)(limit - token->end));
      if (length == 0)
        return "this text is not UTF-8; save the file as UTF-8";
      token->end += length;
    } else if (token->end == limit || next == '\n' || next == '\r') {
      return "this string has no closing quote; a line break inside a string is written \\n";
    } else {
      return "a control character inside a string must be escaped, like \\t";
    }
  }
}

bool dio_string_token_append(dio_buffer *buffer, const dio_string_token *token) {
  if (!token->has_nul)
    return dio_buffer_append(buffer, token->start, (size_t)(token->end - token->start));
  for (const char *at = token->start; at < token->end;) {
    bool nul = code_unit(at) == 0;
    size_t length = !nul && *at == '\\' ? 2 : 1;
    if (!dio_buffer_append(buffer, nul ? &(char){NUL_STAND_IN} : at, length))
      return false;
    at += nul ? 6 : length;
  }
  return true;
}

size_t dio_string_token_restore(char *decoded) {
  size_t length = strlen(decoded);
  for (char *at = decoded; (at = memchr(at, NUL_STAND_IN, length - (size_t)(at - decoded)));)
    *at = '\0';
  return length;
}

dio_value dio_string_token_value(dio_store *store, const dio_string_token *token) {
  if (!token->escaped)
    return dio_shared_string(store, token->start + 1, (size_t)(token->end - token->start) - 2);
  dio_buffer text = {0};
  cJSON *parsed =
      dio_string_token_append(&text, token) ? cJSON_ParseWithLength(text.items, text.count) : NULL;
  dio_value string = DIO_NONE;
  if (parsed)
    string = dio_string(parsed->valuestring, dio_string_token_restore(parsed->valuestring));
  cJSON_Delete(parsed);
  free(text.items);
  return string;
}
