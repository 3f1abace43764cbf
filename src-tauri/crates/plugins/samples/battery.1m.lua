-- <xbar.title>Battery</xbar.title>
-- <xbar.desc>The battery's charge, in red when it runs low.</xbar.desc>
-- <xbar.author>Patchbay</xbar.author>
-- <xbar.version>1.0</xbar.version>

local battery = crossbar.battery()
if not battery.available then
  print(crossbar.jsonEncode({ text = "No battery", menu = { { text = "This machine reports none." } } }))
  return
end

local is_low = battery.level <= 20 and not battery.charging
print(crossbar.jsonEncode({
  text = "Battery " .. battery.status,
  color = is_low and "#e5484d" or nil,
  menu = {
    { text = battery.charging and "Charging" or is_low and "Low: plug it in" or "Not charging" },
    { separator = true },
    { text = "Refresh", refresh = true },
  },
}))
