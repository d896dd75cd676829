-- A file may have keys of no known meaning, which are carried. This warns of those that are mistakes.

local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local tables = require("@builtin::support.tables")

local strayKeys = {}

local OUTSIDE_TRANSFORM = 'belongs inside "transform"'

local MISPLACED = {
  position = OUTSIDE_TRANSFORM,
  rotation = OUTSIDE_TRANSFORM,
  scale = OUTSIDE_TRANSFORM,
  children = 'does not nest entities; give each its own record, with a "parent"',
}

-- Short keys are left out: "note" is as near to "name" as a slip of the finger is.
local TOP_KEYS = tables.setOf({ "entities", "lighting", "resources", "connections", "componentVersions" })
local RECORD_KEYS = tables.setOf({ "transform", "components", "attributes", "overrides" })
local TRANSFORM_KEYS = tables.setOf({ "position", "rotation", "scale" })

---@param key string
---@param known table<string, true>
---@return string? complaint
local function misspelling(key, known)
  local meant = not known[key] and misuse.hint(key, known):match('"(.*)"')
  if meant and math.abs(#meant - #key) <= 1 then
    return ('"%s" has no effect: it should be "%s"'):format(key, meant)
  end
  return nil
end

---@param key string
---@return string? complaint
local function inRecord(key)
  if MISPLACED[key] then
    return ('"%s" has no effect: it %s'):format(key, MISPLACED[key])
  end
  return misspelling(key, RECORD_KEYS)
end

---@param scene Document As it was read.
function strayKeys.report(scene)
  local world, root = scene.world, scene.world:root()
  local function warn(complaint, subject, ...)
    if complaint then
      scene:report("warning", "misplaced", { ... }, subject and ("%s: %s"):format(subject, complaint) or complaint)
    end
  end
  for _, key in ipairs(native.keys(root, "extra")) do
    warn(misspelling(key, TOP_KEYS), nil, key)
  end
  for _, role in ipairs({ "player", "camera" }) do
    for _, key in ipairs(native.keys(root, "extra", role)) do
      warn(inRecord(key), role, role, key)
    end
    for _, key in ipairs(native.keys(root, "extra", role, "transform")) do
      warn(misspelling(key, TRANSFORM_KEYS), role, role, "transform", key)
    end
  end
  local used = world:extraKeys()
  for _, key in ipairs(tables.sortedKeys(used)) do
    local complaint = inRecord(key)
    for _, e in ipairs(complaint and world:findAll({ extra = key }) or {}) do
      warn(complaint, e, "entities", native.slot(e), key)
    end
  end
  for _, e in ipairs(used.transform and world:findAll({ extra = "transform" }) or {}) do
    for _, key in ipairs(native.keys(e, "extra", "transform")) do
      warn(misspelling(key, TRANSFORM_KEYS), e, "entities", native.slot(e), "transform", key)
    end
  end
end

return strayKeys
