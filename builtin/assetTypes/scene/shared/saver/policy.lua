-- What counts as authored. This is the one place that says so; the record builder carries it out.

local native = require("@native::entity")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")

local policy = {}

policy.PRIVATE_PREFIX = "_"

---The scene-level lighting settings. Every light is an entity.
policy.LIGHTING = { clear_color = "any", sky = "any" }

---Why an entity is left out, by its flag.
---@type table<integer, { name: string, reason: string }>
policy.OMISSIONS = {
  [native.TEMPORARY] = { name = "temporary", reason = "it is temporary" },
  [native.SPAWNED] = { name = "spawned", reason = "its spawner makes it on load, from the scene's own block" },
  [native.OWNED] = { name = "prefabOwned", reason = "its prefab supplies it; changes are saved as overrides" },
}

---Why a field is left out, by the kind of finding.
policy.FIELD_REASONS = {
  private = ('its key starts with "%s", which marks runtime state'):format(policy.PRIVATE_PREFIX),
  runtime = "its definition makes it runtime-only",
}

---@param world World
---@return BuilderPolicy
function policy.forWorld(world)
  return {
    omitSubtree = native.TEMPORARY,
    omitEntity = native.SPAWNED | native.OWNED, -- what the author hangs on these is still saved
    omitContent = native.INSTANCE, -- it comes from the prefab and the overrides
    contentById = { overrides = true },
    privatePrefix = policy.PRIVATE_PREFIX,
    components = registries.rule(world, "saved"),
    dropReferences = true,
    keptIds = native.getFrozen(world:root(), "notes", "unresolved"),
  }
end

return policy
