-- <xbar.title>Listening ports</xbar.title>
-- <xbar.desc>The TCP ports that are open on this machine, and the programs behind them. A click opens one in the browser.</xbar.desc>
-- <xbar.author>Patchbay</xbar.author>
-- <xbar.version>1.0</xbar.version>
-- <xbar.dependencies>ss on Linux, lsof on macOS</xbar.dependencies>

local ports, by_number = {}, {}

local function found(address, program)
  local host, number = (address or ""):match("^(.*):(%d+)$")
  if not number then
    return
  end
  local port = by_number[number]
  if not port then
    port = { number = tonumber(number) }
    by_number[number] = port
    table.insert(ports, port)
  end
  port.program = port.program or program
  port.is_exposed = port.is_exposed or not (host:find("^127%.") or host == "[::1]" or host:find("^%[::ffff:127%."))
end

local platform, listed = crossbar.platform(), nil
if platform == "macos" then
  listed = crossbar.execResult({ "lsof", "-nP", "-iTCP", "-sTCP:LISTEN", "-Fcn" })
  local program
  for field, value in listed.stdout:gmatch("\n(%a)([^\n]*)") do
    if field == "c" then
      program = value
    elseif field == "n" then
      found(value, program)
    end
  end
elseif platform == "windows" then
  listed = crossbar.execResult({ "netstat", "-ano" })
  for address, process in listed.stdout:gmatch("TCP +(%S+) +%S+:0 +%S+ +(%d+)") do
    found(address, "process " .. process)
  end
else
  listed = crossbar.execResult({ "ss", "-Hltnp" })
  for row in listed.stdout:gmatch("[^\n]+") do
    found(row:match("^LISTEN +%d+ +%d+ +(%S+)"), row:match('users:%(%("(.-)",pid='))
  end
end

if listed.exitCode == 127 then
  local tool = ({ macos = "lsof", windows = "netstat" })[platform] or "ss"
  print(crossbar.jsonEncode({ text = "Ports unknown", menu = { { text = tool .. " is not installed." } } }))
  return
end

table.sort(ports, function(one, other)
  return one.number < other.number
end)
local menu = {}
for _, port in ipairs(ports) do
  table.insert(menu, {
    text = port.number .. (port.program and " · " .. port.program or "") .. (port.is_exposed and " · open to the network" or ""),
    href = "http://localhost:" .. port.number,
    emojize = false,
    ansi = false,
  })
end
table.insert(menu, #ports > 0 and { separator = true } or { text = "Nothing is listening." })
table.insert(menu, { text = "Refresh", refresh = true })

print(crossbar.jsonEncode({ text = #ports == 1 and "1 port" or #ports .. " ports", menu = menu }))
