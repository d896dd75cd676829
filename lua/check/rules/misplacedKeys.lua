-- Keys that have no effect where they stand, or as they are spelled.

---@type CheckRule
return { read = require("@builtin::assetTypes.scene.shared.strayKeys").report }
