-- A record may have keys of no known meaning, which are carried. Some of them are mistakes.

local native = require("@native::entity")

local OUTSIDE_TRANSFORM = 'belongs inside "transform"'

local ADVICE = {
  position = OUTSIDE_TRANSFORM,
  rotation = OUTSIDE_TRANSFORM,
  scale = OUTSIDE_TRANSFORM,
  component = 'should be "components"',
  attribute = 'should be "attributes"',
  override = 'should be "overrides"',
  children = 'does not nest entities; give each its own record, with a "parent"',
}

---@type CheckRule
return {
  read = function(scene)
    for key, advice in pairs(ADVICE) do
      for _, e in ipairs(scene.world:findAll({ extra = key })) do
        local message = ('%s: "%s" has no effect: it %s'):format(e, key, advice)
        scene:report("warning", "misplaced", { "entities", native.slot(e), key }, message)
      end
    end
  end,
}
