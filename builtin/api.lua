-- The public modules by name.

local SHARED = "@builtin::assetTypes.scene.shared."

local api = {}

api.sources = {
  asset = "@builtin::scene.asset",
  attribute = "@builtin::scene.attribute",
  component = "@builtin::scene.component",
  entity = "@builtin::scene.entity",
  json = "@builtin::json",
  layers = "@builtin::scene.layers",
  lights = "@builtin::scene.lights",
  loader = SHARED .. "loader",
  prefab = "@builtin::scene.prefab",
  quat = "@builtin::math.quat",
  resource = "@builtin::scene.resource",
  saver = SHARED .. "saver",
  signal = "@builtin::scene.signal",
  vec3 = "@builtin::math.vec3",
  vfs = "@builtin::vfs",
  world = "@builtin::world",
}

---Loads the public modules into `target`. As plain fields, they outlast any metatable that a script
---gives `_G`.
---@param target table
---@return table target
function api.load(target)
  for name, source in pairs(api.sources) do
    rawset(target, name, (require(source)))
  end
  return target
end

---Makes `target` load each public module when it is first used, which keeps start-up short.
---@param target table
---@return table target
function api.install(target)
  return setmetatable(target, {
    __index = function(_, name)
      local module = api.sources[name] and require(api.sources[name])
      if module then
        rawset(target, name, module)
      end
      return module
    end,
  })
end

return api
