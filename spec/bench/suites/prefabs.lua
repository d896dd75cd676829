-- Instances of a ten-entity prefab, a tenth of them overridden, against the same entities written flat.

local workloads = require("spec.bench.workloads")

local trials = {}

local function roots()
  return require("@native::entity").children(require("@builtin::scene.layerStates").active.world:root())
end

-- Changes a child's place and a component's field in every tenth block.
local function editTenth(roughness)
  local all = roots()
  for index = 1, #all, 10 do
    local child = all[index]:children()[3]
    child.position = child.position + { 1, 0, 0 }
    component.set(child, "Material", { roughness = roughness })
  end
end

local function place(index) return { index % 100 * 25.5, 0, index // 100 * 25.5 } end

function trials.prepare(meter, count)
  workloads.city(10)
  saver.save("/prefabs/block.json", { overwrite = true })
  local block = roots()[1]
  for index = 2, count do
    entity.duplicate(block).position = place(index)
  end
  editTenth(0.125)
  saver.save("flat", { overwrite = true })

  layers.active:clear()
  meter.time("instantiate", function()
    for index = 1, count do
      prefab.instantiate("block", { position = place(index) })
    end
  end)
  editTenth(0.125)
  saver.save("instances", { overwrite = true })
end

local function timedSave(meter, name, scene)
  collectgarbage()
  local _, report = meter.time(name, saver.save, scene)
  assert(report.changed)
end

function trials.level(meter, scene)
  meter.time("load", loader.load, scene)
  local first = roots()[1]
  first.position = first.position + { 1, 0, 0 }
  timedSave(meter, "save", scene)
  editTenth(math.random())
  timedSave(meter, "saveEdited", scene)
end

function trials.apply(meter)
  loader.load("instances")
  component.set(roots()[2]:children()[1], "Material", { roughness = math.random() })
  meter.time("apply", prefab.apply, roots()[2])
end

local ROWS = { { "load", "load" }, { "save", "save after a load" }, { "saveEdited", "save after edits" } }

local function run(bench)
  local operations = {}
  bench.table("Prefab instances against the same entities flat", "entities", "what", "ms", "flat", "instances / flat")
  for _, entities in ipairs(bench.sizes(10000, 100000)) do
    local built = bench.once({ "prepare", entities // 10 })
    local ours, flat = bench.measure({ "level", "instances" }, { "level", "flat" })
    for _, row in ipairs(ROWS) do
      local figure, target = row[1], entities >= 100000 and { most = 1 } or nil
      bench.row(entities, row[2], ours[figure], flat[figure], bench.ratio(ours[figure] / flat[figure], target))
    end
    table.insert(operations, { entities // 10, built.instantiate, bench.measure({ "apply" }).apply })
  end
  bench.table("Making and updating instances", "instances", "instantiate all, ms", "apply to all, ms")
  for _, row in ipairs(operations) do
    bench.row(table.unpack(row))
  end
end

return { trials = trials, run = run }
