-- `diorama run --watch`. Each run is a process of its own, so it starts as clean as `diorama run`
-- does and cannot take the watcher down. It reports the files that it uses as it goes.

local contents = require("@builtin::vfs.contents")
local files = require("@native::files")
local interrupts = require("@native::interrupts")
local mounts = require("@builtin::vfs.mounts")
local notices = require("@builtin::support.notices")
local processes = require("@native::processes")
local project = require("@builtin::assetTypes.scene.shared.definitions.project")
local stamps = require("@native::stamps")
local tables = require("@builtin::support.tables")
local terminal = require("@tools::cli.terminal")
local text = require("@builtin::support.text")
local watching = require("@tools::watching")

local POLL_MILLISECONDS, MOST_NAMED = 20, 3
local PRESENT, ABSENT, WRITTEN = "+", "-", ">"

---Has `before` see the arguments of each call of a library's function.
---@param library table
---@param name string
---@param before function
local function observe(library, name, before)
  local original = library[name]
  rawset(library, name, function(...)
    before(...)
    return original(...)
  end)
end

---In the run's process: reports each file before it is first read or written.
---@param log file*
---@param script string
local function reportUses(log, script)
  local reported = { [false] = {}, [true] = {} }
  local function use(file, isWritten)
    isWritten = isWritten == true
    if type(file) == "string" and not reported[isWritten][file] then
      reported[isWritten][file] = true
      local content = not isWritten and contents.ofFile(file).content
      local kind = isWritten and WRITTEN or content and PRESENT or ABSENT
      log:write(kind, files.resolve(file) or file, "\0", content or "", "\0")
      log:flush()
    end
  end
  local function useVirtual(path, isWritten)
    local valid, real = pcall(function() return mounts.realPath(mounts.normalize(path)) end)
    use(valid and real, isWritten)
  end

  use(script)
  local read = {}
  function notices.listener.read(path)
    if not read[path] then -- a prefab is read for each instance
      read[path] = true
      useVirtual(path)
    end
  end
  function notices.listener.writing(path) useVirtual(path, true) end
  observe(vfs, "list", function(folder) useVirtual(folder or "/") end)
  observe(vfs, "exists", function(path) useVirtual(path) end)
  observe(_G, "dofile", function(file) use(file) end)
  observe(_G, "loadfile", function(file) use(file) end)
  observe(io, "lines", function(file) use(file) end)
  observe(io, "open", function(file, mode) use(file, type(mode) == "string" and mode:find("[wa+]") ~= nil) end)
  table.insert(package.searchers, 2, function(module)
    for template in package.path:gmatch("[^;]+") do -- also where a missing module would be
      local file = template:gsub("%?", function() return (module:gsub("%.", "/")) end)
      use(not template:find("^/") and file or package.searchpath(module, template))
    end
  end)
  for _, folder in ipairs(tables.appended(select(2, project.files()), project.FOLDER)) do
    useVirtual(folder)
  end
end

---A function that adds to the watch what the run has reported since the last call. A file that it
---writes is its output, and is left out even if it was read.
---@param log file*
---@param watch Watch
---@return fun()
local function newListener(log, watch)
  local unread = ""
  return function()
    local reports, taken = unread .. log:read("a"), 1
    for kind, file, content, after in reports:gmatch("(.)([^\0]*)\0([^\0]*)\0()") do
      if kind == WRITTEN then
        watch:ignore(file)
      else
        watch:addSeen(file, kind == PRESENT and content)
      end
      taken = after
    end
    unread = reports:sub(taken)
  end
end

---@param line string
local function say(line) io.stderr:write(text.printable(line), "\n") end

---@param changed string[] Real paths.
---@return string
local function named(changed)
  local names = {}
  for index = 1, math.min(#changed, MOST_NAMED) do
    names[index] = mounts.virtualPath(changed[index]) or changed[index]
  end
  return table.concat(names, ", ") .. (#changed > MOST_NAMED and (" and %d more"):format(#changed - MOST_NAMED) or "")
end

---Runs the script once. A change to what it has used so far cuts the run short.
---@param script string
---@param run fun()
---@param watch Watch
local function runOnce(script, run, watch)
  local name = os.tmpname()
  local writer <close> = assert(io.open(name, "ab"))
  local reader <close> = assert(io.open(name, "rb"))
  os.remove(name)
  local child = assert(processes.start(function()
    local succeeded, cause = xpcall(function()
      reportUses(writer, script)
      run()
    end, terminal.withTraceback)
    terminal.clearProgress()
    if not succeeded then
      terminal.error(tostring(cause))
      error(cause)
    end
  end))

  local listen, how, code = newListener(reader, watch), nil, nil
  while not how do
    stamps.sleep(POLL_MILLISECONDS)
    how, code = processes.outcome(child)
    watch:look()
    listen() -- after the look, so that a write of the run's own is known for what it is
    if not how and (interrupts.requested() or next(watch.changed)) then
      return processes.stop(child)
    end
  end
  if not interrupts.requested() then
    local ending = how == "signal" and ("killed by signal %d"):format(code) or code ~= 0 and "failed" or "done"
    say(ending .. "; waiting for a change, or Ctrl-C")
  end
end

---Returns at Ctrl-C.
---@param script string A real path.
---@param run fun() Opens the project and runs the script.
return function(script, run)
  watching.loop(function(watch, changed)
    if changed then
      say(named(changed) .. " changed; running again")
    end
    runOnce(script, run, watch)
  end)
end
