-- `diorama git-setup`: the drivers in the repository's own settings, and the project's .gitattributes.

local git = require("@tools::merging.git")
local misuse = require("@builtin::support.misuse")
local projectFiles = require("@tools::projectFiles")
local system = require("@native::system")
local tables = require("@builtin::support.tables")
local text = require("@builtin::support.text")
local vfs = require("@builtin::vfs")

local FILE = "/.gitattributes"
local ATTRIBUTES = "merge=diorama diff=diorama text=auto eol=lf"

---Should the program have gone, git alone would leave ours in place with no sign of a conflict.
local MERGE = [[if test -x PROGRAM; then PROGRAM git-driver merge %P %O %A %B; else ]]
  .. [[echo "diorama has moved: run diorama git-setup again, then merge again" >&2; ]]
  .. [[echo "<<<<<<< NOT MERGED: run diorama git-setup, then merge again" >>%A; exit 1; fi]]

---@return table<string, string>
local function settings()
  local program = git.quote(system.executable())
  local literal = program:gsub("%%", "%%%%") -- git expands % in a merge driver only
  return {
    ["merge.diorama.name"] = "Diorama scenes, by entity and field",
    ["merge.diorama.driver"] = MERGE:gsub("PROGRAM", function() return literal end),
    ["diff.diorama.command"] = program .. " git-driver diff",
  }
end

---The pattern for just this file.
---@param path string
---@return string
local function patternOf(path)
  local pattern = path:gsub("[*?[\\]", "\\%0")
  if not pattern:find('[%c "]') then
    return pattern
  end
  return '"' .. pattern:gsub('["\\]', "\\%0"):gsub("%c", function(c) return ("\\%03o"):format(c:byte()) end) .. '"'
end

---@return string[]
local function patterns()
  local all = { "scene.json", "**/prefabs/**/*.json" }
  for _, path in ipairs(projectFiles.scenes()) do
    if not path:find("/scene%.json$") and not path:find("/prefabs/") then
      table.insert(all, patternOf(path))
    end
  end
  return all
end

---Lines that are there stay as they are.
---@return string[] added
local function addAttributes()
  local content = vfs.exists(FILE) and vfs.read(FILE) or ""
  local present, added = {}, {}
  for line in content:gsub("^\u{FEFF}", ""):gmatch("[^\r\n]+") do
    present[line:match('^(".-[^\\]")%s') or line:match("^%S*")] = line:find("%smerge=diorama") or nil
  end
  for _, pattern in ipairs(patterns()) do
    added[#added + 1] = not present[pattern] and pattern .. " " .. ATTRIBUTES or nil
  end
  if #added > 0 then
    local lineEnd = content:match("\r\n") or "\n"
    vfs.write(FILE, content .. (content:find("[^\n]$") and lineEnd or "") .. table.concat(added, lineEnd) .. lineEnd)
  end
  return added
end

return function()
  local inRepository, answer = git.ask("rev-parse", "--show-toplevel")
  if not inRepository then
    misuse.fail("git-setup needs a git repository (git init makes one): %s", answer)
  end
  local wanted, configured = settings(), false
  for _, key in ipairs(tables.sortedKeys(wanted)) do
    if select(2, git.ask("config", "--local", "--get-all", key)) ~= wanted[key] then
      local written, cause = git.ask("config", "--local", "--replace-all", key, wanted[key])
      configured = written or misuse.fail("git config %s failed: %s", key, cause)
    end
  end
  local added = addAttributes()
  if configured then
    print("set the merge and diff drivers of this clone; run git-setup once in each other clone")
  end
  for _, line in ipairs(added) do
    print(text.printable("added to .gitattributes: " .. line))
  end
  if not configured and #added == 0 then
    print("git is set up already")
  end
end
