local project = require("spec.support.project")
local random = require("spec.support.randomValues")
local randomWorld = require("spec.support.randomWorld")

describe("a saved world", function()
  project.eachSpec(before_each, after_each)

  it("loads as its authored part, bit for bit, and saves the same bytes again", function()
    vfs.mount("/", "memory")
    for seed = 1, tonumber(os.getenv("WORLDS")) or 40 do
      assert.has_no.errors(function() randomWorld.roundTrip(seed) end)
    end
  end)

  it("has the same bytes under a locale with a decimal comma and its own order of letters", function()
    vfs.write(
      "/worlds.lua",
      [[
      local locale, source = ...
      package.path = source .. "/?.lua"
      assert(os.setlocale(locale))
      for seed = 1, 6 do
        require("spec.support.randomWorld").roundTrip(seed)
      end
      layers.active:clear()
      for _, id in ipairs({ "a", "B", "_c", "é", "Z" }) do
        local e = entity.spawn(nil, { id = id, attributes = { [id] = 1.5e300, I = 1e-300 } })
        signal.connect(e, "rang", e, "answer")
      end
      saver.save("connected")
      print(("%.1f"):format(1.5), table.concat(attribute.list(entity.byId("a")), " "))
    ]]
    )
    assert.equal(0, project.shell("localedef -i de_DE -f ISO-8859-1 ./comma").status)
    local function run(locale)
      local form = 'LOCPATH="$PWD" diorama run worlds.lua %s %s | tail -n 1 && mv scenes scenes-%s'
      local result = project.shell(form:format(locale, project.quote(project.source), locale))
      assert.equal("", result.err)
      return result.out
    end
    assert.equal("1.5\tI a\n", run("C"))
    assert.equal("1,5\tI a\n", run("comma"))
    assert.same({ status = 0, out = "", err = "" }, project.shell("diff -r scenes-C scenes-comma"))
  end)

  it("keeps unknown keys and components untouched, wherever they stand", function()
    for seed = 1, 25 do
      math.randomseed(seed)
      local function unknown() return random.value(3) end
      local place = { position = { 0, 0, 0 }, rotation = { 0, 0, 0, 1 }, scale = { 1, 1, 1 }, pivot = unknown() }
      local record = { id = "a", transform = place, components = { Mystery = { field = unknown() } } }
      record["x" .. random.key()], record._editor = unknown(), { _folded = json.null }
      local document = { format = "scene", version = 6, entities = { record }, _editor = { _zoom = unknown() } }
      document["x" .. random.key()] = unknown()
      document.player = { tool = unknown() }
      document.lighting = { fog = unknown() }
      loader.load(project.writeScene("/scenes/main/scene.json", document))
      entity.byId("a").name, record.name = "Edited", "Edited"
      assert.is_nil(random.difference(document, project.saved("main")))
    end
  end)
end)

describe("a double", function()
  local function significantDigits(printed)
    return #printed:gsub("e.*", ""):gsub("%D", ""):gsub("^0+", ""):gsub("0+$", "")
  end

  -- The C library's printf and strtod are the oracle.
  it("prints in the shortest form that reads back", function()
    math.randomseed(1)
    for _ = 1, 20000 do
      local number = random.float()
      local printed = json.encode(number)
      local digits = significantDigits(printed)
      local shorter = digits > 1 and tonumber(("%." .. digits - 2 .. "e"):format(number))
      if random.difference(number, tonumber(printed)) or shorter == number then
        assert.equal(("%.17g"):format(number), printed)
      end
    end
  end)

  it("reads correctly rounded, however many digits it has", function()
    math.randomseed(2)
    for _ = 1, 20000 do
      local digits = ("%d%018d"):format(math.random(math.maxinteger), math.random(0, 999999999999999999))
      local length = random.pick({ math.random(2, 16), 17, 18, 19, 19, math.random(20, 30) })
      local point = math.random(length - 1)
      local typed = random.pick({
        digits:sub(1, point) .. "." .. digits:sub(point + 1, length),
        "-0." .. ("0"):rep(math.random(0, 6)) .. digits:sub(1, length),
        ("%se%d"):format(digits:sub(1, length), math.random(-350, 270)),
      })
      if random.difference(tonumber(typed), json.decode(typed)) then
        assert.equal(typed, json.encode(json.decode(typed)))
      end
    end
  end)

  it("that lies halfway between two goes to the even one", function()
    assert.equal(2.0 ^ 53, json.decode("9007199254740993.0"))
    assert.equal(2.0 ^ 53 + 4, json.decode("9007199254740995.0"))
    assert.equal(2.0 ^ 53 + 2, json.decode("9007199254740993.001"))
  end)
end)
