-- Runs the suites of spec/bench/suites/. A suite returns:
--
--   trials   functions `(meter, ...)` by name. Each call is a fresh process (see trial.lua) whose
--            project is the suite's own RAM-backed folder.
--   run      `function(bench)`, which measures trials and prints tables.
--
-- A trial may run in stock Lua, so a suite requires the host's modules only inside functions.

local lfs = require("@native::folders")
local project = require("spec.support.project")
local tables = require("@builtin::support.tables")

local harness = {}

local quote = project.quote

local function words(variable)
  local found = {}
  for word in (os.getenv(variable) or ""):gmatch("%S+") do
    found[#found + 1] = math.tointeger(tonumber(word)) or word
  end
  return found[1] and found
end

local function output(command)
  local pipe = assert(io.popen(command))
  local text = pipe:read("a")
  assert(pipe:close(), "this failed: " .. command)
  return text
end

local function median(samples)
  table.sort(samples)
  return (samples[(#samples + 1) // 2] + samples[#samples // 2 + 1]) / 2
end

local function newBench(suite, folder)
  local bench = { folder = folder, median = median, runs = (words("RUNS") or { 5 })[1] }
  local setup = ('cd %s && export PATH=%s:"$PATH" LUA_PATH=%s && '):format(
    quote(folder),
    quote(project.executable:match("^(.*)/")),
    quote(project.source .. "/?.lua;;")
  )

  -- The sizes that were asked for, or else these.
  function bench.sizes(...) return words("SIZES") or { ... } end

  -- Runs a shell command in the folder, with `diorama` on the PATH, and returns its output.
  function bench.shell(command) return output(setup .. command) end

  -- Runs one contender once, and returns its figures. A contender is { "trial", arguments... },
  -- with `stock = true` to run under lua5.4; or { command = "shell text" }, whose figure is `ms`,
  -- the CPU time of all its processes. `before` is shell text that runs first, untimed.
  function bench.once(contender)
    bench.shell(contender.before or ":")
    if contender.command then
      local timed = ("TIMEFORMAT='%%3U %%3S'; { time { { %s\n} >/dev/null 2>&3; }; } 3>&2 2>&1"):format(
        contender.command
      )
      local user, system = bench.shell("LC_ALL=C bash -c " .. quote(timed)):match("(%S+) (%S+)")
      return { ms = (user + system) * 1000 }
    end
    local arguments = { ("%q"):format(suite) }
    for _, argument in ipairs(contender) do
      arguments[#arguments + 1] = ("%q"):format(argument)
    end
    local code = ('require("spec.bench.trial")(%s)'):format(table.concat(arguments, ", "))
    local figures = {}
    for name, figure in
      bench.shell((contender.stock and "lua5.4" or "diorama") .. " -e " .. quote(code)):gmatch("figure (%S+) (%S+)")
    do
      figures[name] = tonumber(figure)
    end
    return figures
  end

  -- Runs the contenders in turn, several times over, and returns the medians of each one's figures.
  function bench.measure(...)
    local contenders, samples = { ... }, {}
    for _ = 1, bench.runs do
      for index, contender in ipairs(contenders) do
        samples[index] = samples[index] or {}
        for name, figure in pairs(bench.once(contender)) do
          samples[index][name] = tables.appended(samples[index][name] or {}, figure)
        end
      end
    end
    for _, figures in ipairs(samples) do
      for name, list in pairs(figures) do
        figures[name] = median(list)
      end
    end
    return table.unpack(samples)
  end

  -- Prints one row of a Markdown table. Floats get three significant digits.
  function bench.row(...)
    local cells = { ... }
    for index, cell in ipairs(cells) do
      if math.type(cell) == "float" then
        cells[index] = (cell >= 99.5 and "%.0f" or cell >= 9.95 and "%.1f" or "%.2f"):format(cell)
      end
    end
    print("| " .. table.concat(cells, " | ") .. " |")
    io.stdout:flush()
  end

  -- Starts a table.
  function bench.table(title, ...)
    print("\n" .. title .. "\n")
    bench.row(...)
    print(("|---"):rep(select("#", ...)) .. "|")
  end

  -- A ratio as a cell, marked if it misses the target: { least = 2 } or { most = 1.5 }.
  function bench.ratio(ratio, target)
    local missed = target and (ratio < (target.least or 0) or ratio > (target.most or math.huge))
    return ("%.2fx%s"):format(ratio, missed and " (MISSED)" or "")
  end

  return bench
end

function harness.main()
  local suites = words("SUITES")
  if not suites then
    local found = {}
    for file in lfs.dir("spec/bench/suites") do
      found[file:match("^(.*)%.lua$") or 0] = true
    end
    found[0] = nil
    suites = tables.sortedKeys(found)
  end
  for _, suite in ipairs(suites) do
    local folder = output("mktemp -d /dev/shm/diorama-bench.XXXXXX"):match("[^\n]*")
    local _ <close> = setmetatable({}, { __close = function() os.execute("rm -rf " .. quote(folder)) end })
    require("spec.bench.suites." .. suite).run(newBench(suite, folder))
  end
end

return harness
