-- Walks at `speed` to the point in its attribute "goal", which a game's input would set.

local entrance = self.position

function update(dt)
  local goal = attribute.get(self, "goal")
  if goal then
    local way, stride = vec3(goal) - self.position, parameters.speed * dt
    if way:length() <= stride then
      self.position = goal
      attribute.remove(self, "goal")
    else
      self.position = self.position + way:normalized() * stride
    end
  end
end

function sendBack()
  self.position = entrance
  attribute.remove(self, "goal")
  attribute.set(self, "caught", (attribute.get(self, "caught") or 0) + 1)
end
