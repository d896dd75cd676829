-- Makes the player from the scene's `player` block.

local spawner = require("@builtin::assetTypes.scene.shared.spawner")

return spawner.new("player", { name = "Player" })
