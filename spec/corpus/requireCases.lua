-- A busted helper that fails a run in which no case ran.

local busted = require("busted")

local cases = 0

busted.subscribe({ "test", "end" }, function(_, _, status)
  cases = cases + (status == "pending" and 0 or 1)
  return nil, true
end)

busted.subscribe({ "exit" }, function()
  if cases == 0 then
    io.stderr:write("no corpus spec found a file in ", tostring(os.getenv("CORPUS")), "\n")
    os.exit(1, true)
  end
  return nil, true
end)
