-- Raises its bars by `height` in `seconds`, once `open` has been called.

local raised

function open() raised = raised or 0 end

function update(dt)
  if raised and raised < 1 then
    raised = math.min(raised + dt / parameters.seconds, 1)
    assert(self:find("Bars")).position = { 0, raised * parameters.height, 0 }
    attribute.set(self, "open", raised == 1)
  end
end
