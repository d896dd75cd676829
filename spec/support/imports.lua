-- What the specs of all import formats share. Call these inside a spec of project.eachSpec.

local assert = require("luassert")
local project = require("spec.support.project")
local tables = require("@builtin::support.tables")

local imports = {}

-- Writes source files, given by path, below the project's folder "source".
function imports.write(files)
  for path, content in pairs(files) do
    vfs.write("/source/" .. path, content)
  end
end

-- Imports a file or a folder, by default "source", into the project's folder "out". Returns what
-- project.shell does.
function imports.run(source, ...) return project.diorama("import", source or "source", "-o", "out", ...) end

-- The same for an import that must succeed.
function imports.succeed(source, ...)
  local result = imports.run(source, ...)
  assert.equal(0, result.status, result.err)
  return result
end

-- The decoded result of the source file `name`.
function imports.result(name) return json.decode(vfs.read(("/out/%s.json"):format(name))) end

-- Loads the result of the source file `name`, and asserts that saving it changes no byte.
function imports.load(name)
  local path = ("/out/%s.json"):format(name)
  local imported = vfs.read(path)
  loader.load(path)
  saver.save(path)
  assert.equal(imported, vfs.read(path))
end

-- Asserts that the results of these source files are sound: each scene loads and saves to the same
-- bytes, `check` finds no error, and a second import changes nothing.
function imports.assertSound(source, names)
  local before = {}
  for _, name in ipairs(names) do
    before[name] = vfs.read(("/out/%s.json"):format(name))
    assert.is_string(imports.result(name).generator.hash)
    if imports.result(name).format == "scene" then
      imports.load(name)
    end
  end
  local checked = project.diorama("check")
  assert.equal(0, checked.status, checked.out .. checked.err)
  assert.equal(0, project.shell("rm -r out").status)
  imports.succeed(source)
  for _, name in ipairs(tables.sortedKeys(before)) do
    assert.equal(before[name], vfs.read(("/out/%s.json"):format(name)))
  end
end

-- Imports one source file with this content, and asserts that the result is sound. Returns the
-- decoded result, and the warnings.
function imports.one(name, content)
  imports.write({ [name] = content })
  local warnings = imports.succeed("source/" .. name).err
  name = name:match("[^/]*$")
  imports.load(name)
  return imports.result(name), warnings
end

-- Asserts that each source, a key of `cases`, is refused with a message that starts, after the
-- file's name, with its value.
function imports.assertRefused(suffix, cases)
  local contents = tables.sortedKeys(cases)
  for index, content in ipairs(contents) do
    imports.write({ [("bad/%d%s"):format(index, suffix)] = content })
  end
  local result = imports.run("source/bad")
  assert.equal(1, result.status)
  for index, content in ipairs(contents) do
    assert.matches(("error: source/bad/%d%s%s"):format(index, suffix, cases[content]), result.err, 1, true)
  end
  assert.is_false(vfs.exists("/out"))
end

-- The hierarchy of a decoded scene by name, as "A(B C(D))".
function imports.outline(scene)
  local children = {}
  for _, record in ipairs(scene.entities) do
    children[record.parent or ""] = tables.appended(children[record.parent or ""] or {}, record)
  end
  local function outline(id)
    local parts = {}
    for index, record in ipairs(children[id]) do
      parts[index] = (record.name or record.id) .. (children[record.id] and "(" .. outline(record.id) .. ")" or "")
    end
    return table.concat(parts, " ")
  end
  return children[""] and outline("") or ""
end

-- Asserts that a value is exactly what this JSON says.
function imports.assertJson(expected, value) assert.equal(json.encode(json.decode(expected)), json.encode(value)) end

-- The rows of the corpus's expected.tsv by path, each by column. Counts are integers.
function imports.expected()
  local rows, columns = {}, nil
  for line in require("spec.support.corpus").read("expected.tsv"):gmatch("[^\r\n]+") do
    local row, index = {}, 0
    for cell in line:gmatch("[^\t]+") do
      index = index + 1
      row[columns and columns[index] or index] = math.tointeger(tonumber(cell)) or cell
    end
    rows[row.path or 0], columns = columns and row, columns or row
  end
  return rows
end

-- Asserts that a vector or a list is within `tolerance` (0.0001) of a list of numbers.
function imports.assertNear(expected, actual, tolerance)
  for index, number in ipairs(expected) do
    assert.near(number, actual[index], tolerance or 1e-4)
  end
end

return imports
