-- What the nodes of an export show: meshes, cameras and lights.
--
-- An entity's node holds one of these itself. Any other, and one that needs a transform of its own,
-- is on a "part": a child node that is no entity.

local geometry = require("@tools::export.geometry")
local looks = require("@tools::export.looks")
local native = require("@native::entity")
local newList = require("@tools::export.list")
local notices = require("@builtin::support.notices")
local values = require("@native::values")

local contents = {}

local PROGRESS_STEP = 8192

---@class ExportContents
---@field world World
---@field members table<integer, string> By slot, what the entity's own node holds, as JSON.
---@field partsOf table<integer, integer[]> By slot, the indexes of its parts' nodes.
---@field parts ExportList They follow the entities' nodes.
---@field meshes ExportList
---@field materials ExportList
---@field cameras ExportList
---@field lights ExportList
---@field buffer GeometryBuffer
---@field glowing boolean? Whether a material has an emissive strength.
---@field models integer How many meshes only name a model.
---@field ambient integer How many lights are ambient.

---@param e Entity
---@return string
local function nameOf(e) return e.name ~= "" and e.name or e.id end

---@param self ExportContents
---@param e Entity
---@param component string
---@param member string
---@param pose ExportPose?
local function attach(self, e, component, member, pose)
  local slot = native.slot(e)
  if not pose and not self.members[slot] then
    self.members[slot] = member
    return
  end
  local node = pose or {} --[[@as table]]
  node.name = nameOf(e) .. " " .. component
  node.extras = { diorama = ('{"part": "%s", "of": %s}'):format(component, values.encode(e.id)) }
  local index = self.parts:add(("{%s, %s"):format(member, values.encode(node, true):sub(2)))
  self.partsOf[slot] = self.partsOf[slot] or {}
  table.insert(self.partsOf[slot], self.world:count() + index)
end

---@param self ExportContents
---@param e Entity
---@param mesh any
local function addMesh(self, e, mesh)
  local triangles, size, offset, name = geometry.of(mesh)
  if not triangles then
    local isModel = type(mesh) == "table" and mesh.source ~= nil and mesh.visible ~= false
    self.models = self.models + (isModel and 1 or 0)
    return
  end
  local data, pose = self.buffer:add(triangles, size, offset)
  local material = looks.material(native.get(e, "components", "Material"), triangles.sheet)
  self.glowing = self.glowing or material.extensions ~= nil
  local form = '{"name": "%s", "primitives": [{%s, "material": %d}]}'
  local index = self.meshes:share(form:format(name, data, self.materials:share(material)))
  attach(self, e, "Mesh", '"mesh": ' .. index, pose)
end

---@param self ExportContents
---@param e Entity
---@param fields any
local function addCamera(self, e, fields)
  local camera, pose = looks.camera(fields)
  if camera then
    camera.name = nameOf(e)
    attach(self, e, "Camera", '"camera": ' .. self.cameras:add(camera), pose)
  end
end

---@param self ExportContents
---@param e Entity
---@param fields any
local function addLight(self, e, fields)
  local light, pose = looks.light(fields)
  if light then
    light.name = nameOf(e)
    attach(self, e, "Light", ('"extensions": {"%s": {"light": %d}}'):format(looks.LIGHTS, self.lights:add(light)), pose)
  elseif type(fields) == "table" then
    self.ambient = self.ambient + 1
  end
end

---@param self ExportContents
---@param component string
---@param add fun(self: ExportContents, e: Entity, fields: any)
local function addAll(self, component, add)
  local entities, label = self.world:findAll({ component = component }), "exporting each " .. component
  for index, e in ipairs(entities) do
    add(self, e, native.get(e, "components", component))
    if index % PROGRESS_STEP == 0 then
      notices.tell("progress", label, index / #entities)
    end
  end
end

---@param world World
---@return ExportContents
function contents.of(world)
  local self = { world = world, members = {}, partsOf = {}, buffer = geometry.buffer(), models = 0, ambient = 0 }
  self.parts, self.meshes, self.materials = newList(), newList(), newList()
  self.cameras, self.lights = newList(), newList()
  addAll(self, "Mesh", addMesh)
  addAll(self, "Camera", addCamera)
  addAll(self, "Light", addLight)
  return self
end

return contents
