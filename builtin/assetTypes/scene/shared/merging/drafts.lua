-- Records that are edited many times, and written back to their world once.

local fields = require("@builtin::assetTypes.scene.shared.merging.fields")
local records = require("@builtin::assetTypes.scene.shared.merging.records")

local drafts = {}

---@class Drafts
---@field world World
---@field byId table<string, table>
local Drafts = {}
Drafts.__index = Drafts

---@param world World
---@return Drafts
function drafts.of(world) return setmetatable({ world = world, byId = {} }, Drafts) end

---Folded, and open to changes.
---@param id string
---@return table?
function Drafts:record(id)
  self.byId[id] = self.byId[id] or fields.fold(records.get(self.world, id))
  return self.byId[id]
end

---A record that has been deleted stays deleted.
---@param id string? The scene's by default.
---@param path string[]
---@param value any
function Drafts:set(id, path, value)
  id = id or records.SCENE
  local record = self:record(id)
  if record then
    fields.set(id, record, path, value)
  end
end

function Drafts:commit()
  for id, record in pairs(self.byId) do
    records.put(self.world, id, fields.unfold(record))
  end
  self.byId = {}
end

return drafts
