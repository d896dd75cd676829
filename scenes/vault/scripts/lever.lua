-- Emits "pulled", once, when someone within `reach` pulls it.

local pulled = false

function pull(user)
  if not pulled and user.worldPosition:distance(self.worldPosition) <= parameters.reach then
    pulled = true
    assert(self:find("Arm")).rotation = { 35, 0, 0 }
    signal.emit(self, "pulled")
  end
end
