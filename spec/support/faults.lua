-- Runs diorama under strace, to see its system calls and to make one of them go wrong.

local faults = {}

-- The shell command that runs diorama with these arguments, and writes the trace to trace.txt.
-- `injection` is as for strace -e inject. LeakSanitizer cannot work in a traced process.
function faults.command(arguments, injection)
  local form = "ASAN_OPTIONS=detect_leaks=0 strace -qq -o trace.txt -e trace=%%file,%%desc %s diorama %s"
  return form:format(injection and "-e inject=" .. injection or "", arguments)
end

-- The calls of the last trace between the attempts to open "BEGIN" and "END". Each is
-- { name = string, line = string, nth = its number among the process's calls of that name }.
function faults.marked()
  local calls, counts, inside = {}, {}, false
  for line in vfs.read("/trace.txt"):gmatch("[^\n]+") do
    local name = line:match("^([%w_]+)%(") or "signal"
    counts[name] = (counts[name] or 0) + 1
    inside = inside and not line:find('"END"')
    if inside and name ~= "mmap" then
      calls[#calls + 1] = { name = name, line = line, nth = counts[name] }
    end
    inside = inside or line:find('"BEGIN"') ~= nil
  end
  return calls
end

-- Shell that runs diorama up to its first fsync, which a save makes after it has looked at the old
-- file and before it renames. It then runs `meanwhile`, lets diorama go on, and waits for all.
function faults.pausedInSave(arguments, meanwhile)
  return table.concat({
    faults.command(arguments, "fsync:signal=STOP:when=1") .. " & tracer=$!",
    "until grep -qs 'stopped by SIGSTOP' trace.txt || ! kill -0 $tracer; do sleep 0.01; done",
    meanwhile,
    "kill -CONT $(cat /proc/$tracer/task/$tracer/children)",
    "wait $tracer; status=$?; wait; exit $status",
  }, "\n")
end

return faults
