-- The project that a Godot file belongs to: where res:// is, and which file has which uid.

local lfs = require("@native::folders")
local sources = require("@tools::import.source")
local syntax = require("@tools::import.godot.syntax")

local projects = {}

local SETTINGS = "project.godot"

---@class GodotProject
---@field root string A real folder, ending with a slash.
---@field settings string The text of its project.godot.
---@field byUid table<string, ImportSource>?

---@class GodotRun What one import knows.
---@field projects table<string, GodotProject> By root.
---@field stated table<ImportSource, string|false> The uid in each file's header.
---@field holders table<string, ImportSource> The file that keeps each uid.

---@type table<ImportRun, GodotRun>
local runs = setmetatable({}, { __mode = "k" })

---@param source ImportSource
---@return GodotRun
local function knowledge(source)
  runs[source.run] = runs[source.run] or { projects = {}, stated = {}, holders = {} }
  return runs[source.run]
end

---@param file string
---@return boolean
function projects.exists(file) return lfs.attributes(file, "mode") == "file" end

---Without a project.godot above it, a file's root is where the paths in it lead to files.
---@param source ImportSource
---@return string
local function rootOf(source)
  local candidates, folder = { source.run.base }, source.folder
  while folder ~= "/" do
    if projects.exists(folder .. SETTINGS) then
      return folder
    end
    table.insert(candidates, folder)
    folder = folder:match("^(.*/)[^/]+/$")
  end
  local best, most = source.run.base, 0
  for _, candidate in ipairs(candidates) do
    local found = 0
    for path in source:text():gmatch('path="%l+://([^"\n]+)"') do
      found = found + (projects.exists(candidate .. path) and 1 or 0)
    end
    if found > most then
      best, most = candidate, found
    end
  end
  return best
end

---@param source ImportSource
---@return GodotProject
function projects.of(source)
  local known, root = knowledge(source).projects, rootOf(source)
  if not known[root] then
    local settings = assert(source:neighbour("/" .. SETTINGS, root))
    known[root] = { root = root, settings = settings:exists() and settings:text() or "" }
  end
  return known[root]
end

---The size of the game's window, in pixels.
---@param project GodotProject
---@param legacy boolean For Godot 3.
---@return number[]
function projects.viewport(project, legacy)
  local size = legacy and { 1024, 600 } or { 1152, 648 }
  for axis, name in ipairs({ "width", "height" }) do
    local setting = ("\nwindow/size/%s%s *= *([1-9]%%d*)"):format(legacy and "" or "viewport_", name)
    size[axis] = tonumber(project.settings:match(setting)) or size[axis]
  end
  return size
end

---The uid in the header of a text scene or resource.
---@param source ImportSource
---@return string?
local function statedUid(source)
  local stated = knowledge(source).stated
  if stated[source] == nil then
    local readable, header = pcall(syntax.header, source)
    local uid = readable and header.attributes.uid
    stated[source] = type(uid) == "string" and uid:find("^uid://%w+$") and uid or false
    source:release()
  end
  return stated[source] or nil
end

---The uid that a text scene or resource has once imported. Of files that share one, as copies do,
---the first to be met keeps it.
---@param source ImportSource
---@return string
function projects.uidOf(source)
  local uid, holders = statedUid(source), knowledge(source).holders
  if uid and not holders[uid] then
    holders[uid] = source
  end
  return uid and holders[uid] == source and uid or source:derivedUid()
end

---@param project GodotProject
---@param asker ImportSource
---@param uid string
---@return ImportSource?
local function findByUid(project, asker, uid)
  if not project.byUid then
    project.byUid = {}
    for _, name in ipairs(sources.namesIn(project.root)) do
      local described = name:match("^(.+)%.import$") or name:match("^(.+)%.uid$") -- other files have theirs beside them
      local file = assert(asker:neighbour("/" .. name, project.root))
      local found = file.format == asker.format and statedUid(file)
      if described then
        local readable, content = pcall(file.bytes, file)
        found, file = readable and content:match("uid://%w+"), assert(asker:neighbour("/" .. described, project.root))
      end
      if found and not project.byUid[found] then
        project.byUid[found] = file
      end
    end
  end
  return project.byUid[uid]
end

---The file that a path and a uid mean. As in the engine, the uid finds a file that has moved.
---@param project GodotProject
---@param source ImportSource Where they stand.
---@param path string
---@param uid string?
---@return ImportSource? target Nil for a place outside the project. The file need not exist.
function projects.resolve(project, source, path, uid)
  local scheme, rest = path:match("^(%w+):/(/.*)$")
  local target
  if scheme == "uid" then
    uid = path
  elseif not scheme or scheme == "res" or scheme == "asset" then
    target = source:neighbour(rest or path, project.root)
  end
  local present = target and target:exists()
  if not uid or target and present and (target.format ~= source.format or statedUid(target) == uid) then
    return target
  end
  return findByUid(project, source, uid) or target
end

return projects
