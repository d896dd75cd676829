local pictures = require("spec.support.pictures")
local project = require("spec.support.project")

local solid, drawn = pictures.solid, pictures.drawn

describe("a preview", function()
  project.eachSpec(before_each, after_each)

  -- The nearest of some boxes along a line of sight, found without any of the preview's code.
  local function sighted(boxes, point, toward)
    local nearest, name = -math.huge, nil
    for _, box in ipairs(boxes) do
      local start, direction = box.unturn * (point - box.position), box.unturn * toward
      local far, near = -math.huge, math.huge
      for axis = 1, 3 do
        local a, b =
          (-box.size[axis] / 2 - start[axis]) / direction[axis], (box.size[axis] / 2 - start[axis]) / direction[axis]
        far, near = math.max(far, math.min(a, b)), math.min(near, math.max(a, b))
      end
      if far < near and near > nearest then
        nearest, name = near, box.name
      end
    end
    return name
  end

  for view, axes in pairs({
    iso = { vec3(1, 0, -1):normalized(), vec3(1, -2, 1):normalized() },
    top = { vec3(1, 0, 0), vec3(0, 0, 1) },
    front = { vec3(1, 0, 0), vec3(0, -1, 0) },
  }) do
    it("shows the nearest of boxes that cross and pierce each other, in the view " .. view, function()
      math.randomseed(7)
      local right, down, boxes, random = axes[1], axes[2], {}, math.random
      for number = 1, 14 do
        local box = { name = "Box" .. number, size = { random(8, 14), random() + 0.5, random(1, 3) } }
        local rotation = { random(360), random(360), random(360) }
        box.position = vec3(random() - 0.5, random() - 0.5, random() - 0.5) * 8
        box.unturn = quat.fromEuler(rotation):inverse()
        boxes[number] = box
        solid(box.name, box.size, box.position, { rotation = rotation })
      end
      entity.spawn("Origin")
      entity.spawn("Right", { position = right * 6 })
      local svg = drawn(view)
      local origin, shapes = pictures.sign(svg, "Origin"), pictures.shapes(svg)
      local scale, checked = (pictures.sign(svg, "Right").x - origin.x) / 6, 0
      for _ = 1, 500 do
        local x, y = random() * 12 - 6, random() * 12 - 6
        local function at(dx, dy) return sighted(boxes, right * (x + dx) + down * (y + dy), down:cross(right)) end
        local expected = at(0, 0)
        if expected == at(0.02, 0) and expected == at(-0.01, 0.02) and expected == at(-0.01, -0.02) then
          assert.equal(expected, (pictures.topmost(shapes, origin.x + x * scale, origin.y + y * scale)))
          checked = checked + (expected and 1 or 0)
        end
      end
      assert.is_true(checked > 200)
    end)
  end

  it("keeps props on top of a large floor, and a rug on top of the floor it is level with", function()
    solid("Rug", { 4, 1, 4 }, { 5, 0, 5 }, { primitive = "plane" })
    solid("Crate", { 1, 1, 1 }, { -12, 0.5, -12 })
    solid("Floor", { 30, 1, 30 }, { 0, -0.5, 0 })
    entity.spawn("On the rug", { position = { 5, 0, 5 } })
    entity.spawn("In the crate", { position = { -12, 0.5, -12 } })
    for _, view in ipairs({ "iso", "top" }) do
      local svg = drawn(view)
      for marker, shape in pairs({ ["On the rug"] = "Rug", ["In the crate"] = "Crate" }) do
        local sign = pictures.sign(svg, marker)
        assert.equal(shape, pictures.topmost(pictures.shapes(svg), sign.x, sign.y))
      end
    end
  end)

  it("shades a shape's colour, and lists its components on hover", function()
    local crate = solid("Crate", { 1, 1, 1 }, nil, { color = { 1, 0, 0 }, parent = entity.spawn("Props") })
    component.add(crate, "Health", { max = 30 })
    attribute.set(crate, "team", "red")
    local shape = pictures.shapes((drawn()))["Props / Crate"]
    assert.matches("^#%x%x0000 #%x%x0000 #%x%x0000$", table.concat(shape.colors, " "))
    assert.matches("\nHealth {&quot;max&quot;: ?30}\n.*\nteam = &quot;red&quot;$", shape.title)
  end)

  it("looks through the roof of a closed room, and says so", function()
    solid("Roof", { 10, 0.2, 10 }, { 0, 3, 0 })
    solid("Bed", { 2, 1, 1 }, { 2, 0.5, 0 })
    local svg, report = drawn("top")
    assert.same({ "Drawn see-through, to show what is behind: Roof." }, report.notes)
    assert.is_table(pictures.shapes(svg).Bed)
  end)

  it("draws a flat scene in 2D, with later shapes on top", function()
    solid("Small", { 10, 10, 0 }, { 0, 0, 0 }, { color = { 1, 0, 0 } })
    local cup = { { -50, -50 }, { 50, -50 }, { 50, 50 }, { 20, 50 }, { 20, 0 }, { -20, 0 }, { -20, 50 }, { -50, 50 } }
    entity.spawn("Cup", { components = { Mesh = { outline = cup }, Material = { color = { 0, 0, 1 } } } })
    entity.spawn("Origin", { components = { Mesh = { primitive = "box", visible = false } } })
    local svg, report = drawn()
    local shapes, origin = pictures.shapes(svg), pictures.sign(svg, "Origin")
    assert.equal("3 entities, 2D", report.summary)
    assert.equal("Small", pictures.topmost(shapes, origin.x, origin.y - 5))
    assert.equal("Cup", pictures.topmost(shapes, origin.x, origin.y + 5))
    assert.same({ "#0000ff" }, shapes.Cup.colors)
  end)

  it("shows lights with their colour and range, the camera, and the spawn where it was authored", function()
    lights.addPoint("Lamp", { position = { 4, 0, 0 }, color = { 1, 0.5, 0 }, range = 2 })
    layers.active.camera_config = { transform = { position = { 0, 0, 8 } } }
    layers.active.player_config = {}
    layers.active.player.position = { 3, 0, 3 }
    local svg = drawn("top")
    local lamp, camera = pictures.sign(svg, "Lamp"), pictures.sign(svg, "Camera")
    assert.same({ "light", "#ff8000", "camera" }, { lamp.sign, lamp.color, camera.sign })
    assert.near((lamp.x - camera.x) / 2, tonumber(svg:match(' r="(%S+)" class="reach" stroke="#ff8000"')), 0.2)
    assert.matches(('<use href="#spawn" x="%s" y="%s"'):format(camera.x, lamp.y), svg, 1, true)
    assert.matches('class="frustum"', svg)
  end)

  it("draws references and connections as arrows", function()
    local door, bell =
      entity.spawn("Door", { position = { 5, 0, 1 } }), entity.spawn("Bell", { position = { 0, 0, 4 } })
    entity.spawn("Lever", { components = { Switch = { opens = { door } } } })
    signal.connect(door, "opened", bell, "ring")
    local arrows = pictures.layer(drawn(), "arrows")
    assert.matches("Lever: Switch.opens[1] → Door", arrows, 1, true)
    assert.matches("Door: opened calls ring → Bell", arrows, 1, true)
  end)

  it("keeps its frame with a far outlier and a huge light range, and points to the outlier", function()
    for x = 0, 4 do
      entity.spawn("Post" .. x, { position = { x * 3, 0, x } })
    end
    local lamp = lights.addPoint("Lamp", { range = 1 })
    local before = pictures.sign(drawn(), "Post4")
    component.set(lamp, "Light", { range = 1e9 })
    entity.spawn("Moon", { position = { 5000, 0, 0 } })
    local svg, report = drawn()
    assert.same(before, pictures.sign(svg, "Post4"))
    assert.equal("outside", pictures.sign(svg, "Moon").sign)
    assert.same({ "Too far off to fit: Moon." }, report.notes)
  end)

  it("lets no label cover another", function()
    math.randomseed(3)
    for number = 1, 150 do
      entity.spawn(("Thing %x and so on"):format(number), { position = { math.random() * 9, 0, math.random() * 9 } })
    end
    local boxes = {}
    for x, y, width, height in
      pictures.layer(drawn(), "labels"):gmatch('<rect x="(%S+)" y="(%S+)" width="(%S+)" height="(%S+)"')
    do
      local box = { tonumber(x), tonumber(y), x + width, y + height }
      for _, other in ipairs(boxes) do
        assert(box[3] <= other[1] or other[3] <= box[1] or box[4] <= other[2] or other[4] <= box[2])
      end
      table.insert(boxes, box)
    end
    assert.is_true(#boxes >= 20)
  end)

  it("keeps names as text, whatever they hold", function()
    local name, previous = '<script>&"]]>$%1\0\27\u{FFFF}', nil
    for x = 1, 2 do
      local e = solid(name, { 1, 1, 1 }, { x * 4, 0, 0 })
      component.add(e, "Link", { [name] = previous or name })
      attribute.set(e, name, name)
      signal.connect(e, "on", previous or e, "off")
      previous = e
    end
    entity.spawn(name, { position = { 1e6, 0, 0 } })
    layers.active:save('<a x="&">')
    drawn()
    local parsed = pictures.parsed("picture.svg")
    assert.matches('\n<script>&"]]>$%1\\x00\\x1B\\u{FFFF}\n', parsed, 1, true)
    assert.not_matches("element script", parsed)
    assert.not_matches("element a[ \n]", parsed)
  end)

  it("survives extreme numbers and fields that break their definitions", function()
    math.randomseed(11)
    local numbers = { 0, 0, 1, 1, -1, 3.5, 180, 1e-300, 1e-9, 1e9, 1e14, -1e308, math.maxinteger }
    local function pick(list) return list[math.random(#list)] end
    local function vector() return { pick(numbers), pick(numbers), pick(numbers) } end
    local function any() return pick({ vector(), vector(), pick(numbers), pick(numbers), "x", json.null, { {} } }) end
    for round = 1, 24 do
      local records = {}
      for index = 1, math.random(1, 6) do
        local all = {
          Mesh = { primitive = pick({ "box", "sphere", "capsule", "plane", 5 }), size = any(), offset = any() },
          Light = {
            kind = pick({ "spot", "point", "directional", 1 }),
            color = any(),
            range = any(),
            direction = any(),
          },
          Camera = { projection = pick({ "orthographic", "perspective" }), fov = any(), size = any(), far = any() },
        }
        all.Mesh.outline, all.Light.outerAngle = pick({ { vector(), vector(), vector() }, any(), false }), any()
        local kind = pick({ "Mesh", "Mesh", "Light", "Camera" })
        records[index] = {
          id = "e" .. index,
          transform = { position = pick({ vector(), { index, 0, 0 } }), scale = pick({ vector(), { 1, 1, 1 } }) },
          components = {
            [kind] = all[kind],
            Material = { color = any(), emissive = any() },
            To = { e = { ["$entity"] = "e1" } },
          },
        }
      end
      layers.active:load(project.writeScene("/odd.json", { entities = records }))
      layers.active:preview(round .. ".svg", { view = pick({ "iso", "top", "front", "2d" }) })
    end
    assert.matches("element svg", pictures.parsed("*.svg"))
  end)

  it("simplifies a crowd, keeps its landmarks, and says so", function()
    solid("Castle", { 40, 40, 40 }, { 0, 20, 0 })
    for number = 0, 10999 do
      solid("Hut", { 1, 1, 1 }, { number % 100 * 3, 0, number // 100 * 3 })
    end
    local svg, report = drawn()
    assert.same({ "Simplified to coloured dots, without hover text: 11000 shapes." }, report.notes)
    assert.matches(report.notes[1], svg, 1, true)
    assert.equal("Castle", project.names(pictures.shapes(svg)))
    assert.is_true(#svg < 1e6 and #svg:match('class="mosaic".-</g>') > 50000)
  end)
end)
