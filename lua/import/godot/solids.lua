-- Mesh and Material for 3D nodes: mesh instances and CSG shapes.

local files = require("@tools::import.godot.files")
local reading = require("@tools::import.godot.reading")

local solids = {}

local number, vector = reading.number, reading.vector

---@param primitive string
---@param radius number
---@param height number
---@return table
local function round(primitive, radius, height)
  return { primitive = primitive, size = { radius * 2.0, height, radius * 2.0 } }
end

---@param p table
---@param inner number
---@param outer number
---@return table
local function torus(p, inner, outer)
  inner, outer = number(p.inner_radius, inner), number(p.outer_radius, outer)
  return round("cylinder", math.max(inner, outer), math.abs(outer - inner))
end

local FACING_X, FACING_Y, FACING_Z = 0, 1, 2

---@param p table
---@param side number
---@param facing integer
---@return table
local function sheet(p, side, facing)
  local width, height = table.unpack(vector(p.size, { side, side }))
  local sizes =
    { [FACING_X] = { 0, height, width }, [FACING_Y] = { width, 0, height }, [FACING_Z] = { width, height, 0 } }
  facing = sizes[p.orientation] and p.orientation or facing
  local offset = p.center_offset and vector(p.center_offset, { 0, 0, 0 })
  return { primitive = facing == FACING_Y and "plane" or "box", size = sizes[facing], offset = offset }
end

---@param p table
---@param unit number
---@return table
local function box(p, unit) return { primitive = "box", size = vector(p.size, { unit, unit, unit }) } end

---The shape of each type, or the nearest one. `unit` is the default diameter: 2 in Godot 3, then 1.
---@type table<string, fun(p: table<string, any>, unit: number): table?>
local SHAPES = {
  BoxMesh = box,
  CubeMesh = box,
  PrismMesh = box,
  CSGBox3D = box,
  PlaneMesh = function(p) return sheet(p, 2, FACING_Y) end,
  QuadMesh = function(p) return sheet(p, 1, FACING_Z) end,
  SphereMesh = function(p, unit) return round("sphere", number(p.radius, unit / 2), number(p.height, unit)) end,
  TorusMesh = function(p, unit) return torus(p, unit / 2, unit) end,
  CSGTorus3D = function(p) return torus(p, 0.5, 1) end,
  CSGTorus = function(p) return torus(p, 2, 3) end,
  CSGBox = function(p)
    return { primitive = "box", size = { number(p.width, 2), number(p.height, 2), number(p.depth, 2) } }
  end,
}

function SHAPES.CylinderMesh(p, unit)
  local top, bottom = number(p.top_radius, unit / 2), number(p.bottom_radius, unit / 2)
  return round(top == 0 and "cone" or "cylinder", math.max(top, bottom), number(p.height, 2))
end

function SHAPES.CapsuleMesh(p, unit)
  local radius = number(p.radius, unit / 2)
  if unit == 2 then -- Godot 3 lays it along Z
    return { primitive = "capsule", size = { radius * 2.0, radius * 2.0, number(p.mid_height, 1) + radius * 2.0 } }
  end
  return round("capsule", radius, number(p.height, 2))
end

function SHAPES.CSGSphere3D(p, unit)
  local radius = number(p.radius, unit / 2)
  return round("sphere", radius, radius * 2.0)
end

function SHAPES.CSGCylinder3D(p, unit)
  return round(p.cone == true and "cone" or "cylinder", number(p.radius, unit / 2), number(p.height, 2 // unit))
end

---Only one that is extruded, along -Z; the others follow a path or an arc.
function SHAPES.CSGPolygon3D(p)
  local bounds = reading.bounds(reading.points(p.polygon) or { { 0, 0 }, { 1, 1 } })
  local depth = number(p.depth, 1)
  if number(p.mode, 0) == 0 then
    bounds.size[3], bounds.offset[3] = depth, -depth / 2
    return bounds
  end
  return {}
end

SHAPES.CSGSphere, SHAPES.CSGCylinder, SHAPES.CSGPolygon = SHAPES.CSGSphere3D, SHAPES.CSGCylinder3D, SHAPES.CSGPolygon3D

local WITH_MESH =
  { MeshInstance3D = true, MeshInstance = true, CSGMesh3D = true, CSGMesh = true, SoftBody3D = true, SoftBody = true }
local STANDARD_MATERIALS = { StandardMaterial3D = true, ORMMaterial3D = true, SpatialMaterial = true }
local SUBTRACTION = 2

---@param type string?
---@param properties table<string, any>
---@param file GodotFile
---@return table?
local function shapeOf(type, properties, file)
  local shape = SHAPES[type]
  return shape and shape(properties, file.legacy and 2 or 1)
end

---@param ... any References, of which the first that is set counts.
---@return table?
local function materialOf(...)
  for index = 1, select("#", ...) do
    local reference = select(index, ...)
    local material = files.resource(reference)
    if material and STANDARD_MATERIALS[material.type] then
      local p = material.properties
      return {
        color = p.albedo_color or reading.WHITE,
        roughness = p.roughness or 1,
        metallic = p.metallic or 0,
        emissive = p.emission_enabled == true and p.emission or nil,
      }
    elseif type(reference) == "table" then
      return nil -- a shader, or a file that cannot be read
    end
  end
  return nil
end

---@param mesh GodotResource?
---@return any
local function ownMaterial(mesh)
  local p = mesh and mesh.properties or {}
  local surface = type(p._surfaces) == "table" and p._surfaces[1] or p["surfaces/0"]
  return p.material or type(surface) == "table" and surface.material or nil
end

---@param node GodotNode
---@param p table<string, any>
---@return table? mesh
---@return table? material
function solids.of(node, p)
  local mesh, resource = shapeOf(node.type, p, node.file), nil
  if (WITH_MESH[node.type] or not node.type) and type(p.mesh) == "table" then
    resource = files.resource(p.mesh)
    mesh = resource and shapeOf(resource.type, resource.properties, resource.file) or {}
    mesh.source = p.mesh
  elseif not mesh and node.type then
    return nil
  end
  if mesh and p.cast_shadow ~= nil then
    mesh.castShadows = p.cast_shadow ~= 0
  end
  if mesh and p.operation == SUBTRACTION then -- it is a hole
    mesh.visible = false
  end
  local surface = p["surface_material_override/0"] or p["material/0"]
  return mesh, materialOf(p.material_override, surface, p.material, ownMaterial(resource))
end

return solids
