local examples = require("spec.support.examples")
local lfs = require("@native::folders")
local project = require("spec.support.project")

describe("the examples", function()
  project.eachSpec(before_each, after_each)

  local pages = {}
  for name in lfs.dir(project.source .. "/docs") do
    pages[#pages + 1] = name:find("%.md$") and "docs/" .. name or nil
  end
  table.sort(pages)
  for _, page in ipairs(pages) do
    it("of " .. page .. " work", function() examples.run(project.sourceFile(page)) end)
  end

  if lfs.attributes(project.source .. "/README.md") then
    it("of README.md work in a built checkout", function()
      local checkout = "cp -r %s/scenes . && mkdir build && ln -s %s build/diorama"
      assert.equal(
        "",
        project.shell(checkout:format(project.quote(project.source), project.quote(project.executable))).err
      )
      examples.run(project.sourceFile("README.md"))
    end)
  end

  it("of a page share files, the folder and a script's variables", function()
    examples.run(table.concat({
      "```sh\nmkdir game\ncd game\n```",
      "```lua file=lib/size.lua\nreturn 3\n```",
      '```lua\nlocal size = require("lib.size")\n```',
      "```text\n3\n```",
      '```lua\nvfs.write("size.txt", tostring(size))\n```\n',
    }, "\n"))
    assert.equal("3", vfs.read("game/size.txt"))
  end)

  for fault, case in pairs({
    ["a Lua error"] = { "text\n\n```lua\nerror('oh')\n```\n", "example.lua:4: oh" },
    ["a failing command"] = { "```sh\nfalse\ntrue\n```\n", "line 1: the example exited with 1" },
    ["a make target that does not exist"] = { "```sh\nmake nothing\n```\n", "No rule to make target" },
    ["a failing console line"] = { "```console\nmain> error('oh')\n```\n", "the example exited with 1" },
    ["broken JSON"] = { "\n```json\n{,}\n```\n", "line 2: " },
    ["an unknown kind of block"] = { "```python\n1\n```\n", '"python" is not a known kind of block' },
    ["an unclosed block"] = { "```lua\n", "never closed" },
  }) do
    it("fail on " .. fault, function() assert.matches(case[2], project.failure(examples.run, case[1]), 1, true) end)
  end
end)
