-- `loader`: from a scene file to a live world, all or nothing.

local cameraSpawner = require("@builtin::assetTypes.scene.shared.camera_spawner")
local connections = require("@builtin::assetTypes.scene.shared.connections")
local definitions = require("@builtin::assetTypes.scene.shared.definitions")
local document = require("@builtin::assetTypes.scene.shared.document")
local expansion = require("@builtin::assetTypes.scene.shared.prefabs.expansion")
local layerStates = require("@builtin::scene.layerStates")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local notices = require("@builtin::support.notices")
local paths = require("@builtin::assetTypes.scene.shared.paths")
local playerSpawner = require("@builtin::assetTypes.scene.shared.player_spawner")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local saveReports = require("@builtin::assetTypes.scene.shared.saver.report")
local strayKeys = require("@builtin::assetTypes.scene.shared.strayKeys")
local survey = require("@builtin::assetTypes.scene.shared.survey")
local text = require("@builtin::support.text")
local writing = require("@builtin::assetTypes.scene.shared.writing")

require("@builtin::scene.entity") -- gives handles their methods

local loader = {}

local LoadReport = { __name = "load report" }

---@param self LoadReport
---@return string
function LoadReport.__tostring(self) return text.count(self.entities, "entity", "entities") end

---Turns the world of a sound document into a live one, apart from any layer. What is wrong joins
---the document's problems; only a definition's own Lua makes this raise.
---@param scene Document
---@param registry Registry? The project's by default.
function loader.prepare(scene, registry)
  local world = scene.world
  if native.has(world:root(), "extra", "conflicts") then -- rare, so its module is not loaded before
    require("@builtin::assetTypes.scene.shared.merging.conflicts").report(scene)
  end
  registries.assign(world, registry)
  expansion.migrate(scene)
  playerSpawner.spawn(world)
  cameraSpawner.spawn(world)
  expansion.expand(scene, world:findAll({ extra = "prefab" }))
  if not scene:isBroken() then
    expansion.attachWaiting(scene)
    connections.distribute(scene)
    local stored <close> = world:snapshot()
    definitions.bringToLife(scene)
    survey.run(scene, stored)
    native.put(world:root(), scene.path, "notes", "source")
  end
end

---@param name string
---@param options { layer: string|Layer|nil }?
---@return string path
---@return LoadReport report
function loader.load(name, options)
  if options and saveReports.isReport(options) then
    options = nil -- loader.load(saver.save(name)) passes on both results
  end
  local layer = layerStates.chosen(misuse.options(options, { layer = "any" }, "loader.load").layer)
  layerStates.refuseDuringPlay(layer, "load a scene")
  local scene <close> = document.open(paths.scene(name))
  strayKeys.report(scene)
  loader.prepare(scene, registries.of(layer.world))
  scene:assertSound()

  local report = { entities = scene.world:count(), problems = scene:locatedProblems(), warnings = {} }
  layer.world:swap(scene.world)
  local attached, cause = pcall(definitions.attach, layer.world)
  if not attached then
    layer.world:swap(scene.world)
    error(cause, 0)
  end
  layerStates.settle(layer, name, scene.path)
  writing.remember(scene.path, scene.digest, layer)

  for index, problem in ipairs(report.problems) do
    report.warnings[index] = document.describe(problem)
  end
  notices.warn(report.warnings)
  return scene.path, setmetatable(report, LoadReport)
end

return misuse.strict("loader", loader)
