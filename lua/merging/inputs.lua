-- Reads the versions of a scene that diff and merge are given. No project code runs.

local document = require("@builtin::assetTypes.scene.shared.document")
local files = require("@native::files")
local lfs = require("@native::folders")
local misuse = require("@builtin::support.misuse")
local scenes = require("@tools::cli.scenes")
local storage = require("@builtin::vfs.storage")
local worlds = require("@native::world")

local inputs = {}

---@param argument string
---@return Text
local function textOf(argument)
  if lfs.attributes(argument, "mode") == "named pipe" then -- as in <(git show HEAD:scene.json)
    local pipe <close> = assert(io.open(argument, "rb"))
    return files.text(pipe:read("a"))
  end
  local path = scenes.path(argument)
  local text, cause = storage.open(path)
  return text or misuse.fail("%s %s", scenes.shown(path), cause)
end

---Raises only if the file cannot be read. /dev/null is a scene with nothing in it.
---@param argument string A scene's name or a file.
---@param label string? What messages call it.
---@return Document
function inputs.read(argument, label)
  if argument == "/dev/null" then
    return document.around(worlds.new(), label or argument)
  end
  local scene = document.parse(textOf(argument), label or argument)
  if not scene:isBroken() then
    scene.text:close()
    scene.text = nil
  end
  return scene
end

---Git gives an empty file where two branches have no version in common.
---@param argument string
---@param label string?
---@return Document
function inputs.readBase(argument, label)
  local file = lfs.attributes(argument)
  return inputs.read(file and file.mode == "file" and file.size == 0 and "/dev/null" or argument, label)
end

---Whether these are versions of some other kind of JSON file.
---@param ... Document
---@return boolean
function inputs.areData(...)
  local isData = false
  for _, version in ipairs({ ... }) do
    local kind = version.problems[1] and version.problems[1].kind
    if version.digest and kind ~= "format" and kind ~= "syntax" then
      return false
    end
    isData = isData or kind == "format"
  end
  return isData
end

return inputs
