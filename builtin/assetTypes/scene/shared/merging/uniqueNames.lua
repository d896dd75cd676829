-- One entity at most holds a name as its unique one, also after each side has given it to another.

local native = require("@native::entity")
local tables = require("@builtin::support.tables")

local uniqueNames = {}

---@param world World
---@param id string
---@param name string
---@return boolean
local function holds(world, id, name)
  local e = world:byId(id)
  return e ~= nil and e.name == name and native.get(e, "extra", "unique") == true
end

---@param world World
---@param ids string[]
---@param name string
---@return string[]
local function holdersIn(world, ids, name)
  local holders = {}
  for _, id in ipairs(ids) do
    holders[#holders + 1] = holds(world, id, name) and id or nil
  end
  return holders
end

---Leaves a contested name with our holder.
---@param merge Merge
function uniqueNames.reconcile(merge)
  local byName = {}
  for _, e in ipairs(merge.world:findAll({ extra = "unique" })) do
    if e.name and holds(merge.world, e.id, e.name) then
      byName[e.name] = byName[e.name] or {}
      table.insert(byName[e.name], e.id)
    end
  end
  for name, ids in pairs(byName) do
    local ours, theirs = holdersIn(merge.ours.world, ids, name), holdersIn(merge.theirs.world, ids, name)
    if #ids > 1 and #ours < #ids and #theirs < #ids then
      ours[1] = ours[1] or ids[1]
      local isOurs = tables.setOf(ours)
      for _, id in ipairs(ids) do
        if not isOurs[id] then
          native.put(assert(merge.world:byId(id)), nil, "extra", "unique")
          merge:conflict("unique", id, { base = holdersIn(merge.base, ids, name)[1], ours = ours[1], theirs = id })
        end
      end
    end
  end
end

return uniqueNames
