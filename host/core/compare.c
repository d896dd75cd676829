#include "core/compare.h"

#include "core/hierarchy.h"
#include "core/index.h"
#include "core/record.h"

/* A child that has the same parent in both worlds. Positions count from 1. */
typedef struct {
  double old_rank;
  dio_slot slot;
  uint32_t follows; /* the position of the one before it, in the longest rising run it ends */
  uint32_t run_end; /* of the best run whose length is this one's position */
} stayer;

typedef struct {
  dio_world *before;
  const dio_world *after;
  uint8_t *old_marks, *new_marks; /* by slot, a bit for each dio_difference */
  uint8_t *suspects;              /* by slot of `after` */
  dio_slot drift;                 /* how far the latest match was from its own slot */
  struct {
    stayer *items;
    size_t count, capacity;
  } stayers;
} comparison;

static bool is_shared(const comparison *c, dio_slot slot) {
  return slot < c->before->slots && slot < c->after->slots &&
         dio_node_at(c->before, slot) == dio_node_at(c->after, slot);
}

/* Versions of one file hold long stretches of the same records, so a guess spares most searches. */
static dio_slot counterpart(comparison *c, dio_slot slot) {
  if (is_shared(c, slot))
    return slot;
  dio_value id = dio_field_of(c->after, slot, DIO_ID);
  dio_slot old = slot + c->drift;
  if (old >= c->before->slots || !dio_equal(id, dio_field_of(c->before, old, DIO_ID)))
    old = dio_world_by_id(c->before, id);
  if (old)
    c->drift = old - slot;
  return old;
}

static bool same_content(const dio_record *a, const dio_record *b) {
  for (dio_field field = DIO_NAME; field < DIO_NOTES; field++) {
    if (field == DIO_PARENT || dio_equal(a->field[field], b->field[field]))
      continue;
    if (field < DIO_COMPONENTS || dio_count(a->field[field]) || dio_count(b->field[field]))
      return false;
  }
  return true;
}

/* Marks all stayers but a longest run whose old ranks rise. */
static void mark_reordered(const comparison *c) {
  stayer *items = c->stayers.items;
  size_t longest = 0;
  for (size_t i = 0; i < c->stayers.count; i++) {
    size_t low = 0, high = longest;
    for (size_t probe = high - 1; low < high; probe = (low + high) / 2) {
      if (items[items[probe].run_end - 1].old_rank < items[i].old_rank)
        low = probe + 1;
      else
        high = probe;
    }
    items[i].follows = low ? items[low - 1].run_end : 0;
    items[low].run_end = (uint32_t)i + 1;
    longest += low == longest;
  }
  size_t kept = longest ? items[longest - 1].run_end : 0;
  for (size_t position = c->stayers.count; position > 0; position--) {
    if (position == kept)
      kept = items[position - 1].follows;
    else
      c->new_marks[items[position - 1].slot] |= 1U << DIO_REORDERED;
  }
}

static bool mark_children(comparison *c, dio_slot parent) {
  c->stayers.count = 0;
  for (dio_slot slot = dio_node_at(c->after, parent)->first; slot;
       slot = dio_node_at(c->after, slot)->next) {
    dio_slot old = counterpart(c, slot);
    if (!old) {
      c->new_marks[slot] = 1U << DIO_ADDED;
      continue;
    }
    c->old_marks[old] = 0;
    dio_record was = dio_record_of(c->before, old), is = dio_record_of(c->after, slot);
    if (!is_shared(c, slot) && !same_content(&was, &is))
      c->new_marks[slot] = 1U << DIO_CHANGED;
    if (!dio_equal(was.field[DIO_PARENT], is.field[DIO_PARENT]))
      c->new_marks[slot] |= 1U << DIO_MOVED;
    else if (DIO_RESERVE(&c->stayers, 1))
      c->stayers.items[c->stayers.count++] =
          (stayer){.old_rank = dio_node_at(c->before, old)->rank, .slot = slot};
    else
      return false;
  }
  mark_reordered(c);
  return true;
}

static bool list_marked(const dio_world *world, const uint8_t *marks, dio_stack *ids) {
  for (dio_slot slot = 0; (slot = dio_walk(world, slot, DIO_ROOT));)
    for (unsigned kind = 0; marks[slot] >> kind; kind++)
      if (marks[slot] >> kind & 1 &&
          !dio_stack_push(&ids[kind], dio_retain(dio_field_of(world, slot, DIO_ID))))
        return false;
  return true;
}

/* Only these can have children that differ: each node on an unshared page, and its parent. */
static uint8_t *find_suspects(const comparison *c) {
  uint8_t *suspects = calloc(c->after->slots, 1);
  for (dio_slot slot = DIO_ROOT; suspects && slot < c->after->slots; slot++) {
    if (is_shared(c, slot))
      slot |= DIO_PAGE_NODES - 1;
    else
      suspects[slot] = suspects[dio_node_at(c->after, slot)->parent] = true;
  }
  return suspects;
}

static bool list_differences(comparison *c, dio_stack *ids) {
  c->old_marks = calloc(c->before->slots, 1);
  c->new_marks = calloc(c->after->slots, 1);
  c->suspects = find_suspects(c);
  if (!c->old_marks || !c->new_marks || !c->suspects)
    return false;
  for (dio_slot slot = DIO_ROOT; slot < c->before->slots; slot++)
    c->old_marks[slot] = is_shared(c, slot) ? 0 : 1U << DIO_REMOVED; /* until it is matched */
  for (dio_slot slot = DIO_ROOT; slot < c->after->slots; slot++)
    if (c->suspects[slot] && !mark_children(c, slot))
      return false;
  return list_marked(c->after, c->new_marks, ids) &&
         (c->before->count + ids[DIO_ADDED].count == c->after->count ||
          list_marked(c->before, c->old_marks, ids));
}

dio_value dio_world_compare(dio_world *before, const dio_world *after) {
  comparison c = {.before = before, .after = after};
  dio_stack ids[DIO_DIFFERENCE_COUNT] = {0}, lists = {0};
  bool done = dio_world_untouched(before, after) || list_differences(&c, ids);
  for (size_t kind = 0; kind < DIO_DIFFERENCE_COUNT; kind++) {
    done = done && dio_stack_push(&lists, dio_stack_pop_list(&ids[kind], 0));
    dio_stack_free(&ids[kind]);
  }
  dio_value result = done ? dio_stack_pop_list(&lists, 0) : DIO_NONE;
  dio_stack_free(&lists);
  free(c.stayers.items);
  free(c.suspects);
  free(c.old_marks);
  free(c.new_marks);
  return result;
}
