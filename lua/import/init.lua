-- One import: finds the source files, hands each to its format, and writes what that returns.
-- Each module "@tools::import.formats.NAME" is a format.

local files = require("@native::files")
local lfs = require("@native::folders")
local misuse = require("@builtin::support.misuse")
local mounts = require("@builtin::vfs.mounts")
local notices = require("@builtin::support.notices")
local sources = require("@tools::import.source")
local summaries = require("@tools::import.summary")
local tables = require("@builtin::support.tables")

local import = {}

---@class ImportFormat
---@field suffixes string[] How the names of its files end, in lower case, such as ".tscn".
---@field recognizes (fun(source: ImportSource): boolean)? For a suffix that other files have too.
---In a folder, a file that it does not recognize is passed over.
---@field read fun(source: ImportSource): ImportedScene|ImportedData

---@class ImportOptions
---@field overwrite boolean?
---@field shownFolder string? What messages call the output folder.
---@field onError fun(message: string) Gets each file that was not imported.

---@class ImportRun
---@field base string The real folder that the output folder stands for. It ends with a slash.
---@field shownBase string That folder as the user named it.
---@field folder string The virtual output folder. It ends with a slash.
---@field options ImportOptions
---@field formats ImportFormat[]
---@field byFile table<string, ImportSource>
---@field byName table<string, ImportSource>
---@field queue ImportSource[]
---@field summary ImportSummary
---@field single boolean Whether the user named one file.
---@field done integer How many of the queue are finished.
---@field progress number
local Run = {}
Run.__index = Run

---@return ImportFormat[]
local function allFormats()
  local formats = {}
  for _, module in ipairs(tables.sortedKeys(package.preload)) do
    formats[#formats + 1] = module:find("^@tools::import%.formats%.[^.]+$") and require(module) or nil
  end
  return formats
end

---@param file string
---@return ImportFormat?
function Run:formatOf(file)
  for _, format in ipairs(self.formats) do
    for _, suffix in ipairs(format.suffixes) do
      if file:sub(-#suffix):lower() == suffix then
        return format
      end
    end
  end
  return nil
end

---The one source that stands for a file.
---@param file string Absolute.
---@param name string Its path in the output folder, unless it has one already or another file has this.
---@return ImportSource
function Run:source(file, name)
  if not self.byFile[file] then
    while self.byName[name] do
      name = "outside/" .. name
    end
    self.byName[name] = sources.new(self, file, name)
    self.byFile[file] = self.byName[name]
  end
  return self.byFile[file]
end

---@param source ImportSource
function Run:include(source)
  if not source.included then
    source.included = true
    table.insert(self.queue, source)
  end
end

---@return string
function Run:knownSuffixes()
  local all = {}
  for _, format in ipairs(self.formats) do
    table.move(format.suffixes, 1, #format.suffixes, #all + 1, all)
  end
  return table.concat(all, ", ")
end

function Run:includeFolder()
  local output = mounts.asFolder(mounts.realPath(self.folder) or "")
  for _, name in ipairs(sources.namesIn(self.base)) do
    local source = self:source(self.base .. name, name)
    local origin = self.byName[name:match("^(.*)%.json$")]
    local isResult = origin and origin.included or #output > #self.base and source.file:sub(1, #output) == output
    local recognizes = source.format and source.format.recognizes
    if not isResult then
      -- A file that cannot even be looked at is included, so that it gets its error.
      if source.format and (not recognizes or select(2, pcall(recognizes, source))) then
        self:include(source)
      else
        self.summary:passOver(name)
      end
      source:release()
    end
  end
end

---@param source ImportSource
function Run:convert(source)
  local succeeded, cause = pcall(function()
    local result = source.format.read(source)
    self.summary:add(result, result:write())
  end)
  if not succeeded then
    self.summary.failed = self.summary.failed + 1
    self.options.onError(source:explain(cause))
  end
  source:release()
end

---A file that fails does not stop the others.
---@param path string A real file or folder.
---@param folder string The virtual folder to write to.
---@param options ImportOptions
---@return ImportSummary
function import.run(path, folder, options)
  local mode = lfs.attributes(path, "mode")
  if not mode then
    misuse.fail("%s: there is no such file or folder", path)
  end
  local single = mode ~= "directory"
  local shownBase, name = mounts.asFolder(path), nil
  if single then
    shownBase, name = path:match("^(.-)([^/]*)$")
  end
  local run = setmetatable({
    base = mounts.asFolder(assert(files.resolve(shownBase .. "."))),
    shownBase = shownBase,
    folder = mounts.asFolder(folder),
    options = options,
    single = single,
    formats = allFormats(),
    byFile = {},
    byName = {},
    queue = {},
    done = 0,
    progress = 0,
    summary = summaries.new(),
  }, Run)
  if not single then
    run:includeFolder()
  elseif run:formatOf(name) then
    run:include(run:source(run.base .. name, name))
  end
  if #run.queue == 0 then
    local cause = single and "this kind of file cannot be imported" or "it holds nothing to import"
    misuse.fail("%s: %s; the known kinds are %s", path, cause, run:knownSuffixes())
  end
  for index, source in ipairs(run.queue) do -- it grows by the files that these use
    run.done = index - 1
    source:progress(0)
    run:convert(source)
  end
  notices.tell("progress", "importing", 1)
  return run.summary
end

return import
