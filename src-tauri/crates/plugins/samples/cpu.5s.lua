-- <xbar.title>CPU</xbar.title>
-- <xbar.desc>How busy the processors are, with the last minute's average and peak.</xbar.desc>
-- <xbar.author>Patchbay</xbar.author>
-- <xbar.version>1.0</xbar.version>

local percent, now = crossbar.cpu(), os.time()

local recent, sum, peak = { { at = now, percent = percent } }, percent, percent
for _, reading in ipairs(crossbar.jsonDecode(crossbar.storageGet("recent", "[]"))) do
  if math.abs(now - reading.at) <= 60 then
    table.insert(recent, reading)
    sum, peak = sum + reading.percent, math.max(peak, reading.percent)
  end
end
crossbar.storageSet("recent", recent)

local menu = {
  { text = ("Average in the last minute: %.0f%%"):format(sum / #recent) },
  { text = ("Peak in the last minute: %.0f%%"):format(peak) },
  { separator = true },
}
if crossbar.platform() == "windows" then
  table.insert(menu, { text = "Open Task Manager", shell = "taskmgr" })
else
  table.insert(menu, { text = "Run top in a Terminal", shell = "top", terminal = true })
end

print(crossbar.jsonEncode({
  text = ("CPU %.0f%%"):format(percent),
  color = percent >= 90 and "#e5484d" or percent >= 70 and "#c77700" or nil,
  menu = menu,
}))
