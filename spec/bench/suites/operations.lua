-- What one call of the Lua API costs in a small world and in large ones.

local workloads = require("spec.bench.workloads")

local CALLS = 20000

-- Each gets the number of the call, and a random entity with its block, name, path and id.
local OPERATIONS = {
  { "entity.find", function(_, sample) return entity.find(sample.name) end },
  { "entity.find, a path", function(_, sample) return entity.find(sample.path) end },
  { "entity.byId", function(_, sample) return entity.byId(sample.id) end },
  { "e.position", function(_, sample) return sample.e.position end },
  { "e.worldPosition", function(_, sample) return sample.e.worldPosition end },
  { "e.position = v", function(call, sample) sample.e.position = { call, 0, 0 } end },
  { "e:children", function(_, sample) return sample.block:children() end },
  { "component.get", function(_, sample) return component.get(sample.e, "Material") end },
  { "component.set", function(call, sample) component.set(sample.e, "Material", { roughness = 1 / call }) end },
  {
    "component.edit",
    function(call, sample)
      component.edit(sample.e, "Material", function(material) material.color[1] = 1 / call end)
    end,
  },
  { "attribute.set", function(call, sample) attribute.set(sample.e, "loot", call) end },
  { "entity.spawn", function(_, sample) sample.made = entity.spawn("Extra") end },
  { "e:setParent", function(_, sample) sample.made:setParent(sample.block) end },
  { "entity.duplicate", function(_, sample) sample.copy = entity.duplicate(sample.made) end },
  { "entity.destroy", function(_, sample) entity.destroy(sample.copy) end },
}

local trials = {}

function trials.calls(meter, count)
  workloads.city(count)
  local samples = {}
  for call = 1, CALLS do
    local e = entity.find("entity_" .. math.random(count))
    local block = e.parent or e
    samples[call] = { e = e, block = block, name = e.name, id = e.id }
    samples[call].path = e.parent and block.name .. "/" .. e.name or e.name
  end
  for index, operation in ipairs(OPERATIONS) do
    collectgarbage()
    meter.time("operation" .. index, function()
      for call = 1, CALLS do
        operation[2](call, samples[call])
      end
    end)
  end
end

local function run(bench)
  local sizes, contenders = bench.sizes(100, 100000, 1000000), {}
  for index, count in ipairs(sizes) do
    contenders[index] = { "calls", count }
  end
  local figures = { bench.measure(table.unpack(contenders)) }
  bench.table("Microseconds a call on random entities of the city, by its size", "call", table.unpack(sizes))
  for index, operation in ipairs(OPERATIONS) do
    local cells = {}
    for column in ipairs(sizes) do
      cells[column] = figures[column]["operation" .. index] * 1000 / CALLS
    end
    bench.row(operation[1], table.unpack(cells))
  end
end

return { trials = trials, run = run }
