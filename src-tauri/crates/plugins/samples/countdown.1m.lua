-- <xbar.title>Countdown</xbar.title>
-- <xbar.desc>The time left until a release, a freeze or a demo.</xbar.desc>
-- <xbar.author>Patchbay</xbar.author>
-- <xbar.version>1.0</xbar.version>

local year, month, day, hour, minute = crossbar.configGet("deadline", ""):match("^(%d+)-(%d+)-(%d+)[T ]?(%d*):?(%d*)")
if not year then
  print(crossbar.jsonEncode({ text = "No date", menu = { { text = "Give one in this plugin's settings." } } }))
  return
end

local deadline = os.time({ year = year, month = month, day = day, hour = tonumber(hour) or 0, min = tonumber(minute) })
local left = deadline - os.time()
local minutes = math.abs(left) // 60

local span = minutes .. "m"
if minutes >= 24 * 60 then
  span = ("%dd %dh"):format(minutes // (24 * 60), minutes // 60 % 24)
elseif minutes >= 60 then
  span = ("%dh %dm"):format(minutes // 60, minutes % 60)
end

print(crossbar.jsonEncode({
  text = (left >= 0 and "%s in %s" or "%s was %s ago"):format(crossbar.configGet("event", "Release"), span),
  color = left >= 0 and minutes < 60 and "#c77700" or nil,
  menu = { { text = os.date("%A %Y-%m-%d, %H:%M", deadline) } },
}))
