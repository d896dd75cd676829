-- Writes the manual page from the program's own --help, so that the two cannot differ.
--
-- Usage: lua5.4 manual.lua PATH_TO_DIORAMA > diorama.1

---@param words string
---@return string
local function ask(words)
  local pipe = assert(io.popen(("'%s' %s"):format(arg[1]:gsub("'", "'\\''"), words)))
  local answer = pipe:read("a")
  assert(pipe:close())
  return answer
end

---@param text string
---@return string
local function escaped(text)
  local oneLine = text:gsub("%s+", " "):gsub("^ ", "")
  return "\\&" .. oneLine:gsub("\\", "\\e"):gsub("%-", "\\-")
end

---Writes one --help: the usage, the description, and a tagged paragraph for each argument.
---@param help string
---@return string[] commands Those that it lists.
local function writeHelp(help)
  local commands = {}
  for paragraph in (help .. "\n"):gmatch("(.-)\n\n") do
    local heading, entries = paragraph:match("^(%u[^\n]*):(\n   .*)")
    if paragraph:find("^Usage: ") then
      print(".PP\n.B " .. escaped(paragraph:sub(#"Usage: " + 1)))
    elseif not heading then
      print(".PP\n" .. escaped(paragraph))
    else
      for entry in (entries:gsub("\n   (%S)", "\0%1") .. "\0"):gmatch("([^\0]+)\0") do
        local term, meaning = entry:match("^(.-)%s%s+(.*)$")
        if heading:find("^Commands") then
          commands[#commands + 1] = term
        elseif not entry:find("^%-h, ") then
          print(".TP\n.B " .. escaped(term or entry) .. "\n" .. escaped(meaning or ""))
        end
      end
    end
  end
  return commands
end

print(('.TH DIORAMA 1 "" "%s"'):format(ask("--version"):match("[^\n]*")))
print(".SH NAME\ndiorama \\- script, edit and save game levels\n.SH DESCRIPTION")
local commands = writeHelp(ask("--help"))
print(".SH COMMANDS")
for _, command in ipairs(commands) do
  print(".SS " .. escaped(command))
  writeHelp(ask(command .. " --help"))
end
print([[
.SH EXIT STATUS
0 for success, 1 for a failure or a finding, 2 for wrong usage.
Results go to standard output, warnings and progress to standard error.
.SH FILES
.TP
.I scenes/NAME/scene.json
The scene NAME of the project.
.TP
.I prefabs/NAME.json
The prefab NAME.
.TP
.I components/*.lua
The project's component definitions.
.SH SEE ALSO
The manual in
.IR share/doc/diorama ,
under the prefix that Diorama was installed to.]])
