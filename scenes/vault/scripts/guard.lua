-- Walks its `route` at `speed`, and emits "spotted" while the player is ahead of it and within `sight`.

local stop = 1

local function walk(dt)
  local goal = vec3(parameters.route[stop])
  local way, stride = goal - self.position, parameters.speed * dt
  if way:length() <= stride then
    self.position, stop = goal, stop % #parameters.route + 1
  else
    self.position, self.rotation = self.position + way:normalized() * stride, quat.lookRotation(way)
  end
end

local function sees(e)
  local way = e.worldPosition - self.worldPosition
  return way:length() <= parameters.sight and way:dot(self.worldRotation * vec3(0, 0, -1)) > 0
end

function update(dt)
  if parameters.route[1] then
    walk(dt)
  end
  local player = entity.byId("@player")
  if player and sees(player) then
    signal.emit(self, "spotted")
  end
end
