-- <xbar.title>Memory</xbar.title>
-- <xbar.desc>How much memory is in use, not counting caches.</xbar.desc>
-- <xbar.author>Patchbay</xbar.author>
-- <xbar.version>1.0</xbar.version>

local memory = crossbar.memory()
local menu = {
  { text = ("Used: %.1f of %.1f %s"):format(memory.used, memory.total, memory.unit) },
  { text = ("Available: %.1f %s"):format(memory.total - memory.used, memory.unit) },
}

local linux = io.open("/proc/meminfo")
if linux then
  local figures = linux:read("a")
  linux:close()
  local function gigabytes(name)
    return (tonumber(figures:match(name .. ":%s*(%d+)")) or 0) / 2 ^ 20
  end
  local total, free = gigabytes("SwapTotal"), gigabytes("SwapFree")
  table.insert(menu, { text = total > 0 and ("Swap: %.1f of %.1f GB"):format(total - free, total) or "No swap" })
end

print(crossbar.jsonEncode({
  text = ("Memory %d%%"):format(memory.percent),
  color = memory.percent >= 90 and "#e5484d" or memory.percent >= 80 and "#c77700" or nil,
  menu = menu,
}))
