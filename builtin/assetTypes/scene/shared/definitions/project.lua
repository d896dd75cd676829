-- Runs the project's own /components/*.lua.

local document = require("@builtin::assetTypes.scene.shared.document")
local notices = require("@builtin::support.notices")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local storage = require("@builtin::vfs.storage")
local vfs = require("@builtin::vfs")

local project = { FOLDER = "/components" }

---Each file as it was when it last ran.
---@type table<string, string|false>
project.digests = {}

---@return string[] files
---@return string[] folders In which one more could appear.
function project.files()
  local found, folders = {}, {}
  for _, path in ipairs(storage.walk(project.FOLDER, false, function(folder) table.insert(folders, folder) end)) do
    found[#found + 1] = path:find("%.lua$") and path or nil
  end
  return found, folders
end

---Runs a file as `require` would, so that one which another has required does not run twice.
---@param path string
---@param source string
local function run(path, source)
  local module = path:sub(2, -#".lua" - 1):gsub("/", ".")
  if package.loaded[module] == nil then
    local chunk, cause = load(source:gsub("^\239\187\191", ""), "@" .. path:sub(2), "t")
    package.loaded[module] = (chunk or error(cause, 0))() or true
  end
end

---Notes the types that a failed file seems to be about, so that loading their values can warn.
---@param path string
---@param source string
local function noteFailure(path, source)
  registries.failed[path:match("([^/]*)%.lua$"):lower()] = path
  for name in source:gmatch("define%s*%(%s*[\"']([^\"'\n]+)[\"']") do
    registries.failed[name:lower()] = path
  end
end

---@param path string
---@param cause any
---@return Problem
local function failure(path, cause)
  local problem = { severity = "error", kind = "definition", file = path }
  local file, line, rest = tostring(cause):match("^(.-):(%d+): (.*)$")
  if file == path:sub(2) then
    problem.line, problem.column, cause = math.tointeger(tonumber(line)), 1, rest
  end
  problem.message = ("this definition failed to load: %s"):format(cause)
  return problem
end

---Notes the file in each definition that it has just made.
---@param path string
---@param before table<string, Definition>
---@param problems Problem[]
local function claim(path, before, problems)
  for name, definition in pairs(registries.project:all()) do
    if definition ~= before[name] then
      definition.file = path
      local rival = before[name] and before[name].file
      if rival and rival ~= path then
        local message = ("%s is defined in %s too, and this definition replaces that one"):format(name, rival)
        table.insert(problems, { severity = "error", kind = "definition", file = path, message = message })
      end
    end
  end
  registries.revision = registries.revision + 1
end

---A file that fails is reported, and the others still run.
---@param quiet boolean? Leaves the warnings to the caller.
---@return Problem[]
function project.load(quiet)
  local problems, warnings = {}, {}
  registries.failed, project.digests = {}, {}
  for module in pairs(package.loaded) do
    if module:find("^components%.") then
      package.loaded[module] = nil
    end
  end
  for _, path in ipairs((project.files())) do
    project.digests[path] = storage.digest(path) or false
    local before, source = registries.project:all(), ""
    local succeeded, cause = pcall(function()
      source = vfs.read(path)
      run(path, source)
    end)
    claim(path, before, problems)
    if not succeeded then
      noteFailure(path, source)
      table.insert(problems, failure(path, cause))
    end
  end
  for index, problem in ipairs(quiet and {} or problems) do
    warnings[index] = document.describe(problem)
  end
  notices.warn(warnings)
  return problems
end

return project
