-- <xbar.title>Load and uptime</xbar.title>
-- <xbar.desc>How many processes want a processor, and how long the machine has been up.</xbar.desc>
-- <xbar.author>Patchbay</xbar.author>
-- <xbar.version>1.0</xbar.version>

local averages
local linux = io.open("/proc/loadavg")
if linux then
  averages = linux:read("a")
  linux:close()
else
  averages = crossbar.exec({ "sysctl", "-n", "vm.loadavg" }):gsub(",", ".")
end

local uptime = "Up " .. crossbar.uptime()
local one, five, fifteen = averages:match("([%d.]+) ([%d.]+) ([%d.]+)")
if not one then
  print(crossbar.jsonEncode({ text = uptime, menu = { { text = "This system keeps no load average." } } }))
  return
end

local processors = tonumber(crossbar.exec({ "getconf", "_NPROCESSORS_ONLN" }))
print(crossbar.jsonEncode({
  text = "Load " .. one,
  color = processors and tonumber(one) > processors and "#c77700" or nil,
  menu = {
    { text = "Over 5 minutes: " .. five },
    { text = "Over 15 minutes: " .. fifteen },
    { text = "Processors: " .. (processors or "unknown") },
    { separator = true },
    { text = uptime },
  },
}))
