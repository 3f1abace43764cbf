// Generated from the command table by `make bindings`. Do not edit.

export interface Commands {
  workspace_get: { body: Empty; result: Workspace };
  workspace_set_viewport: { body: Viewport; result: Empty };
  settings_get: { body: Empty; result: Settings };
  settings_set: { body: SettingsChange; result: Settings };
  config_get: { body: Empty; result: ConfigFile };
  config_check: { body: ConfigText; result: Array<ConfigProblem> };
  config_write: { body: ConfigWrite; result: ConfigFile };
  config_set: { body: ConfigChange; result: ConfigFile };
  doctor_get: { body: Empty; result: DoctorReport };
  logs_export: { body: LogExport; result: FilePath };
  canvas_get: { body: Empty; result: Canvas };
  canvas_apply: { body: Batch; result: Canvas };
  canvas_history: { body: Empty; result: History };
  canvas_undo: { body: Empty; result: Canvas };
  canvas_redo: { body: Empty; result: Canvas };
  layouts_export: { body: LayoutExport; result: ExportedLayout };
  layouts_read: { body: LayoutSource; result: Layout };
  pty_list: { body: Empty; result: Array<PtyStatus> };
  pty_input: { body: PtyInput; result: Empty };
  pty_read: { body: PtyRead; result: PtyText };
  pty_resize: { body: PtyResize; result: Empty };
  pty_restart: { body: NodeRef; result: Empty };
  pty_grant: { body: Grant; result: Empty };
  pty_revoke: { body: Grant; result: Empty };
  pty_end_leftovers: { body: EndLeftovers; result: Empty };
  pty_set_colors: { body: PtyColors; result: Empty };
  pty_locate: { body: PtyPaths; result: Array<string | null> };
  runs_list: { body: RunQuery; result: Array<Run> };
  runs_get: { body: RunRef; result: RunDetails };
  runs_cancel: { body: RunRef; result: Empty };
  runs_stop_all: { body: Empty; result: Empty };
  runs_lift_limits: { body: RunRef; result: Empty };
  runs_export: { body: RunExport; result: ExportedRuns };
  documents_read: { body: NodeRef; result: Document };
  documents_write: { body: DocumentWrite; result: DocumentVersion };
  documents_find_moved: { body: NodeRef; result: Array<string> };
  drafts_list: { body: Empty; result: Array<NodeId> };
  drafts_get: { body: NodeRef; result: Draft | null };
  drafts_set: { body: DraftChange; result: Empty };
  notes_get_replacement: { body: NodeRef; result: Replacement | null };
  notes_dismiss_replacement: { body: NodeRef; result: Empty };
  specs_list: { body: Empty; result: Array<SpecSummary> };
  specs_get_roots: { body: Empty; result: SpecRoots };
  specs_set_roots: { body: SpecRoots; result: SpecRoots };
  specs_get: { body: NodeRef; result: Spec };
  specs_set_status: { body: SpecStatusChange; result: Spec };
  specs_give_id: { body: NodeRef; result: Spec };
  specs_preview: { body: NodeRef; result: Array<string> };
  specs_verify: { body: SpecVerify; result: Spec };
  specs_cancel: { body: NodeRef; result: Empty };
  specs_attest: { body: Attestation; result: Spec };
  specs_accept: { body: SpecAcceptance; result: Spec };
  specs_add_output: { body: NewOutput; result: Spec };
  specs_remove_output: { body: OutputRef; result: Spec };
  specs_report: { body: NodeRef; result: SpecReport };
  specs_export: { body: SpecExport; result: FilePath };
  schedules_list: { body: Empty; result: Array<ScheduleStatus> };
  schedules_preview: { body: SchedulePreview; result: Array<string> };
  schedules_resume: { body: ScheduleApproval; result: ScheduleStatus };
  schedules_pause: { body: NodeRef; result: ScheduleStatus };
  schedules_run: { body: ScheduleApproval; result: Attempt };
  schedules_history: { body: AttemptQuery; result: Array<Attempt> };
  schedules_dismiss: { body: NodeRef; result: ScheduleStatus };
  plugins_list: { body: Empty; result: Array<Plugin> };
  plugins_read: { body: PluginRef; result: PluginReading };
  plugins_refresh: { body: PluginRefresh; result: PluginReading };
  plugins_click: { body: PluginClick; result: PluginClicked };
  plugins_set: { body: PluginChange; result: Plugin };
  plugins_source: { body: PluginRef; result: PluginSource };
  plugins_trust: { body: PluginTrust; result: Plugin };
  plugins_get_settings: { body: PluginRef; result: PluginForm };
  plugins_set_settings: { body: PluginValues; result: PluginForm };
  plugins_library: { body: Empty; result: PluginLibrary };
  plugins_install: { body: PluginInstall; result: PluginsInstalled };
  plugins_remove: { body: PluginRef; result: Empty };
  monitors_notices: { body: Empty; result: Array<MonitorNotice> };
  monitors_dismiss: { body: NodeRef; result: Empty };
  files_find: { body: FileQuery; result: Array<string> };
  files_children: { body: FilePath; result: Folder };
  files_git_status: { body: Empty; result: GitChanges };
  files_search: { body: TextQuery; result: TextMatches };
  files_inspect: { body: FilePath; result: FileFacts };
  files_read: { body: FilePath; result: FileData };
  files_window: { body: WindowQuery; result: FileWindow };
  files_create: { body: NewFile; result: FilePath };
  worktrees_list: { body: Empty; result: Array<Worktree> };
  worktrees_defaults: { body: Empty; result: WorktreeDefaults };
  worktrees_create: { body: NewWorktree; result: CreatedWorktree };
  worktrees_move: { body: WorktreeMove; result: Empty };
  worktrees_inspect: { body: WorktreeRef; result: WorktreeState };
  worktrees_preview: { body: WorktreeRef; result: MergePreview };
  worktrees_merge: { body: WorktreeMerge; result: Empty };
  worktrees_remove: { body: WorktreeRemoval; result: Empty };
  agents_clis: { body: Empty; result: Array<AgentCli> };
  agents_activity: { body: Empty; result: Array<AgentActivity> };
  agents_endpoint: { body: NodeRef; result: Endpoint };
  agents_set_up: { body: DriverRef; result: Empty };
  agents_list: { body: Empty; result: Array<AgentStatus> };
  agents_dismiss: { body: NodeRef; result: Empty };
  agents_reach: { body: NodeRef; result: Array<Reached> };
  agents_fork: { body: NodeRef; result: NodeId };
  agents_reset: { body: NodeRef; result: Empty };
  messages_list: { body: MessageQuery; result: Array<Message> };
  messages_send: { body: NewMessage; result: Message };
  messages_abort: { body: NodeRef; result: Empty };
  messages_cancel: { body: MessageRef; result: Message };
  messages_push: { body: MessageRef; result: Message };
  chats_list: { body: Empty; result: Array<ChatStatus> };
  chats_programs: { body: Empty; result: Array<ChatProgram> };
  chats_models: { body: NodeRef; result: Array<ListedModel> };
  chats_commands: { body: NodeRef; result: Array<SlashCommand> };
  chats_set_mode: { body: ModeChange; result: Empty };
  chats_restart: { body: NodeRef; result: Empty };
  chats_run: { body: ChatCommand; result: Empty };
  chats_mention: { body: MentionQuery; result: FileMention };
  chats_get_draft: { body: NodeRef; result: ChatDraft };
  chats_set_draft: { body: ChatDraftChange; result: Empty };
  sessions_list: { body: SessionQuery; result: Array<Session> };
  sessions_messages: { body: ChatQuery; result: Array<ChatMessage> };
  sessions_output: { body: CallRef; result: CallOutput };
  sessions_create: { body: NewSession; result: Session };
  sessions_open: { body: SessionRef; result: Session };
  sessions_set: { body: SessionChange; result: Session };
  sessions_fork: { body: SessionPlace; result: Session };
  sessions_clone: { body: SessionRef; result: Session };
  sessions_rewind: { body: SessionPlace; result: Rewound };
  sessions_remove: { body: SessionRef; result: Empty };
  sessions_answer: { body: InquiryAnswer; result: Empty };
  sessions_export: { body: SessionExport; result: FilePath };
  sessions_find: { body: NodeRef; result: Array<FoundSession> };
  sessions_adopt: { body: Adoption; result: Session };
  usage_list: { body: Empty; result: Array<Spending> };
  usage_set_cap: { body: CapChange; result: Spending };
  usage_reset: { body: Spender; result: Spending };
  changes_get: { body: NodeRef; result: WorkingChanges };
  changes_diff: { body: ChangeQuery; result: FileDiff };
  changes_stage: { body: Staging; result: WorkingChanges };
  changes_unstage: { body: Staging; result: WorkingChanges };
  changes_commit: { body: NewCommit; result: MadeCommit };
  turns_list: { body: TurnQuery; result: TurnList };
  turns_get: { body: TurnRef; result: TurnFiles };
  turns_diff: { body: TurnDiffQuery; result: FileDiff };
  turns_preview: { body: TurnRef; result: TurnPreview };
  turns_undo: { body: TurnReversal; result: Turn };
  turns_redo: { body: TurnReversal; result: Turn };
  skills_list: { body: SkillQuery; result: Array<Skill> };
  search_set_key: { body: SearchKey; result: Empty };
  policy_get: { body: PolicyQuery; result: Policy };
  policy_set: { body: PolicyChange; result: Policy };
  policy_check: { body: PolicyCheck; result: Judgement };
  allowances_list: { body: Empty; result: Array<Allowance> };
  allowances_add: { body: Allowances; result: Empty };
  allowances_remove: { body: Allowances; result: Empty };
  approvals_list: { body: Empty; result: Array<Approval> };
  approvals_answer: { body: ApprovalAnswer; result: Empty };
  mcp_list: { body: Empty; result: Array<McpServer> };
  mcp_reconnect: { body: ExtensionRef; result: Array<McpServer> };
  lsp_list: { body: Empty; result: Array<LanguageServer> };
  lsp_stop: { body: ExtensionRef; result: Empty };
  tools_list: { body: Empty; result: Array<UserTool> };
  trust_get: { body: Empty; result: Trust };
  trust_grant: { body: TrustGrant; result: Trust };
  trust_revoke: { body: Empty; result: Trust };
  models_list: { body: Empty; result: Array<ListedModel> };
  models_set_default: { body: DefaultModel; result: Empty };
  models_catalogue: { body: CatalogueChange; result: CatalogueStatus };
  providers_list: { body: Empty; result: Array<ProviderStatus> };
  providers_set: { body: NamedProvider; result: ProviderStatus };
  providers_remove: { body: ProviderRef; result: Empty };
  providers_set_key: { body: ProviderKey; result: ProviderStatus };
  providers_test: { body: ProviderTest; result: ProviderVerdict };
  providers_detect: { body: ProviderSearch; result: Array<DetectedProvider> };
  providers_import: { body: ProviderImport; result: ImportedProviders };
  voice_get: { body: Empty; result: VoiceSettings | null };
  voice_status: { body: Empty; result: VoiceStatus };
  voice_set: { body: VoiceChange; result: Empty };
  voice_remove: { body: Empty; result: Empty };
  voice_transcribe: { body: VoiceRecording; result: VoiceTranscript };
  sandbox_get: { body: SandboxQuery; result: SandboxSupport };
  alerts_list: { body: Empty; result: Array<Alert> };
  alerts_restore: { body: AlertRef; result: Empty };
  alerts_accept: { body: AlertRef; result: Empty };
}

/** Below this zoom, nodes are drawn as cards. */
export const CARD_ZOOM = 0.45;

export const PAIRS: readonly Pair[] = [
  {"kinds":["agent","terminal"],"guardrail":"terminal_read_only","env":false},
  {"kinds":["agent","file"],"guardrail":"file_read_only","env":false},
  {"kinds":["agent","specification"],"guardrail":"specification_read_only","env":false},
  {"kinds":["agent","note"],"guardrail":"note_read_only","env":false},
  {"kinds":["agent","agent"],"guardrail":"messages_held","env":false},
  {"kinds":["agent","monitor"],"guardrail":null,"env":false},
  {"kinds":["file","terminal"],"guardrail":null,"env":true},
  {"kinds":["specification","terminal"],"guardrail":null,"env":true},
  {"kinds":["schedule","agent"],"guardrail":null,"env":false},
  {"kinds":["schedule","terminal"],"guardrail":null,"env":false},
];

export type ActiveRun = { id: RunId, actor: Actor, actor_label: string,
/**
 * The start of the command.
 */
command: string,
/**
 * The prompt that it has stopped at.
 */
needs?: InputKind,
/**
 * When it will be stopped, unless the human lifts its limits.
 */
deadline?: string, };

/**
 * Who a command acts for. It is written as a node's id, or as `"human"`.
 */
export type Actor = string;

export type Adoption = { node: NodeId,
/**
 * From `sessions/find`.
 */
id: string, };

/**
 * The last thing an agent asked of its endpoint.
 */
export type AgentActivity = { node: NodeId, at: string,
/**
 * Absent if it has only connected.
 */
tool?: string, };

/**
 * An agent CLI that Patchbay can host.
 */
export type AgentCli = { driver: Driver, name: string, installed: boolean,
/**
 * A command that installs it.
 */
install: string,
/**
 * What `agents_set_up` would write. Empty if nothing is needed.
 */
set_up: Array<SetUpFile>, };

/**
 * What an agent needs the human for.
 */
export type AgentNeed = "answer" | "approval" | "start" | "set_up";

export type AgentNotice = { kind: AgentNoticeKind,
/**
 * What the agent said, for a `call`. Why it `failed`, if that is known.
 */
text?: string, sound: boolean, at: string, };

export type AgentNoticeKind = "finished" | "failed" | "crashed" | "not_resumed" | "call";

export type AgentSettings = { driver: Driver,
/**
 * The program and its arguments, for the `command` and `acp` drivers.
 */
command?: Array<string>, model?: string, confined?: boolean, can_edit_canvas?: boolean, role?: Role,
/**
 * The `path` of the worktree that it works in. A change restarts it there.
 */
worktree?: string,
/**
 * Its role text, which the model is given.
 */
instructions?: string,
/**
 * The user's own flags, for a vendor's CLI.
 */
args?: Array<string>,
/**
 * Whether a vendor's CLI keeps its shell tool even with a Terminal to use.
 */
own_shell?: boolean,
/**
 * For the built-in agent: after this many requests in a turn, it gives a last answer with no tools.
 */
max_steps?: number,
/**
 * For the built-in agent: the MCP servers that it does not get.
 */
mcp_off?: Array<string>,
/**
 * What its sandbox has beyond the usual.
 */
paths?: Array<SandboxPath>, };

export type AgentState = "starting" | "idle" | "working" | "needs_you" | "exited" | "unknown";

export type AgentStatus = { node: NodeId, state: AgentState, since: string, needs?: AgentNeed,
/**
 * Whether its composer may hold text of the human's, for which messages wait.
 */
has_draft: boolean,
/**
 * Whether it can run commands that pass neither the rules nor the record.
 */
own_shell: boolean,
/**
 * Whether a restart would change its role text, its arguments or `own_shell`.
 */
stale: boolean,
/**
 * Whether there is a conversation, and its CLI can fork one.
 */
can_fork: boolean,
/**
 * What the human has yet to see, oldest first.
 */
notices: Array<AgentNotice>, };

/**
 * A guarded file changed while an agent that might have done it was running.
 */
export type Alert = {
/**
 * A further change ends this alert and raises another, so an answer is always to the diff that was shown.
 */
id: AlertId, node: NodeId, path: string,
/**
 * Those for which it is read-only, and that were running.
 */
agents: Array<NodeId>, change: FileChange,
/**
 * The hunks of a unified diff from the earlier text. Empty if either side is not text.
 */
diff: string,
/**
 * Whether the end of the diff was cut off.
 */
truncated: boolean, at: string, };

export type AlertId = string;

export type AlertRef = { id: AlertId, };

/**
 * Something that the human has answered "always" to.
 */
export type Allowance = { permission: string, pattern: string,
/**
 * The ssh destination that it is for. Without one, it is for this machine.
 */
host?: string, };

export type Allowances = { allowances: Array<Allowance>, };

export type Answer = "once" | "always" | "project" | "reject";

/**
 * A failure, with a message that names the cause and what to do.
 */
export type ApiError = { code: ErrorCode, message: string, };

export type Approval = { id: ApprovalId, agent: NodeId, tool: string,
/**
 * The node that the tool would act on.
 */
node?: NodeId,
/**
 * Exactly what would be run or sent. For another tool, its arguments.
 */
command: string, cwd?: string, host?: string, run?: RunId,
/**
 * Those that ask.
 */
parts: Array<Part>,
/**
 * What `always` saves. Empty if the same call would ask again regardless.
 */
always: Array<Allowance>,
/**
 * What `project` saves: edits in the workspace, and the project's test, build and lint commands. Offered once.
 */
project: Array<Allowance>, asked_at: string, };

export type ApprovalAnswer = { id: ApprovalId, answer: Answer,
/**
 * For `always`; the workspace by default.
 */
scope?: Scope,
/**
 * For `reject`. The agent is told it.
 */
reason?: string, };

export type ApprovalId = string;

export type Attachment = { name: string, mime: string,
/**
 * Base64.
 */
data: string, };

export type Attempt = { id: number, state: AttemptState,
/**
 * The occurrence, or the first of those that were missed. Run now has none.
 */
due?: string,
/**
 * How many occurrences it stands for. Only `missed` has more than one, and counting stops at 10,000.
 */
count: number,
/**
 * When it was recorded.
 */
at: string, run?: RunId, exit_code?: number,
/**
 * Why it was blocked or interrupted.
 */
reason?: string, };

export type AttemptQuery = { node: NodeId,
/**
 * 100 by default. A Schedule keeps its newest 1,000.
 */
limit?: number, };

export type AttemptState = "waiting" | "running" | "needs_attention" | "completed" | "failed" | "interrupted" | "blocked" | "missed" | "coalesced";

export type Attestation = { node: NodeId,
/**
 * The text of a criterion that has no check.
 */
text: string,
/**
 * False takes the attestation back.
 */
holds: boolean, note?: string, };

export type Batch = { changes: Array<Change>,
/**
 * A batch is one step to undo. Batches in a row that name the same gesture are one together.
 */
gesture?: string, };

export type Branching = { session: SessionId,
/**
 * How many messages the two have in common.
 */
shared: number, };

/**
 * What a client can show beside a call's output.
 */
export type CallDetails = {
/**
 * What the agent's own program calls it.
 */
title?: string, run?: RunId, exit_code?: number,
/**
 * A unified diff of what it changed.
 */
diff?: string,
/**
 * A subagent's conversation.
 */
session?: SessionId,
/**
 * It awaits `sessions/answer`.
 */
question?: Inquiry, };

export type CallOutput = { text: string, };

export type CallRef = { id: SessionId, call: string, };

export type CallState = "waiting" | "running" | "done" | "failed";

/**
 * Nodes and wires, each in the order of their creation.
 */
export type Canvas = { nodes: Array<Node>, connections: Array<Connection>, groups?: Array<Group>, };

/**
 * What a batch changed. Applying it twice does no harm.
 */
export type CanvasDiff = {
/**
 * Added or changed.
 */
nodes: Array<Node>,
/**
 * Added or changed.
 */
connections: Array<Connection>, removed_nodes: Array<NodeId>, removed_connections: Array<ConnectionId>,
/**
 * Added or changed.
 */
groups?: Array<Group>, removed_groups?: Array<GroupId>, };

export type CapChange = { node?: NodeId, cap: UsageCap, };

export type CatalogueChange = { refresh?: boolean, };

export type CatalogueStatus = { refresh: boolean,
/**
 * How many the cached copy describes.
 */
models: number, problem?: string, };

export type Cause = { "kind": "check", node: NodeId, label: string, criterion: string, } | { "kind": "schedule", node: NodeId, label: string, due: string | null, } | { "kind": "monitor", node: NodeId, label: string, item: string, };

export type Change = { "op": "add_node" } & NewNode | { "op": "update_node" } & NodeUpdate | { "op": "remove_node", id: NodeId, } | { "op": "connect", id?: ConnectionId, a: NodeId, b: NodeId, env?: string, guardrail?: Guardrail, } | { "op": "set_guardrail", id: ConnectionId,
/**
 * Must be given, so that a forgotten field cannot lift a guardrail.
 */
guardrail: Guardrail | null, } | { "op": "set_env", id: ConnectionId, env: string, } | { "op": "disconnect", id: ConnectionId, } | { "op": "put_group" } & Group | { "op": "remove_group", id: GroupId, };

export type ChangeQuery = { node: NodeId, path: string,
/**
 * The index against the last commit, rather than the disk against the index.
 */
staged?: boolean, };

export type ChangedFile = {
/**
 * A byte that is not UTF-8 is written as `\xNN`.
 */
path: string, status: FileStatus,
/**
 * The earlier path of a renamed file.
 */
from?: string, };

/**
 * A client hides the controls that a driver lacks.
 */
export type ChatAbilities = {
/**
 * `steer` in `messages/send`.
 */
steer: boolean, images: boolean,
/**
 * `sessions/fork`, from a message.
 */
fork: boolean, clone: boolean,
/**
 * `sessions/open`: going on in an earlier conversation. One can always be read.
 */
reopen: boolean, rewind: boolean,
/**
 * A conversation's `plan`.
 */
plan: boolean,
/**
 * `chats/models`, and the node's `model`.
 */
choose_model: boolean,
/**
 * `sessions/find` and `sessions/adopt`.
 */
adopt: boolean,
/**
 * `usage/set_cap`.
 */
cap: boolean,
/**
 * Whether it gets the MCP servers of `mcp/list`, and the skills of `skills/list`.
 */
extensions: boolean, };

/**
 * The human's own command. It and its output join the conversation, and begin no turn.
 */
export type ChatCommand = { node: NodeId, command: string, };

/**
 * More of a message that is being written. It applies to the message at `revision - 1`.
 */
export type ChatDelta = { session: SessionId, index: number, revision: number,
/**
 * The last part, which is text or reasoning, grows by this.
 */
text: string, };

/**
 * What is in an agent's composer.
 */
export type ChatDraft = { text: string, files: Array<Attachment>, };

export type ChatDraftChange = { node: NodeId, text?: string,
/**
 * Left out, they stay as they are, so that typing does not send images again.
 */
files?: Array<Attachment>, };

export type ChatEnding = "continued" | "done" | "step_limit" | "rejected" | "aborted" | "failed" | "interrupted";

/**
 * A prompt, a command of the human's as one `shell` call, or one answer of the model with the results of its calls.
 */
export type ChatMessage = { session: SessionId,
/**
 * Its place in the conversation, from 0.
 */
index: number,
/**
 * Rises by one with each change, so that a client can tell which events it already has.
 */
revision: number, role: ChatRole, parts: Array<ChatPart>, at: string, sender?: ChatSender,
/**
 * As `provider/model`.
 */
model?: string, usage?: Usage,
/**
 * Absent while it is being written, or its calls run.
 */
ending?: ChatEnding,
/**
 * Why it failed. While it has no ending, why it is about to be tried again.
 */
error?: ApiError, retry?: ChatRetry, };

export type ChatMode = { id: string, name: string, description: string, };

export type ChatPart = { "type": "text", text: string, } | { "type": "reasoning", text: string, } | { "type": "tool_call" } & ToolCall | { "type": "file" } & Attachment | { "type": "patch", turn: number, file_count: number, sample: Array<string>, } | { "type": "compaction", summary: string, kept_from: number, };

export type ChatProcess = { "state": "starting" } | { "state": "running" } | { "state": "dead", cause: string,
/**
 * The end of it.
 */
stderr: string, };

/**
 * A well-known program that speaks ACP or Pi's RPC.
 */
export type ChatProgram = { name: string, driver: Driver, command?: Array<string>, installed: boolean,
/**
 * A command that installs it.
 */
install: string,
/**
 * Whether its own shell tool can be taken away.
 */
can_lose_shell: boolean, };

/**
 * The oldest come first.
 */
export type ChatQuery = { id: SessionId,
/**
 * Only those before this index.
 */
before?: number,
/**
 * Only the last so many.
 */
limit?: number, };

export type ChatRetry = { attempt: number, at: string, };

export type ChatRole = "user" | "assistant";

export type ChatSender = { message: MessageId, origin: MessageOrigin, from: Actor, label: string,
/**
 * Whether it came into a turn that had begun.
 */
steered: boolean, };

export type ChatStatus = { node: NodeId, can: ChatAbilities,
/**
 * The one that its program says it uses. The built-in agent's is the node's `model`, or the default.
 */
model?: string,
/**
 * Its program's own ways of working.
 */
modes: Array<ChatMode>, mode?: string,
/**
 * The built-in agent has none.
 */
process?: ChatProcess, };

/**
 * What a task-list item says.
 */
export type Claim = { text: string,
/**
 * The command that would prove it.
 */
check?: string, };

export type Clash = "same_lines" | "changed" | "deleted" | "created" | "blocked" | "unreadable";

/**
 * In the order of JSON Canvas's six.
 */
export type Color = "red" | "orange" | "yellow" | "green" | "cyan" | "purple";

export type ConfigChange = {
/**
 * The way to it, such as `["mcp", "docs"]`.
 */
keys: Array<string>,
/**
 * Null removes it.
 */
value: unknown,
/**
 * If given, a file that has another version is left alone.
 */
version?: string, };

/**
 * It has no `Debug`, since a server's headers may hold a key.
 */
export type ConfigFile = { path: string,
/**
 * Empty if there is no file yet.
 */
text: string, version: string,
/**
 * All that it says, right or wrong. Null if it is not TOML.
 */
values: Record<string, unknown> | null, problems: Array<ConfigProblem>, };

export type ConfigProblem = { file: string,
/**
 * From 1. Absent if the file could not be read.
 */
line?: number, severity: ConfigSeverity, message: string, };

export type ConfigSeverity = "error" | "warning";

export type ConfigText = { text: string, };

export type ConfigWrite = { text: string,
/**
 * Of the file that the text was made from.
 */
version: string, };

/**
 * A wire. It has no direction: `a` and `b` are only the order in which its ends were given.
 */
export type Connection = { id: ConnectionId, a: NodeId, b: NodeId,
/**
 * The variable that holds the document's path in the Terminal.
 */
env?: string, guardrail?: Guardrail,
/**
 * What upholds the guardrail, or a Reviewer's limit on this wire. It is derived, never stored.
 */
enforcement?: Enforcement,
/**
 * Why it is only `mediated`. These are derived too.
 */
gaps?: Array<Gap>,
/**
 * Whether its ends are in different working trees. This is derived too.
 */
across_trees?: boolean, };

export type ConnectionId = string;

/**
 * In tokens.
 */
export type ContextFill = { used: number, size: number, };

/**
 * `seq` rises by one with each event. A client that sees a gap, or a `hello`, loads its state afresh.
 */
export type CoreEvent = { seq: number, } & ({ "type": "hello" } | { "type": "canvas", diff: CanvasDiff, } | { "type": "pty", status: PtyStatus, } | { "type": "document", node: NodeId, } | { "type": "spec", node: NodeId, } | { "type": "schedule", status: ScheduleStatus, } | { "type": "plugins" } | { "type": "plugin", path: string, } | { "type": "monitor_notices", notices: Array<MonitorNotice>, } | { "type": "turns", node: NodeId, } | { "type": "extension", kind: ExtensionKind, name: string, status: ExtensionStatus, } | { "type": "trust", status: TrustStatus, } | { "type": "run", run: Run, } | { "type": "approval", approval: Approval, } | { "type": "approval_ended", id: ApprovalId, } | { "type": "alert", alert: Alert, } | { "type": "alert_ended", id: AlertId, } | { "type": "agent", activity: AgentActivity, } | { "type": "agent_status", status: AgentStatus, } | { "type": "message", message: Message, } | { "type": "session", session: Session, } | { "type": "session_removed", id: SessionId, } | { "type": "chat", message: ChatMessage, } | { "type": "chat_delta", delta: ChatDelta, } | { "type": "chat_status", status: ChatStatus, } | { "type": "providers" } | { "type": "settings", settings: Settings, } | { "type": "config", problems: Array<ConfigProblem>, });

export type CreatedWorktree = {
/**
 * The node itself, or the Terminal that the Agent got.
 */
terminal: NodeId,
/**
 * Absent if the shell takes no runs, and the command was typed instead.
 */
setup_run?: RunId,
/**
 * Why the set-up command did not start. The worktree is there all the same.
 */
setup_problem?: string,
/**
 * Its top folder. This is what names it, here and in a node's `worktree`.
 */
path: string,
/**
 * Where its nodes work: below `path`, if the workspace is below the top of the repository.
 */
folder: string,
/**
 * Absent while its HEAD is detached.
 */
branch?: string,
/**
 * Whether Patchbay made it. It removes no other.
 */
is_own: boolean,
/**
 * Whether its folder is gone, or git no longer knows it.
 */
is_missing: boolean,
/**
 * One that the user made gets these when a node first moves there.
 */
ports?: PortRange, nodes: Array<NodeId>, };

export type Criterion = {
/**
 * In the file, from 1.
 */
line: number, state: CriterionState,
/**
 * The result that `state` rests on.
 */
evidence?: Evidence,
/**
 * If it is stale: some of the files that differ from when it was proven, where that is still known.
 */
changed_since?: Array<string>, text: string,
/**
 * The command that would prove it.
 */
check?: string, };

export type CriterionChange = { before: Claim,
/**
 * Missing if it was removed.
 */
after?: Claim,
/**
 * The label of the agent that made it. After a change on disk, of each one that could have.
 */
agents: Array<string>,
/**
 * False after a change on disk, which may also have been the human's, from another editor.
 */
is_certain: boolean, at: string, };

export type CriterionState = "unchecked" | "passed" | "failed" | "stale";

export type DarkTheme = "dark" | "black";

export type DefaultModel = { model?: string, };

/**
 * A server that answered. `name` and `settings` are ready for `providers_set`.
 */
export type DetectedProvider = { models: Array<string>,
/**
 * The provider that already has this address.
 */
configured_as?: string, name: string, settings: ProviderSettings, };

/**
 * A removed line has only `old`, an added one only `new`. Both count from 1.
 */
export type DiffLine = { old?: number, new?: number,
/**
 * With its line end, if it has one.
 */
text: string, };

export type DoctorFinding = { name: string, status: DoctorStatus, detail: string,
/**
 * What to do about it, unless it is `ok`.
 */
fix?: string, };

export type DoctorReport = { version: string, platform: string, shells: Array<DoctorFinding>, agents: Array<DoctorFinding>, confinement: Array<DoctorFinding>, providers: Array<DoctorFinding>,
/**
 * git, tmux, the keyring, the desktop program and the data folder.
 */
system: Array<DoctorFinding>, configuration: Array<DoctorFinding>, };

export type DoctorStatus = "ok" | "missing" | "warning" | "error";

export type Document = {
/**
 * The text, with its own line ends and without a byte order mark.
 */
content: string,
/**
 * Names these exact contents.
 */
version: string,
/**
 * The file's encoding, such as `UTF-16LE` or `windows-1252`, unless it is UTF-8.
 */
encoding?: string, };

export type DocumentVersion = { version: string, };

export type DocumentWrite = { node: NodeId, content: string,
/**
 * The version being replaced, or null to create a missing file. Any other state is a `conflict`.
 */
version: string | null,
/**
 * Saves as UTF-8. Otherwise the encoding is kept, and a character that it lacks is `unsupported`.
 */
to_utf8?: boolean, };

/**
 * Text that has not been saved, kept so that it survives a crash.
 */
export type Draft = { content: string,
/**
 * The version that it was made from, or null if there was no file.
 */
version: string | null, };

export type DraftChange = { node: NodeId,
/**
 * Null drops it.
 */
draft: Draft | null, };

export type Driver = "external" | "builtin" | "claude-code" | "codex" | "opencode" | "gemini" | "pi" | "pi-rpc" | "acp" | "command";

export type DriverRef = { driver: Driver, };

export type DurableStatus = {
/**
 * The command line that attaches to it from any other terminal.
 */
attach: string,
/**
 * The path of its tmux server's socket.
 */
socket: string,
/**
 * Whether a client is attached by hand. Agents' runs are `busy` meanwhile.
 */
is_attached_by_hand: boolean, };

export type Empty = Record<symbol, never>;

export type EndLeftovers = { node: NodeId,
/**
 * One of them, with its descendants. Without it, all.
 */
pid?: number, };

/**
 * An agent's MCP endpoint. It is valid until the app quits or the node is removed.
 */
export type Endpoint = { url: string, token: string,
/**
 * The `patchbay` program, for a client that needs stdio. Absent if it is not installed.
 */
bridge?: string, };

export type Enforcement = "enforced" | "mediated";

/**
 * What a client can branch on.
 */
export type ErrorCode = "not_reachable" | "guardrail" | "busy" | "denied" | "invalid" | "conflict" | "too_large" | "unsupported" | "not_found" | "unauthorized" | "internal";

/**
 * One run of a check, or the human's word for a criterion that has none.
 */
export type Evidence = { actor: Actor, actor_label: string, at: string,
/**
 * An attestation has no `run`, `terminal` or `exit_code`. The run may since have been deleted from the record.
 */
run?: RunId, terminal?: NodeId, exit_code?: number,
/**
 * What the human said with an attestation.
 */
note?: string, tree: WorkingTree,
/**
 * Where in the tree the check started, unless that was its top.
 */
folder?: string,
/**
 * Some of the files that changed while the check ran. A pass with any is stale from the start.
 */
changed_during?: Array<string>, };

export type ExportFormat = "csv" | "jsonl";

export type ExportedLayout = {
/**
 * JSON Canvas.
 */
content: string,
/**
 * Whether something that looked like a secret was replaced.
 */
redacted: boolean, };

export type ExportedRuns = { path: string, count: number, };

export type ExtensionKind = "mcp" | "lsp" | "tool";

export type ExtensionRef = { name: string, };

export type ExtensionStatus = "disabled" | "untrusted" | "missing" | "idle" | "starting" | "ready" | "failed";

export type ExtensionTool = {
/**
 * What the model and the rules call it.
 */
name: string, description: string, schema: unknown,
/**
 * Whether the user's own configuration says that it only reads.
 */
read_only: boolean, };

export type FailureCause = "not_started" | "timeout" | "crash" | "too_large" | "unreadable";

export type FieldChoice = { value: string, label: string, };

/**
 * The control for a field. Several of Crossbar's types share one.
 */
export type FieldKind = "text" | "textarea" | "password" | "hidden" | "number" | "slider" | "checkbox" | "select" | "radio" | "multiselect" | "tags" | "color" | "file" | "directory" | "date" | "time" | "datetime" | "url" | "email" | "phone" | "group" | "accordion" | "tabs" | "separator" | "info";

export type FileAction = "restore" | "delete" | "merge" | "nothing" | "conflict";

export type FileChange = "created" | "modified" | "deleted";

export type FileData = {
/**
 * The whole file, of up to 64 MiB.
 */
base64: string, };

export type FileDiff = { hunks: Array<Hunk>,
/**
 * Why there are no lines to show.
 */
opaque?: Opaque,
/**
 * The old and the new mode in octal, if they differ.
 */
modes?: [string, string],
/**
 * Whether it stops at 10,000 lines, or a line at 2,000 bytes.
 */
truncated: boolean, };

export type FileFacts = { bytes: number,
/**
 * Judged by its start.
 */
is_text: boolean, };

/**
 * A file's text, without known secrets, or why a prompt should only name it.
 */
export type FileMention = { "goes": "text", file: Attachment, } | { "goes": "large" } | { "goes": "binary" } | { "goes": "guarded" } | { "goes": "outside" };

export type FilePath = { path: string, };

export type FileQuery = {
/**
 * Words that must all occur in the path.
 */
query: string,
/**
 * Only their letters need occur, in order, and the best match comes first.
 */
fuzzy?: boolean,
/**
 * Looks in the tree that this node works in, rather than the workspace.
 */
node?: NodeId, };

export type FileStatus = "added" | "modified" | "deleted" | "renamed" | "untracked" | "conflicted";

/**
 * About 256 KiB of a text file of any size, in whole lines unless one is very long.
 */
export type FileWindow = { text: string, start: number,
/**
 * The `offset` of the next window.
 */
end: number, bytes: number, };

/**
 * What is in a folder and not ignored by git: folders first, each kind by name.
 */
export type Folder = { folders: Array<string>, files: Array<string>, };

/**
 * A conversation that the agent's own program has for its folder, and Patchbay does not.
 */
export type FoundSession = { id: string, title: string, updated_at?: string, };

/**
 * One way around a guardrail that the operating system would not stop.
 */
export type Gap = { "reason": "no_sandbox", message: string, } | { "reason": "external_agent", node: NodeId, } | { "reason": "agent_unconfined", node: NodeId, } | { "reason": "terminal_unconfined", node: NodeId, } | { "reason": "agent_may_write", node: NodeId, } | { "reason": "restart_pending", node: NodeId, } | { "reason": "file_replaced", node: NodeId, } | { "reason": "file_missing" } | { "reason": "symbolic_link", real: string, } | { "reason": "hard_link" };

export type GitChange = { path: string, status: GitStatus, };

export type GitChanges = {
/**
 * Empty outside a repository. An untracked folder is one entry, which ends in `/`.
 */
changes: Array<GitChange>,
/**
 * Whether there are more than these 10,000.
 */
truncated: boolean, };

export type GitStatus = "modified" | "added" | "deleted" | "untracked" | "conflicted";

export type Grant = { node: NodeId, agent: NodeId,
/**
 * The guest's `pid`. If given, a grant is refused when another program has the terminal by now.
 */
pid?: number, };

export type Group = { id: GroupId, label: string, x: number, y: number, width: number, height: number, };

export type GroupId = string;

export type Guardrail = "terminal_read_only" | "file_read_only" | "specification_read_only" | "note_read_only" | "messages_held";

/**
 * A program that the human started. A grant on ssh allows commands on the host; on any other it allows raw keys.
 */
export type Guest = {
/**
 * Names this one process, so that a grant cannot land on the next.
 */
pid: number, program: string,
/**
 * For ssh, the destination as the human gave it.
 */
host?: string,
/**
 * What the remote shell calls itself, as `user@hostname`, once there has been a grant.
 */
identity?: string,
/**
 * The agents that hold a grant.
 */
granted: Array<NodeId>,
/**
 * Whether the human has gone into something else, such as a nested ssh, where no grant applies.
 */
suspended: boolean, };

/**
 * What undo and redo would do now. Each is absent if there is nothing to do.
 */
export type History = { undo?: StepPreview, redo?: StepPreview, };

export type HostFolder = { host: PluginHost, folder: string,
/**
 * Its plugins' file names.
 */
plugins: Array<string>, };

export type Hunk = { header: string, lines: Array<DiffLine>, };

export type ImportedProviders = { path: string, providers: Array<ProviderStatus>,
/**
 * The default model, if there was none before.
 */
model?: string,
/**
 * What is not carried over, and why.
 */
left_out: Array<string>, };

export type InputKind = "answer" | "password";

/**
 * The agent's question to the human.
 */
export type Inquiry = { text: string,
/**
 * Any other answer is taken too.
 */
options: Array<string>, };

export type InquiryAnswer = { id: SessionId, call: string, text: string, };

/**
 * Whether agents can run commands here.
 */
export type Integration = "none" | "starting" | "ready" | "lost";

export type Judgement = {
/**
 * That of the strictest part.
 */
verdict: RuleAction, parts: Array<Part>, };

export type KeySource = "environment" | "keyring" | "none";

export type Kind = "terminal" | "agent" | "file" | "specification" | "note" | "schedule" | "monitor";

export type LanguageServer = { command: Array<string>, extensions: Array<string>,
/**
 * The confined agents. A server has no sandbox, so they are not offered it.
 */
withheld_from: Array<NodeId>, name: string,
/**
 * Where it is defined. A well-known language server has none.
 */
file?: string, status: ExtensionStatus,
/**
 * Why it failed last.
 */
problem?: string,
/**
 * The end of what a server has printed there.
 */
stderr?: string,
/**
 * The worktree that this copy of a server runs for.
 */
tree?: string, };

/**
 * What importing would do. Nothing has been added or started: `canvas_apply` does that.
 */
export type Layout = {
/**
 * `add_node`, `put_group` and `connect`, with new ids and the file's own coordinates.
 */
changes: Array<Change>,
/**
 * What was left out, each with the reason.
 */
skipped: Array<string>, };

export type LayoutExport = {
/**
 * With either of these, only what they name is exported, with the wires among it.
 */
nodes?: Array<NodeId>, groups?: Array<GroupId>,
/**
 * A file to write it to.
 */
path?: string,
/**
 * Without this, a file that exists is a `conflict`.
 */
overwrite?: boolean, };

/**
 * JSON Canvas, as text or in a file.
 */
export type LayoutSource = { content?: string, path?: string, };

/**
 * A file that changed, and that undo cannot put back as it was.
 */
export type LeftOut = { path: string, reason: LeftOutReason, };

export type LeftOutReason = "early" | "too_large" | "no_room" | "unreadable" | "older" | "ignored";

export type Leftover = { pid: number, command: string, run: RunId, };

export type ListedModel = {
/**
 * As `provider/model`, which is what an agent's `model` takes.
 */
id: string, provider: string, model: string, is_default: boolean,
/**
 * Why its provider could not be asked.
 */
problem?: string,
/**
 * The tokens that a request and its answer share.
 */
context?: number,
/**
 * The most tokens in one answer.
 */
output?: number, tools?: boolean, vision?: boolean, reasoning?: boolean, reasoning_effort?: ReasoningEffort, price?: ModelPrice,
/**
 * Added to each request, in the provider's own terms.
 */
body?: Record<string, unknown>, };

export type LogExport = {
/**
 * A file that does not exist yet. By default, a new one in the user's downloads folder.
 */
path?: string, };

export type MadeCommit = { hash: string, };

export type McpServer = { tools: Array<ExtensionTool>,
/**
 * The confined agents. A server has no sandbox, so they are not offered it.
 */
withheld_from: Array<NodeId>, name: string,
/**
 * Where it is defined. A well-known language server has none.
 */
file?: string, status: ExtensionStatus,
/**
 * Why it failed last.
 */
problem?: string,
/**
 * The end of what a server has printed there.
 */
stderr?: string,
/**
 * The worktree that this copy of a server runs for.
 */
tree?: string, };

export type MentionQuery = { node: NodeId,
/**
 * From the agent's tree.
 */
path: string, };

export type MergeConflict = { path: string,
/**
 * In git's words.
 */
reason: string,
/**
 * The first of the lines between conflict markers, if it has any.
 */
excerpt: string, };

/**
 * What merging a worktree's branch into the workspace's would do. Paths are from the top of the repository.
 */
export type MergePreview = { branch: string, into: string,
/**
 * The newest hundred.
 */
commits: Array<MergedCommit>, commit_count: number, is_fast_forward: boolean,
/**
 * The first thousand, starting with those that need a look.
 */
files: Array<MergedFile>, file_count: number, conflicts: Array<MergeConflict>,
/**
 * Files that it would change, and that have uncommitted work in the workspace.
 */
in_the_way: Array<string>,
/**
 * How many files of the worktree are uncommitted, and so left out.
 */
left_out: number,
/**
 * Pass it to `worktrees_merge`, which then merges exactly this.
 */
version: string, };

export type MergedCommit = { hash: string, subject: string, };

export type MergedFile = { path: string, status: GitStatus,
/**
 * Whether it is read-only for some agent.
 */
is_guarded: boolean, };

export type Message = { id: MessageId, from: Actor,
/**
 * The sender's label when it was sent.
 */
from_label: string, origin: MessageOrigin, to: NodeId, text: string, status: MessageStatus,
/**
 * Why it is held, unconfirmed or cancelled.
 */
reason?: string,
/**
 * Whether the human has let it through.
 */
approved: boolean,
/**
 * Whether it goes into a turn in progress, rather than wait for its end.
 */
steer: boolean, sent_at: string, };

export type MessageId = string;

export type MessageOrigin = "human" | "agent" | "schedule" | "monitor";

/**
 * The newest come first.
 */
export type MessageQuery = {
/**
 * Only those to or from this node.
 */
node?: NodeId,
/**
 * Only those that are pending or unconfirmed.
 */
unsettled?: boolean, before?: MessageId,
/**
 * 100 by default.
 */
limit?: number, };

export type MessageRef = { id: MessageId, };

export type MessageStatus = "held" | "queued" | "delivering" | "delivered" | "unconfirmed" | "rejected" | "cancelled";

export type ModeChange = { node: NodeId, mode: string, };

/**
 * US dollars for a million tokens. A cached token with no price of its own costs as much as any input.
 */
export type ModelPrice = { input: number, output: number, cache_read?: number, cache_write?: number, };

/**
 * What is known of a model, from the user, its provider or the catalogue.
 */
export type ModelSettings = {
/**
 * The tokens that a request and its answer share.
 */
context?: number,
/**
 * The most tokens in one answer.
 */
output?: number, tools?: boolean, vision?: boolean, reasoning?: boolean, reasoning_effort?: ReasoningEffort, price?: ModelPrice,
/**
 * Added to each request, in the provider's own terms.
 */
body?: Record<string, unknown>, };

/**
 * A change of title that the human has yet to dismiss. A Monitor has only its newest.
 */
export type MonitorNotice = { node: NodeId, before: string, title: string, at: string, };

export type MonitorSettings = {
/**
 * The plugin.
 */
path: string,
/**
 * It neither runs its plugin nor tells of changes, and adding it does not trust the plugin.
 */
paused?: boolean,
/**
 * Whether a change of title notifies the human.
 */
notifies?: boolean,
/**
 * Whether a change of title is sent to the agents that are wired to it.
 */
messages?: boolean,
/**
 * The least time between two of those. 60 by default.
 */
quiet_seconds?: number, };

export type NamedProvider = { name: string, settings: ProviderSettings, };

export type NewCommit = { node: NodeId, message: string,
/**
 * Lets git run the repository's own hooks, filters and signing program. If it has any, a commit is `denied`
 * without this.
 */
trusted?: boolean, };

/**
 * Never replaces a file: a name that is taken gets a number. The result is the path that was used.
 */
export type NewFile = { path: string, base64: string,
/**
 * A file whose permissions it gets, so that a copy is no more readable than its original.
 */
like?: string, };

export type NewMessage = { node: NodeId, text: string,
/**
 * For the built-in agent: it is given this before its next step, rather than after its turn.
 */
steer?: boolean,
/**
 * For the built-in agent: images, and files of text.
 */
files?: Array<Attachment>, };

/**
 * A node to add. Without `x` and `y` it is put in a free place.
 */
export type NewNode = { id?: NodeId, label?: string, x?: number, y?: number, width?: number, height?: number, } & ({ "kind": "terminal" } & TerminalSettings | { "kind": "agent" } & AgentSettings | { "kind": "file", path: string, } | { "kind": "specification", path: string, } | { "kind": "note", text: string, color?: Color, } | { "kind": "schedule" } & ScheduleSettings | { "kind": "monitor" } & MonitorSettings);

export type NewOutput = { node: NodeId,
/**
 * For a commit, anything that git takes for one, such as `HEAD`.
 */
text: string,
/**
 * By default it is the run, commit or file that `text` names, and otherwise a summary.
 */
kind?: OutputKind, };

export type NewSession = { node: NodeId, plan?: boolean, };

export type NewWorktree = {
/**
 * The Agent or Terminal that moves there.
 */
node: NodeId,
/**
 * It must not exist yet.
 */
branch: string,
/**
 * The commit that the branch starts at. The default is the workspace's.
 */
start?: string,
/**
 * Where to put it, if not beside the repository.
 */
path?: string,
/**
 * Untracked files, folders or globs, relative to the workspace.
 */
copy?: Array<string>,
/**
 * A command to run once in its Terminal.
 */
setup?: string, terminal?: TreeTerminal, };

export type Node = { id: NodeId, label: string, x: number, y: number, width: number, height: number, } & ({ "kind": "terminal" } & TerminalSettings | { "kind": "agent" } & AgentSettings | { "kind": "file", path: string, } | { "kind": "specification", path: string, } | { "kind": "note", text: string, color?: Color, } | { "kind": "schedule" } & ScheduleSettings | { "kind": "monitor" } & MonitorSettings);

export type NodeId = string;

export type NodeRef = { node: NodeId, };

/**
 * What changes in a node. Any setting of its kind may be given too, and `null` restores a setting's default.
 */
export type NodeUpdate = { id: NodeId, label?: string, x?: number, y?: number, width?: number, height?: number, };

export type Opaque = "binary" | "too_large" | "folder";

export type OtherWriter = { actor: Actor, label: string,
/**
 * The files that they are known to have written.
 */
files: Array<string>,
/**
 * Whether they ran a command or had a turn of their own, and so may have written any file.
 */
anywhere: boolean, };

export type OutputKind = "run" | "commit" | "file" | "summary";

export type OutputRef = { node: NodeId, id: number, };

/**
 * A row of the pair table.
 */
export type Pair = { kinds: [Kind, Kind],
/**
 * The one guardrail that this pair may carry.
 */
guardrail: Guardrail | null,
/**
 * Whether the wire needs a variable's name.
 */
env: boolean, };

/**
 * One program that a command runs, one path that it names, or one thing about it that cannot be known.
 */
export type Part = { permission: string, text: string, verdict: RuleAction, reason: string,
/**
 * The rule that decided it.
 */
rule?: Rule,
/**
 * What "always" would save, if it asks and can be remembered.
 */
pattern?: string, };

export type PathAccess = "hide" | "read" | "write";

export type PlannedFile = { path: string, action: FileAction, conflict?: Clash, };

export type Plugin = {
/**
 * Absolute and without a disabled marker, so it stays the same when the plugin is switched off.
 */
path: string,
/**
 * Its title, or else the file's name without interval and extension.
 */
name: string,
/**
 * Whether it is in the user's plugin folder. Any other needs trust.
 */
is_users: boolean, state: PluginState,
/**
 * Why it cannot run, with `broken` and `shadowed`.
 */
problem?: string,
/**
 * As in `Lua` or `Python`.
 */
language: string,
/**
 * None for one that runs once.
 */
interval_ms?: number, about: PluginAbout, has_settings: boolean, in_tray: boolean,
/**
 * The Monitors that show it.
 */
nodes: Array<NodeId>, };

/**
 * What a plugin says of itself.
 */
export type PluginAbout = { title?: string, description?: string, icon?: string, version?: string, author?: string, github?: string, url?: string,
/**
 * A picture's address, which is never loaded.
 */
image?: string, dependencies: Array<string>, };

export type PluginChange = { path: string, enabled?: boolean, in_tray?: boolean, };

export type PluginClick = { path: string,
/**
 * An item's `action`.
 */
action: string,
/**
 * The Monitor that a Terminal should open beside.
 */
node?: NodeId, };

export type PluginClicked = {
/**
 * For the caller to open, since the human may be at another machine.
 */
href?: string,
/**
 * The Terminal in which the command runs.
 */
terminal?: NodeId, };

export type PluginCommand = {
/**
 * A program, or else a command line for the shell.
 */
program: string,
/**
 * Each is one argument, whatever it holds.
 */
args: Array<string>,
/**
 * Whether it is to run where the human can see it.
 */
terminal: boolean, };

export type PluginEntry = { separator: boolean, } | PluginItem;

export type PluginFailure = { cause: FailureCause, message: string,
/**
 * The end of its standard error.
 */
stderr: string, at: string, };

/**
 * Every value is a string: `true` or `false` for a checkbox, and items joined by commas for a list.
 */
export type PluginField = { key: string, label: string, type: FieldKind, required: boolean,
/**
 * The share of a row, from 1 to 100.
 */
width: number, choices: Array<FieldChoice>,
/**
 * Those inside a `group` or an `accordion`. The fields of `tabs` are groups, one a tab.
 */
fields: Array<PluginField>, default?: string, description?: string, placeholder?: string, help?: string, min?: number, max?: number, step?: number, pattern?: string, format?: string, accept?: string, unit?: string, rows?: number, };

export type PluginForm = { fields: Array<PluginField>,
/**
 * What has been saved, as the plugin gets it. Passwords are left out.
 */
values: { [key in string]: string },
/**
 * The keys of the passwords that are in the keyring.
 */
secrets: Array<string>,
/**
 * Why no password can be saved, if the form has one.
 */
keyring_problem?: string, };

/**
 * The program that a plugin was written for. They differ in their defaults.
 */
export type PluginHost = "crossbar" | "xbar" | "argos";

export type PluginImage = {
/**
 * Base64 that has been checked.
 */
data: string,
/**
 * Told from the bytes, as in `image/png`.
 */
mime: string,
/**
 * Only its shape counts, and it takes the text's colour.
 */
template: boolean, width?: number, height?: number, };

export type PluginInstall = { "from": "sample", file: string, } | { "from": "source", source: string, } | { "from": "host", host: PluginHost, folder: string, };

export type PluginItem = {
/**
 * Plain: emoji are expanded, styling is taken out, and it is cut to its `length`.
 */
text: string,
/**
 * The same text in parts, if it has ANSI or Pango styling.
 */
spans?: Array<PluginSpan>,
/**
 * As the plugin wrote it, if that is a CSS name, `#RGB`, `#RGBA`, `#RRGGBB` or `#RRGGBBAA`.
 */
color?: string, font?: string,
/**
 * In points.
 */
size?: number, tooltip?: string,
/**
 * A character or two that go before the text.
 */
icon?: string,
/**
 * An icon of the desktop's theme.
 */
icon_name?: string, image?: PluginImage, href?: string, command?: PluginCommand,
/**
 * Whether a click runs the plugin again, after the rest.
 */
refresh?: boolean,
/**
 * For `plugins_click`, if a click does anything. It is a digest of what that is, so a click on a menu that has
 * since changed does what was shown or nothing.
 */
action?: string, disabled?: boolean,
/**
 * As in `CmdOrCtrl+k`.
 */
key?: string,
/**
 * Takes this one's place while Alt is held.
 */
alternate?: PluginItem, submenu?: Array<PluginEntry>, };

export type PluginLibrary = {
/**
 * The user's plugin folder.
 */
folder: string, samples: Array<PluginSample>,
/**
 * Other hosts' folders on this machine, with plugins that are not here yet.
 */
imports: Array<HostFolder>, };

export type PluginOutput = {
/**
 * Shown in turn.
 */
titles: Array<PluginItem>, menu: Array<PluginEntry>, };

export type PluginReading = {
/**
 * The last good result.
 */
output?: PluginOutput,
/**
 * When that came.
 */
at?: string,
/**
 * Why the newest run gave none.
 */
failure?: PluginFailure, running: boolean,
/**
 * The number in each recent title, oldest first.
 */
history: Array<number>, };

export type PluginRef = {
/**
 * Absolute, or relative to the workspace.
 */
path: string, };

export type PluginRefresh = { path: string,
/**
 * Its menu has been opened: only a plugin with `+` after its interval runs for that.
 */
opened?: boolean, };

export type PluginSample = {
/**
 * Its file's name.
 */
file: string, about: PluginAbout, source: string,
/**
 * The path of its copy in the user's folder.
 */
installed?: string, };

/**
 * What the human reads before a plugin may run.
 */
export type PluginSource = {
/**
 * The plugin first, then those that go with it.
 */
files: Array<SourceFile>, digest: string, };

export type PluginSpan = { text: string, color?: string, background?: string, styles?: Array<SpanStyle>, };

export type PluginState = "enabled" | "disabled" | "untrusted" | "changed" | "needs_settings" | "shadowed" | "broken";

export type PluginTrust = { path: string,
/**
 * That of the source that the human has read.
 */
digest: string, };

export type PluginValues = { path: string,
/**
 * Only those that change. Null goes back to the default.
 */
values: { [key in string]: string | null }, };

export type PluginsInstalled = { paths: Array<string>,
/**
 * What was left out, and why.
 */
notes: Array<string>, };

export type Policy = { rules: Array<Rule>, preset: Preset, };

/**
 * Unknown fields are refused: a misspelt `agent` would replace the whole workspace's rules.
 */
export type PolicyChange = { rules: Array<Rule>, agent?: NodeId,
/**
 * The whole workspace's. Without it, that stays as it is.
 */
preset?: Preset, };

/**
 * A command to judge as if it ran in bash in the workspace's folder.
 */
export type PolicyCheck = { command: string, agent?: NodeId,
/**
 * In place of the agent's stored rules or, with no agent, of the workspace's.
 */
rules?: Array<Rule>, preset?: Preset, };

export type PolicyQuery = { agent?: NodeId, };

export type PortRange = { first: number, last: number, };

/**
 * The built-in rules.
 */
export type Preset = "read_only" | "careful" | "autonomous";

/**
 * A wire format.
 */
export type ProviderApi = "openai-chat" | "openai-responses" | "anthropic" | "gemini" | "ollama";

export type ProviderImport = {
/**
 * An `opencode.json` or `opencode.jsonc`. By default the workspace's, or else the user's.
 */
path?: string,
/**
 * Without it nothing is changed.
 */
apply?: boolean, };

/**
 * It has no `Debug`, so it cannot end up in a log by accident.
 */
export type ProviderKey = { name: string,
/**
 * Null removes it.
 */
key: string | null, };

export type ProviderRef = { name: string, };

export type ProviderSearch = {
/**
 * In place of the usual ports on this machine.
 */
addresses?: Array<string>, };

export type ProviderSettings = { api: ProviderApi,
/**
 * The vendor's own if left out, except for `openai-chat`, which needs one.
 */
base_url?: string,
/**
 * The variable that holds the key. Without it the keyring is asked.
 */
api_key_env?: string,
/**
 * Its id in the catalogue, if its address does not tell.
 */
catalogue?: string,
/**
 * How long it may be silent before a request is given up.
 */
idle_seconds?: number, headers?: { [key in string]: string }, models?: { [key in string]: ModelSettings }, };

export type ProviderStatus = { name: string, key: KeySource,
/**
 * What is wrong with its key, or else why its models could not be listed the last time.
 */
problem?: string, api: ProviderApi,
/**
 * The vendor's own if left out, except for `openai-chat`, which needs one.
 */
base_url?: string,
/**
 * The variable that holds the key. Without it the keyring is asked.
 */
api_key_env?: string,
/**
 * Its id in the catalogue, if its address does not tell.
 */
catalogue?: string,
/**
 * How long it may be silent before a request is given up.
 */
idle_seconds?: number, headers?: { [key in string]: string }, models?: { [key in string]: ModelSettings }, };

export type ProviderTest = { name: string,
/**
 * A model to ask for a few tokens. Without one, the provider is asked for its models.
 */
model?: string, };

export type ProviderVerdict = { works: boolean, message: string, };

/**
 * The colours that the window draws terminals in, as red, green and blue. Programs that ask are told these.
 */
export type PtyColors = { foreground: [number, number, number], background: [number, number, number], };

export type PtyInput = { node: NodeId, data: string,
/**
 * Each character of `data` is one byte, as in the old mouse reports, which are not UTF-8.
 */
binary?: boolean, };

/**
 * Paths that a terminal printed.
 */
export type PtyPaths = { node: NodeId, paths: Array<string>, };

export type PtyProcess = { "state": "starting" } | { "state": "running" } | { "state": "exited", code: number, } | { "state": "failed", message: string, };

export type PtyRead = { node: NodeId, view: PtyView,
/**
 * Keeps only this many last lines. A `tail` has 100 by default.
 */
lines?: number, };

export type PtyResize = { node: NodeId, cols: number, rows: number, };

export type PtyStatus = { node: NodeId, process: PtyProcess,
/**
 * The name of the shell or program that was started, such as `zsh`.
 */
program: string, integration: Integration, cwd: string,
/**
 * The command that has the terminal. Absent at the shell's prompt.
 */
foreground?: string, last_exit_code?: number, run?: ActiveRun,
/**
 * Who is waiting for the line, first in the queue first. One that gets it at once is never listed.
 */
waiting: Array<Actor>,
/**
 * Agents that got `busy` with no other Terminal free. They are listed until the line is free again.
 */
turned_away: Array<Actor>,
/**
 * The human's foreground program, if agents could be let into it.
 */
guest?: Guest,
/**
 * Processes that agents' runs left behind.
 */
leftovers: Array<Leftover>,
/**
 * Variables that were added, changed or removed since the shell started: "restart to apply".
 */
stale_variables: Array<string>,
/**
 * The sandbox that the process is in, if it is in one.
 */
sandbox?: SandboxStatus,
/**
 * Whether a restart would give it another sandbox, or none: "restart to apply".
 */
stale_sandbox: boolean,
/**
 * Present while the process runs in tmux, and so outlives Patchbay.
 */
durable?: DurableStatus,
/**
 * The last line of the screen that has text.
 */
last_line: string, cols: number, rows: number, };

export type PtyText = { text: string, };

export type PtyView = "screen" | "tail" | "full";

/**
 * A node in an agent's reach.
 */
export type Reached = { node: NodeId,
/**
 * The shortest way there from the agent.
 */
wires: Array<ConnectionId>,
/**
 * The agent's tools that work on it.
 */
tools: Array<string>, guardrail?: Guardrail, };

export type ReasoningEffort = "none" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max";

export type RecentWorkspace = { name: string, path: string,
/**
 * False if the folder was moved or deleted.
 */
exists: boolean, };

/**
 * A Note's text from before an agent replaced it. Until it is dismissed, a further replacement adds to it only if the
 * human has written in between.
 */
export type Replacement = { actor: Actor, at: string, text: string, };

export type Rewound = {
/**
 * A fork that ends before the prompt. The conversation as it was is kept.
 */
session: Session,
/**
 * Files that changed, and that could not be put back.
 */
left_out: Array<LeftOut>, };

export type Role = "reviewer";

export type Rule = { permission: string, pattern: string, action: RuleAction, };

/**
 * From the mildest to the strictest.
 */
export type RuleAction = "allow" | "ask" | "deny";

export type Run = { id: RunId, actor: Actor,
/**
 * The actor's label at the time.
 */
actor_label: string,
/**
 * What it was run for, unless it was an agent's own call.
 */
cause?: Cause, terminal: NodeId, cwd: string, command: string,
/**
 * Whether `command` is raw keys that were sent to a program, rather than a command line.
 */
keys: boolean,
/**
 * The ssh destination, if it was not on this machine.
 */
host?: string, status: RunStatus, exit_code?: number,
/**
 * What the rules said.
 */
verdict?: RuleAction,
/**
 * Who allowed it, if it asked.
 */
approver?: Actor,
/**
 * Why it was `cancelled` without ever starting.
 */
refusal?: ApiError,
/**
 * While it runs: when it will be stopped, unless the human lifts its limits.
 */
deadline?: string,
/**
 * The limit at which it was `cancelled`.
 */
stopped_by?: RunLimit, started_at: string, ended_at?: string, };

export type RunDetails = {
/**
 * The prompt that it has stopped at, while it is `needs_input`.
 */
needs?: InputKind, output: string,
/**
 * Whether the middle of the output was dropped.
 */
truncated: boolean, id: RunId, actor: Actor,
/**
 * The actor's label at the time.
 */
actor_label: string,
/**
 * What it was run for, unless it was an agent's own call.
 */
cause?: Cause, terminal: NodeId, cwd: string, command: string,
/**
 * Whether `command` is raw keys that were sent to a program, rather than a command line.
 */
keys: boolean,
/**
 * The ssh destination, if it was not on this machine.
 */
host?: string, status: RunStatus, exit_code?: number,
/**
 * What the rules said.
 */
verdict?: RuleAction,
/**
 * Who allowed it, if it asked.
 */
approver?: Actor,
/**
 * Why it was `cancelled` without ever starting.
 */
refusal?: ApiError,
/**
 * While it runs: when it will be stopped, unless the human lifts its limits.
 */
deadline?: string,
/**
 * The limit at which it was `cancelled`.
 */
stopped_by?: RunLimit, started_at: string, ended_at?: string, };

export type RunExport = { format: ExportFormat,
/**
 * A file that does not exist yet. By default, a new one in the user's downloads folder.
 */
path?: string, actor?: Actor, terminal?: NodeId, verdict?: RuleAction, outcome?: RunOutcome,
/**
 * Text in the command. The case of ASCII letters does not matter.
 */
search?: string,
/**
 * Searches the output of finished runs too.
 */
in_output?: boolean, };

export type RunId = string;

export type RunLimit = "time" | "output";

export type RunOutcome = "unfinished" | "succeeded" | "failed" | "refused" | "stopped";

export type RunQuery = {
/**
 * 100 by default.
 */
limit?: number,
/**
 * Lists the runs older than this one.
 */
before?: RunId, actor?: Actor, terminal?: NodeId, verdict?: RuleAction, outcome?: RunOutcome,
/**
 * Text in the command. The case of ASCII letters does not matter.
 */
search?: string,
/**
 * Searches the output of finished runs too.
 */
in_output?: boolean, };

export type RunRef = { id: RunId, };

export type RunStatus = "awaiting_approval" | "running" | "needs_input" | "exited" | "cancelled" | "lost";

/**
 * A path that the human has added to a sandbox.
 */
export type SandboxPath = {
/**
 * Absolute, relative to the workspace, or starting with `~/`.
 */
path: string, access: PathAccess, };

export type SandboxQuery = {
/**
 * Runs the self-test again, as after installing what was missing.
 */
again?: boolean, };

/**
 * The sandbox that a process was started in.
 */
export type SandboxStatus = { network: boolean,
/**
 * The working tree.
 */
tree: string, is_tree_writable: boolean,
/**
 * The guarded files that nobody can change in there, the human included.
 */
guarded: Array<string>,
/**
 * Files that were saved anew from outside, such as `.git/config`, and are not protected or hidden until a restart.
 */
lapsed: Array<string>, };

/**
 * The result of the sandbox's self-test.
 */
export type SandboxSupport = { available: boolean,
/**
 * Why not, and how to fix it.
 */
problem?: string, };

export type ScheduleApproval = { node: NodeId,
/**
 * The payload that the human was shown. If the Schedule has another by now, that is a `conflict`.
 */
payload?: string, };

export type SchedulePreview = {
/**
 * Five fields. Give either this or `at`.
 */
cron?: string,
/**
 * One time: local to the zone, as in `2027-03-01T09:00`, or with an offset of its own.
 */
at?: string,
/**
 * An IANA name. The machine's by default.
 */
zone?: string,
/**
 * Now by default.
 */
after?: string,
/**
 * 5 by default.
 */
count?: number, };

export type ScheduleSettings = {
/**
 * A command for a Terminal, or a prompt for an Agent.
 */
payload: string,
/**
 * Five fields.
 */
cron?: string,
/**
 * In place of `cron`, one time: local to the zone, or with an offset of its own.
 */
at?: string,
/**
 * An IANA name. The machine's is saved when a time is given without one.
 */
zone?: string, paused: boolean,
/**
 * The agent that added it, whose reach, guardrails and rules apply whenever it fires.
 */
runs_as?: NodeId, };

export type ScheduleStatus = { node: NodeId,
/**
 * When it fires next. A paused one has no such time.
 */
next?: string,
/**
 * Why it cannot be resumed as it is: no wire, no payload, or no time to come.
 */
problem?: string,
/**
 * The newest attempt.
 */
last?: Attempt,
/**
 * The newest attempt that is not over, however many have been coalesced since. `schedules_pause` withdraws one that waits.
 */
under_way?: Attempt,
/**
 * The newest attempt that the human should see: failed, blocked, missed, at a prompt, or interrupted unasked.
 * `schedules_dismiss` and `schedules_run` clear it. A later success clears all but a missed one.
 */
trouble?: Attempt, };

export type Scope = "conversation" | "workspace";

/**
 * For the search service. It has no `Debug`, so it cannot end up in a log by accident.
 */
export type SearchKey = {
/**
 * Null removes it.
 */
key: string | null, };

export type Session = { id: SessionId,
/**
 * Its agent, which may have been removed.
 */
node: NodeId,
/**
 * Empty until the first message.
 */
title: string,
/**
 * For a subagent's conversation, the one that gave it the task.
 */
parent?: SessionId, forked_from?: Branching,
/**
 * Whether it can only read, until the human accepts a plan.
 */
plan: boolean, todos: Array<Todo>,
/**
 * What was used in it, its subagents included. A fork starts at nothing.
 */
usage: Usage,
/**
 * As of its last request.
 */
context?: ContextFill,
/**
 * Whether the agent's next message goes here.
 */
current: boolean, created_at: string, updated_at: string, };

export type SessionChange = { id: SessionId, title?: string, plan?: boolean, };

export type SessionExport = { id: SessionId, format: TranscriptFormat,
/**
 * A file that does not exist yet. By default, a new one in the user's downloads folder.
 */
path?: string, };

export type SessionId = string;

export type SessionPlace = { id: SessionId,
/**
 * The index of a message.
 */
message: number, };

/**
 * The newest come first.
 */
export type SessionQuery = { node?: NodeId,
/**
 * Only those with this in their title, or in what either side said. Case does not matter.
 */
search?: string, };

export type SessionRef = { id: SessionId, };

/**
 * A file that a CLI with no per-launch route needs among its own.
 */
export type SetUpFile = { path: string, content: string, };

/**
 * The user's settings, kept in `config.toml`.
 */
export type Settings = { theme: Theme,
/**
 * What the theme `system` shows while the system is dark.
 */
dark_theme: DarkTheme,
/**
 * `system`, or one of en, pt-BR, es, ja, zh-CN, ar, bn and hi.
 */
language: string,
/**
 * Lines that a Terminal keeps above its screen.
 */
history_lines: number,
/**
 * The terminals' font. Empty for the bundled one.
 */
font_family: string,
/**
 * In CSS pixels, from 6 to 72.
 */
font_size: number,
/**
 * A run is stopped after this many seconds. For this and the settings below, 0 is no limit.
 */
run_seconds: number,
/**
 * A run is stopped once it has printed this many MiB.
 */
run_output_mib: number,
/**
 * The MiB that each process in a confined Terminal may allocate.
 */
sandbox_memory_mib: number,
/**
 * The processes and threads that one sandbox may have.
 */
sandbox_processes: number,
/**
 * A run is deleted from the record this many days after it started.
 */
keep_runs_days: number, tray: TrayMode,
/**
 * By action, the keys that replace its own. An empty string leaves it without any.
 */
shortcuts: { [key in string]: string }, };

/**
 * The settings to change.
 */
export type SettingsChange = { theme?: Theme, dark_theme?: DarkTheme, language?: string, history_lines?: number, font_family?: string, font_size?: number, run_seconds?: number, run_output_mib?: number, sandbox_memory_mib?: number, sandbox_processes?: number, keep_runs_days?: number, tray?: TrayMode,
/**
 * Replaces all of them.
 */
shortcuts?: { [key in string]: string }, };

export type Skill = { name: string, description: string, scope: SkillScope,
/**
 * Its Markdown file.
 */
path: string,
/**
 * Why the agent is not offered it.
 */
problem?: string, };

export type SkillQuery = {
/**
 * An agent, for the skills of its tree as its rules and sandbox leave them.
 */
node?: NodeId, };

/**
 * Of two skills with one name, that of the earlier scope is used.
 */
export type SkillScope = "project" | "global" | "package";

/**
 * A message that starts with `/name` runs it.
 */
export type SlashCommand = { name: string, description: string, is_skill: boolean, };

export type SourceFile = { name: string, bytes: number,
/**
 * None for a binary.
 */
text?: string, };

export type SpanStyle = "bold" | "dim" | "italic" | "underline" | "strike" | "monospace";

export type Spec = {
/**
 * The front matter's `id`, by which a node follows the file when it is moved.
 */
id?: string, status: SpecStatus,
/**
 * What is wrong with the front matter, and on which line. A status that cannot be read is `draft`.
 */
problem?: string, criteria: Array<Criterion>,
/**
 * What an agent changed or removed, and the human has yet to accept. Each one blocks `done`.
 */
changes: Array<CriterionChange>, outputs: Array<SpecOutput>,
/**
 * The one under way, or the last one since the workspace was opened.
 */
verification?: Verification, };

export type SpecAcceptance = { node: NodeId,
/**
 * As they were shown. One that has changed again since is a `conflict`.
 */
changes: Array<CriterionChange>, };

export type SpecExport = { node: NodeId,
/**
 * A file that does not exist yet. By default, a new one in the user's downloads folder.
 */
path?: string, };

/**
 * A result that is attached to a Specification.
 */
export type SpecOutput = { id: number, actor: Actor, kind: OutputKind,
/**
 * A run's id, a commit's hash, a path in the workspace, or the summary.
 */
text: string,
/**
 * The run's command, or the commit's subject.
 */
detail?: string, at: string, };

export type SpecReport = {
/**
 * Markdown, with secrets taken out.
 */
content: string, };

export type SpecRoots = {
/**
 * Folders, absolute or relative to the workspace. They need not exist yet. New Specifications go in the first.
 */
roots: Array<string>, };

export type SpecStatus = "draft" | "ready" | "in_progress" | "blocked" | "done";

export type SpecStatusChange = { node: NodeId, status: SpecStatus, };

/**
 * A Markdown file below one of the roots, or a Specification on the canvas.
 */
export type SpecSummary = {
/**
 * Relative to the workspace, if it is inside.
 */
path: string,
/**
 * Its first heading, or else its name.
 */
title: string, status: SpecStatus,
/**
 * Why the file or its front matter could not be read.
 */
problem?: string,
/**
 * Of each criterion.
 */
states: Array<CriterionState>,
/**
 * How many changes await the human.
 */
changes: number,
/**
 * A node that shows it.
 */
node?: NodeId, };

export type SpecVerify = { node: NodeId, terminal: NodeId,
/**
 * Commands that the human has just been shown. Any that `specs_preview` lists and this lacks is a `conflict`.
 */
previewed?: Array<string>,
/**
 * Runs only the checks with this command.
 */
only?: string,
/**
 * How long to wait for the end. By default the answer comes at once, and `spec` events tell of the rest.
 */
wait_ms?: number, };

export type Spender = { node?: NodeId, };

/**
 * The total of one agent, or with no `node` of the workspace.
 */
export type Spending = { node?: NodeId, usage: Usage, cap: UsageCap, };

export type Staging = { node: NodeId, paths: Array<string>,
/**
 * Lets git run the repository's own filters. If it has any, staging is `denied` without this.
 */
trusted?: boolean, };

export type StepPreview = {
/**
 * The nodes that it would add or change.
 */
changes: Array<NodeId>,
/**
 * Those that it would remove, ending their processes.
 */
removes: Array<NodeId>,
/**
 * Those that it would move to another working tree, restarting their processes.
 */
restarts?: Array<NodeId>,
/**
 * Whether it would take a guardrail, a sandbox or a Reviewer's role from an agent or Terminal that stays.
 */
loosens: boolean, };

export type TerminalSettings = {
/**
 * A program's name or path. The default is the user's shell.
 */
shell?: string,
/**
 * Where the shell starts, absolute or relative to the workspace.
 */
cwd?: string,
/**
 * The `path` of the worktree that it works in. A change restarts it there.
 */
worktree?: string, confined?: boolean,
/**
 * Whether its shell runs in tmux, and so outlives Patchbay. A change restarts it.
 */
durable?: boolean,
/**
 * False cuts a confined Terminal off from every network.
 */
network?: boolean,
/**
 * What its sandbox has beyond the usual.
 */
paths?: Array<SandboxPath>, };

/**
 * A line's first match, with a little of the line on either side.
 */
export type TextMatch = { path: string,
/**
 * Both from 1. The column counts UTF-16 units.
 */
line: number, column: number, before: string, found: string, after: string, };

export type TextMatches = {
/**
 * By path and line.
 */
matches: Array<TextMatch>,
/**
 * Whether the search stopped at 1,000 lines.
 */
truncated: boolean, };

/**
 * A newer search ends an older one, which then answers `busy`.
 */
export type TextQuery = { query: string, regex?: boolean,
/**
 * Without it, case matters only if the query has a capital.
 */
match_case?: boolean, };

export type Theme = "system" | "dark" | "light" | "black";

export type Todo = { text: string, status: TodoStatus, };

export type TodoStatus = "pending" | "in_progress" | "done";

export type ToolCall = { id: string, name: string,
/**
 * An object, or the model's text if that was not one.
 */
arguments: unknown, state: CallState,
/**
 * What the model was told. While it runs, the last that it has printed.
 */
output: string,
/**
 * Whether `output` is cut. `sessions/output` has all of it.
 */
truncated: boolean,
/**
 * Whether the model is no longer given `output`, to save room.
 */
pruned: boolean, images: Array<Attachment>, details: CallDetails, };

export type TranscriptFormat = "markdown" | "json";

/**
 * The icons that a desktop window puts in the system's tray.
 */
export type TrayMode = "one" | "each" | "off";

/**
 * The Terminal that an Agent gets in its worktree.
 */
export type TreeTerminal = { x?: number, y?: number,
/**
 * It always is if the Agent is.
 */
confined?: boolean, };

/**
 * Whether what the workspace's own files define may run.
 */
export type Trust = { status: TrustStatus,
/**
 * Names exactly these definitions.
 */
digest: string, definitions: Array<WorkspaceDefinition>, };

export type TrustGrant = {
/**
 * From `trust/get`, so that only what the human saw is trusted.
 */
digest: string, };

export type TrustStatus = "untrusted" | "trusted" | "lapsed";

export type Turn = { id: number, node: NodeId, undone: boolean,
/**
 * The tree, from the workspace if it is inside.
 */
root: string, started_at: string, ended_at: string, file_count: number,
/**
 * The first few paths.
 */
sample: Array<string>, left_out_count: number,
/**
 * Who else was at work in the tree. What they wrote meanwhile is part of the turn.
 */
others: Array<OtherWriter>,
/**
 * Why no snapshot could be taken.
 */
problem?: string, };

export type TurnDiffQuery = { id: number, path: string,
/**
 * What undo or redo would do to the file. For a conflict, what has been done to it since.
 */
preview?: boolean, };

export type TurnFiles = { files: Array<ChangedFile>,
/**
 * The first 200.
 */
left_out: Array<LeftOut>, };

export type TurnList = {
/**
 * When the turn in progress began.
 */
working_since?: string,
/**
 * Newest first. A turn that changed nothing is not kept.
 */
turns: Array<Turn>, };

/**
 * What undoing a turn would do, or redoing one that is undone.
 */
export type TurnPreview = { turn: Turn,
/**
 * Names the files as they are now.
 */
version: string, files: Array<PlannedFile>, };

export type TurnQuery = { node: NodeId,
/**
 * Listing ends the turn of a quiet agent that reports no status, unless this is set.
 */
passive?: boolean, };

export type TurnRef = { id: number, };

export type TurnReversal = { id: number,
/**
 * The preview's. If a file has changed since, that is a `conflict`.
 */
version: string,
/**
 * Leaves conflicting files as they are. Otherwise one conflict stops everything.
 */
skip_conflicts?: boolean,
/**
 * Paths to leave as they are.
 */
keep?: Array<string>, };

export type Usage = {
/**
 * All that was sent, whether cached or not.
 */
input: number,
/**
 * All that came back, reasoning included.
 */
output: number, cache_read: number, cache_write: number,
/**
 * US dollars. A model with no known price costs nothing.
 */
cost: number, };

export type UsageCap = { tokens?: number,
/**
 * US dollars.
 */
cost?: number, };

export type UserTool = {
/**
 * If its definition is sound.
 */
tool?: ExtensionTool, name: string,
/**
 * Where it is defined. A well-known language server has none.
 */
file?: string, status: ExtensionStatus,
/**
 * Why it failed last.
 */
problem?: string,
/**
 * The end of what a server has printed there.
 */
stderr?: string,
/**
 * The worktree that this copy of a server runs for.
 */
tree?: string, };

export type Verification = { actor: Actor, terminal: NodeId, is_running: boolean,
/**
 * How many of the `total` checks it is past.
 */
done: number, total: number,
/**
 * While it runs, whose turn it is.
 */
current?: Claim,
/**
 * The current one's run. It has none while it waits for the line.
 */
run?: RunId,
/**
 * Why a check was refused, or why it ended early.
 */
refusal?: ApiError, };

export type Viewport = { x: number, y: number, zoom: number, };

/**
 * It has no `Debug`, so it cannot end up in a log by accident.
 */
export type VoiceChange = { settings: VoiceSettings,
/**
 * For the keyring. An empty one removes the stored key, and none leaves it alone.
 */
key?: string, };

export type VoiceRecording = {
/**
 * A WAV file.
 */
base64: string, };

/**
 * `[voice]` in `config.toml`.
 */
export type VoiceSettings = {
/**
 * `/audio/transcriptions` is added, unless it already ends in `/transcriptions` or `/inference`.
 */
base_url: string, model?: string,
/**
 * A code such as `en`. Without one, the provider decides.
 */
language?: string,
/**
 * The variable that holds the key. Without it the keyring is asked.
 */
api_key_env?: string,
/**
 * How long it may be silent before a request is given up.
 */
idle_seconds?: number, };

export type VoiceStatus = { key: KeySource,
/**
 * What is wrong with the key.
 */
problem?: string, };

export type VoiceTranscript = {
/**
 * One line with no control characters, empty if no words were heard.
 */
text: string, };

export type WindowQuery = { path: string,
/**
 * A byte. The window starts at the first line that starts there or later.
 */
offset: number, };

export type WorkingChanges = {
/**
 * The top of the repository, which every path is from. Without one, the agent's folder.
 */
root: string, is_repository: boolean, branch?: string, staged: Array<ChangedFile>, unstaged: Array<ChangedFile>,
/**
 * Whether the lists stop at 10,000 files.
 */
truncated: boolean, };

/**
 * A working tree at one moment.
 */
export type WorkingTree = {
/**
 * Its top folder: `.` or a path below the workspace, or else absolute.
 */
path: string,
/**
 * Names the contents of its tracked and unignored files, apart from the Specification.
 */
fingerprint: string, branch?: string,
/**
 * What was checked out. The files may have had changes on top of it.
 */
commit?: string, };

export type Workspace = { name: string, path: string, branch?: string,
/**
 * Where the canvas was last looked at.
 */
viewport?: Viewport, };

export type WorkspaceDefinition = { kind: ExtensionKind, name: string, file: string,
/**
 * All of it, as it is written.
 */
definition: unknown,
/**
 * Why it would not run even if it were trusted.
 */
problem?: string, };

/**
 * A working tree of the repository, other than the one that holds the workspace.
 */
export type Worktree = {
/**
 * Its top folder. This is what names it, here and in a node's `worktree`.
 */
path: string,
/**
 * Where its nodes work: below `path`, if the workspace is below the top of the repository.
 */
folder: string,
/**
 * Absent while its HEAD is detached.
 */
branch?: string,
/**
 * Whether Patchbay made it. It removes no other.
 */
is_own: boolean,
/**
 * Whether its folder is gone, or git no longer knows it.
 */
is_missing: boolean,
/**
 * One that the user made gets these when a node first moves there.
 */
ports?: PortRange, nodes: Array<NodeId>, };

/**
 * What a new worktree would start from, and what the last one was given.
 */
export type WorktreeDefaults = {
/**
 * The folder that it would be made in.
 */
parent: string,
/**
 * The workspace's branch.
 */
start?: string, copy: Array<string>, setup: string, };

export type WorktreeMerge = { worktree: string, version: string, };

export type WorktreeMove = { node: NodeId,
/**
 * Without one, the node goes back to the workspace.
 */
worktree?: string, terminal?: TreeTerminal, };

export type WorktreeRef = { worktree: string, };

export type WorktreeRemoval = { worktree: string, discard?: string,
/**
 * Refused unless the workspace's branch has all its commits.
 */
delete_branch?: boolean, };

/**
 * What a worktree holds that the workspace does not.
 */
export type WorktreeState = {
/**
 * Commits that the workspace's branch lacks.
 */
ahead: number, behind: number,
/**
 * The first thousand uncommitted files. A copied file counts once it differs from the workspace's.
 */
changes: Array<GitChange>, change_count: number,
/**
 * Some of what git ignores there, such as build output. It goes with the folder.
 */
ignored: Array<string>,
/**
 * Commits that only its detached HEAD leads to.
 */
loose_commits: number,
/**
 * Their repositories go with the folder, whatever they hold.
 */
has_submodules: boolean,
/**
 * Present if removing it would lose work. Pass it to `worktrees_remove` to agree to that.
 */
discard?: string, };
