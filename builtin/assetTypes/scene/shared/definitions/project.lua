-- Runs the project's own /components/*.lua.

local notices = require("@builtin::support.notices")
local storage = require("@builtin::vfs.storage")
local vfs = require("@builtin::vfs")

local project = { FOLDER = "/components" }

---@param path string
local function run(path)
  local source = vfs.read(path):gsub("^\239\187\191", "")
  assert(load(source, "@" .. path:sub(2), "t"))()
end

---A file that fails is reported, and the others still run.
---@param quiet boolean? Leaves the warnings to the caller.
---@return Problem[]
function project.load(quiet)
  local problems = {}
  for _, path in ipairs(storage.walk(project.FOLDER)) do
    local succeeded, cause = pcall(path:find("%.lua$") and run or type, path)
    if not succeeded then
      local message = "this definition failed to load, so its components go unchecked: " .. tostring(cause)
      problems[#problems + 1] = { severity = "error", kind = "definition", file = path, message = message }
      notices.warn(quiet and {} or { ("%s: %s"):format(path, message) })
    end
  end
  return problems
end

return project
