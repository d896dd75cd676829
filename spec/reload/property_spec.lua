local prefabs = require("spec.support.prefabs")
local project = require("spec.support.project")
local randomEdits = require("spec.support.randomEdits")

describe("a reload of random edits", function()
  project.eachSpec(before_each, after_each)

  local FILE, ROUNDS = "/scenes/base/scene.json", 8

  -- Runs `check(mine, theirs, seed)` with "base" loaded, and the text of a changed version at hand.
  local function eachRound(count, check)
    for seed = 1, ROUNDS do
      math.randomseed(seed)
      randomEdits.saveBase(40)
      local mine = randomEdits.draw(count, "m")
      local theirs = randomEdits.draw(12, "t", { avoided = mine })
      local changed = randomEdits.branch("theirs", theirs)
      loader.load("base")
      check(mine, changed, "seed " .. seed)
    end
  end

  it("gives what a load gives, and keeps the handles", function()
    eachRound(0, function(_, changed, seed)
      local handles = {}
      for _, e in ipairs(entity.findAll()) do
        handles[e.id] = e
      end
      vfs.write(FILE, changed)
      world.reload()
      for _, e in ipairs(entity.findAll()) do
        assert.equal(handles[e.id] or e, e, seed)
      end
      assert.is_false(layers.active.unsaved, seed)
      local picture = prefabs.picture()
      assert.equal(changed, project.savedText(), seed)
      loader.load("base")
      assert.equal(prefabs.picture(), picture, seed)
    end)
  end)

  it("gives what diorama merge gives, when there are unsaved edits", function()
    local document = require("@builtin::assetTypes.scene.shared.document")
    local merging = require("@builtin::assetTypes.scene.shared.merging")
    local writing = require("@builtin::assetTypes.scene.shared.writing")
    eachRound(12, function(mine, changed, seed)
      randomEdits.branch("mine", mine)
      local function read(name) return document.open("/scenes/" .. name .. "/scene.json").world end
      vfs.write("/merged.json", writing.text((merging.merge(read("base"), read("mine"), read("theirs")))))
      loader.load("/merged.json")
      local merged = project.savedText()
      loader.load("base")
      mine.apply()
      vfs.write(FILE, changed)
      world.reload()
      assert.equal(merged ~= changed, layers.active.unsaved, seed)
      assert.equal(merged, project.savedText(), seed)
    end)
  end)

  it("reaches both the live and the authored world in play, whatever play has done", function()
    eachRound(0, function(_, changed, seed)
      world.play()
      vfs.write(FILE, changed)
      world.reload()
      assert.equal(0, #world.changes(), seed)
      world.stop()

      local original = randomEdits.branch("other", randomEdits.draw(0, "x"))
      local other = randomEdits.branch("other", randomEdits.draw(12, "o"))
      loader.load("base")
      assert.equal(changed, original, seed)
      local played = randomEdits.draw(20, "p")
      world.play()
      played.apply()
      vfs.write(FILE, other)
      world.reload()
      world.stop()
      assert.equal(other, project.savedText(), seed)
    end)
  end)
end)
