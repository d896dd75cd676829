-- Makes the changes of hierarchy between two worlds in a third, by id. The third may have entities
-- of its own, and lack some that play has destroyed.
--
-- Whatever needs a new place is first set aside at the top level. No move can then form a cycle
-- with one that is yet to come, and a new parent may be made in between.

local native = require("@native::entity")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")

local arrangements = {}

---@class Arrangement
---@field private after World
---@field private world World
---@field private waiting table<string, Entity> Each entity that is set aside, and where it was.
---@field private order string[]
local Arrangement = {}
Arrangement.__index = Arrangement

---@param e Entity
function Arrangement:setAside(e)
  if not self.waiting[e.id] then
    self.waiting[e.id] = e.parent or self.world:root()
    table.insert(self.order, e.id)
    native.move(e, nil)
  end
end

---Destroys an entity, but not those below it that are to stay.
---@param e Entity
function Arrangement:discard(e)
  for _, below in ipairs(self.world:findAll({ root = e })) do
    if below ~= e and self.after:byId(below.id) and not self.after:byId(below.parent.id) then
      self:setAside(below)
    end
  end
  native.destroy(e)
end

---A temporary entity, or one of play's, gives up an id that a new entity has.
---@param world World
---@param added string[]
local function freeIds(world, added)
  local taken = {}
  for _, id in ipairs(added) do
    taken[id] = not id:find("[/@]") and world:byId(id) and world:mintId(nil, id) or nil
  end
  if next(taken) then
    world:rename(taken)
  end
end

---Spawns the new entities, bare, and destroys those that are gone. `finish` puts all in place.
---@param after World
---@param world World
---@param lists WorldComparison
---@return Arrangement
function arrangements.begin(after, world, lists)
  local self = setmetatable({ after = after, world = world, waiting = {}, order = {} }, Arrangement)
  local function hasParent(id)
    local parent = assert(after:byId(id)).parent
    return not parent or world:byId(parent.id) ~= nil
  end
  freeIds(world, lists.added)
  for _, id in ipairs(lists.added) do
    if hasParent(id) then
      self:setAside(world:byId(id) or world:spawn(nil, nil, id))
    end
  end
  for _, ids in ipairs({ lists.moved, lists.reordered }) do
    for _, id in ipairs(ids) do
      local e = world:byId(id)
      local isRehomed = e and ids == lists.reordered and not native.has(e, "parent") and not self:isHome(e)
      if e and hasParent(id) and not isRehomed then
        self:setAside(e)
      end
    end
  end
  for _, id in ipairs(lists.removed) do
    local e = world:byId(id)
    if e then
      self:discard(e)
    end
  end
  return self
end

---Where a model's counterpart belongs.
---@param model Entity
---@return Entity? parent Nil if that is destroyed.
---@return string? awaited The id of its real parent, if that is not there.
function Arrangement:homeOf(model)
  local awaited = native.get(model, "parent")
  local parent = awaited and self.world:byId(awaited)
  if parent then
    return parent
  elseif not model.parent then
    return self.world:root(), awaited
  end
  return self.world:byId(model.parent.id), awaited
end

---@param e Entity
---@return boolean
function Arrangement:isHome(e) return (e.parent or self.world:root()) == self:homeOf(assert(self.after:byId(e.id))) end

---The child of `parent` that `e` goes before: the one after its nearest elder, or else the first.
---@param e Entity
---@param model Entity
---@param parent Entity
---@return Entity?
function Arrangement:successor(e, model, parent)
  local elderModel = native.neighbours(model)
  while elderModel do
    local elder = not self.waiting[elderModel.id] and self.world:byId(elderModel.id)
    if elder and (elder.parent or self.world:root()) == parent then
      return (select(2, native.neighbours(elder)))
    end
    elderModel = native.neighbours(elderModel)
  end
  local child = native.firstChild(parent)
  while child and ownership.isOwned(child) and not ownership.isOwned(e) do -- a prefab's own come first
    child = select(2, native.neighbours(child))
  end
  return child
end

---Where play has ruled the new place out, the entity goes back to its old parent.
---@param model Entity
function Arrangement:place(model)
  local e, former = assert(self.world:byId(model.id)), self.waiting[model.id]
  local parent, awaited = self:homeOf(model)
  self.waiting[model.id] = nil
  if parent and pcall(native.move, e, parent, self:successor(e, model, parent)) then
    native.put(e, awaited, "parent")
  else
    pcall(native.move, e, former)
  end
end

function Arrangement:finish()
  for _, id in ipairs(self.order) do
    local run, model = {}, self.after:byId(id)
    while model and self.waiting[model.id] do -- elder siblings go first
      table.insert(run, model)
      model = native.neighbours(model)
    end
    for index = #run, 1, -1 do
      self:place(run[index])
    end
  end
end

return arrangements
