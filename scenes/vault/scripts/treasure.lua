-- Gives its `gold` to the player who comes near, once the gate that it lies `behind` is open.

function update()
  local player = entity.byId("@player")
  if
    player
    and attribute.get(parameters.behind, "open")
    and player.worldPosition:distance(self.worldPosition) < 1.5
  then
    attribute.set(player, "gold", attribute.get(player, "gold") + parameters.gold)
    entity.destroy(self)
  end
end
