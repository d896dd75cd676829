-- Reads a Godot or Reckfell file into its sections, with references to resources in Diorama's form.

local data = require("@tools::import.data")
local projects = require("@tools::import.godot.projects")
local syntax = require("@tools::import.godot.syntax")
local tables = require("@builtin::support.tables")

local files = {}

local HEADERS = {
  gd_scene = { engine = "godot", node = "node" },
  gd_resource = { engine = "godot" },
  reckfell_tree = { engine = "reckfell", node = "entity" },
  reckfell_resource = { engine = "reckfell" },
}
local FORMATS = { [2] = true, [3] = true, [4] = true }
local SECTIONS_PER_PROGRESS = 1000

---@class GodotResource
---@field type string
---@field properties table<string, any>
---@field file GodotFile

---@class GodotFile
---@field source ImportSource
---@field project GodotProject
---@field engine string The namespace of its types.
---@field legacy boolean Of Godot 3, whose defaults differ.
---@field viewport number[]
---@field uid string
---@field nodeTag string? Only a scene has one.
---@field nodes GodotSection[]
---@field connections GodotSection[]
---@field resources table<string, GodotResource> By escaped id.
---@field main GodotResource? Of a resource file.
---@field external table<string, table> By escaped id.
---@field carried table All else that the file says.
---@field tree GodotTree?

---What each reference leads to.
---@type table<table, { target: ImportSource?, isText: boolean?, file: GodotFile, name: string? }>
local links = setmetatable({}, { __mode = "k" })

---@param name string|number Of a property or the like.
---@return string
function files.key(name) return data.key(data.name(tostring(name))) end

---@param properties table<string, any>
---@return table<string, any>
function files.escaped(properties)
  local object = {}
  for name, value in pairs(properties) do
    object[files.key(name)] = type(value) == "string" and data.text(value) or value
  end
  return object
end

---An attribute that a heading must have.
---@param file GodotFile
---@param section GodotSection
---@param name string
---@return string
function files.required(file, section, name)
  local value = section.attributes[name]
  if type(value) ~= "string" and type(value) ~= "number" then
    file.source:fail(section.place, '[%s] needs %s="..."', section.tag, name)
  end
  return tostring(value)
end

---A reference to the file at a path. Text scenes and resources join the import.
---@param file GodotFile
---@param path string
---@param uid any
---@param place integer
---@return table
function files.refer(file, path, uid, place)
  local source = file.source
  uid = type(uid) == "string" and uid:find("^uid://%w+$") and uid or nil
  local target = projects.resolve(file.project, source, path, uid)
  if not target then
    target = assert(source:neighbour("/outside/" .. path:gsub("[^%w_.-]+", "_") .. "_", file.project.root))
    source:warn(place, "%s is not in the project; the reference leads to %s", path, target.name)
  end
  local reference
  if target.format ~= source.format then
    reference = target:asFile(uid)
  elseif target:exists() then
    target:include()
    reference = target:asImported(projects.uidOf(target))
  else
    source:warn(place, "%s does not exist; the reference is kept", path)
    reference = target:asImported(uid)
  end
  links[reference] = { target = target, isText = target.format == source.format, file = file }
  return reference
end

---@param file GodotFile
---@param firstUses table<string, integer> Gets where each sub-resource is first referred to.
---@return GodotLinker
local function linkerOf(file, firstUses)
  return function(kind, arguments, place)
    local first, second = arguments[1], arguments[2]
    if type(first) ~= "string" and type(first) ~= "number" then
      file.source:fail(place, "%s(...) needs %s", kind, kind == "Resource" and "a path" or "an id")
    elseif kind == "Resource" then
      local uidFirst = type(second) == "string" and tostring(first):find("^uid://")
      return files.refer(file, tostring(uidFirst and second or first), uidFirst and first or second, place)
    end
    local name = files.key(first)
    if kind == "ExtResource" then
      local external = file.external[name]
      return external and external.file or file.source:fail(place, 'no [ext_resource] above has the id "%s"', first)
    end
    firstUses[name] = firstUses[name] or place
    local reference = data.tagged(file.nodeTag and "resource" or "subresource", name)
    links[reference] = { file = file, name = name }
    return reference
  end
end

---@param file GodotFile
---@param header GodotSection
local function readHeader(file, header)
  local dialect, format, source = HEADERS[header.tag], header.attributes.format or 3, file.source
  if not dialect then
    source:fail(header.place, "expected one of [%s]", table.concat(tables.sortedKeys(HEADERS), "], ["))
  elseif not FORMATS[format] then
    source:fail(
      header.place,
      "formats 2 to 4 can be imported, and this is format %s",
      type(format) == "table" and "?" or format
    )
  end
  file.engine, file.nodeTag, file.legacy = dialect.engine, dialect.node, format == 2
  file.viewport = projects.viewport(file.project, file.legacy)
  file.main = not dialect.node and { type = files.required(file, header, "type"), properties = {}, file = file } or nil
  file.carried = files.escaped(header.attributes)
  file.carried.load_steps, file.carried.type = nil, dialect.node and file.carried.type
  if file.carried.uid == file.uid then
    file.carried.uid = nil
  elseif file.carried.uid then
    source:warn(header.place, "its uid is not valid, or another file has it too; this file gets a new one")
  end
end

---@param file GodotFile
---@param section GodotSection
---@param defined table<string, any>
---@return string
local function freshId(file, section, defined)
  local id = files.key(files.required(file, section, "id"))
  if defined[id] then
    file.source:warn(section.place, 'the id "%s" stands twice; as in the engine, this later one counts', id)
  end
  return id
end

---@param file GodotFile
---@param section GodotSection
local function readSection(file, section)
  local tag, bare = section.tag, next(section.properties) == nil
  if tag == file.nodeTag then
    table.insert(file.nodes, section)
  elseif tag == "sub_resource" then
    file.resources[freshId(file, section, file.resources)] =
      { type = files.required(file, section, "type"), properties = section.properties, file = file }
  elseif tag == "ext_resource" and bare then
    local external, uid = files.escaped(section.attributes), section.attributes.uid
    local path = section.attributes.path == nil and type(uid) == "string" and uid
    external.file = files.refer(file, path or files.required(file, section, "path"), uid, section.place)
    external.id, external.uid = nil, external.uid ~= external.file.uid and external.uid or nil
    file.external[freshId(file, section, file.external)] = external
  elseif tag == "connection" and bare and file.nodeTag then
    table.insert(file.connections, section)
  elseif tag == "resource" and file.main then
    file.main.properties = tables.merged(file.main.properties, section.properties)
  elseif tag == "editable" and bare then
    file.carried.editable = file.carried.editable or {}
    table.insert(file.carried.editable, data.text(files.required(file, section, "path")))
  else
    file.source:warn(section.place, "this [%s] section has no known meaning here; it is carried as data", tag)
    file.carried.sections = file.carried.sections or {}
    local attributes, properties = files.escaped(section.attributes), files.escaped(section.properties)
    table.insert(file.carried.sections, { tag = tag, attributes = attributes, properties = properties })
  end
end

---@param source ImportSource
---@return GodotFile
local function read(source)
  local file = { source = source, uid = projects.uidOf(source), project = projects.of(source) }
  file.nodes, file.connections, file.resources, file.external = {}, {}, {}, {}
  local firstUses, size, count = {}, #source:text(), 0
  readHeader(file, syntax.header(source))
  for section in syntax.sections(source, linkerOf(file, firstUses)) do
    count = count + 1
    if count > 1 then
      readSection(file, section)
    elseif next(section.properties) then
      source:fail(section.place, "[%s] cannot have properties; a heading is missing below it", section.tag)
    end
    if count % SECTIONS_PER_PROGRESS == 0 then
      source:progress(section.place / size / 2)
    end
  end
  for _, name in ipairs(tables.sortedKeys(firstUses)) do
    if not file.resources[name] then
      source:fail(firstUses[name], 'no [sub_resource] has the id "%s"', name)
    end
  end
  file.carried.external = tables.unlessEmpty(file.external)
  return file
end

---@type table<ImportSource, { file: GodotFile?, cause: any, used: boolean? }>
local outcomes = setmetatable({}, { __mode = "k" })

---@param source ImportSource
---@return { file: GodotFile?, cause: any, used: boolean? }
local function outcomeOf(source)
  if not outcomes[source] then
    local readable, outcome = pcall(read, source)
    outcomes[source] = readable and { file = outcome } or { cause = outcome }
    source:release()
  end
  return outcomes[source]
end

---@param source ImportSource
---@return GodotFile
function files.open(source)
  local outcome = outcomeOf(source)
  return outcome.file or error(outcome.cause, 0)
end

---Lets go of a file, unless another has needed it.
---@param source ImportSource
function files.close(source) outcomes[source] = outcomes[source].used and outcomes[source] or nil end

---The file that a reference leads to, if it is a text scene or resource that can be read.
---@param reference any
---@return GodotFile?
function files.behind(reference)
  local target = links[reference] and links[reference].isText and links[reference].target
  if not target then
    return nil
  end
  local outcome = outcomeOf(target)
  outcome.used = true
  return outcome.file
end

---The real path of the file that a reference leads to.
---@param reference any
---@return string?
function files.pathOf(reference)
  local target = links[reference] and links[reference].target
  return target and target.file
end

---The resource that a value refers to, in whichever file it is.
---@param reference any
---@return GodotResource?
function files.resource(reference)
  local link = links[reference]
  if link and link.target then
    local file = files.behind(reference)
    return file and file.main
  end
  return link and link.file.resources[link.name]
end

return files
