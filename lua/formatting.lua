-- `diorama fmt`: writes files again in the saver's layout, but with all that they hold.

local builders = require("@native::builder")
local connections = require("@builtin::assetTypes.scene.shared.connections")
local document = require("@builtin::assetTypes.scene.shared.document")
local files = require("@native::files")
local notices = require("@builtin::support.notices")
local projectFiles = require("@tools::projectFiles")
local scenes = require("@tools::cli.scenes")
local storage = require("@builtin::vfs.storage")
local structure = require("@builtin::assetTypes.scene.shared.structure")
local terminal = require("@tools::cli.terminal")
local text = require("@builtin::support.text")
local writing = require("@builtin::assetTypes.scene.shared.writing")

local formatting = {}

---@param world World A document's, where no entity has taken its connections yet.
---@return table
local function wholeHeader(world)
  local ordered = connections.gather(world, function() return true end, error)
  structure.restoreSetAside(world)
  local header = writing.header(world)
  header.connections = ordered or header.connections
  return header
end

---Raises if the file is no sound scene, or cannot be replaced.
---@param path string
---@param onlyCheck boolean?
---@return boolean differed
local function formatFile(path, onlyCheck)
  local scene <close> = document.inspect(path)
  for _, problem in ipairs(scene.problems) do
    problem.file = scenes.shown(path)
  end
  scene:assertSound()
  local header = wholeHeader(scene.world)
  local builder <close> = builders.new(scene.world, { keepGenerator = true })
  local function write(output) return builder:write(header, output) end

  local trial <close> = files.toNowhere()
  assert(write(trial))
  if trial:finish() == scene.digest then
    return false
  end
  return onlyCheck
    or storage.replace(path, {
      write = write,
      refusal = function(existing)
        return existing ~= scene.digest and "it changed while it was being formatted; run diorama fmt again" or nil
      end,
    })
end

---Goes on past a file that fails.
---@param arguments string[] SCENE arguments.
---@param onlyCheck boolean?
---@return integer status
function formatting.run(arguments, onlyCheck)
  local paths, status = projectFiles.named(arguments), 0
  if #paths == 0 then
    terminal.warn("there is no scene or prefab file here")
  end
  for index, path in ipairs(paths) do
    notices.tell("progress", "formatting", (index - 1) / #paths)
    local succeeded, outcome = pcall(formatFile, path, onlyCheck)
    if not succeeded then
      terminal.error(tostring(outcome))
      status = 1
    elseif outcome then
      terminal.clearProgress()
      print(
        text.printable((onlyCheck and "%s is not in canonical layout" or "formatted %s"):format(scenes.shown(path)))
      )
      status = onlyCheck and 1 or status
    end
  end
  return status
end

return formatting
