//! The one command table. Tauri commands, HTTP routes and TypeScript types are all made from it.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Error, Result};

/// Hands the table to the macro `$with`, as rows of `name(Body) -> Result;`.
///
/// `group_verb` is also `POST /api/group/verb`. Each row needs an `Engine` method of the same name. The caller imports
/// `Canvas`, `NodeId` and `api::*`.
#[macro_export]
macro_rules! command_table {
    ($with:ident) => {
        $with! {
            workspace_get(Empty) -> Workspace;
            workspace_set_viewport(Viewport) -> Empty;
            settings_get(Empty) -> Settings;
            settings_set(SettingsChange) -> Settings;

            canvas_get(Empty) -> Canvas;
            canvas_apply(Batch) -> Canvas;
            canvas_history(Empty) -> History;
            canvas_undo(Empty) -> Canvas;
            canvas_redo(Empty) -> Canvas;
            layouts_export(LayoutExport) -> ExportedLayout;
            layouts_read(LayoutSource) -> Layout;

            pty_list(Empty) -> Vec<PtyStatus>;
            pty_input(PtyInput) -> Empty;
            pty_read(PtyRead) -> PtyText;
            pty_resize(PtyResize) -> Empty;
            pty_restart(NodeRef) -> Empty;
            pty_grant(Grant) -> Empty;
            pty_revoke(Grant) -> Empty;
            pty_end_leftovers(EndLeftovers) -> Empty;
            pty_set_colors(PtyColors) -> Empty;
            pty_locate(PtyPaths) -> Vec<Option<String>>;

            runs_list(RunQuery) -> Vec<Run>;
            runs_get(RunRef) -> RunDetails;
            runs_cancel(RunRef) -> Empty;
            runs_stop_all(Empty) -> Empty;
            runs_lift_limits(RunRef) -> Empty;
            runs_export(RunExport) -> ExportedRuns;

            documents_read(NodeRef) -> Document;
            documents_write(DocumentWrite) -> DocumentVersion;
            documents_find_moved(NodeRef) -> Vec<String>;
            drafts_list(Empty) -> Vec<NodeId>;
            drafts_get(NodeRef) -> Option<Draft>;
            drafts_set(DraftChange) -> Empty;
            notes_get_replacement(NodeRef) -> Option<Replacement>;
            notes_dismiss_replacement(NodeRef) -> Empty;

            specs_list(Empty) -> Vec<SpecSummary>;
            specs_get_roots(Empty) -> SpecRoots;
            specs_set_roots(SpecRoots) -> SpecRoots;
            specs_get(NodeRef) -> Spec;
            specs_set_status(SpecStatusChange) -> Spec;
            specs_give_id(NodeRef) -> Spec;
            specs_preview(NodeRef) -> Vec<String>;
            specs_verify(SpecVerify) -> Spec;
            specs_cancel(NodeRef) -> Empty;
            specs_attest(Attestation) -> Spec;
            specs_accept(SpecAcceptance) -> Spec;
            specs_add_output(NewOutput) -> Spec;
            specs_remove_output(OutputRef) -> Spec;
            specs_report(NodeRef) -> SpecReport;
            specs_export(SpecExport) -> FilePath;

            schedules_list(Empty) -> Vec<ScheduleStatus>;
            schedules_preview(SchedulePreview) -> Vec<Timestamp>;
            schedules_resume(ScheduleApproval) -> ScheduleStatus;
            schedules_pause(NodeRef) -> ScheduleStatus;
            schedules_run(ScheduleApproval) -> Attempt;
            schedules_history(AttemptQuery) -> Vec<Attempt>;
            schedules_dismiss(NodeRef) -> ScheduleStatus;

            plugins_list(Empty) -> Vec<Plugin>;
            plugins_read(PluginRef) -> PluginReading;
            plugins_refresh(PluginRefresh) -> PluginReading;
            plugins_click(PluginClick) -> PluginClicked;
            plugins_set(PluginChange) -> Plugin;
            plugins_source(PluginRef) -> PluginSource;
            plugins_trust(PluginTrust) -> Plugin;
            plugins_get_settings(PluginRef) -> PluginForm;
            plugins_set_settings(PluginValues) -> PluginForm;
            plugins_library(Empty) -> PluginLibrary;
            plugins_install(PluginInstall) -> PluginsInstalled;
            plugins_remove(PluginRef) -> Empty;
            monitors_notices(Empty) -> Vec<MonitorNotice>;
            monitors_dismiss(NodeRef) -> Empty;

            files_find(FileQuery) -> Vec<String>;
            files_children(FilePath) -> Folder;
            files_git_status(Empty) -> GitChanges;
            files_search(TextQuery) -> TextMatches;
            files_inspect(FilePath) -> FileFacts;
            files_read(FilePath) -> FileData;
            files_window(WindowQuery) -> FileWindow;
            files_create(NewFile) -> FilePath;

            worktrees_list(Empty) -> Vec<Worktree>;
            worktrees_defaults(Empty) -> WorktreeDefaults;
            worktrees_create(NewWorktree) -> CreatedWorktree;
            worktrees_move(WorktreeMove) -> Empty;
            worktrees_inspect(WorktreeRef) -> WorktreeState;
            worktrees_preview(WorktreeRef) -> MergePreview;
            worktrees_merge(WorktreeMerge) -> Empty;
            worktrees_remove(WorktreeRemoval) -> Empty;

            agents_clis(Empty) -> Vec<AgentCli>;
            agents_activity(Empty) -> Vec<AgentActivity>;
            agents_endpoint(NodeRef) -> Endpoint;
            agents_set_up(DriverRef) -> Empty;
            agents_list(Empty) -> Vec<AgentStatus>;
            agents_dismiss(NodeRef) -> Empty;
            agents_reach(NodeRef) -> Vec<Reached>;
            agents_fork(NodeRef) -> NodeId;
            agents_reset(NodeRef) -> Empty;

            messages_list(MessageQuery) -> Vec<Message>;
            messages_send(NewMessage) -> Message;
            messages_abort(NodeRef) -> Empty;
            messages_cancel(MessageRef) -> Message;
            messages_push(MessageRef) -> Message;

            chats_list(Empty) -> Vec<ChatStatus>;
            chats_programs(Empty) -> Vec<ChatProgram>;
            chats_models(NodeRef) -> Vec<ListedModel>;
            chats_commands(NodeRef) -> Vec<SlashCommand>;
            chats_set_mode(ModeChange) -> Empty;
            chats_restart(NodeRef) -> Empty;
            chats_run(ChatCommand) -> Empty;
            chats_mention(MentionQuery) -> Mention;
            chats_get_draft(NodeRef) -> ChatDraft;
            chats_set_draft(ChatDraftChange) -> Empty;

            sessions_list(SessionQuery) -> Vec<Session>;
            sessions_messages(ChatQuery) -> Vec<ChatMessage>;
            sessions_output(CallRef) -> CallOutput;
            sessions_create(NewSession) -> Session;
            sessions_open(SessionRef) -> Session;
            sessions_set(SessionChange) -> Session;
            sessions_fork(SessionPlace) -> Session;
            sessions_clone(SessionRef) -> Session;
            sessions_rewind(SessionPlace) -> Rewound;
            sessions_remove(SessionRef) -> Empty;
            sessions_answer(InquiryAnswer) -> Empty;
            sessions_export(SessionExport) -> FilePath;
            sessions_find(NodeRef) -> Vec<FoundSession>;
            sessions_adopt(Adoption) -> Session;
            usage_list(Empty) -> Vec<Spending>;
            usage_set_cap(CapChange) -> Spending;
            usage_reset(Spender) -> Spending;

            changes_get(NodeRef) -> WorkingChanges;
            changes_diff(ChangeQuery) -> FileDiff;
            changes_stage(Staging) -> WorkingChanges;
            changes_unstage(Staging) -> WorkingChanges;
            changes_commit(NewCommit) -> MadeCommit;
            turns_list(TurnQuery) -> TurnList;
            turns_get(TurnRef) -> TurnFiles;
            turns_diff(TurnDiffQuery) -> FileDiff;
            turns_preview(TurnRef) -> TurnPreview;
            turns_undo(TurnReversal) -> Turn;
            turns_redo(TurnReversal) -> Turn;

            skills_list(SkillQuery) -> Vec<Skill>;
            search_set_key(SearchKey) -> Empty;

            policy_get(PolicyQuery) -> Policy;
            policy_set(PolicyChange) -> Policy;
            policy_check(PolicyCheck) -> Judgement;
            allowances_list(Empty) -> Vec<Allowance>;
            allowances_add(Allowances) -> Empty;
            allowances_remove(Allowances) -> Empty;
            approvals_list(Empty) -> Vec<Approval>;
            approvals_answer(ApprovalAnswer) -> Empty;

            mcp_list(Empty) -> Vec<McpServer>;
            mcp_reconnect(ExtensionRef) -> Vec<McpServer>;
            lsp_list(Empty) -> Vec<LanguageServer>;
            lsp_stop(ExtensionRef) -> Empty;
            tools_list(Empty) -> Vec<UserTool>;
            trust_get(Empty) -> Trust;
            trust_grant(TrustGrant) -> Trust;
            trust_revoke(Empty) -> Trust;

            models_list(Empty) -> Vec<ListedModel>;
            models_set_default(DefaultModel) -> Empty;
            models_catalogue(CatalogueChange) -> CatalogueStatus;
            providers_list(Empty) -> Vec<ProviderStatus>;
            providers_set(NamedProvider) -> ProviderStatus;
            providers_remove(ProviderRef) -> Empty;
            providers_set_key(ProviderKey) -> ProviderStatus;
            providers_test(ProviderTest) -> ProviderVerdict;
            providers_detect(ProviderSearch) -> Vec<DetectedProvider>;
            providers_import(ProviderImport) -> ImportedProviders;

            voice_get(Empty) -> Option<VoiceSettings>;
            voice_status(Empty) -> VoiceStatus;
            voice_set(VoiceChange) -> Empty;
            voice_remove(Empty) -> Empty;
            voice_transcribe(VoiceRecording) -> VoiceTranscript;

            sandbox_get(SandboxQuery) -> SandboxSupport;
            alerts_list(Empty) -> Vec<Alert>;
            alerts_restore(AlertRef) -> Empty;
            alerts_accept(AlertRef) -> Empty;
        }
    };
}

macro_rules! names {
    ($($name:ident($body:ty) -> $result:ty;)*) => {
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
