-- One trial, in a process of its own. It prints its figures, and always its peak memory as `peakMB`.

local meter = {}

function meter.record(name, figure) print(("\nfigure %s %.6f"):format(name, figure)) end

-- Records the CPU time of `action` in milliseconds, user and system, and returns what it returns.
function meter.time(name, action, ...)
  local start = os.clock()
  local function finish(...)
    meter.record(name, (os.clock() - start) * 1000)
    return ...
  end
  return finish(action(...))
end

-- "VmRSS" for the resident memory now, "VmHWM" for its peak.
function meter.megabytes(field)
  local status <close> = assert(io.open("/proc/self/status"))
  return status:read("a"):match(field .. ":%s*(%d+)") / 1024
end

return function(suite, trial, ...)
  require("spec.bench.suites." .. suite).trials[trial](meter, ...)
  meter.record("peakMB", meter.megabytes("VmHWM"))
  os.exit(0)
end
