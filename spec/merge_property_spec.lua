local document = require("@builtin::assetTypes.scene.shared.document")
local merging = require("@builtin::assetTypes.scene.shared.merging")
local project = require("spec.support.project")
local randomEdits = require("spec.support.randomEdits")
local resolution = require("@builtin::assetTypes.scene.shared.merging.resolution")
local writing = require("@builtin::assetTypes.scene.shared.writing")

local SEEDS = tonumber(os.getenv("MERGE_SEEDS")) or 90

local FOCUS = { { "delete", "reparent", "reparent", "reorder", "add", "refer" }, { "scatter", "scatter", "add" } }

-- The text of the merge of two saved scenes, settled for one side if that is given.
local function merged(ours, theirs, side)
  local function open(name) return document.open(("/scenes/%s/scene.json"):format(name)) end
  local base <close>, mine, yours = open("base"), open(ours), open(theirs)
  local world <close>, conflicts = merging.merge(base.world, mine.world, yours.world)
  mine:close()
  yours:close()
  if side then
    resolution.settle(world, side)
  end
  return writing.text(world), #conflicts
end

-- Settles random conflicts for random sides. A choice that is refused leaves the text as it was.
local function settledOneByOne(text)
  for _ = 1, 4 do
    vfs.write("/partly.json", text)
    local scene <close> = document.open("/partly.json")
    local side = math.random(2) == 1 and "ours" or "theirs"
    local settled, cause = pcall(resolution.settle, scene.world, side, { [math.random(2)] = true })
    assert(settled or tostring(cause):find("cannot go under"), cause)
    text = settled and writing.text(scene.world) or text
  end
  return text
end

-- What a load finds wrong with the text, apart from the conflicts that it lists.
local function problemsOf(text)
  vfs.write("/scenes/result/scene.json", text)
  local problems = {}
  for _, problem in ipairs(select(2, loader.load("result")).problems) do
    problems[#problems + 1] = problem.kind ~= "conflict" and problem.message or nil
  end
  return problems
end

-- The file as a save writes it, which may order the children of an instance differently.
local function resaved(text)
  vfs.write("/scenes/result/scene.json", text)
  loader.load("result")
  return project.savedText("result")
end

describe("merging random edits", function()
  project.eachSpec(before_each, after_each)
  before_each(function() vfs.mount("/", "memory") end)

  it("gives what applying both gives, whenever they are independent", function()
    for seed = 1, SEEDS do
      math.randomseed(seed)
      randomEdits.saveBase(32)
      local ours = randomEdits.draw(math.random(8), "a")
      local theirs = randomEdits.draw(math.random(8), "b", { avoided = ours })
      randomEdits.branch("ours", ours)
      randomEdits.branch("theirs", theirs)
      local both = randomEdits.branch("both", ours, theirs)
      local text, conflicts = merged("ours", "theirs")
      assert.equal(0, conflicts, "seed " .. seed)
      assert.equal(both, resaved(text), "seed " .. seed)
      assert.equal(text, merged("theirs", "ours"), "seed " .. seed)
    end
  end)

  it("never gives a file with a problem: not when clean, in conflict, or settled either way", function()
    local conflicted = 0
    for seed = 1, SEEDS do
      math.randomseed(seed)
      randomEdits.saveBase(16)
      local focus = FOCUS[seed % 3]
      local ours = randomEdits.draw(math.random(12), "a", { kinds = focus })
      local theirs = randomEdits.draw(math.random(12), "b", { kinds = focus })
      randomEdits.branch("ours", ours)
      local theirText = randomEdits.branch("theirs", theirs)
      assert.equal(theirText, resaved((merged("base", "theirs"))), "seed " .. seed)
      assert.equal(theirText, merged("theirs", "theirs"), "seed " .. seed)
      local text, conflicts = merged("ours", "theirs")
      local mirrored, mirroredConflicts = merged("theirs", "ours")
      assert.same({}, problemsOf(text), "seed " .. seed)
      assert.equal(conflicts, mirroredConflicts, "seed " .. seed)
      if conflicts == 0 then
        assert.equal(text, mirrored, "seed " .. seed)
      else
        conflicted = conflicted + 1
        assert.same({}, problemsOf(merged("ours", "theirs", "ours")), "seed " .. seed)
        assert.same({}, problemsOf(merged("ours", "theirs", "theirs")), "seed " .. seed)
        assert.same({}, problemsOf(settledOneByOne(text)), "seed " .. seed)
      end
    end
    assert.is_true(conflicted > SEEDS // 5 and conflicted < SEEDS)
  end)

  it("takes an edit once when both sides made it, as after a cherry-pick", function()
    for seed = 1, SEEDS do
      math.randomseed(seed)
      randomEdits.saveBase(32)
      local shared = randomEdits.draw(math.random(6), "a")
      local further = randomEdits.draw(math.random(6), "b", { avoided = shared })
      randomEdits.branch("ours", shared)
      local both = randomEdits.branch("theirs", shared, further)
      assert.equal(both, resaved((merged("ours", "theirs"))), "seed " .. seed)
      assert.equal(both, resaved((merged("theirs", "ours"))), "seed " .. seed)
    end
  end)
end)
