-- <xbar.title>Containers</xbar.title>
-- <xbar.desc>Docker's or Podman's containers, each with its logs and a way to start or stop it.</xbar.desc>
-- <xbar.author>Patchbay</xbar.author>
-- <xbar.version>1.0</xbar.version>
-- <xbar.dependencies>docker or podman</xbar.dependencies>

local function line(text)
  return { text = text, emojize = false, ansi = false, length = 80 }
end

local FORMAT = "{{.ID}}\t{{.Names}}\t{{.State}}\t{{.Status}}\t{{.Image}}"
local tool, listed
for _, name in ipairs({ "docker", "podman" }) do
  tool, listed = name, crossbar.execResult({ name, "ps", "--all", "--format", FORMAT })
  if listed.exitCode ~= 127 then
    break
  end
end

local refresh = { text = "Refresh", refresh = true }
if not listed.success then
  local why = listed.exitCode == 127 and "Neither docker nor podman is installed." or listed.stderr:match("[^\n]*")
  print(crossbar.jsonEncode({ text = "Containers unavailable", menu = { line(why), refresh } }))
  return
end

local menu, running, has_trouble = {}, 0, false
for id, name, state, status, image in listed.stdout:gmatch("(%x+)\t(.-)\t(.-)\t(.-)\t([^\n]*)") do
  local function action(text, verb)
    return { text = text, shell = tool, param1 = verb, param2 = id, refresh = true }
  end
  local logs = { text = "Follow its logs", shell = tool, terminal = true }
  logs.param1, logs.param2, logs.param3, logs.param4 = "logs", "--follow", "--tail=200", id

  local item = line(name .. " · " .. status)
  item.submenu = { line(image), { separator = true }, logs }
  if state == "running" or state == "restarting" then
    running = running + 1
    table.insert(item.submenu, action("Restart", "restart"))
    table.insert(item.submenu, action("Stop", "stop"))
  else
    table.insert(item.submenu, action("Start", state == "paused" and "unpause" or "start"))
  end
  if state == "restarting" or status:find("unhealthy") then
    item.color, has_trouble = "#e5484d", true
  end
  table.insert(menu, item)
end

local title = ("%d of %d containers up"):format(running, #menu)
table.insert(menu, #menu > 0 and { separator = true } or line("There are no containers."))
table.insert(menu, refresh)
print(crossbar.jsonEncode({ text = title, color = has_trouble and "#e5484d" or nil, menu = menu }))
