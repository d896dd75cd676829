-- What was done to an export in another tool, as changes to the records that it holds.

local appearance = require("@tools::import.gltf.restoring.appearance")
local extras = require("@tools::import.gltf.restoring.extras")
local placement = require("@tools::import.gltf.restoring.placement")
local tables = require("@builtin::support.tables")

local edits = {}

local LONGEST_BLENDER_NAME = 63

---Blender cuts a long name short, and numbers one that it has already.
---@param found string
---@param exported string
---@param isShared boolean Whether several nodes were exported with that name.
---@return boolean
local function isBlendersName(found, exported, isShared)
  local stem = found:match("^(.*)%.%d%d%d+$")
  if stem == exported or isShared and stem and stem == exported:match("^(.*)%.%d%d%d+$") then
    return true
  end
  stem = stem or found
  return #found > LONGEST_BLENDER_NAME - 4 and #exported > #stem and exported:sub(1, #stem) == stem
end

---@param record table
---@return string
local function exportedName(record) return record.name ~= "" and record.name or record.id end

---A part that no longer fits its entity becomes an entity, and takes its component along.
---@param part RestoredNode
---@param owner RestoredNode
local function setApart(part, owner)
  local component, held = part.note.part, owner.note.record.components or {}
  local components = { [component] = held[component], Material = component == "Mesh" and held.Material or nil }
  local record = { id = owner.note.record.id .. "/@" .. component, transform = placement.IDENTITY }
  record.components = tables.unlessEmpty(components)
  part.note = { order = math.huge, record = record }
  owner.left = tables.merged(owner.left, { [component] = true })
end

---Hands each part to its entity's node.
---@param nodes RestoredNode[]
local function placeParts(nodes)
  local byId, strays = {}, {}
  for _, node in ipairs(nodes) do
    local note, parent = node.note, node.parent
    if note and note.record then
      byId[note.record.id] = byId[note.record.id] or node
    elseif note then
      local owner = parent and parent.note and parent.note.record and parent.note.record.id == note.of and parent
      if owner and not owner.parts[note.part] and not node.children[1] and appearance.fit(node, owner) then
        owner.parts[note.part] = node
      else
        strays[#strays + 1] = { part = node, owner = owner }
      end
    end
  end
  for _, stray in ipairs(strays) do
    local owner = stray.owner or byId[stray.part.note.of]
    if owner then
      setApart(stray.part, owner)
    else
      stray.part.note = nil
    end
  end
end

---Gives each exported entity's node its `edited` record.
---@param nodes RestoredNode[] Depth-first.
---@param byBlender boolean
---@param progress fun(fraction: number)
function edits.find(nodes, byBlender, progress)
  local uses, top = {}, byBlender and placement.AT_THE_TOP or nil
  for _, node in ipairs(nodes) do
    node.transform, node.parts = placement.of(node.part), {}
    node.noise = top and placement.noiseBelow(node.parent and node.parent.noise or top, node.transform)
    if node.note and node.note.record then
      uses[exportedName(node.note.record)] = (uses[exportedName(node.note.record)] or 0) + 1
    end
  end
  placeParts(nodes)
  for position, node in ipairs(nodes) do
    local authored = node.note and node.note.record
    if authored then
      local record, name, exported = tables.merged(authored), node.part.json.name, exportedName(authored)
      if type(name) == "string" and name ~= exported then
        record.name = name
        if byBlender and isBlendersName(name, exported, (uses[exported] or 0) > 1) then
          record.name = authored.name
        end
      end
      record.transform = placement.edited(authored.transform, node.transform, node.parent and node.parent.noise or top)
      extras.apply(record, node.part)
      appearance.apply(record, node)
      for component in pairs(node.left or {}) do
        if not node.parts[component] then
          record.components = tables.merged(record.components)
          record.components[component] = nil
        end
      end
      node.edited = record
    end
    progress(position / #nodes)
  end
end

return edits
