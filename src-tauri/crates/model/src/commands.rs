//! The one command table. Tauri commands, HTTP routes and TypeScript types are all made from it.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Error, Result};

/// Hands the table to the macro `$with`, as rows of `name(Body) -> Result;`, each with its line for `docs/commands.md`.
///
/// `group_verb` is also `POST /api/group/verb`. Each row needs an `Engine` method of the same name. The caller imports
/// `Canvas`, `NodeId` and `api::*`.
#[macro_export]
macro_rules! command_table {
    ($with:ident) => {
        $with! {
            /// Gives the workspace's name, path, branch and last viewport.
            workspace_get(Empty) -> Workspace;
            /// Remembers where the canvas is looked at.
            workspace_set_viewport(Viewport) -> Empty;
            /// Gives the settings that apply, with the default for each one that is missing or wrong.
            settings_get(Empty) -> Settings;
            /// Changes the given settings in `config.toml`, and keeps the rest of the file.
            settings_set(SettingsChange) -> Settings;
            /// Gives `config.toml` as text and as values, with its mistakes.
            config_get(Empty) -> ConfigFile;
            /// Finds the mistakes in a text for `config.toml`, and saves nothing.
            config_check(ConfigText) -> Vec<ConfigProblem>;
            /// Replaces `config.toml`, unless it has changed since `version` or the text has a new error.
            config_write(ConfigWrite) -> ConfigFile;
            /// Sets or removes one key or table of `config.toml`, unless that would bring a new error.
            config_set(ConfigChange) -> ConfigFile;
            /// Reports what this machine has and lacks, as `patchbay doctor` does.
            doctor_get(Empty) -> DoctorReport;
            /// Writes the version, the doctor's report and the logs to a new file, without secrets.
            logs_export(LogExport) -> FilePath;

            /// Gives the nodes, wires and groups.
            canvas_get(Empty) -> Canvas;
            /// Applies a batch of changes, all or none.
            canvas_apply(Batch) -> Canvas;
            /// Tells what can be undone and redone.
            canvas_history(Empty) -> History;
            /// Takes back the last batch.
            canvas_undo(Empty) -> Canvas;
            /// Applies again the batch that was last undone.
            canvas_redo(Empty) -> Canvas;
            /// Exports the canvas as JSON Canvas.
            layouts_export(LayoutExport) -> ExportedLayout;
            /// Reads a JSON Canvas for importing, and changes nothing.
            layouts_read(LayoutSource) -> Layout;

            /// Gives the status of each Terminal and TUI agent.
            pty_list(Empty) -> Vec<PtyStatus>;
            /// Types the human's keystrokes.
            pty_input(PtyInput) -> Empty;
            /// Gives the screen or the history as plain text.
            pty_read(PtyRead) -> PtyText;
            /// Sets the columns and rows.
            pty_resize(PtyResize) -> Empty;
            /// Starts the node's process again.
            pty_restart(NodeRef) -> Empty;
            /// Lets an agent send raw keys to a Terminal.
            pty_grant(Grant) -> Empty;
            /// Takes a grant back.
            pty_revoke(Grant) -> Empty;
            /// Ends the processes that an agent's commands left running.
            pty_end_leftovers(EndLeftovers) -> Empty;
            /// Sets the colours that a program is told when it asks.
            pty_set_colors(PtyColors) -> Empty;
            /// Tells which of some printed paths name files, from the Terminal's directory or the workspace's.
            pty_locate(PtyPaths) -> Vec<Option<String>>;

            /// Lists recorded runs, newest first.
            runs_list(RunQuery) -> Vec<Run>;
            /// Gives one run with its details and output.
            runs_get(RunRef) -> RunDetails;
            /// Stops a run.
            runs_cancel(RunRef) -> Empty;
            /// Cancels every run, started or waiting, and every agent's turn.
            runs_stop_all(Empty) -> Empty;
            /// Lets a run go on past its limits of time and output.
            runs_lift_limits(RunRef) -> Empty;
            /// Writes runs to a new CSV or JSON Lines file.
            runs_export(RunExport) -> ExportedRuns;

            /// Gives the content and version of a File, Specification or Note.
            documents_read(NodeRef) -> Document;
            /// Saves a document, unless it has changed since the version given.
            documents_write(DocumentWrite) -> DocumentVersion;
            /// Suggests where a missing file has gone.
            documents_find_moved(NodeRef) -> Vec<String>;
            /// Lists the nodes that have unsaved text.
            drafts_list(Empty) -> Vec<NodeId>;
            /// Gives a node's unsaved text.
            drafts_get(NodeRef) -> Option<Draft>;
            /// Keeps or drops a node's unsaved text.
            drafts_set(DraftChange) -> Empty;
            /// Gives what a Note said before an agent replaced it.
            notes_get_replacement(NodeRef) -> Option<Replacement>;
            /// Forgets that earlier text.
            notes_dismiss_replacement(NodeRef) -> Empty;

            /// Lists the Specifications on the canvas and below the roots.
            specs_list(Empty) -> Vec<SpecSummary>;
            /// Gives the folders that are searched for Specifications.
            specs_get_roots(Empty) -> SpecRoots;
            /// Replaces those folders.
            specs_set_roots(SpecRoots) -> SpecRoots;
            /// Gives a Specification's status, criteria and outputs.
            specs_get(NodeRef) -> Spec;
            /// Changes a Specification's status.
            specs_set_status(SpecStatusChange) -> Spec;
            /// Writes an id into a Specification's front matter.
            specs_give_id(NodeRef) -> Spec;
            /// Lists the commands that verifying would run.
            specs_preview(NodeRef) -> Vec<String>;
            /// Runs a Specification's checks in a Terminal.
            specs_verify(SpecVerify) -> Spec;
            /// Stops a verification.
            specs_cancel(NodeRef) -> Empty;
            /// Records or withdraws the human's word that a criterion holds.
            specs_attest(Attestation) -> Spec;
            /// Accepts an agent's changes to the criteria.
            specs_accept(SpecAcceptance) -> Spec;
            /// Records something that the work produced.
            specs_add_output(NewOutput) -> Spec;
            /// Removes such an output.
            specs_remove_output(OutputRef) -> Spec;
            /// Gives a report of the criteria and their evidence.
            specs_report(NodeRef) -> SpecReport;
            /// Writes that report to a new file.
            specs_export(SpecExport) -> FilePath;

            /// Gives each Schedule's status.
            schedules_list(Empty) -> Vec<ScheduleStatus>;
            /// Lists the next instants of a cron expression.
            schedules_preview(SchedulePreview) -> Vec<Timestamp>;
            /// Sets a paused Schedule going.
            schedules_resume(ScheduleApproval) -> ScheduleStatus;
            /// Pauses a Schedule.
            schedules_pause(NodeRef) -> ScheduleStatus;
            /// Fires a Schedule now.
            schedules_run(ScheduleApproval) -> Attempt;
            /// Lists a Schedule's attempts.
            schedules_history(AttemptQuery) -> Vec<Attempt>;
            /// Clears a Schedule's call for attention.
            schedules_dismiss(NodeRef) -> ScheduleStatus;

            /// Lists the plugins, each with its state.
            plugins_list(Empty) -> Vec<Plugin>;
            /// Gives a plugin's latest result.
            plugins_read(PluginRef) -> PluginReading;
            /// Runs a plugin now.
            plugins_refresh(PluginRefresh) -> PluginReading;
            /// Does what a menu item says, and gives any link for the caller to open.
            plugins_click(PluginClick) -> PluginClicked;
            /// Changes how a plugin is used, such as whether it is enabled.
            plugins_set(PluginChange) -> Plugin;
            /// Gives a plugin's text, for review.
            plugins_source(PluginRef) -> PluginSource;
            /// Records whether the human trusts a plugin as reviewed.
            plugins_trust(PluginTrust) -> Plugin;
            /// Gives a plugin's form with its values.
            plugins_get_settings(PluginRef) -> PluginForm;
            /// Stores a plugin's values.
            plugins_set_settings(PluginValues) -> PluginForm;
            /// Lists the plugins that are ready to install.
            plugins_library(Empty) -> PluginLibrary;
            /// Installs plugins.
            plugins_install(PluginInstall) -> PluginsInstalled;
            /// Removes a plugin.
            plugins_remove(PluginRef) -> Empty;
            /// Lists the changes of title that are in the inbox.
            monitors_notices(Empty) -> Vec<MonitorNotice>;
            /// Takes a Monitor's notice out of the inbox.
            monitors_dismiss(NodeRef) -> Empty;

            /// Finds files by their path; with `node`, in that node's tree.
            files_find(FileQuery) -> Vec<String>;
            /// Lists a folder.
            files_children(FilePath) -> Folder;
            /// Lists the files that git sees as changed.
            files_git_status(Empty) -> GitChanges;
            /// Searches the text of the workspace's files.
            files_search(TextQuery) -> TextMatches;
            /// Gives facts about a file without its content.
            files_inspect(FilePath) -> FileFacts;
            /// Gives the bytes of a file that is only shown, such as an image.
            files_read(FilePath) -> FileData;
            /// Gives a part of a file that is too large to edit.
            files_window(WindowQuery) -> FileWindow;
            /// Creates a file.
            files_create(NewFile) -> FilePath;

            /// Lists the worktrees that git knows, then those that only Patchbay remembers.
            worktrees_list(Empty) -> Vec<Worktree>;
            /// Gives what a new worktree's form starts with.
            worktrees_defaults(Empty) -> WorktreeDefaults;
            /// Creates a worktree on a branch.
            worktrees_create(NewWorktree) -> CreatedWorktree;
            /// Has nodes work in another tree.
            worktrees_move(WorktreeMove) -> Empty;
            /// Tells what a worktree holds that is not committed or merged.
            worktrees_inspect(WorktreeRef) -> WorktreeState;
            /// Tells what merging a worktree would do.
            worktrees_preview(WorktreeRef) -> MergePreview;
            /// Merges a worktree's branch.
            worktrees_merge(WorktreeMerge) -> Empty;
            /// Removes a worktree. Its nodes go back to the workspace, and its branch stays unless asked for.
            worktrees_remove(WorktreeRemoval) -> Empty;

            /// Lists the agent CLIs, whether each is installed, and how to install it.
            agents_clis(Empty) -> Vec<AgentCli>;
            /// Gives the last thing that each agent asked of its endpoint.
            agents_activity(Empty) -> Vec<AgentActivity>;
            /// Gives an agent's MCP address and token.
            agents_endpoint(NodeRef) -> Endpoint;
            /// Writes the files that `agents/clis` showed for a CLI.
            agents_set_up(DriverRef) -> Empty;
            /// Gives each agent's status.
            agents_list(Empty) -> Vec<AgentStatus>;
            /// Clears an agent's call for attention.
            agents_dismiss(NodeRef) -> Empty;
            /// Lists the nodes that an agent can reach.
            agents_reach(NodeRef) -> Vec<Reached>;
            /// Adds a node with a copy of an agent's conversation, settings, rules and wires.
            agents_fork(NodeRef) -> NodeId;
            /// Restarts an agent in a new conversation.
            agents_reset(NodeRef) -> Empty;

            /// Lists messages; with `unsettled`, only those pending or unconfirmed.
            messages_list(MessageQuery) -> Vec<Message>;
            /// Sends a message to an agent. A chat also takes `files`, and `steer` if it can.
            messages_send(NewMessage) -> Message;
            /// Ends an agent's turn and its commands.
            messages_abort(NodeRef) -> Empty;
            /// Withdraws a message that has not been delivered.
            messages_cancel(MessageRef) -> Message;
            /// Sends a message now, or again.
            messages_push(MessageRef) -> Message;

            /// Gives each chat's status.
            chats_list(Empty) -> Vec<ChatStatus>;
            /// Lists the programs that can drive a chat, and whether each is installed.
            chats_programs(Empty) -> Vec<ChatProgram>;
            /// Lists the models that a chat can use.
            chats_models(NodeRef) -> Vec<ListedModel>;
            /// Lists a chat's slash commands.
            chats_commands(NodeRef) -> Vec<SlashCommand>;
            /// Switches a chat's mode.
            chats_set_mode(ModeChange) -> Empty;
            /// Ends a chat's turn and starts its program again.
            chats_restart(NodeRef) -> Empty;
            /// Runs a command from a chat's composer.
            chats_run(ChatCommand) -> Empty;
            /// Gives what a mention adds to a message.
            chats_mention(MentionQuery) -> Mention;
            /// Gives the unsent text of a chat.
            chats_get_draft(NodeRef) -> ChatDraft;
            /// Keeps the unsent text of a chat.
            chats_set_draft(ChatDraftChange) -> Empty;

            /// Lists conversations.
            sessions_list(SessionQuery) -> Vec<Session>;
            /// Gives a page of a conversation's messages.
            sessions_messages(ChatQuery) -> Vec<ChatMessage>;
            /// Gives the output of a tool call.
            sessions_output(CallRef) -> CallOutput;
            /// Begins a conversation.
            sessions_create(NewSession) -> Session;
            /// Returns to a conversation.
            sessions_open(SessionRef) -> Session;
            /// Changes a conversation, such as its title.
            sessions_set(SessionChange) -> Session;
            /// Goes on in a copy of a conversation, up to and including a message.
            sessions_fork(SessionPlace) -> Session;
            /// Goes on in a copy of a whole conversation.
            sessions_clone(SessionRef) -> Session;
            /// Forks before a prompt, and undoes each turn since.
            sessions_rewind(SessionPlace) -> Rewound;
            /// Deletes a conversation.
            sessions_remove(SessionRef) -> Empty;
            /// Answers a question that the agent has asked.
            sessions_answer(InquiryAnswer) -> Empty;
            /// Writes a conversation to a new file.
            sessions_export(SessionExport) -> FilePath;
            /// Lists the conversations that a chat's own program has and Patchbay lacks.
            sessions_find(NodeRef) -> Vec<FoundSession>;
            /// Takes over one of those conversations.
            sessions_adopt(Adoption) -> Session;
            /// Gives the tokens and cost of the workspace, then of each agent.
            usage_list(Empty) -> Vec<Spending>;
            /// Sets or lifts a cap on spending.
            usage_set_cap(CapChange) -> Spending;
            /// Counts spending from zero again.
            usage_reset(Spender) -> Spending;

            /// Lists what is staged and unstaged in an agent's working tree.
            changes_get(NodeRef) -> WorkingChanges;
            /// Gives the diff of one changed file.
            changes_diff(ChangeQuery) -> FileDiff;
            /// Stages files.
            changes_stage(Staging) -> WorkingChanges;
            /// Unstages files.
            changes_unstage(Staging) -> WorkingChanges;
            /// Commits what is staged.
            changes_commit(NewCommit) -> MadeCommit;
            /// Lists an agent's turns, newest first.
            turns_list(TurnQuery) -> TurnList;
            /// Lists the files that a turn changed.
            turns_get(TurnRef) -> TurnFiles;
            /// Gives the diff of one file in a turn.
            turns_diff(TurnDiffQuery) -> FileDiff;
            /// Tells what undoing or redoing a turn would do.
            turns_preview(TurnRef) -> TurnPreview;
            /// Takes a turn's changes out of the files.
            turns_undo(TurnReversal) -> Turn;
            /// Puts an undone turn's changes back.
            turns_redo(TurnReversal) -> Turn;

            /// Lists the skills of the workspace, or of one agent.
            skills_list(SkillQuery) -> Vec<Skill>;
            /// Stores the search service's key in the keyring, or removes it.
            search_set_key(SearchKey) -> Empty;

            /// Gives the rules of the workspace, or of one agent.
            policy_get(PolicyQuery) -> Policy;
            /// Replaces the rules of the workspace, or of one agent.
            policy_set(PolicyChange) -> Policy;
            /// Judges a command by the rules, and runs nothing.
            policy_check(PolicyCheck) -> Judgement;
            /// Lists what is always allowed in the workspace, here or on a host.
            allowances_list(Empty) -> Vec<Allowance>;
            /// Adds to what is always allowed.
            allowances_add(Allowances) -> Empty;
            /// Takes allowances back.
            allowances_remove(Allowances) -> Empty;
            /// Lists the questions that await the human.
            approvals_list(Empty) -> Vec<Approval>;
            /// Allows once, allows always, or rejects.
            approvals_answer(ApprovalAnswer) -> Empty;

            /// Lists the MCP servers with their tools, and starts those that may run.
            mcp_list(Empty) -> Vec<McpServer>;
            /// Connects to an MCP server afresh.
            mcp_reconnect(ExtensionRef) -> Vec<McpServer>;
            /// Lists the language servers that are installed or defined, and starts none.
            lsp_list(Empty) -> Vec<LanguageServer>;
            /// Stops a language server until it is next needed.
            lsp_stop(ExtensionRef) -> Empty;
            /// Lists the user's tools.
            tools_list(Empty) -> Vec<UserTool>;
            /// Gives what the workspace's own files define, and whether that is trusted.
            trust_get(Empty) -> Trust;
            /// Trusts the definitions that have this digest.
            trust_grant(TrustGrant) -> Trust;
            /// Takes the trust back, and ends the workspace's servers.
            trust_revoke(Empty) -> Trust;

            /// Lists every provider's models.
            models_list(Empty) -> Vec<ListedModel>;
            /// Sets or clears the default model.
            models_set_default(DefaultModel) -> Empty;
            /// Switches the fetching of the catalogue, and tells how many models its copy has.
            models_catalogue(CatalogueChange) -> CatalogueStatus;
            /// Lists the providers, and where each one's key comes from.
            providers_list(Empty) -> Vec<ProviderStatus>;
            /// Adds a provider, or replaces its settings.
            providers_set(NamedProvider) -> ProviderStatus;
            /// Removes a provider and its key.
            providers_remove(ProviderRef) -> Empty;
            /// Stores a provider's key in the keyring, or removes it.
            providers_set_key(ProviderKey) -> ProviderStatus;
            /// Asks a provider for its models, or a model for a few tokens.
            providers_test(ProviderTest) -> ProviderVerdict;
            /// Looks for model servers on this machine, and adds none.
            providers_detect(ProviderSearch) -> Vec<DetectedProvider>;
            /// Reads providers from OpenCode's configuration; with `apply`, adds them.
            providers_import(ProviderImport) -> ImportedProviders;

            /// Gives the speech provider's settings.
            voice_get(Empty) -> Option<VoiceSettings>;
            /// Tells where the speech provider's key comes from.
            voice_status(Empty) -> VoiceStatus;
            /// Sets the speech provider, and its key if one is given.
            voice_set(VoiceChange) -> Empty;
            /// Removes the speech provider and its key.
            voice_remove(Empty) -> Empty;
            /// Turns a WAV recording into text.
            voice_transcribe(VoiceRecording) -> VoiceTranscript;

            /// Gives the result of the sandbox's self-test.
            sandbox_get(SandboxQuery) -> SandboxSupport;
            /// Lists the changes to guarded files that nothing stopped.
            alerts_list(Empty) -> Vec<Alert>;
            /// Puts a guarded file back as it was.
            alerts_restore(AlertRef) -> Empty;
            /// Accepts the change to a guarded file.
            alerts_accept(AlertRef) -> Empty;
        }
    };
}

macro_rules! names {
    ($($(#[doc = $doc:literal])* $name:ident($body:ty) -> $result:ty;)*) => {
        /// The name of every command.
        pub const COMMANDS: &[&str] = &[$(stringify!($name)),*];
    };
}
command_table!(names);

/// Reads a command's body or a tool's arguments, naming the field that is wrong.
pub fn parse<T: DeserializeOwned>(body: Value) -> Result<T> {
    if !body.is_object() {
        return Err(Error::invalid("The body must be a JSON object."));
    }
    serde_path_to_error::deserialize(body).map_err(|error| match error.path().iter().next() {
        Some(_) => Error::invalid(format!("`{}` is not valid: {}.", error.path(), error.inner())),
        None => Error::invalid(format!("The request is not valid: {}.", error.inner())),
    })
}
