-- A reload of one changed field, against a load of the same file; and a poll that finds nothing.

local workloads = require("spec.bench.workloads")

local SCENE, PREFAB, POLLS = "/scenes/level/scene.json", "/prefabs/block.json", 10000

local trials = {}

local builders = { city = workloads.city, siblings = workloads.siblings }

-- Instances of one block of the city.
function builders.prefabs(count)
  workloads.city(10)
  saver.save(PREFAB, { overwrite = true })
  layers.active:clear()
  for number = 1, count // 10 do
    prefab.instantiate("block", { position = { number, 0, 0 } })
  end
end

function trials.prepare(_, workload, count)
  builders[workload](count)
  saver.save("level", { overwrite = true })
end

local function changeOneField(path)
  local text = vfs.read(path)
  local _, last = text:find('"scale": [', #text // 2, true)
  vfs.write(path, text:sub(1, last) .. (text:sub(last + 1, last + 1) == "1" and "2" or "1") .. text:sub(last + 2))
end

function trials.reload(meter, state)
  meter.time("load", loader.load, "level")
  if state == "edited" then
    require("@builtin::scene.layerStates").active.world:at(1).name = "Unsaved"
  elseif state == "playing" then
    world.play()
  end
  changeOneField(state == "prefab" and PREFAB or SCENE)
  collectgarbage()
  assert(#meter.time("reload", world.reload).files == 1)
end

function trials.poll(meter)
  local poll, stamps = require("@builtin::world.reloading").poll, require("@native::stamps")
  loader.load("level")
  while not select(2, stamps.of("." .. SCENE)) do
    stamps.sleep(10)
  end
  poll()
  meter.time("polls", function()
    for _ = 1, POLLS do
      assert(not poll())
    end
  end)
end

local function run(bench)
  local cases = {
    { "saved", "one field" },
    { "edited", "one field, beside an unsaved edit" },
    { "playing", "one field, during play" },
    { "prefab", "one field of the prefab", only = "prefabs" },
  }
  local polls = {}
  bench.table("A reload against a load", "workload", "entities", "change", "reload ms", "load ms", "reload / load")
  for _, workload in ipairs({ "city", "siblings", "prefabs" }) do
    for _, count in ipairs(bench.sizes(10000, 100000)) do
      bench.once({ "prepare", workload, count })
      for _, case in ipairs(cases) do
        if (case.only or workload) == workload then
          local figures = bench.measure({ "reload", case[1] })
          local target = workload == "city" and count == 100000 and { most = 1.5 } or nil
          bench.row(
            workload,
            count,
            case[2],
            figures.reload,
            figures.load,
            bench.ratio(figures.reload / figures.load, target)
          )
        end
      end
      table.insert(polls, { workload, count, bench.measure({ "poll" }).polls * 1000 / POLLS })
    end
  end
  bench.table("A poll that finds nothing", "workload", "entities", "microseconds")
  for _, row in ipairs(polls) do
    bench.row(table.unpack(row))
  end
end

return { trials = trials, run = run }
