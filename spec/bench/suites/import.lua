-- `diorama import`: its time grows in step with the size of the source.
--
-- Each file of spec/bench/imports/ gives, by the name of a workload, a function from a count of
-- entities to source files by path.

local function workloads()
  local all, bench = {}, assert(package.searchpath("spec.bench.harness", package.path)):match("^.*/")
  for file in require("@native::folders").dir(bench .. "imports") do
    for name, make in pairs(file:find("%.lua$") and require("spec.bench.imports." .. file:sub(1, -5)) or {}) do
      all[name] = make
    end
  end
  return all
end

local trials = {}

function trials.prepare(meter, workload, count)
  local bytes = 0
  for path, content in pairs(workloads()[workload](count)) do
    vfs.write("/source/" .. path, content)
    bytes = bytes + #content
  end
  meter.record("megabytes", bytes / 1e6)
end

function trials.import(meter) meter.time("ms", require("@tools::import").run, "source", "/out", { onError = error }) end

local function run(bench)
  bench.table("Importing", "source", "entities", "MB", "CPU ms", "peak MB", "time per MB, to the size before")
  for _, workload in ipairs(require("@builtin::support.tables").sortedKeys(workloads())) do
    local previous
    for _, count in ipairs(bench.sizes(1000, 10000, 100000)) do
      local megabytes = bench.once({ "prepare", workload, count, before = "rm -rf source" }).megabytes
      local figures = bench.measure({ "import", before = "rm -rf out" })
      local cost = figures.ms / megabytes
      local growth = previous and bench.ratio(cost / previous, { most = 1.5 }) or ""
      bench.row(workload, count, megabytes, figures.ms, figures.peakMB, growth)
      previous = cost
    end
  end
end

return { trials = trials, run = run }
