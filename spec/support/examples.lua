-- Runs the fenced blocks of a Markdown page from top to bottom, in the current spec's project folder.
--
--   any kind with file=PATH   is written to that file
--   lua                       blocks run as one level script, up to the next file, sh or console block
--   sh                        must exit 0; a `cd` holds for the rest of the page
--   console                   the lines after a prompt are piped to the console
--   json                      must parse
--   text                      is sample output

local lfs = require("@native::folders")
local project = require("spec.support.project")

local examples = {}

local function blocksOf(markdown)
  local blocks, open, number = {}, nil, 0
  for line in markdown:gmatch("([^\n]*)\n?") do
    number = number + 1
    local indent, fence, info = line:match("^(%s*)(```+)%s*(.-)%s*$")
    if not open and fence then
      open = { info = info, line = number, indent = indent, fence = fence, text = "" }
    elseif open and fence == open.fence and info == "" then
      blocks[#blocks + 1], open = open, nil
    elseif open then
      open.text = open.text .. line:gsub("^" .. open.indent, "") .. "\n"
    end
  end
  if open then
    error(("line %d: the block is never closed"):format(open.line), 0)
  end
  return blocks
end

local function check(block, holds, result)
  if not holds then
    error(("line %d: the example exited with %d\n%s%s"):format(block.line, result.status, result.out, result.err), 0)
  end
end

local Page = {}
Page.__index = Page

function Page:shell(command, input)
  return project.shell(("cd %s\n%s"):format(project.quote(self.folder), command), input)
end

function Page:write(block, path)
  local result = self:shell(('mkdir -p "$(dirname %s)" && cat >%s'):format(path, path), block.text)
  check(block, result.status == 0, result)
end

-- Blank lines keep each block at its line of the page, so that an error names that line.
function Page:lua(block)
  self.script = self.script or { line = block.line, text = "" }
  local _, lines = self.script.text:gsub("\n", "")
  self.script.text = self.script.text .. ("\n"):rep(block.line - lines) .. block.text
end

function Page:finishScript()
  local script = self.script
  self.script = nil
  if script then
    local command =
      'home=$(mktemp -d); trap \'rm -r "$home"\' EXIT; cat >"$home/example.lua"; diorama run "$home/example.lua"'
    local result = self:shell(command, script.text)
    check(script, result.status == 0, result)
  end
end

-- The specs themselves run under make, so a `make` line is only planned, in the source folder.
-- That still fails on a target that does not exist.
function Page:sh(block)
  local make = ('make() { MAKEFLAGS= command make -n -C %s "$@" >/dev/null; }'):format(project.quote(project.source))
  local result = self:shell(("set -e\n%s\n%s\nprintf '\\n%%s' \"$PWD\""):format(make, block.text))
  check(block, result.status == 0, result)
  self.folder = result.out:match("[^\n]*$")
end

-- The console opens the scene that the first prompt names, if there is one, or as a line
-- `$ diorama ...` says. It must report as many errors as the block shows.
function Page:console(block)
  local command, typed = block.text:match("^%$ ([^\n]*)"), {}
  for line in block.text:gmatch("[^\n]+") do
    local prompt, input = line:match("^ *([^%s>]*)>>? (.*)$")
    if not prompt then
      prompt, input = line:match("^([^%s>]+) [(%[]%a+[)%]]%*?> (.*)$")
    end
    if prompt and not prompt:find("[-=<]$") then
      local scene = prompt:gsub("%*$", "")
      local saved = lfs.attributes(("%s/scenes/%s/scene.json"):format(self.folder, scene))
      command = command or "diorama " .. (saved and project.quote(scene) or "")
      typed[#typed + 1] = input .. "\n"
    end
  end
  if #typed == 0 then
    error(("line %d: the console block has no prompt"):format(block.line), 0)
  end
  local function errorsIn(text) return select(2, ("\n" .. text):gsub("\nerror: ", "")) end
  local result, shown = self:shell(command, table.concat(typed)), errorsIn(block.text)
  check(block, result.status == math.min(shown, 1) and errorsIn(result.err) == shown, result)
end

function examples.run(markdown)
  local page = setmetatable({ folder = project.folder }, Page)
  for _, block in ipairs(blocksOf(markdown)) do
    local path = block.info:match("^%w+ file=([%w_./-]+)$")
    if path then
      page:finishScript()
      page:write(block, path)
    elseif block.info == "sh" or block.info == "console" then
      page:finishScript()
      page[block.info](page, block)
    elseif block.info == "lua" then
      page:lua(block)
    elseif block.info == "json" then
      local parses, cause = pcall(json.decode, block.text)
      if not parses then
        error(("line %d: %s"):format(block.line, cause), 0)
      end
    elseif block.info ~= "text" then
      error(('line %d: "%s" is not a known kind of block'):format(block.line, block.info), 0)
    end
  end
  page:finishScript()
end

return examples
