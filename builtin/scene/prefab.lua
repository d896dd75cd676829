-- `prefab`: reusable parts, and how each instance differs from its prefab.

local misuse = require("@builtin::support.misuse")

require("@builtin::scene.entity") -- gives handles their methods

local prefab = { instantiate = require("@builtin::assetTypes.scene.shared.prefabs.instantiation") }

return misuse.strict("prefab", prefab)
