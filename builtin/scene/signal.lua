-- `signal`: an entity announces something, and those connected to it act.

local connections = require("@builtin::assetTypes.scene.shared.connections")
local entity = require("@builtin::scene.entity")
local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")
local noteLists = require("@native::note_lists")
local notices = require("@builtin::support.notices")
local ownership = require("@builtin::assetTypes.scene.shared.prefabs.ownership")

local signal = {}

-- A world holds only values, so a connected function is noted there by a token. Undo and the end of
-- play then treat it as any other connection.
local functions, tokens = {}, {}

---@param callback function
---@return string
local function tokenOf(callback)
  if not tokens[callback] then
    tokens[callback] = ("%p:%d"):format(callback, os.time()) -- so that one from a debug file matches none
    functions[tokens[callback]] = callback
  end
  return tokens[callback]
end

---@param from Entity
---@param name string
---@param to Entity|function
---@param method string?
---@param caller string
---@return ConnectionNote note Where such a connection is kept.
---@return table connection
local function described(from, name, to, method, caller)
  native.flags(from) -- raises unless it is a live entity
  misuse.expect(name, "string", caller .. ": the signal's name")
  if type(to) == "function" then
    return "listeners", { signal = name, token = tokenOf(to) }
  end
  native.flags(to)
  misuse.expect(method, "string", caller .. ": the method's name")
  if native.worldOf(to) ~= native.worldOf(from) then
    misuse.fail("%s: %s and %s are in different layers", caller, from, to)
  end
  return "connections", { signal = name, to = { ["$entity"] = to.id }, method = method }
end

---@param from Entity
---@param name string
---@param to Entity|function
---@param method string?
---@return boolean made False if it was there already.
function signal.connect(from, name, to, method)
  local note, connection = described(from, name, to, method, "signal.connect")
  if noteLists.position(from, note, connection) or noteLists.position(from, "inherited", connection) then
    return false
  end
  connections.append(from, note, { connection })
  return true
end

---@param from Entity
---@param name string
---@param to Entity|function
---@param method string?
---@return boolean existed
function signal.disconnect(from, name, to, method)
  local note, connection = described(from, name, to, method, "signal.disconnect")
  local position = noteLists.position(from, note, connection)
  if position then
    noteLists.splice(from, note, position)
  elseif noteLists.position(from, "inherited", connection) then
    local form = '%s: this connection of "%s" belongs to a prefab; edit the prefab, or prefab.unpack the instance, %s'
    misuse.fail(form, from, name, (ownership.instanceOf(from)))
  end
  return position ~= nil
end

---@param from Entity
---@param name string?
---@return SignalConnection[]
function signal.list(from, name)
  local world, found = native.worldOf(from), {}
  for _, note in ipairs({ "inherited", "connections", "listeners" }) do
    for _, connection in ipairs(noteLists.matching(from, note, { signal = name })) do
      local to = connection.to and world:byId(connection.to["$entity"]) or functions[connection.token]
      if to then
        table.insert(found, { signal = connection.signal, to = to, method = connection.method })
      end
    end
  end
  return found
end

---Those connected when it starts are called, unless an earlier one has destroyed them.
---@param from Entity
---@param name string
---@param ... any
function signal.emit(from, name, ...)
  misuse.expect(name, "string", "signal.emit: the signal's name")
  for _, connection in ipairs(signal.list(from, name)) do
    local to, method = connection.to, connection.method --[[@as string]]
    if type(to) == "function" then
      to(...)
    elseif native.exists(to) then
      if method == "destroy" then
        entity.destroy(to)
      elseif not (connections.deliver and connections.deliver(to, method, ...)) then
        notices.warn({ ('"%s" did not reach %s: a Script\'s method "%s" runs only in play'):format(name, to, method) })
      end
    end
  end
end

return misuse.strict("signal", signal)
