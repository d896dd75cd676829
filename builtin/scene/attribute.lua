-- `attribute`: an entity's bag of keys and values.

local misuse = require("@builtin::support.misuse")
local native = require("@native::entity")

require("@builtin::scene.entity") -- gives handles their methods

local attribute = { set = native.setAttribute }

---@param e Entity
---@param key string
---@return any
function attribute.get(e, key) return native.getLive(e, "attributes", key) end

---@param e Entity
---@param key string
---@return boolean existed
function attribute.remove(e, key)
  local existed = native.has(e, "attributes", key)
  if existed then
    native.put(e, nil, "attributes", key)
  end
  return existed
end

---@param e Entity
---@return string[]
function attribute.list(e) return native.keys(e, "attributes") end

return misuse.strict("attribute", attribute)
