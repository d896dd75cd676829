-- The command line. Each module "@tools::commands.NAME" is the command NAME.

local api = require("@builtin::api")
local argparse = require("argparse")
local layerMembers = require("@builtin::scene.layerMembers")
local lfs = require("@native::folders")
local misuse = require("@builtin::support.misuse")
local opening = require("@builtin::opening")
local system = require("@native::system")
local tables = require("@builtin::support.tables")
local terminal = require("@tools::cli.terminal")

local WRONG_USAGE = 2

---@class Command
---@field summary string
---@field declare (fun(command: any))? Adds its arguments to an argparse command.
---@field ownArguments integer? After this many words, the rest go unparsed to `args.rest`.
---@field definitions boolean? Whether the project's /components/*.lua run first.
---@field run fun(args: table): integer? Returns the exit status; nil is 0.

---@param folder string
---@return table<string, string> modules By the last part of their names.
local function modulesUnder(folder)
  local modules, pattern = {}, "^@tools::" .. folder .. "%.([%w-]+)$"
  for module in pairs(package.preload) do
    local name = module:match(pattern)
    if name then
      modules[name] = module
    end
  end
  return modules
end

---@param parser any
---@param message string
local function failUsage(parser, message)
  io.stderr:write(parser:get_usage(), "\n\n")
  terminal.error(message)
  os.exit(WRONG_USAGE, true)
end

---@param modules table<string, string>
---@param chosen string? The one command to declare. Without it, those are only listed in the help.
---@return any
local function newParser(modules, chosen)
  local parser =
    argparse("diorama", "Script game levels in Lua, edit them at a console, and save what their author meant.")
  parser:help_max_width(100)
  parser.error = failUsage
  parser:option("-C", "Use DIR as the project folder, as if started there."):argname("DIR"):target("project")
  parser:flag("--version", "Show the version and exit."):action(function()
    print("diorama " .. system.VERSION)
    os.exit(0, true)
  end)
  if chosen then
    local command = require(modules[chosen])
    local subparser = parser:command(chosen, command.summary)
    subparser.error = failUsage
    if command.declare then
      command.declare(subparser)
    end
  else
    parser:option("-e", "Run a line of Lua."):argname("CODE"):target("code")
    parser:argument("SCENE", "Open the console on this scene: a name or a file."):args("?"):target("scene")
  end
  return parser
end

---@param modules table<string, string>
---@return string
local function commandList(modules)
  local lines = { "Commands (diorama COMMAND --help says more):" }
  for _, name in ipairs(tables.sortedKeys(modules)) do
    lines[#lines + 1] = ("   %-22s%s"):format(name, require(modules[name]).summary)
  end
  return table.concat(lines, "\n")
end

---@param argv string[]
---@return Command
---@return table args
local function parse(argv)
  local modules, at = modulesUnder("commands"), 1
  while argv[at] and argv[at]:find("^%-C") do
    at = at + (argv[at] == "-C" and 2 or 1)
  end
  local chosen = modules[argv[at]] and argv[at]
  local parser = newParser(modules, chosen)
  local words = tables.setOf(argv)
  if not chosen then
    if words["-h"] or words["--help"] then
      parser:epilog(commandList(modules))
    elseif argv[at] and argv[at + 1] and not argv[at]:find("^%-") and argv[at + 1] ~= "-C" then
      failUsage(parser, ('unknown command "%s"%s'):format(argv[at], misuse.hint(argv[at], modules)))
    end
    local args = parser:parse(argv)
    args.commands = modules
    return require(args.code and "@tools::cli.evaluate" or "@tools::console"), args
  end

  local command, last = require(modules[chosen]), #argv
  if command.ownArguments then
    local wanted = command.ownArguments
    last = argv[at + 1] == "--help" and at + 1 or at
    while wanted > 0 and argv[last + 1] do
      last = last + 1
      wanted = wanted - (argv[last]:find("^%-") and 0 or 1)
    end
  end
  local args = parser:parse({ table.unpack(argv, 1, last) })
  args.rest = { table.unpack(argv, last + 1) }
  return command, args
end

---Makes each module "@tools::layerTools.NAME" the method NAME of every layer.
local function offerLayerTools()
  for name, module in pairs(modulesUnder("layerTools")) do
    layerMembers.methods[name] = function(...) return require(module)(...) end
  end
end

---@param command Command
---@param args table
---@return integer?
local function execute(command, args)
  if args.project and not lfs.chdir(args.project) then
    misuse.fail("-C %s: there is no such folder", args.project)
  end
  if command.definitions and not args.code then -- one line of -e loads only what it uses
    api.load(_G)
  end
  opening.open(".", command.definitions)
  return command.run(args)
end

---@param argv string[] With the program's own name at 0.
---@return integer status
return function(argv)
  api.install(_G)
  terminal.listen()
  offerLayerTools()
  local command, args = parse(argv)
  args.program = argv[0]
  local succeeded, outcome = xpcall(execute, terminal.withTraceback, command, args)
  terminal.clearProgress()
  if not succeeded then
    terminal.error(tostring(outcome))
    return 1
  end
  return outcome or 0
end
