-- Importing beet's scenes: JSON, BSX and markdown.

local imports = require("spec.support.imports")
local project = require("spec.support.project")

describe("importing beet's JSON", function()
  project.eachSpec(before_each, after_each)

  local FLAT = [[{"resources": {"game::Seed": 18446744073709551615}, "entities": {
    "10": {"bevy_ecs::Name": "Last", "bevy_ecs::ChildOf": "2"},
    "2": {"bevy_ecs::Name": "Root", "game::Save": {"_slot": 1}},
    "1": {"bevy_ecs::ChildOf": "2"}}}]]

  it("keeps the file's order as child order, and numbers of any width", function()
    local scene = imports.one("a.json", FLAT)
    imports.assertSound(nil, { "a.json" })
    assert.equal("Root(Last 1)", imports.outline(scene))
    assert.same({ ["game::Save"] = { ["$_slot"] = 1 } }, scene.entities[1].components)
    assert.same({ ["game::Seed"] = { ["$number"] = "18446744073709551615" } }, scene.resources)
  end)

  it("reads components that stand under a key, and entities called nodes", function()
    local scene = imports.one(
      "a.json",
      [[{"note": 1, "nodes": {"8": {"components": {"bevyhub_scene::BundlePlaceholder": "Camera3d"}},
        "7": {"components": {"bevy_ecs::hierarchy::ChildOf": 8, "bevy::Transform": {"translation": [1, 2, 3]}}}}}]]
    )
    assert.equal("8(7)", imports.outline(scene))
    assert.equal(45, scene.entities[1].components.Camera.fov)
    assert.same({ 1, 2, 3 }, scene.entities[2].transform.position)
    assert.same({ note = 1 }, scene.beet)
  end)

  it("passes over other JSON and its own results, wherever it writes", function()
    project.writeScene("/source/own.json", { entities = { { id = "a", attributes = { nodes = { ["a::b"] = {} } } } } })
    imports.write({
      ["a.json"] = FLAT,
      ["package.json"] = '{"name": "game"}',
      ["tsconfig.json"] = "// not JSON\n{}",
      ["words.json"] = '{"entities": {"orc": {"name": "Orc"}}}',
    })
    for _, folder in ipairs({ "out", "source", "source", "source/inner", "source/inner" }) do
      local result = project.diorama("import", "source", "-o", folder)
      assert.equal(0, result.status, result.err)
      assert.matches("^imported 1 scene .*\nnot imported: .json 4\n", result.out)
    end
    assert.matches("one of Diorama's own files already", imports.run("source/own.json").err)
    assert.matches("package.json:1:1: this is not a beet scene", imports.run("source/package.json").err)
  end)

  it(
    "reports a broken scene in a folder",
    function()
      imports.assertRefused(".json", {
        ['{"resources": {}, "entities": {\n"0": {'] = ":2:7: ",
        ['{"resources": {}, "entities": {\n"0": 5}}'] = ":2:1: an entity must be an object of components",
      })
    end
  )
end)

describe("importing BSX", function()
  project.eachSpec(before_each, after_each)

  it("makes tags entities, and their attributes and spreads components", function()
    local scene = imports.one(
      "a.bsx",
      [[<!-- The shop. -->
      <Name("Shop") {(Open, Stock{items: ["a\n", -1, 2.], _cash: Coins::Gold(3)}, Goal::Reach($door))}>
        <props::Door bx:ref="door" wide label='"in"' x=2. kind=Wood::Oak src="door.glb#Scene0" href=/a/b/>
        <Log::Message("hi") level={2} {Ally($nobody)} {Ally($door)}></Log>
        <Lamp{lit: true} size=3 {(Transform{translation: {x: 1, y: 2, z: 3}}, PointLight{range: 4})}/>
      </Name>]]
    )
    imports.assertSound(nil, { "a.bsx" })
    assert.equal("Shop(props::Door Log Lamp)", imports.outline(scene))
    local shop, door, log, lamp = table.unpack(scene.entities)
    imports.assertJson(
      [[{"beet.Open": {}, "beet.Goal": {"Reach": {"$entity": "door"}},
        "beet.Stock": {"items": ["a\n", -1, 2.0], "$_cash": {"Coins::Gold": 3}}}]],
      shop.components
    )
    assert.same({ comments = { "<!-- The shop. -->" } }, shop.attributes["$carried"])
    local fields = { wide = true, label = '"in"', x = 2, kind = "Wood::Oak", src = "door.glb#Scene0", href = "/a/b" }
    assert.same(fields, door.components["beet.props::Door"])
    assert.same({ { 2, 0, 0 }, "/source/door.glb" }, { door.transform.position, door.components.Mesh.source["$asset"] })
    assert.same({ ["beet.Log"] = { Message = "hi" }, ["beet.Ally"] = { ["$ref"] = "nobody" } }, log.components)
    local carried = { attributes = { level = 2 }, spreads = { { Ally = { ["$entity"] = "door" } } } }
    assert.same(carried, log.attributes["$carried"])
    assert.same({ lit = true, size = 3 }, lamp.components["beet.Lamp"])
    assert.same({ { 1, 2, 3 }, 4 }, { lamp.transform.position, lamp.components.Light.range })
  end)

  it("keeps text, with its place among children and bindings", function()
    local scene = imports.one(
      "a.bsx",
      "<p>A &amp; <b>B</b><br>{@doc:count=0}&#x21;</p>loose<script>if (a < b) {}</script>\n"
        .. "<button bx:click=add { field: @doc:count }/>"
    )
    assert.equal("p(b br) text script button", imports.outline(scene))
    local p, b, br, loose, script, button = table.unpack(scene.entities)
    local count = { value = { ["$binding"] = "@doc:count", initial = 0 } }
    local content = { "A & ", { ["$entity"] = b.id }, { ["$entity"] = br.id }, count, "!" }
    assert.same({ text = "A & !", content = content }, p.attributes)
    assert.same({ "B", "loose", "if (a < b) {}" }, { b.attributes.text, loose.attributes.text, script.attributes.text })
    assert.same({ add = { field = { ["$binding"] = "@doc:count" } } }, button.attributes["bx:click"])
  end)

  it("shifts no id when another kind of tag is added", function()
    local before = imports.one("a.bsx", "<A><B/><B/></A>").entities
    local after = imports.one("a.bsx", "<A><C/><B/><B/></A>").entities
    assert.same({ before[2].id, before[3].id }, { after[3].id, after[4].id })
  end)

  it(
    "names the place and the cause of a fault",
    function()
      imports.assertRefused(".bsx", {
        ["<A>\n<B></A>"] = ":2:4: expected </B>, not </A>",
        ["<A>\n <B>"] = ":2:2: <B> is never closed",
        ["</A>"] = ":1:1: </A> closes nothing",
        ['<A b="c/>'] = ":1:6: this string is never closed",
        ["<A {B{c 1}}/>"] = ':1:9: expected ":", not "1"',
        ["a < b"] = ":1:4: expected the name of a tag",
        ["<!-- a"] = ":1:1: this comment is never closed",
        ["<A>\n<<<<<<< ours\n"] = ":2:1: an unresolved merge conflict",
        [("<a>\n"):rep(5000)] = ":4097:1: the hierarchy is more than 4096 deep",
        ["<A b=" .. ("["):rep(5000)] = ":1:134: this is nested more than 128 deep",
      })
    end
  )
end)

describe("importing markdown", function()
  project.eachSpec(before_each, after_each)

  local function texts(scene)
    local all = {}
    for _, record in ipairs(scene.entities) do
      all[#all + 1] = record.attributes and record.attributes.text
    end
    return all
  end

  it("makes blocks entities, as the same page in BSX does", function()
    local page = imports.one("a.md", "# Inn\n\n> Rest\nhere\n\n3. Ale\n4. Bread\n   - Rye\n\n---\n")
    local markup = "<h1>Inn</h1><blockquote><p>Rest\nhere</p></blockquote><ol start=3><li>Ale</li>"
      .. "<li>Bread<ul><li>Rye</li></ul></li></ol><hr>"
    assert.equal("h1 blockquote(p) ol(li li(ul(li))) hr", imports.outline(page))
    assert.same(imports.one("a.bsx", markup).entities, page.entities)
    imports.assertSound(nil, { "a.md" })
  end)

  it("keeps emphasis, links, code and front matter", function()
    local scene = imports.one("a.md", "+++\ntitle = 1\n+++\nSee *the [map][m]* ![](a.png)`x`\n\n[m]: /map 'Map'\n")
    assert.same({ frontMatter = "+++\ntitle = 1\n+++" }, scene.beet)
    assert.same({
      text = "See the map x",
      content = {
        "See ",
        { text = "the ", em = true },
        { text = "map", em = true, href = "/map", title = "Map" },
        " ",
        { text = "", src = "a.png" },
        { text = "x", code = true },
      },
    }, scene.entities[1].attributes)
  end)

  it("reads BSX as BSX, however it is indented, and markdown inside it as markdown", function()
    local scene, warnings = imports.one(
      "a.md",
      [[
Press <Key("*a*") {Hint}/> or <b>wait</b>.
<Room {(Lit, Size{w: 2})}
  note="one

  two">
	<p>
		Plain
	</p>

	<Chest>

		## Loot

		- Gold
		  - Coins

	</Chest>
</Room>
After
]]
    )
    assert.equal("", warnings)
    assert.equal("p(Key b) Room(p Chest(h2 ul(li(ul(li))))) p", imports.outline(scene))
    assert.same({ "Press  or .", "wait", "Plain", "Loot", "Gold", "Coins", "After" }, texts(scene))
    assert.equal("*a*", scene.entities[2].components["beet.Key"])
    assert.equal("one\n\n  two", scene.entities[4].components["beet.Room"].note)
  end)

  it("leaves code as it is, and what only looks like a tag as text", function()
    local scene, warnings = imports.one(
      "a.md",
      "```jsx\n<A/>\n```\n\n    <B>x</B>\n\n`<C/>` \\<D/> Vec<T> {a} <!-- <https://example.com>"
        .. "\n\n<Door {Open/>\n\n<Gate>\n"
    )
    assert.equal("pre pre p p p", imports.outline(scene))
    local prose = "<C/> <D/> Vec<T> {a} <!-- https://example.com"
    assert.same({ "<A/>\n", "<B>x</B>\n", prose, "<Door {Open/>", "<Gate>" }, texts(scene))
    assert.same({ info = "jsx" }, scene.entities[1].components["beet.pre"])
    assert.matches('a.md:9:12: expected "}", not "/"; the tag is kept as text', warnings, 1, true)
    assert.matches("a.md:11:1: <Gate> is never closed", warnings, 1, true)
  end)

  it(
    "refuses nesting past the limit",
    function()
      imports.assertRefused(".md", {
        ["a\n\n" .. (">"):rep(5000)] = ":3:1: the hierarchy is more than 4096 deep",
        [("!["):rep(5000)] = ":1:8194: more than 4096 brackets are open here",
      })
    end
  )
end)
