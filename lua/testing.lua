-- Runs busted inside the host.

local script = require("@tools::cli.script")

local testing = {}

---Busted forgets, after each spec file, the modules and globals that came to be during it. The
---host's modules hold the layers, so they must be there before it starts.
local function loadHostModules()
  for name in pairs(package.preload) do
    if name:find("^@builtin::") or name:find("^@native::") then
      require(name)
    end
  end
  for name, module in pairs(require("@builtin::api").sources) do
    rawset(_G, name, package.preload[module] and require(module))
  end
end

---@param args table
---@return integer? status
function testing.run(args)
  script.findProjectModules()
  loadHostModules()
  _G.arg = { [0] = "diorama test", [-1] = args.program, table.unpack(args.rest) }
  require("busted.runner")({ standalone = false })
end

return testing
