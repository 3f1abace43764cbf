-- <xbar.title>HTTP health check</xbar.title>
-- <xbar.desc>Whether an address answers, and since when. The title changes only when that does.</xbar.desc>
-- <xbar.author>Patchbay</xbar.author>
-- <xbar.version>1.0</xbar.version>

local url = crossbar.configGet("url", "")
if url == "" then
  print(crossbar.jsonEncode({ text = "No URL", menu = { { text = "Give one in this plugin's settings." } } }))
  return
end

local token, expected = crossbar.configGet("bearer_token", ""), crossbar.configGet("expected_text", "")
local answer = crossbar.webResult(url, {
  timeout = 10,
  headers = token ~= "" and { Authorization = "Bearer " .. token } or nil,
})

local detail = answer.message or ("HTTP %d in %d ms"):format(answer.status, answer.ms)
local state, color = "up", "#2a9d5c"
if answer.error or answer.status >= 400 then
  state, color = "down", "#e5484d"
elseif not answer.body:find(expected, 1, true) then
  state, color, detail = "down", "#e5484d", detail .. ", without the expected text"
elseif answer.ms >= (tonumber(crossbar.configGet("slow_ms")) or 1000) then
  state, color = "slow", "#c77700"
end

local seen = crossbar.hash(state .. url)
if crossbar.storageGet("seen") ~= seen then
  crossbar.storageSet("since", os.date("%Y-%m-%d %H:%M"))
  crossbar.storageSet("seen", seen)
end

local host = url:gsub("^%a+://", ""):match("[^/?#]*"):gsub(".*@", "")
print(crossbar.jsonEncode({
  text = ("%s is %s"):format(host, state),
  color = color,
  emojize = false,
  menu = {
    { text = detail, emojize = false, length = 80 },
    { text = "Since " .. crossbar.storageGet("since") },
    { separator = true },
    { text = "Open in the browser", href = url },
    { text = "Check now", refresh = true },
  },
}))
