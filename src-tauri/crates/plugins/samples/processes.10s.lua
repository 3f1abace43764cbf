-- <xbar.title>Top programs</xbar.title>
-- <xbar.desc>The programs that use the most memory or CPU, each with all its processes added up.</xbar.desc>
-- <xbar.author>Patchbay</xbar.author>
-- <xbar.version>1.0</xbar.version>
-- <xbar.dependencies>ps</xbar.dependencies>

local listed = crossbar.execResult({ "ps", "-A", "-o", "pcpu=", "-o", "rss=", "-o", "comm=" })

local programs, by_name = {}, {}
for cpu, kilobytes, command in listed.stdout:gmatch("([%d.,]+) +(%d+) +([^\n]+)") do
  local name = command:match("^/.*/(.+)") or command
  if not by_name[name] then
    by_name[name] = { name = name, cpu = 0, memory = 0 }
    table.insert(programs, by_name[name])
  end
  local program = by_name[name]
  program.cpu = program.cpu + tonumber((cpu:gsub(",", ".")))
  program.memory = program.memory + tonumber(kilobytes) / 1024
end
-- It has only just started, so it seems to be busy all the time.
if by_name.ps then
  by_name.ps.cpu = 0
end

if #programs == 0 then
  local why = listed.exitCode == 127 and "ps is not installed." or listed.stderr:match("[^\n]*")
  print(crossbar.jsonEncode({ text = "Programs unknown", menu = { { text = why } } }))
  return
end

local measure = crossbar.configGet("sort_by") == "cpu" and "cpu" or "memory"
table.sort(programs, function(one, other)
  return one[measure] > other[measure]
end)

local menu = {}
for place = 1, math.min(#programs, tonumber(crossbar.configGet("rows")) or 8) do
  local program = programs[place]
  local text = ("%s · %.0f MB · %.0f%% CPU"):format(program.name, program.memory, program.cpu)
  table.insert(menu, { text = text, emojize = false, ansi = false })
end
table.insert(menu, { separator = true })
table.insert(menu, { text = "Run top in a Terminal", shell = "top", terminal = true })

local first = programs[1]
print(crossbar.jsonEncode({
  text = (measure == "cpu" and "%.0f%% %s" or "%.0f MB %s"):format(first[measure], first.name),
  emojize = false,
  menu = menu,
}))
