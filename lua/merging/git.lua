-- Runs git.

local lfs = require("@native::folders")

local git = {}

---@param word string
---@return string
function git.quote(word) return "'" .. word:gsub("'", "'\\''") .. "'" end

---@param words string[]
---@return string
local function commandLine(words)
  local quoted = { "git" }
  for index, word in ipairs(words) do
    quoted[index + 1] = git.quote(word)
  end
  return table.concat(quoted, " ")
end

---@param ... string
---@return boolean succeeded
---@return string output With its errors, and without the last line break.
function git.ask(...)
  local pipe = assert(io.popen(commandLine({ ... }) .. " 2>&1"))
  local output = pipe:read("a"):gsub("\n$", "")
  return pipe:close() == true, output
end

---Lets git print for itself.
---@param ... string
---@return boolean succeeded
function git.run(...)
  io.stdout:flush()
  return os.execute(commandLine({ ... })) == true
end

---@return boolean
function git.isRebasing()
  local inRepository, folder = git.ask("rev-parse", "--git-dir")
  return inRepository
    and (lfs.attributes(folder .. "/rebase-merge") or lfs.attributes(folder .. "/rebase-apply/rebasing")) ~= nil
end

return git
