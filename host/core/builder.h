/* The record builder: turns live entities into the records of a file, by a policy that the caller
 * states. With a zeroed policy it keeps everything. */
#ifndef DIO_BUILDER_H
#define DIO_BUILDER_H

#include "core/record.h"
#include "core/rule.h"

typedef struct {
  uint8_t omit_subtree; /* flags of entities that are left out with all below them */
  uint8_t omit_entity;  /* flags of entities that are left out alone */
  uint8_t omit_content; /* flags of entities whose components and attributes are left out */
  /* Keys that start with this, which is punctuation, are left out of content. */
  dio_value private_prefix;
  /* The rule for DIO_COMPONENTS: what it calls runtime-only is left out. */
  const dio_rule *components;
  /* References to entities that are missing or in an omitted subtree become null, unless the id
   * is a key of `kept_ids`. */
  bool drop_references;
  dio_value kept_ids;
  /* The keys of DIO_EXTRA whose values are objects of more content, by id. */
  dio_value content_by_id;
  /* Whether to list each private and runtime-only field among the findings, or only count them. */
  bool itemize;
  /* Whether a document's "generator" is written as it stands, whatever its hash. */
  bool keep_generator;
} dio_policy;

typedef struct {
  size_t saved, private_fields, runtime_fields;
  size_t omitted[8]; /* by the flag's bit */
} dio_tallies;

typedef struct {
  dio_world *world;
  dio_policy policy;
  dio_tallies tallies;
  /* "reference" (the detail is the id), "omitted" (an entity of an omitted subtree), and when
   * itemized, "private" and "runtime". Paths start with the record's key. */
  dio_findings findings;
  dio_stack substitutes;
  uint32_t *substitute_of; /* by slot and field, counted from 1; for `substituted_slots` slots */
  size_t substituted_slots;
} dio_builder;

/* Releases the policy's values too. */
void dio_builder_free(dio_builder *builder);

/* Builds from `value`, which it takes, in place of the entity's DIO_COMPONENTS or DIO_EXTRA. */
bool dio_builder_substitute(dio_builder *builder, dio_slot slot, dio_field field, dio_value value);

/* The flag for which the entity is left out, or 0. `*cause` is the entity that has it. */
uint8_t dio_builder_omission(const dio_builder *builder, dio_slot slot, dio_slot *cause);

/* `value` as it would be saved under `rule`, which may be NULL. Findings name `subject`. */
dio_value dio_builder_clean(dio_builder *builder, dio_value value, const dio_rule *rule,
                            dio_slot subject, const dio_path *path);

typedef bool dio_record_visitor(void *context, const dio_record *record, dio_error *error);

/* Shows `visit` the record of one entity, whether or not it is left out. */
bool dio_builder_visit(dio_builder *builder, dio_slot slot, dio_record_visitor *visit,
                       void *context, dio_error *error);

/* Shows `visit` the records of a file, in order: depth-first, and last what hangs on entities
 * whose ids start with "@". */
bool dio_builder_visit_all(dio_builder *builder, dio_record_visitor *visit, void *context,
                           dio_progress progress, dio_error *error);

#endif
