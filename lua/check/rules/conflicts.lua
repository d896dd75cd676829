-- A load reports unsettled conflicts too, but only of a file that can be prepared.

---@type CheckRule
return { read = require("@builtin::assetTypes.scene.shared.merging.conflicts").report }
