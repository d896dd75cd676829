-- A scratch project for each spec, and ways to look at what it saved.

local layerStates = require("@builtin::scene.layerStates")
local lfs = require("@native::folders")
local notices = require("@builtin::support.notices")
local registries = require("@builtin::assetTypes.scene.shared.definitions.registries")
local system = require("@native::system")
local tables = require("@builtin::support.tables")

local project = { executable = system.executable(), source = lfs.currentdir() }

function project.quote(word) return "'" .. word:gsub("'", "'\\''") .. "'" end

-- Call inside a describe. Each spec then starts with an empty project folder mounted at "/", one
-- empty layer and the built-in definitions. Warnings collect in project.warnings.
function project.eachSpec(before_each, after_each)
  local definitions, listener
  before_each(function()
    project.folder = os.tmpname()
    assert(os.remove(project.folder) and lfs.mkdir(project.folder))
    vfs.mount("/", project.folder)
    for name in pairs(layerStates.byName) do
      layerStates.byName[name] = nil
    end
    layerStates.active = layerStates.create("main")
    definitions, listener = tables.merged(registries.project.definitions), notices.listener.warning
    project.warnings = {}
    notices.listener.warning = function(message) table.insert(project.warnings, message) end
  end)
  after_each(function()
    for name in pairs(registries.project.definitions) do
      registries.project.definitions[name] = definitions[name]
    end
    registries.revision = registries.revision + 1
    notices.listener.warning = listener
    vfs.mount("/", project.source)
    os.execute("rm -rf " .. project.quote(project.folder))
  end)
end

-- Keeps a command away from the user's own files and git settings.
local ENVIRONMENT = table.concat({
  'XDG_DATA_HOME="$PWD/.data" XDG_STATE_HOME="$PWD/.state"',
  "GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1",
  "GIT_AUTHOR_NAME=Spec GIT_AUTHOR_EMAIL=spec@example.com GIT_COMMITTER_NAME=Spec GIT_COMMITTER_EMAIL=spec@example.com",
}, " ")

-- Runs a shell command in the project folder, with `diorama` on the PATH.
-- Returns { status = integer, out = string, err = string }.
function project.shell(command, input)
  local inPath, errPath = os.tmpname(), os.tmpname()
  local stdin = assert(io.open(inPath, "wb"))
  assert(stdin:write(input or ""))
  assert(stdin:close())
  local setup = ('cd %s && export PATH=%s:"$PATH" %s'):format(
    project.quote(project.folder),
    project.quote(project.executable:match("^(.*)/")),
    ENVIRONMENT
  )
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

return project
