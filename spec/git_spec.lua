local project = require("spec.support.project")

local quote = project.quote

-- The project is a folder of the repository, and every name on the way needs quoting.
local GAME, SCENE = [[my "game"]], "it's $HOME"
local FILE = ("%s/scenes/%s/scene.json"):format(GAME, SCENE)

local function sh(command)
  local result = project.shell("set -e\n" .. command)
  assert(result.status == 0, result.out .. result.err)
  return result.out
end

local function write(changes, path)
  local gate = { id = "gate", name = changes.name or "Gate", attributes = { height = changes.height or 1 } }
  project.writeScene("/" .. (path or FILE), { entities = { gate, changes.extra and { id = changes.extra } } })
end

local function commit() sh("git add -A && git commit -qm edit") end

-- Commits each side's edit on a branch of its own, and ends on "main", which is ours.
local function diverge(ours, theirs)
  sh("git checkout -qb topic")
  theirs()
  sh("git add -A && git commit -qm theirs && git checkout -q main")
  ours()
  commit()
end

local function edit(changes, path)
  return function() write(changes, path) end
end

local function entities(path) return json.decode(vfs.read("/" .. (path or FILE))).entities end

describe("with git", function()
  project.eachSpec(before_each, after_each)
  before_each(function()
    write({})
    sh(("git init -qb main && diorama -C %s git-setup"):format(quote(GAME)))
    commit()
  end)

  for title, command in pairs({
    merge = "git merge -q topic -m merged",
    rebase = "git rebase -q main topic",
    ["cherry-pick"] = "git cherry-pick topic",
  }) do
    it(title .. " combines edits that a merge by lines could not", function()
      diverge(edit({ name = "Portal", extra = "cart" }), edit({ height = 2, extra = "tree" }))
      sh(command)
      local merged = entities()
      assert.same(
        { "Portal", 2, "cart", "tree" },
        { merged[1].name, merged[1].attributes.height, merged[2].id, merged[3].id }
      )
      assert.equal("", sh("git status --porcelain"))
    end)
  end

  it("a conflict stops the merge, is listed under the file's real name, and can be settled", function()
    diverge(edit({ height = 2 }), edit({ height = 3 }))
    local result = project.shell("git merge topic")
    assert.equal(1, result.status)
    assert.matches(FILE .. ": 1 conflict\n  1. Gate (gate): attributes.height", result.out, 1, true)
    assert.not_matches("rebase", result.out)
    sh("git diff && git diff --cached")
    sh(result.out:match("(diorama resolve .-) %-%-ours") .. " --theirs && diorama check && git commit -qam merged")
    assert.equal(3, entities()[1].attributes.height)
  end)

  it("a conflict in a rebase says which side is which", function()
    diverge(edit({ height = 2 }), edit({ height = 3 }))
    assert.matches('"theirs" is your own commit', project.shell("git rebase main topic").out)
    assert.matches('"theirs" is your own commit', project.diorama("resolve").out)
    sh("diorama resolve --theirs && git add -A && GIT_EDITOR=true git rebase --continue")
    assert.equal(3, entities()[1].attributes.height)
  end)

  it("branches that merged each other, and chose differently, conflict again", function()
    diverge(edit({ height = 2 }), edit({ height = 3 }))
    local function mergeKeepingOurs(other)
      return ("git merge %s || diorama resolve --ours; git commit -qam m\n"):format(other)
    end
    sh("git tag before\n" .. mergeKeepingOurs("topic") .. "git checkout -q topic\n" .. mergeKeepingOurs("before"))
    assert.equal(1, project.shell("git merge main").status)
    assert.matches("ours:   3\n       theirs: 2", project.diorama("resolve").out)
  end)

  it("a scene that both branches added is merged without a base", function()
    local path = GAME .. "/scenes/new/scene.json"
    diverge(edit({ extra = "cart" }, path), edit({ extra = "tree" }, path))
    sh("git merge -q topic -m merged")
    assert.equal(3, #entities(path))
  end)

  it("a side that does not parse leaves all of ours, and check fails on it", function()
    diverge(edit({ extra = "cart" }), function() vfs.write("/" .. FILE, '{"format": "scene",,') end)
    local result = project.shell("git merge topic")
    assert.equal(1, result.status)
    assert.matches("scene.json %(theirs%):1:20: .*NOT MERGED", result.err)
    assert.equal("cart", entities()[2].id)
    assert.matches("NOT MERGED", project.diorama("check").out)
    assert.matches("git checkout %-%-theirs", project.diorama("resolve", "--theirs").err)
    sh("diorama resolve --ours && diorama check")
  end)

  it("JSON that is no scene is merged and shown by lines", function()
    local path = "/" .. GAME .. "/prefabs/loot.json"
    local function loot(first, last)
      return function() vfs.write(path, ("[\n%d,\n0,\n0,\n%d\n]\n"):format(first, last)) end
    end
    loot(1, 1)()
    commit()
    diverge(loot(2, 1), loot(1, 3))
    sh("git merge -q topic -m merged")
    assert.equal("[\n2,\n0,\n0,\n3\n]\n", vfs.read(path))
    assert.matches("\n-1\n+3\n", sh("git diff HEAD^"), 1, true)
  end)

  it("the driver finds the prefabs of a project that is not at the top", function()
    local lamp = { { id = "root" }, { id = "shade", parent = "root" }, { id = "bulb", parent = "shade" } }
    project.writeScene("/" .. GAME .. "/prefabs/lamp.json", { entities = lamp })
    local function porch(overrides)
      return function()
        project.writeScene("/" .. FILE, { entities = { { id = "porch", prefab = "lamp", overrides = overrides } } })
      end
    end
    porch()()
    commit()
    diverge(porch({ shade = { removed = true } }), porch({ bulb = { name = "Flame" } }))
    assert.matches("porch/shade: deleted on one side", project.shell("git merge topic").out)
  end)

  it("git diff shows entities, also of new, renamed and deleted files", function()
    write({ height = 2 })
    assert.matches("~ Gate (gate)\n    attributes.height: 1 -> 2\n", sh("git diff"), 1, true)
    assert.matches("new file\n+ Gate (gate)", sh("git show --ext-diff"), 1, true)
    sh(("git mv %s %s"):format(quote(FILE), quote(GAME .. "/scene.json")))
    assert.matches(" b/" .. GAME .. "/scene.json\n~ Gate", sh("git diff HEAD"), 1, true)
    os.remove(project.folder .. "/" .. GAME .. "/scene.json")
    assert.matches("deleted file\n- Gate (gate)", sh("git diff HEAD"), 1, true)
  end)

  it("scenes are checked out with LF, whatever core.autocrlf says", function()
    sh(("rm %s && git -c core.autocrlf=true checkout -q ."):format(quote(FILE)))
    assert.is_nil(vfs.read("/" .. FILE):find("\r"))
  end)

  describe("git-setup", function()
    local ATTRIBUTES = "/" .. GAME .. "/.gitattributes"
    local function setUp() return sh(("diorama -C %s git-setup"):format(quote(GAME))) end

    it("changes nothing the second time", function()
      local config = vfs.read("/.git/config")
      vfs.write(ATTRIBUTES, (vfs.read(ATTRIBUTES):gsub("\n", "\r\n")))
      assert.equal("git is set up already\n", setUp())
      assert.equal(config, vfs.read("/.git/config"))
    end)

    it("keeps what .gitattributes holds, and adds scenes that lie elsewhere", function()
      local path = GAME .. '/imported/a "b" [1].tscn.json'
      write({}, path)
      vfs.write(ATTRIBUTES, "*.png binary")
      setUp()
      assert.matches("^%*.png binary\nscene.json merge=diorama", vfs.read(ATTRIBUTES))
      assert.matches("merge: diorama\n$", sh("git check-attr merge " .. quote(path)))
      assert.equal("git is set up already\n", setUp())
    end)

    it("works for a program under any name and path, and a merge cannot pass once that is gone", function()
      local program = quote("./.git/100%A 'odd'/level tool")
      local copy = ('mkdir "$(dirname %s)" && cp %s %s'):format(program, quote(project.executable), program)
      sh(("%s && %s -C %s git-setup"):format(copy, program, quote(GAME)))
      diverge(edit({ extra = "cart" }), edit({ extra = "tree" }))
      sh('PATH="${PATH#*:}"; git merge -q topic -m merged && git diff HEAD^ && git reset -q --hard HEAD^')
      assert.matches("diorama has moved", project.shell(("rm %s && git merge topic"):format(program)).err)
      assert.matches("merge conflict", project.diorama("check").out)
    end)

    it("fails outside a repository, and writes nothing", function()
      local result = project.shell('mkdir plain && cd plain && GIT_CEILING_DIRECTORIES="${PWD%/*}" diorama git-setup')
      assert.equal(1, result.status)
      assert.matches("needs a git repository", result.err)
      assert.is_false(vfs.exists("/plain/.gitattributes"))
    end)
  end)
end)
