-- <xbar.title>Git status</xbar.title>
-- <xbar.desc>A repository's branch, changed files, latest commits, and distance from its upstream.</xbar.desc>
-- <xbar.author>Patchbay</xbar.author>
-- <xbar.version>1.0</xbar.version>
-- <xbar.dependencies>git</xbar.dependencies>

local SHOWN_FILES = 20

local repository = crossbar.configGet("repository", "")
repository = (repository == "" and "." or repository):gsub("^~", crossbar.homeDir)

-- As a list, the command meets no shell. It takes no lock, so it is never in the way of your own git.
local start = { "git", "-C", repository, "--no-optional-locks", "-c", "core.fsmonitor=", "-c", "core.quotePath=false" }
local function git(...)
  return crossbar.execResult(table.move({ ... }, 1, select("#", ...), #start + 1, { table.unpack(start) }))
end

local function line(text)
  return { text = text, emojize = false, ansi = false, length = 70 }
end

local function in_terminal(text, ...)
  local item = { text = text, shell = "git", terminal = true }
  for place, word in ipairs({ "-C", repository, ... }) do
    item["param" .. place] = word
  end
  return item
end

-- Looking at a repository must not start the filters that its own configuration names.
for scope, key in git("config", "--show-scope", "--name-only", "--get-regexp", "^filter[.]").stdout:gmatch("(%a+)\t([^\n]+)") do
  if scope == "local" or scope == "worktree" then
    -- `-c` would end the key at its first `=`.
    assert(key:find("^[ -<>-~]+$"), "The repository has a filter that cannot be switched off.")
    table.move({ "-c", key .. "=" }, 1, 2, #start + 1, start)
  end
end

local status = git("status", "--porcelain", "--branch", "--ignore-submodules=dirty")
if status.exitCode == 127 then
  print(crossbar.jsonEncode({ text = "No git", menu = { line("git is not installed.") } }))
  return
elseif not status.success then
  local menu = { line(status.stderr:match("[^\n]*")), line("Choose a repository in this plugin's settings.") }
  print(crossbar.jsonEncode({ text = "No repository", menu = menu }))
  return
end

local head, changes = status.stdout:match("^## ([^\n]*)(.*)")
head = head:gsub("^No commits yet on ", "")
local branch, upstream = head:match("^(%S-)%.%.%.(%S+)")
branch = branch or head:match("%S+")
local ahead, behind = head:match("ahead (%d+)"), head:match("behind (%d+)")

local KINDS = { M = "Modified", T = "Modified", A = "Added", D = "Deleted", R = "Renamed", C = "Copied", ["?"] = "New" }
local files, count, has_conflict = {}, 0, false
for code, file in changes:gmatch("\n(..) ([^\n]+)") do
  local is_conflict = code:find("U") or code == "AA" or code == "DD"
  count, has_conflict = count + 1, has_conflict or is_conflict
  if count <= SHOWN_FILES then
    table.insert(files, line((is_conflict and "Conflict" or KINDS[code:match("%S")] or code) .. ": " .. file))
  end
end
if count > SHOWN_FILES then
  table.insert(files, line(("and %d more"):format(count - SHOWN_FILES)))
end

local commits = {}
for commit in git("log", "-5", "--no-show-signature", "--format=%h %s").stdout:gmatch("[^\n]+") do
  table.insert(commits, line(commit))
end

local menu = {
  line(upstream and ("%s ahead of %s, %s behind"):format(ahead or 0, upstream, behind or 0) or "No upstream"),
  { separator = true },
}
table.move(files, 1, #files, #menu + 1, menu)
if count > 0 then
  table.insert(menu, { separator = true })
end
if #commits > 0 then
  table.insert(menu, { text = "Latest commits", submenu = commits })
  table.insert(menu, in_terminal("Show the changes in a Terminal", "diff", "HEAD"))
end
table.insert(menu, { text = "Refresh", refresh = true })

print(crossbar.jsonEncode({
  text = ("%d changed on %s%s%s"):format(count, branch, ahead and " ↑" .. ahead or "", behind and " ↓" .. behind or ""),
  color = has_conflict and "#e5484d" or nil,
  emojize = false,
  menu = menu,
}))
