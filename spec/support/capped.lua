-- Runs Lua in a diorama of its own, which is ended if it takes too much memory or processor time.

local project = require("spec.support.project")

local sanitized

-- Returns what `code` printed, or "error: " and its message. The caps are wide: they catch work
-- that grows out of step with the input, and measure nothing.
return function(code, megabytes, seconds)
  if sanitized == nil then
    sanitized = project.shell("ASAN_OPTIONS=help=1 diorama --version").err:find("AddressSanitizer") ~= nil
  end
  -- ASan reserves terabytes of address space, so it has to hold the cap on memory itself.
  local caps = sanitized
      and ("export ASAN_OPTIONS=hard_rss_limit_mb=%d; ulimit -t %d"):format(megabytes * 4, seconds * 5)
    or ("ulimit -v %d; ulimit -t %d"):format(megabytes * 1024, seconds)
  local result = project.shell(("%s; diorama -e %s"):format(caps, project.quote(code)))
  assert(
    result.status <= 1 and not result.err:find("Sanitizer"),
    ("ended with %d: %s"):format(result.status, result.err)
  )
  return result.status == 0 and result.out or result.err
end
