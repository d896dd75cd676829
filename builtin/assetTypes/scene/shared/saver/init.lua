-- `saver`: writes a layer's authored intent as scene.json, version 6.

local layerStates = require("@builtin::scene.layerStates")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local notices = require("@builtin::support.notices")
local paths = require("@builtin::assetTypes.scene.shared.paths")
local prefabFiles = require("@builtin::assetTypes.scene.shared.prefabs.files")
local recordDiff = require("@builtin::assetTypes.scene.shared.saver.recordDiff")
local report = require("@builtin::assetTypes.scene.shared.saver.report")
local serialize = require("@builtin::assetTypes.scene.shared.saver.serialize")
local worlds = require("@native::world")
local writing = require("@builtin::assetTypes.scene.shared.writing")

require("@builtin::scene.entity") -- gives handles their methods

local saver = {
  serialize = serialize,
  recordDiff = recordDiff,
  explain = require("@builtin::assetTypes.scene.shared.saver.explain"),
}

---@param name string? A scene's name or a path; by default the one last loaded or saved.
---@param options { layer: string|Layer|nil, overwrite: boolean? }?
---@return string path
---@return SaveReport report
function saver.save(name, options)
  options = misuse.options(options, { layer = "any", overwrite = "boolean" }, "saver.save")
  local layer = layerStates.chosen(options.layer)
  name = name or layer.scene or layer.name
  local path, world = paths.scene(name), layerStates.authoredWorld(layer)

  local reporter = report.begin(layer, world, report.heldByBaseline(layer))
  local builder <close> = serialize.builder(world)
  local header = serialize.header(builder, world, reporter.note, reporter.warn)
  prefabFiles.prepareSave(path, world, header, layer)
  if worlds.script() and not native.has(world:root(), "notes", "source") then
    header.generator = { script = worlds.script() } -- the script built this scene from nothing
  end

  local changed, body = writing.write(path, builder, header, { layer = layer, overwrite = options.overwrite })
  local outcome = reporter.finish(builder, changed)
  if header.uid ~= native.get(world:root(), "extra", "uid") then
    native.put(world:root(), header.uid, "extra", "uid")
  end
  layerStates.settle(layer, name, path, body)

  notices.warn(outcome.warnings)
  notices.tell("saved", path, outcome)
  return path, outcome
end

return misuse.strict("saver", saver)
