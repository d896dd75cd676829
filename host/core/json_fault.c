#include "core/json_fault.h"

#include "core/bounds.h"
#include "core/json_locate.h"

typedef enum { VALUE, KEY, COLON, SEPARATOR } expectation;

typedef struct {
  expectation expected;
  char closers[DIO_MAX_DOCUMENT_DEPTH + 2]; /* closers[0] stands for the top level */
  size_t depth;
  char previous;
} grammar;

static bool starts_with(const char *at, const char *prefix) {
  return strncmp(at, prefix, strlen(prefix)) == 0;
}

/* Things that are no JSON at all, wherever they stand. */
static const char *foreign_text(const char *at) {
  static const char *const signs[][2] = {
      {"<<<<<<<", "unresolved merge conflict"},
      {"=======", "unresolved merge conflict"},
      {">>>>>>>", "unresolved merge conflict"},
      {"|||||||", "unresolved merge conflict"},
      {"//", "JSON has no comments"},
      {"/*", "JSON has no comments"},
      {"#", "JSON has no comments"},
      {"--", "JSON has no comments"},
      {"'", "JSON strings take double quotes"},
      {"\xE2\x80\x9C", "a curly quote; JSON strings take straight double quotes"},
      {"\xE2\x80\x9D", "a curly quote; JSON strings take straight double quotes"},
      {"\xC2\xA0", "a no-break space; use an ordinary space"},
      {"\xEF\xBB\xBF", "a byte order mark in the middle of the text"},
      {"\xE2\x80\x8B", "an invisible zero-width space; delete it"},
      {"```", "a Markdown code fence; delete this line"},
      {"NaN", "JSON has no NaN"},
      {"Infinity", "JSON has no Infinity"},
      {"version https://git-lfs", "this is a Git LFS pointer; run git lfs pull"},
  };
  for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
    if (starts_with(at, signs[i][0]))
      return signs[i][1];
  return *at ? NULL : "a NUL byte; this is not a text file";
}

static bool is_scalar(const char *at, size_t length) {
  if (*at == '"')
    return true;
  if (*at == '-' || (*at >= '0' && *at <= '9')) {
    const char *digits = "0123456789", *end = at + (*at == '-');
    end += strspn(end, digits);
    if (*end == '.')
      end += 1 + strspn(end + 1, digits);
    if (*end == 'e' || *end == 'E') {
      end += end[1] == '+' || end[1] == '-' ? 2 : 1;
      end += strspn(end, digits);
    }
    return end == at + length;
  }
  return (length == 4 && (starts_with(at, "true") || starts_with(at, "null"))) ||
         (length == 5 && starts_with(at, "false"));
}

static const char *take_separator(grammar *g, char c) {
  char closer = g->closers[g->depth];
  if (g->depth == 0)
    return "more text follows the end of the JSON value";
  if (c != ',')
    return closer == '}' ? "expected ',' or '}' before this" : "expected ',' or ']' before this";
  g->expected = closer == '}' ? KEY : VALUE;
  return NULL;
}

static const char *take_value(grammar *g, const char *at, size_t length) {
  if (*at != '{' && *at != '[') {
    g->expected = SEPARATOR;
    return is_scalar(at, length) ? NULL
                                 : "expected a value: a number, a \"string\", true, false, null, "
                                   "a [list] or an {object}";
  }
  if (g->depth > DIO_MAX_DOCUMENT_DEPTH)
    return "values are nested too deep";
  g->closers[++g->depth] = *at == '{' ? '}' : ']';
  g->expected = *at == '{' ? KEY : VALUE;
  return NULL;
}

/* Moves past one token, or says why it cannot stand there. */
static const char *take(grammar *g, const char *at, size_t length) {
  bool may_close = g->expected == SEPARATOR || g->previous == '{' || g->previous == '[';
  if (g->depth > 0 && *at == g->closers[g->depth] && may_close) {
    g->depth--;
    g->expected = SEPARATOR;
    return NULL;
  }
  switch (g->expected) {
  case KEY:
    g->expected = COLON;
    return *at == '"' ? NULL : "expected a key in double quotes";
  case COLON:
    g->expected = VALUE;
    return *at == ':' ? NULL : "expected ':' after the key";
  case SEPARATOR:
    return take_separator(g, *at);
  default:
    return take_value(g, at, length);
  }
}

static const char *first_fault(dio_text text, size_t reached, size_t *offset) {
  if (starts_with(text.bytes, "\xFF\xFE") || starts_with(text.bytes, "\xFE\xFF") ||
      (text.length >= 2 && !text.bytes[0] != !text.bytes[1]))
    return "this text is UTF-16 or UTF-32; save the file as UTF-8";
  grammar g = {.expected = VALUE};
  size_t previous_offset = 0;
  *offset = dio_json_token_start(text, dio_text_start(text));
  while (*offset < text.length && *offset <= reached) {
    const char *at = text.bytes + *offset;
    if (g.previous == ',' && (*at == '}' || *at == ']')) {
      *offset = previous_offset;
      return "trailing comma";
    }
    size_t end = dio_json_token_end(text, *offset);
    const char *fault = foreign_text(at);
    if (fault || (fault = take(&g, at, end - *offset)))
      return fault;
    g.previous = *at;
    previous_offset = *offset;
    *offset = dio_json_token_start(text, end);
  }
  if (*offset < text.length || (g.depth == 0 && g.previous))
    return "out of memory";
  return g.previous ? "the text ends before its brackets are closed; it may have been cut short"
                    : "the text is empty";
}

void dio_json_explain_fault(dio_text text, size_t reached, dio_error *error) {
  size_t offset = 0;
  dio_error_set(error, "%s", first_fault(text, reached, &offset));
  error->offset = offset;
}
