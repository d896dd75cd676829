#include "core/weight.h"

enum { CELL_WEIGHT = 32 }; /* with what malloc adds */

size_t dio_member_weight(size_t key_length) {
  return sizeof(dio_member) + CELL_WEIGHT + key_length;
}

size_t dio_weight(dio_value value, dio_value other) {
  if (value == other || !dio_has_cell(value))
    return 0;
  size_t count = dio_count(value), weight = CELL_WEIGHT;
  if (dio_is_string(value))
    return weight + count;
  for (size_t i = 0; i < count; i++) {
    if (dio_is_list(value)) {
      weight += sizeof value + dio_weight(dio_items(value)[i], DIO_NONE);
      continue;
    }
    dio_member member = dio_members(value)[i];
    dio_value counterpart = other ? dio_object_get(other, member.key) : DIO_NONE;
    weight += counterpart ? sizeof member : dio_member_weight(dio_count(member.key));
    weight += dio_weight(member.value, counterpart);
  }
  return weight;
}

static const dio_node vacant;

static size_t record_weight(const dio_node *node, const dio_node *other) {
  size_t weight = 0;
  for (size_t i = 0; i < DIO_FIELD_COUNT; i++)
    weight += dio_weight(node->record.field[i], other->record.field[i]);
  return weight;
}

size_t dio_node_weight(const dio_node *node) { return sizeof *node + record_weight(node, &vacant); }

static const dio_page *page_at(const dio_world *world, size_t index) {
  return index < world->pages.count ? world->pages.items[index] : NULL;
}

static const dio_node *node_in(const dio_page *page, size_t position) {
  return page ? &page->nodes[position] : &vacant;
}

size_t dio_world_weight(const dio_world *world, const dio_world *other) {
  size_t weight = world->pages.count * sizeof(void *);
  for (size_t index = 0; index < world->pages.count; index++) {
    const dio_page *page = page_at(world, index), *theirs = page_at(other, index);
    if (page == theirs)
      continue;
    weight += sizeof *page;
    for (size_t i = 0; i < DIO_PAGE_NODES; i++)
      weight += record_weight(node_in(page, i), node_in(theirs, i));
  }
  return weight;
}

/* DIO_EDITED only says that a write took place, and the links of a free node mean nothing. */
static bool same_node(const dio_node *a, const dio_node *b) {
  if (a->serial != b->serial || (a->flags ^ b->flags) & ~DIO_EDITED)
    return false;
  if (a->serial && (a->parent != b->parent || a->previous != b->previous))
    return false;
  for (size_t i = 0; i < DIO_FIELD_COUNT; i++)
    if (!dio_equal(a->record.field[i], b->record.field[i]))
      return false;
  return true;
}

bool dio_world_same(const dio_world *world, const dio_world *other) {
  for (size_t index = 0; page_at(world, index) || page_at(other, index); index++) {
    const dio_page *page = page_at(world, index), *theirs = page_at(other, index);
    for (size_t i = 0; page != theirs && i < DIO_PAGE_NODES; i++)
      if (!same_node(node_in(page, i), node_in(theirs, i)))
        return false;
  }
  return true;
}
