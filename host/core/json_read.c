#include "core/json_read.h"

#include "core/json_fault.h"
#include "core/json_locate.h"
#include "core/json_shape.h"
#include "core/json_string.h"
#include "core/number.h"

typedef struct {
  dio_store *store;
  dio_text text;
  const char *at, *limit;
  unsigned max_depth;
  const dio_json_stream *stream;
  dio_buffer shape;
  dio_stack scalars;
  dio_shapes shapes;
  dio_error *error;
} reader;

static dio_value read_value(reader *r, unsigned outer_depth);

static size_t offset_of(const reader *r, const char *at) { return (size_t)(at - r->text.bytes); }

static bool fail_at(reader *r, const char *at, const char *cause) {
  dio_error_set(r->error, "%s", cause);
  r->error->offset = offset_of(r, at);
  return false;
}

/* For a fault of grammar at or before the cursor, or else lack of memory. */
static bool fail_grammar(reader *r) {
  dio_json_explain_fault(r->text, offset_of(r, r->at), r->error);
  return false;
}

static inline const char *skip_space(const char *at) {
  while ((unsigned char)*at <= ' ' && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')) {
    uint64_t others; /* indentation comes in runs */
    memcpy(&others, ++at, sizeof others);
    others ^= 0x2020202020202020;
    at += others ? __builtin_ctzll(others) / 8 : 8;
  }
  return at;
}

static inline bool add_to_shape(reader *r, const char *bytes, size_t length) {
  return dio_buffer_append(&r->shape, bytes, length) || dio_out_of_memory(r->error);
}

static inline bool add_scalar(reader *r, dio_value scalar) {
  return (dio_stack_push(&r->scalars, scalar) || dio_out_of_memory(r->error)) &&
         add_to_shape(r, "null", 4);
}

static bool starts_number(char c) { return c == '-' || (c >= '0' && c <= '9'); }

static bool scan_number(reader *r) {
  const char *start = r->at, *problem = NULL;
  dio_value number = dio_number_read(r->store, &r->at, &problem);
  return number ? add_scalar(r, number) : fail_at(r, start, problem);
}

/* A list of numbers alone counts as one scalar, so that its length is no part of the shape.
 * Returns none, with nothing changed, for any other list. */
static dio_value read_number_list(reader *r) {
  size_t base = r->scalars.count;
  const char *at = r->at, *problem = NULL;
  do {
    at = skip_space(at + 1);
    if (!starts_number(*at) ||
        !dio_stack_push(&r->scalars, dio_number_read(r->store, &at, &problem)))
      break;
    at = skip_space(at);
    if (*at == ']') {
      dio_value list = dio_stack_pop_list(&r->scalars, base);
      if (list)
        r->at = at + 1;
      return list;
    }
  } while (*at == ',');
  dio_stack_truncate(&r->scalars, base);
  return DIO_NONE;
}

static bool stream_items(reader *r) {
  const dio_json_stream *stream = r->stream;
  r->at = skip_space(r->at + 1);
  for (size_t count = 0; *r->at != ']'; count++) {
    if (count > 0 && *r->at != ',')
      return fail_grammar(r);
    r->at = skip_space(r->at + (count > 0));
    size_t offset = offset_of(r, r->at);
    dio_value item = read_value(r, 2);
    if (!item)
      return false;
    bool accepted = stream->accept(stream->context, item, r->error) &&
                    dio_progress_step(&stream->progress, count, offset, r->text.length, r->error);
    dio_release(item);
    if (!accepted) {
      r->error->offset = offset;
      return false;
    }
    r->at = skip_space(r->at);
  }
  r->at++;
  return add_scalar(r, dio_list(NULL, 0));
}

static bool opens_stream(const reader *r, const dio_string_token *key, unsigned depth) {
  return depth == 1 && r->stream && *r->at == '[' &&
         dio_string_is(r->stream->key, key->start + 1, (size_t)(key->end - key->start) - 2);
}

static bool scan_string(reader *r, unsigned depth) {
  dio_string_token token = {.start = r->at};
  token.end = r->at + 1 + dio_plain_ascii_prefix(r->at + 1, (size_t)(r->limit - r->at) + 8);
  if (*token.end++ != '"') {
    const char *problem = dio_string_token_scan(r->at, r->limit, &token);
    if (problem)
      return fail_at(r, token.end, problem);
  }
  r->at = skip_space(token.end);
  if (*r->at != ':')
    return add_scalar(r, dio_string_token_value(r->store, &token));
  if (!dio_string_token_append(&r->shape, &token) || !add_to_shape(r, ":", 1))
    return dio_out_of_memory(r->error);
  r->at = skip_space(r->at + 1);
  return !opens_stream(r, &token, depth) || stream_items(r);
}

static bool scan_word(reader *r, const char *word, size_t length, dio_value value) {
  if (memcmp(r->at, word, length) != 0)
    return fail_grammar(r);
  r->at += length;
  return add_scalar(r, value);
}

static bool scan_opening(reader *r, unsigned *depth) {
  if (*depth == r->max_depth)
    return fail_at(r, r->at, "values are nested more than 128 deep");
  dio_value numbers = *r->at == '[' ? read_number_list(r) : DIO_NONE;
  if (numbers)
    return add_scalar(r, numbers);
  ++*depth;
  return add_to_shape(r, r->at++, 1);
}

static bool scan_token(reader *r, unsigned outer_depth, unsigned *depth) {
  switch (*r->at) {
  case '"':
    return scan_string(r, *depth);
  case '{':
  case '[':
    return scan_opening(r, depth);
  case '}':
  case ']':
    return (*depth)-- > outer_depth ? add_to_shape(r, r->at++, 1) : fail_grammar(r);
  case ',':
    return add_to_shape(r, r->at++, 1);
  case 't':
    return scan_word(r, "true", 4, DIO_TRUE);
  case 'f':
    return scan_word(r, "false", 5, DIO_FALSE);
  case 'n':
    return scan_word(r, "null", 4, DIO_NULL);
  default:
    return starts_number(*r->at) ? scan_number(r) : fail_grammar(r);
  }
}

static dio_value read_value(reader *r, unsigned outer_depth) {
  size_t start = offset_of(r, r->at), shape_base = r->shape.count, base = r->scalars.count;
  unsigned depth = outer_depth;
  do {
    r->at = skip_space(r->at);
    if (!scan_token(r, outer_depth, &depth))
      return DIO_NONE;
  } while (depth > outer_depth);
  dio_value value = dio_shape_build(&r->shapes, r->store, r->shape.items + shape_base,
                                    r->shape.count - shape_base, &r->scalars, base);
  r->shape.count = shape_base;
  if (!value && r->shapes.duplicate)
    dio_json_explain_duplicate(r->store, r->text, start, r->shapes.duplicate, r->error);
  else if (!value)
    fail_grammar(r);
  return value;
}

dio_value dio_json_read(dio_store *store, dio_text text, unsigned max_depth,
                        const dio_json_stream *stream, dio_error *error) {
  reader r = {.store = store,
              .text = text,
              .at = skip_space(text.bytes + dio_text_start(text)),
              .limit = text.bytes + text.length,
              .max_depth = max_depth,
              .stream = stream,
              .error = error};
  dio_value value = read_value(&r, 0);
  if (value && (r.at = skip_space(r.at)) != r.limit) {
    fail_grammar(&r);
    dio_assign(&value, DIO_NONE);
  }
  free(r.shape.items);
  dio_stack_free(&r.scalars);
  dio_shapes_free(&r.shapes);
  return value;
}
