-- Opening the scene that the console starts on.

local layerStates = require("@builtin::scene.layerStates")
local misuse = require("@builtin::support.misuse")
local paths = require("@builtin::assetTypes.scene.shared.paths")
local scenes = require("@tools::cli.scenes")
local storage = require("@builtin::vfs.storage")
local tables = require("@builtin::support.tables")
local terminal = require("@tools::cli.terminal")
local text = require("@builtin::support.text")

local opening = {}

local DEFAULT_SCENE, MOST_LISTED, WRONG_USAGE = "main", 8, 2

---@param path string
---@return string? name If the path is a named scene's.
local function nameOf(path)
  local name = path:match("^/scenes/(.+)/scene%.json$")
  return name and paths.scene(name) == path and name or nil
end

---@param scene string A name or a virtual path.
---@return string
function opening.shortName(scene) return nameOf(scene) or scenes.shown(scene) end

---The names of the project's scenes.
---@return string[]
function opening.sceneNames()
  local found = {}
  for _, path in ipairs(storage.walk("/scenes")) do
    found[#found + 1] = nameOf(path)
  end
  return found
end

---@param word string
---@param commands table<string, any>
---@return string? command One that `word` may be a slip for. "runway" is none for "run".
local function commandNear(word, commands)
  local near = misuse.hint(word, commands):match('"(.*)"')
  return near and math.abs(#near - #word) <= 1 and near or nil
end

---@param name string
---@param path string
local function greetNewScene(name, path)
  local known = opening.sceneNames()
  local hint = misuse.hint(name, tables.setOf(known))
  print(text.printable(("%s is a new scene; saver.save() will create %s"):format(name, scenes.shown(path))))
  if hint ~= "" then
    terminal.warn(('there is no scene "%s" yet%s'):format(name, hint))
  elseif #known > 0 then
    local listed = table.concat(known, ", ", 1, math.min(#known, MOST_LISTED))
      .. (#known > MOST_LISTED and ", ..." or "")
    print(text.printable(("loader.load(name) opens another: %s"):format(listed)))
  end
end

---Loads the scene, or starts an empty one that is written only when it is saved.
---@param args { scene: string?, commands: table<string, any> }
---@param interactive boolean
---@return integer? status To exit with, if the console is not to start.
function opening.open(args, interactive)
  local argument = args.scene
  if argument and argument:find("%.lua$") then
    terminal.error(("%s is a script, not a scene; run it with: diorama run %s"):format(argument, argument))
    return WRONG_USAGE
  end
  local path = argument and scenes.path(argument) or paths.scene(DEFAULT_SCENE)
  local name = nameOf(path) or path
  if storage.kind(path) then
    local _, report = loader.load(name)
    if interactive then
      print(text.printable(("opened %s: %s"):format(path, text.count(report.entities, "entity", "entities"))))
    end
    return nil
  end

  local command = argument == name and commandNear(name, args.commands)
  local slip = command and ('there is no scene "%s"; did you mean the command "%s"?'):format(name, command)
  if slip and not interactive then
    terminal.error(("%s To start that scene, name its file: diorama %s"):format(slip, scenes.shown(path)))
    return WRONG_USAGE
  elseif slip then
    terminal.warn(slip)
  end
  if interactive then
    greetNewScene(name, path)
  elseif argument then
    local hint = misuse.hint(name, tables.setOf(opening.sceneNames()))
    terminal.warn(('there is no scene "%s" yet, so it starts empty%s'):format(argument, hint))
  end
  layerStates.active.scene = argument and name
  return nil
end

return opening
