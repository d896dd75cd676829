-- Scenes for the commands that only look at one: with prefabs expanded, and no project code run.

local document = require("@builtin::assetTypes.scene.shared.document")
local notices = require("@builtin::support.notices")
local sceneLoader = require("@builtin::assetTypes.scene.shared.loader")
local scenes = require("@tools::cli.scenes")

local expanded = {}

---The kinds of problem that explain why an entity is missing or elsewhere. `diorama check` reports the rest.
local SHAPES_HIERARCHY = { prefab = true, missingPrefab = true, orphan = true }

---Raises unless the document is sound.
---@param scene Document
---@return Document scene
function expanded.from(scene)
  scene:assertSound()
  sceneLoader.prepare(scene)
  scene:assertSound()
  return scene
end

---The same for a SCENE argument, with warnings.
---@param argument string
---@return Document
function expanded.open(argument)
  local scene, warnings = expanded.from(document.inspect(scenes.path(argument))), {}
  for _, problem in ipairs(scene:locatedProblems()) do
    if SHAPES_HIERARCHY[problem.kind] then
      warnings[#warnings + 1] = document.describe(problem)
    end
  end
  notices.warn(warnings)
  return scene
end

return expanded
