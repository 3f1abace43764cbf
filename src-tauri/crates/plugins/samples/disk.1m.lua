-- <xbar.title>Disk</xbar.title>
-- <xbar.desc>How full the disk that holds a folder is.</xbar.desc>
-- <xbar.author>Patchbay</xbar.author>
-- <xbar.version>1.0</xbar.version>

local folder = crossbar.configGet("folder", "")
folder = (folder == "" and "~" or folder):gsub("^~", crossbar.homeDir)

local disk, problem = crossbar.disk(folder)
if not disk then
  print(crossbar.jsonEncode({ text = "Disk unknown", menu = { { text = problem, emojize = false } } }))
  return
end

local function size(bytes)
  for _, unit in ipairs({ "KB", "MB", "GB" }) do
    bytes = bytes / 1024
    if bytes < 1024 then
      return ("%.1f %s"):format(bytes, unit)
    end
  end
  return ("%.1f TB"):format(bytes / 1024)
end

local warning = tonumber(crossbar.configGet("warn_at")) or 90
print(crossbar.jsonEncode({
  text = ("Disk %d%%"):format(disk.percent),
  color = disk.percent >= warning and "#e5484d" or nil,
  menu = {
    { text = folder, emojize = false, length = 60 },
    { text = ("Used: %s of %s"):format(size(disk.used), size(disk.total)) },
    { text = "Available: " .. size(disk.available) },
    { separator = true },
    { text = "Refresh", refresh = true },
  },
}))
