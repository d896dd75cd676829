-- What a project's specs get from require("diorama.testing").

local isolation = require("@tools::testing.isolation")
local misuse = require("@builtin::support.misuse")
local script = require("@tools::cli.script")

local helpers = { reset = isolation.reset }

---@param file string
---@param ... string
function helpers.run(file, ...)
  misuse.expect(file, "string", "testing.run: the script")
  isolation.restartHost()
  script.runLevel(file, { ... })
end

return misuse.strict("testing", helpers)
