local project = require("spec.support.project")

describe("make setup", function()
  project.eachSpec(before_each, after_each)

  local function standIn(name, script)
    vfs.write("bin/" .. name, "#!/bin/sh\n" .. script .. "\n")
    project.shell("chmod +x bin/" .. name)
  end

  -- Only the stand-ins and the plainest tools are on make's PATH, so nothing is ever installed.
  local function make(arguments)
    local command = 'MAKEFLAGS= PATH="$PWD/bin" LOG="$PWD/log" make -s -C %s LUALS_HOME="$PWD/luals" %s'
    local result = project.shell(command:format(project.quote(project.source), arguments))
    return result, vfs.exists("log") and vfs.read("log") or ""
  end

  local function lacking(...)
    local absent = table.concat({ "-*", ... }, "|")
    standIn("dpkg-query", ('for name; do case $name in %s) ;; *) echo "$name=installed" ;; esac; done'):format(absent))
  end

  before_each(function()
    project.shell("mkdir bin && for tool in make find sed env sleep; do ln -s $(command -v $tool) bin; done")
    standIn("id", "echo 0")
    standIn("apt-get", 'echo "apt-get $*" >>"$LOG"')
    lacking()
  end)

  it("does nothing when no package is missing", function()
    local result, log = make("setup")
    assert.same({ status = 0, out = "", err = "" }, result)
    assert.equal("", log)
  end)

  it("installs just the missing packages", function()
    lacking("libedit-dev", "lua-busted")
    local result, log = make("setup")
    assert.equal(0, result.status)
    assert.equal("apt-get update\napt-get install -y --no-install-recommends libedit-dev lua-busted\n", log)
  end)

  it("counts a package that left only its settings behind as missing", function()
    standIn("dpkg-query", 'for name; do [ "$name" = git ] && echo git=config-files || echo "$name=installed"; done')
    assert.matches("recommends git\n$", (select(2, make("setup"))))
  end)

  it("uses sudo when not root", function()
    lacking("tmux")
    standIn("id", "echo 1000")
    standIn("sudo", 'printf "sudo " >>"$LOG"; exec "$@"')
    assert.matches("^sudo apt%-get update\nsudo apt%-get install .* tmux\n$", (select(2, make("setup"))))
  end)

  it("says what root must run when there is no sudo", function()
    lacking("tmux")
    standIn("id", "echo 1000")
    local result, log = make("setup")
    assert.are_not.equal(0, result.status)
    assert.matches("As root, run: apt-get install tmux", result.err, 1, true)
    assert.equal("", log)
  end)

  it("installs although a package list cannot be refreshed, and fails if the installation does", function()
    lacking("tmux")
    standIn("apt-get", 'echo "$1" >>"$LOG"; exit 100')
    local result, log = make("setup")
    assert.equal("update\ninstall\n", log)
    assert.are_not.equal(0, result.status)
  end)

  it("names the packages on a system without apt, and lets the build go on", function()
    project.shell("rm bin/apt-get bin/dpkg-query")
    local result = make("setup")
    assert.equal(0, result.status)
    assert.matches("liblua5.4-dev libcjson-dev", result.err, 1, true)
  end)

  it("ends before the next goal starts, also with -j", function()
    lacking("gcc")
    standIn("apt-get", 'sleep 0.1; echo "$1" >>"$LOG"')
    local _, log = make([[-j4 --eval 'next: ; @echo next >>"$$LOG"' setup next]])
    assert.equal("update\ninstall\nnext\n", log)
  end)

  it("-checks adds the checkers, and the language server from conda-forge", function()
    lacking("clang-tidy")
    standIn("micromamba", 'echo "micromamba $*" >>"$LOG"')
    local result, log = make("setup-checks")
    assert.equal(0, result.status)
    assert.matches("recommends clang%-tidy\nmicromamba create .*/luals .*conda%-forge lua%-language%-server\n$", log)
  end)

  it("-checks needs micromamba only while the language server is missing", function()
    local result = make("setup-checks")
    assert.are_not.equal(0, result.status)
    assert.matches("micromamba", result.err)
    standIn("lua-language-server", "")
    assert.same({ status = 0, out = "", err = "" }, (make("setup-checks")))
  end)
end)
