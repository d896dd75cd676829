-- Saving, loading and building, against lua-cjson and plain Lua tables.

local workloads = require("spec.bench.workloads")

local FILE = "scenes/level/scene.json"

local trials = {}

function trials.prepare(_, workload, count)
  workloads[workload](count)
  saver.save("level", { overwrite = true })
end

function trials.ours(meter)
  local before = meter.megabytes("VmRSS")
  meter.time("load", loader.load, "level")
  collectgarbage()
  meter.record("heldMB", meter.megabytes("VmRSS") - before)
  local edited = require("@builtin::scene.layerStates").active.world:at(1)
  edited.position = edited.position + { 1, 0, 0 }
  collectgarbage()
  local _, report = meter.time("save", saver.save, "level")
  assert(report.changed)
end

function trials.peer(meter)
  local cjson = require("cjson")
  local before = collectgarbage("count")
  local document = meter.time("load", function()
    local file <close> = assert(io.open(FILE, "rb"))
    local size = file:seek("end")
    file:seek("set")
    return cjson.decode(file:read(size)) -- one read of the known size is quicker than read("a")
  end)
  collectgarbage()
  meter.record("heldMB", (collectgarbage("count") - before) / 1024)
  meter.time("save", function()
    local file = assert(io.open("peer.json", "wb"))
    assert(file:write(cjson.encode(document)))
    assert(file:close())
  end)
end

function trials.build(meter, count, scripted)
  require("@native::world").setScript(scripted and "/level.lua" or nil)
  meter.time("build", workloads.city, count)
end

function trials.buildPlain(meter, count) meter.time("build", workloads.city, count, workloads.plainMaker()) end

local function compare(bench, workload, count, costs)
  bench.once({ "prepare", workload, count })
  local ours, peer = bench.measure({ "ours" }, { "peer", stock = true })
  local headline = workload == "city" and count == 100000
  costs[count] = { save = ours.save / count, load = ours.load / count }
  bench.row(
    workload,
    count,
    ours.save,
    peer.save,
    bench.ratio(peer.save / ours.save, { least = headline and 6 or 1 }),
    ours.load,
    peer.load,
    bench.ratio(peer.load / ours.load, { least = headline and 2 or 1 }),
    ("%.0f / %.0f"):format(ours.heldMB, peer.heldMB),
    ("%.0f / %.0f"):format(ours.peakMB, peer.peakMB)
  )
  return headline and ours.heldMB / peer.heldMB or nil
end

local function run(bench)
  local costs, memory = {}, nil
  local names = { "city", "prose", "terrain", "siblings" }
  local columns = { "save ms", "peer", "faster", "load ms", "peer", "faster", "held MB / peer", "peak MB / peer" }
  bench.table("Save and load against lua-cjson", "workload", "entities", table.unpack(columns))
  for _, workload in ipairs(names) do
    costs[workload] = {}
    for _, count in ipairs(bench.sizes(100, 10000, 100000, 1000000)) do
      memory = compare(bench, workload, count, costs[workload]) or memory
    end
  end

  if costs.city[100000] and costs.city[1000000] then
    bench.table("Cost for each entity at 1,000,000, against 100,000", "workload", "save", "load")
    for _, workload in ipairs(names) do
      local small, large, target = costs[workload][100000], costs[workload][1000000], { most = 1.5 }
      bench.row(workload, bench.ratio(large.save / small.save, target), bench.ratio(large.load / small.load, target))
    end
  end

  bench.table("The city at 100,000 entities, and start-up", "what", "ours", "peer", "ours / peer")
  local scripted, plain = bench.measure({ "build", 100000, true }, { "buildPlain", 100000, stock = true })
  bench.row("building, ms", scripted.build, plain.build, bench.ratio(scripted.build / plain.build, { most = 1 }))
  if memory then
    bench.row("memory held after a load", "", "", bench.ratio(memory, { most = 0.5 }))
  end
  local loop = "for _ in {1..200}; do %s -e ''; done"
  local ours, lua = bench.measure({ command = loop:format("diorama") }, { command = loop:format("lua5.4") })
  bench.row("`-e ''`, ms", ours.ms / 200, lua.ms / 200, bench.ratio(ours.ms / lua.ms, { most = 5 }))
end

return { trials = trials, run = run }
