#include "core/object.h"

enum { FEW_MEMBERS = 12 };

static int compare_members(const void *a, const void *b) {
  return dio_string_compare(((const dio_member *)a)->key, ((const dio_member *)b)->key);
}

void dio_members_sort(dio_member *members, size_t count) {
  if (count > FEW_MEMBERS) {
    qsort(members, count, sizeof *members, compare_members);
    return;
  }
  for (size_t i = 1; i < count; i++) {
    dio_member moving = members[i];
    size_t at = i;
    for (; at > 0 && dio_string_compare(members[at - 1].key, moving.key) > 0; at--)
      members[at] = members[at - 1];
    members[at] = moving;
  }
}

/* As they lie: the last few may be out of order. */
static dio_member *stored_members(dio_value object) { return (dio_member *)dio_items(object); }

static void absorb_member(dio_value object, dio_member member) {
  dio_cell_of(object)->marked |= dio_cell_of(member.key)->marked;
  dio_cell_absorb(dio_cell_of(object), member.value);
}

static dio_value empty_object(size_t capacity) {
  dio_value object = dio_cell_new(DIO_KIND_OBJECT, 0, capacity * sizeof(dio_member));
  if (object)
    dio_cell_of(object)->capacity = (uint32_t)capacity;
  return object;
}

static void append_member(dio_value object, dio_member member) {
  stored_members(object)[dio_cell_of(object)->count++] = member;
  absorb_member(object, member);
}

dio_value dio_object(const dio_member *members, size_t count) {
  dio_value object = empty_object(count);
  for (size_t i = 0; i < count; i++) {
    if (object) {
      append_member(object, members[i]);
    } else {
      dio_release(members[i].key);
      dio_release(members[i].value);
    }
  }
  return object;
}

dio_value dio_stack_pop_object(dio_stack *stack, size_t base) {
  size_t count = (stack->count - base) / 2;
  dio_member *members = count ? (dio_member *)(stack->items + base) : NULL;
  stack->count = base;
  dio_members_sort(members, count);
  return dio_object(members, count);
}

/* Where `key` is or would go among sorted members. */
static size_t position_of(const dio_member *members, size_t count, dio_value key) {
  size_t low = 0, high = count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (dio_string_compare(members[middle].key, key) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

void dio_object_settle(dio_value object) {
  dio_cell *cell = dio_cell_of(object);
  dio_member *members = stored_members(object), late[UINT8_MAX];
  size_t left = cell->unsorted, end = cell->count - left;
  memcpy(late, members + end, left * sizeof *late);
  dio_members_sort(late, left);
  for (; left > 0; left--) {
    size_t at = position_of(members, end, late[left - 1].key);
    memmove(members + at + left, members + at, (end - at) * sizeof *members);
    members[at + left - 1] = late[left - 1];
    end = at;
  }
  cell->unsorted = 0;
}

static inline dio_member *find_member(dio_value object, dio_value key) {
  dio_member *members = stored_members(object);
  size_t count = dio_cell_of(object)->count, from = 0;
  if (count > FEW_MEMBERS) {
    from = count - dio_cell_of(object)->unsorted;
    size_t at = position_of(members, from, key);
    if (at < from && members[at].key == key)
      return &members[at];
  }
  for (size_t at = from; at < count; at++)
    if (members[at].key == key)
      return &members[at];
  return NULL;
}

dio_value dio_object_get(dio_value object, dio_value key) {
  const dio_member *member = key && dio_is_object(object) ? find_member(object, key) : NULL;
  return member ? member->value : DIO_NONE;
}

/* Makes `*object` an object that no one else holds, with room for `extra` more members. */
static bool own(dio_value *object, size_t extra) {
  bool exists = dio_is_object(*object);
  size_t count = exists ? dio_count(*object) : 0;
  if (exists && dio_cell_of(*object)->references == 1 &&
      count + extra <= dio_cell_of(*object)->capacity)
    return true;
  /* Most objects hold a few members, so start with room for two and grow by halves. */
  dio_value copy = empty_object(!extra ? count : count < 2 ? 2 : count + count / 2);
  if (!copy)
    return false;
  for (size_t i = 0; i < count; i++) {
    dio_member member = dio_members(*object)[i];
    append_member(copy, (dio_member){dio_retain(member.key), dio_retain(member.value)});
  }
  dio_assign(object, copy);
  return true;
}

static bool insert_member(dio_value *object, dio_value key, dio_value value) {
  if (!own(object, 1)) {
    dio_release(value);
    return false;
  }
  /* A large object sorts new members in by the batch, so that each does not move half of it. */
  append_member(*object, (dio_member){dio_retain(key), value});
  if (++dio_cell_of(*object)->unsorted == UINT8_MAX || dio_count(*object) <= FEW_MEMBERS)
    dio_object_settle(*object);
  return true;
}

bool dio_object_put_path(dio_value *object, const dio_value *keys, size_t count, dio_value value) {
  if (count == 0) {
    dio_assign(object, value);
    return true;
  }
  if (!dio_object_get(*object, keys[0])) {
    dio_value content = DIO_NONE;
    return !value || (dio_object_put_path(&content, keys + 1, count - 1, value) &&
                      insert_member(object, keys[0], content));
  }
  if (!own(object, 0)) {
    dio_release(value);
    return false;
  }
  if (!value)
    dio_object_settle(*object);
  dio_member *member = find_member(*object, keys[0]);
  if (!dio_object_put_path(&member->value, keys + 1, count - 1, value))
    return false;
  if (member->value) {
    absorb_member(*object, *member);
  } else {
    dio_release(member->key);
    const dio_member *end = stored_members(*object) + --dio_cell_of(*object)->count;
    memmove(member, member + 1, (size_t)(end - member) * sizeof *member);
  }
  return true;
}

dio_value dio_entity_reference(const dio_store *store, dio_value id) {
  dio_member member = {dio_retain(store->key[DIO_KEY_ENTITY_REFERENCE]), dio_retain(id)};
  return dio_object(&member, 1);
}

dio_value dio_referenced_id(const dio_store *store, dio_value value) {
  if (!dio_is_object(value) || dio_count(value) != 1)
    return DIO_NONE;
  dio_member only = dio_members(value)[0];
  bool refers = only.key == store->key[DIO_KEY_ENTITY_REFERENCE] && dio_is_string(only.value);
  return refers ? only.value : DIO_NONE;
}

bool dio_is_reference(const dio_store *store, dio_value value) {
  size_t count = dio_count(value);
  if (!dio_holds_marks(value) || !dio_is_object(value) || count < 1 || count > 2)
    return false;
  const dio_member *members = dio_members(value);
  if (!dio_is_string(members[0].value))
    return false;
  if (members[0].key == store->key[DIO_KEY_ASSET_REFERENCE])
    return count == 1 ||
           (members[1].key == store->key[DIO_KEY_UID] && dio_is_string(members[1].value));
  return count == 1 && (members[0].key == store->key[DIO_KEY_ENTITY_REFERENCE] ||
                        members[0].key == store->key[DIO_KEY_RESOURCE_REFERENCE]);
}

static dio_member content_at(dio_value container, size_t position) {
  if (dio_is_list(container))
    return (dio_member){DIO_NONE, dio_items(container)[position]};
  return dio_members(container)[position];
}

/* Takes `value`. */
static void append_content(dio_value container, dio_value key, dio_value value) {
  if (key) {
    append_member(container, (dio_member){dio_retain(key), value});
  } else {
    dio_items(container)[dio_cell_of(container)->count++] = value;
    dio_cell_absorb(dio_cell_of(container), value);
  }
}

/* A container with the room of `original` and its first `count` contents. */
static dio_value copy_start(dio_value original, size_t count) {
  size_t room = dio_count(original);
  dio_value copy = dio_is_list(original) ? dio_cell_new(DIO_KIND_LIST, 0, room * sizeof(dio_value))
                                         : empty_object(room);
  for (size_t i = 0; copy && i < count; i++) {
    dio_member content = content_at(original, i);
    append_content(copy, content.key, dio_retain(content.value));
  }
  return copy;
}

dio_value dio_container_map(dio_value container, dio_mapper *mapper, void *context) {
  dio_value copy = DIO_NONE;
  for (size_t i = 0; i < dio_count(container); i++) {
    dio_member content = content_at(container, i);
    dio_value result = DIO_NONE;
    bool mapped = mapper(context, content.key, i, content.value, &result);
    if (mapped && !copy && result == content.value) {
      dio_release(result);
      continue;
    }
    if (mapped && !copy)
      copy = copy_start(container, i);
    if (!mapped || !copy) {
      dio_release(result);
      dio_release(copy);
      return DIO_NONE;
    }
    if (result)
      append_content(copy, content.key, result);
  }
  return copy ? copy : dio_retain(container);
}
