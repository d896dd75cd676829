-- What spawning, duplicating and instantiating have in common.

local hooks = require("@builtin::assetTypes.scene.shared.definitions.hooks")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local tables = require("@builtin::support.tables")

local making = {}

---@alias ComponentWriter fun(e: Entity, type: string, value: any)

---@param e Entity
---@param options SpawnOptions
---@param writeComponent ComponentWriter
function making.addContent(e, options, writeComponent)
  for _, part in ipairs({ "attributes", "components" }) do
    local content = options[part] or {}
    misuse.expect(content, "table", ("%s: %s"):format(e, part))
    for key in pairs(content) do
      if type(key) ~= "string" then
        misuse.fail("%s: %s go by name, like { Name = value }", e, part)
      end
    end
    local write = part == "components" and writeComponent or native.setAttribute
    for _, key in ipairs(tables.sortedKeys(content)) do
      write(e, key, content[key])
    end
  end
end

---Runs the rest of making an entity, and then the afterAttach hooks. If that raises, the entity goes.
---@param e Entity
---@param finish function
---@param ... any
function making.finishOrDestroy(e, finish, ...)
  local succeeded, cause = pcall(hooks.attachingAfter, finish, ...)
  if not succeeded then
    if native.exists(e) then
      native.destroy(e)
    end
    error(cause, 0)
  end
end

return making
