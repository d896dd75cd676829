-- Play and undo against a save of the same level, and what scripted entities cost.

local workloads = require("spec.bench.workloads")

local STEPS = 20

local SCRIPT = [[
  local heading = vec3(math.random(), 0, math.random())
  function update(dt) self.position = self.position + heading * (parameters.speed * dt) end
]]

local trials = {}

function trials.snapshots(meter, count)
  workloads.city(count)
  local e = assert(entity.find("entity_" .. count // 2))
  component.add(e, "Script", { source = SCRIPT, parameters = { speed = 2 } })
  saver.save("city", { overwrite = true })
  world.transaction(attribute.set, e, "loot", -1)
  collectgarbage()
  meter.time("save", saver.save)
  meter.time("play", world.play)
  meter.time("step", world.step)
  for number = 1, count, 1000 do
    assert(entity.find("entity_" .. number)).position = { 0, 0, 0 }
  end
  meter.time("changes", world.changes)
  meter.time("stop", world.stop)
  meter.time("transaction", world.transaction, attribute.set, e, "loot", -2)
  meter.time("undo", world.undo)
  world.play()
  for _, each in ipairs(entity.findAll()) do
    each.position = { 0, 0, 0 }
  end
  collectgarbage()
  meter.time("stopAll", world.stop)
end

function trials.scripts(meter, count)
  for _ = 1, count do
    entity.spawn("Walker", { components = { Script = { source = SCRIPT, parameters = { speed = 2 } } } })
  end
  local before = meter.megabytes("VmRSS")
  meter.time("play", world.play)
  meter.time("steps", function()
    for _ = 1, STEPS do
      assert(not world.step(1 / 60)[1])
    end
  end)
  meter.record("kilobytes", (meter.megabytes("VmRSS") - before) * 1024 / count)
  meter.time("stop", world.stop)
end

local TARGET = { most = 0.1 }

local function run(bench)
  for _, count in ipairs(bench.sizes(100000)) do
    local figures = bench.measure({ "snapshots", count })
    bench.table(("Play and undo in a city of %d entities, one with a script"):format(count), "call", "ms", "of a save")
    for _, row in ipairs({
      { "save", "saver.save" },
      { "play", "world.play", TARGET },
      { "step", "world.step" },
      { "changes", "world.changes, one in 1,000 moved" },
      { "stop", "world.stop, one in 1,000 moved", TARGET },
      { "stopAll", "world.stop, all moved" },
      { "transaction", "a transaction of one write", TARGET },
      { "undo", "world.undo of that", TARGET },
    }) do
      bench.row(row[2], figures[row[1]], bench.ratio(figures[row[1]] / figures.save, row[3]))
    end
  end
  bench.table("Entities with a script that moves them", "scripts", "play, ms", "a step, ms", "stop, ms", "KB each")
  for _, count in ipairs({ 100, 1000, 10000 }) do
    local figures = bench.measure({ "scripts", count })
    bench.row(count, figures.play, figures.steps / STEPS, figures.stop, figures.kilobytes)
  end
end

return { trials = trials, run = run }
