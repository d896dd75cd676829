-- A scratch project for each spec, and ways to look at what it saved.

local isolation = require("@tools::testing.isolation")
local lfs = require("@native::folders")
local notices = require("@builtin::support.notices")
local system = require("@native::system")
local tables = require("@builtin::support.tables")

local project = { executable = system.executable(), source = lfs.currentdir() }

function project.quote(word) return "'" .. word:gsub("'", "'\\''") .. "'" end

-- Call inside a describe. Each spec then starts with an empty project folder mounted at "/", one
-- empty layer and the built-in definitions. Warnings collect in project.warnings.
function project.eachSpec(before_each, after_each)
  local restoreDefinitions, listener
  before_each(function()
    project.folder = os.tmpname()
    assert(os.remove(project.folder) and lfs.mkdir(project.folder))
    isolation.reset()
    vfs.mount("/", project.folder)
    restoreDefinitions, listener = isolation.keepDefinitions(), notices.listener.warning
    project.warnings = {}
    notices.listener.warning = function(message) table.insert(project.warnings, message) end
  end)
  after_each(function()
    isolation.reset()
    restoreDefinitions()
    notices.listener.warning = listener
    os.execute("rm -rf " .. project.quote(project.folder))
  end)
end

-- A command finds this build's program and libraries, and none of the user's files or git settings.
local ENVIRONMENT = ("BUILT=%s; export "):format(project.quote(project.executable:match("^(.*)/")))
  .. table.concat({
    'PATH="$BUILT:$PATH" PKG_CONFIG_PATH="$BUILT" LUA_CPATH="$BUILT/?.so;;"',
    'ASAN_OPTIONS="$ASAN_OPTIONS:verify_asan_link_order=0"', -- stock Lua may load a sanitized module
    'XDG_DATA_HOME="$PWD/.data" XDG_STATE_HOME="$PWD/.state"',
    "GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1",
    "GIT_AUTHOR_NAME=Spec GIT_AUTHOR_EMAIL=spec@example.com",
    "GIT_COMMITTER_NAME=Spec GIT_COMMITTER_EMAIL=spec@example.com",
  }, " ")

-- Runs a shell command in the project folder, with `diorama` on the PATH.
-- Returns { status = integer, out = string, err = string }.
function project.shell(command, input)
  local inPath, errPath = os.tmpname(), os.tmpname()
  local stdin = assert(io.open(inPath, "wb"))
  assert(stdin:write(input or ""))
  assert(stdin:close())
  local setup = ("cd %s || exit; %s"):format(project.quote(project.folder), ENVIRONMENT)
  local pipe = assert(io.popen(("%s && {\n%s\n} <%s 2>%s"):format(setup, command, inPath, errPath)))
  local out = pipe:read("a")
  local _, how, code = pipe:close()
  local stderr <close> = assert(io.open(errPath, "rb"))
  os.remove(inPath)
  os.remove(errPath)
  return { status = how == "signal" and 128 + code or code, out = out, err = stderr:read("a") }
end

-- Runs `diorama` with these arguments.
function project.diorama(...)
  local words = { "diorama" }
  for _, word in ipairs({ ... }) do
    words[#words + 1] = project.quote(word)
  end
  return project.shell(table.concat(words, " "))
end

-- The content of one of Diorama's own files.
function project.sourceFile(path)
  local file <close> = assert(io.open(project.source .. "/" .. path, "rb"))
  return file:read("a")
end

-- Saves the active layer, and returns the file's text.
function project.savedText(name) return vfs.read((saver.save(name))) end

-- Saves the active layer, and returns the decoded file.
function project.saved(name) return json.decode(project.savedText(name)) end

-- Writes a scene file from its keys other than "format" and "version".
function project.writeScene(path, document)
  return vfs.write(path, json.encode(tables.merged({ format = "scene", version = 6 }, document)))
end

-- The message that `action` raises.
function project.failure(action, ...)
  local succeeded, cause = pcall(action, ...)
  assert(not succeeded, "expected an error, but none was raised")
  return tostring(cause)
end

-- Asserts that `action` raises a message with `part` in it.
function project.refuses(part, action, ...)
  local message = project.failure(action, ...)
  if not message:find(part, 1, true) then
    error(("expected an error with\n  %s\nbut got\n  %s"):format(part, message), 2)
  end
end

-- The names of a list of entities or records, as "A B C".
function project.names(list)
  local names = {}
  for index, item in ipairs(list) do
    names[index] = item.name or "?"
  end
  return table.concat(names, " ")
end

return project
