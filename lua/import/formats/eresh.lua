-- Eresh's scenes and prefabs.

local builder = require("@tools::import.builder")
local file = require("@tools::import.eresh.file")
local instances = require("@tools::import.eresh.instances")

---@param source ImportSource
---@return ImportedScene
local function read(source)
  local scene, content = builder.scene(source), file.read(source)
  scene:carry("eresh", content.rest)
  for _, entity in ipairs(content.entities) do
    instances.link(source, entity)
    scene:add(entity.record, entity.place)
  end
  return scene
end

---@type ImportFormat
return { suffixes = { ".scene.ron", ".prefab.ron" }, read = read }
