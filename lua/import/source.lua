-- A file to import: its text, places in it, and the files that it refers to.

local data = require("@tools::import.data")
local files = require("@native::files")
local lfs = require("@native::folders")
local mounts = require("@builtin::vfs.mounts")
local notices = require("@builtin::support.notices")
local scenes = require("@tools::cli.scenes")
local storage = require("@builtin::vfs.storage")

local sources = {}

local MOST_WARNINGS = 20

---@class ImportSource
---@field run ImportRun
---@field file string Its absolute real path.
---@field folder string The real folder that holds it, ending with a slash.
---@field name string Its path within the output folder, before ".json" is added.
---@field output string The virtual path that it is written to.
---@field shown string What messages call it.
---@field format ImportFormat?
---@field included boolean? Whether this import writes it.
---@field private content string?
---@field private warnings integer
---@field private told table<string, true>
---@field private found table<string, ImportSource|false> By the path that was searched for.
local Source = {}
Source.__index = Source

---The class of errors whose message has its place already.
local Located = { __tostring = function(self) return self.message end }

---@param path string
---@param folder string
---@return string?
local function within(path, folder) return path:sub(1, #folder) == folder and path:sub(#folder + 1) or nil end

---The files below a real folder, in order, by their paths within it. Hidden ones are left out.
---@param folder string
---@return string[]
function sources.namesIn(folder)
  local top = mounts.asFolder(scenes.virtualPath(folder))
  local names = storage.walk(top)
  for index, path in ipairs(names) do
    names[index] = path:sub(#top + 1)
  end
  return names
end

---@param run ImportRun
---@param file string
---@param name string
---@return ImportSource
function sources.new(run, file, name)
  local inner = within(file, run.base)
  return setmetatable({
    run = run,
    file = file,
    folder = file:match("^.*/"),
    name = name,
    output = run.folder .. name .. ".json",
    shown = inner and run.shownBase .. inner or file,
    format = run:formatOf(file),
    warnings = 0,
    told = {},
    found = {},
  }, Source)
end

---The file as it is, for binary formats.
---@return string
function Source:bytes()
  local content <close>, cause = files.read(self.file)
  return content and content:string() or self:fail(nil, "the file %s", cause)
end

---The file without a byte order mark, and with LF for CRLF or CR. Offsets count in this text.
---@return string
function Source:text()
  if not self.content then
    local bytes = self:bytes()
    if bytes:find("^\255\254") or bytes:find("^\254\255") then
      self:fail({ line = 1, column = 1 }, "the file is UTF-16; save it as UTF-8")
    end
    bytes = bytes:find("^\239\187\191") and bytes:sub(4) or bytes
    local lineEnd = bytes:find("\n", 1, true) and "\r\n" or "\r"
    self.content = bytes:find(lineEnd, 1, true) and bytes:gsub(lineEnd, "\n") or bytes
  end
  return self.content
end

---Lets go of the text, which is read again if it is needed.
function Source:release() self.content = nil end

---An offset into `text()`, a line and a column, or nil for the file as a whole.
---@alias ImportPlace integer|{ line: integer, column: integer }|nil

---`file:line:column: message`
---@param place ImportPlace
---@param format string
---@param ... any
---@return string
function Source:describe(place, format, ...)
  local message = select("#", ...) > 0 and format:format(...) or format
  if type(place) == "number" then
    local before, line, start = self:text():sub(1, place - 1), 1, 1
    for whole in before:gmatch("[^\n]*\n?") do
      if whole:sub(-1) == "\n" then
        line, start = line + 1, start + #whole
      end
    end
    place = { line = line, column = (utf8.len(before, start) or #before - start + 1) + 1 }
  end
  return ("%s%s: %s"):format(self.shown, place and (":%d:%d"):format(place.line, place.column) or "", message)
end

---Gives up on this file.
---@param place ImportPlace
---@param format string
---@param ... any
---@return any never
function Source:fail(place, format, ...)
  local message = self:describe(place, format, ...)
  error(setmetatable({ message = message }, Located))
end

---@param place ImportPlace
---@param format string
---@param ... any
function Source:warn(place, format, ...)
  local message = self.warnings <= MOST_WARNINGS and self:describe(place, format, ...)
  if message and not self.told[message] then -- a file may be read more than once
    self.told[message], self.warnings = true, self.warnings + 1
    notices.tell("warning", self.warnings <= MOST_WARNINGS and message or self:describe(nil, "and more warnings"))
  end
end

---The message for an error that was raised while this file was imported.
---@param cause any
---@return string
function Source:explain(cause)
  local message, folder = tostring(cause), self.run.options.shownFolder
  if getmetatable(cause) == Located then
    return message
  elseif folder and within(message, self.output) then
    return mounts.asFolder(folder) .. message:sub(#self.run.folder + 1)
  end
  return self:describe(nil, message)
end

---@param fraction number Of this file.
function Source:progress(fraction)
  local run = self.run
  if run.queue[run.done + 1] == self then
    run.progress = math.max(run.progress, (run.done + fraction * 0.99) / #run.queue) -- the queue can grow
    notices.tell("progress", "importing", run.progress)
  end
end

---The uid that this file gets if its format has none.
---@return string
function Source:derivedUid() return data.hash(self.output) end

---Another file, by a path that stands in this one.
---@param path string Relative to this file's folder, or to `root` if it starts with a slash.
---@param root string? The real folder of the source's project, which no path leaves. By default the
---one being imported.
---@return ImportSource? other Nil if the path leaves the root. The file need not exist.
function Source:neighbour(path, root)
  local run = self.run
  root = root or run.base
  local start = path:find("^/") and "" or within(self.folder, root)
  local valid, inner = pcall(function() return mounts.normalize("/" .. start .. path):sub(2) end)
  if not valid or inner == "" then
    return nil
  end
  return run:source(root .. inner, not run.single and within(root .. inner, run.base) or inner)
end

---@return boolean
function Source:exists() return lfs.attributes(self.file, "mode") == "file" end

---Another file, by a path from the top of a project that no file marks: the nearest folder, at or
---above this file's, from which the path leads to a file, or else the one being imported.
---@param path string
---@return ImportSource? other Nil for a URL, or a path that is absolute or climbs. It need not exist.
function Source:search(path)
  if self.found[path] == nil then
    local folder = self.folder
    local isInner = not path:find("^/") and not path:find("^%a[%w+.-]*:") and not ("/" .. path .. "/"):find("/%.%./")
    while isInner and folder ~= "/" and lfs.attributes(folder .. path, "mode") ~= "file" do
      folder = folder:match("^(.*/)[^/]+/$")
    end
    self.found[path] = isInner and self:neighbour("/" .. path, folder ~= "/" and folder or nil) or false
  end
  return self.found[path] or nil
end

---A reference to the file that `search` finds, or else the path as it is.
---@param path string
---@return table|string
function Source:refer(path)
  local target = self:search(path)
  return target and target:asFile() or path
end

---A reference to the file itself, such as an image. It leads to where the file is, if that is in the
---project, and otherwise to its place in the output folder.
---@param uid string?
---@return table
function Source:asFile(uid)
  local path = mounts.virtualPath(self.file)
  if not path or not path:find("^/") then
    path = self.run.folder .. self.name
    if self:exists() and not storage.kind(path) then
      self.run.summary.leftBehind[self.name] = true
    end
  end
  return data.asset(path, uid)
end

---A reference to what the file is imported as. Call `include` too, if the file exists.
---@param uid string?
---@return table
function Source:asImported(uid) return data.asset(self.output, uid) end

---Has the file imported too, even if it is not among those that the user named.
function Source:include() self.run:include(self) end

return sources
