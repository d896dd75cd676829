-- The reader has given each pasted copy a new id already, so writing the document mends it.

---@type CheckRule
return {
  fixes = {
    duplicate = function(scene, problem)
      local copy = assert(scene.world:at(problem.path[2] --[[@as integer]]))
      return ('gave the copy the new id "%s"'):format(copy.id)
    end,
  },
}
