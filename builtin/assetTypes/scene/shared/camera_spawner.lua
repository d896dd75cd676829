-- Makes the primary camera from the scene's `camera` block.

local spawner = require("@builtin::assetTypes.scene.shared.spawner")

return spawner.new("camera", { name = "Camera", components = { Camera = {} } })
