//! The agents' tools over MCP's streamable HTTP. The bearer token says which agent is calling.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::request::Parts;
use patchbay_engine::{Engine, tools};
use patchbay_model::{NodeId, limits};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, DiscoverResult, Implementation, InitializeRequestParams,
    InitializeResult, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use crate::App;

/// An agent may sit idle over a weekend, and not every client opens a new session when its old one is gone.
const IDLE_SESSION: Duration = Duration::from_secs(7 * 24 * 60 * 60);

pub fn routes(app: &App, stopping: &CancellationToken) -> Router<Arc<App>> {
    let mut sessions = LocalSessionManager::default();
    sessions.session_config.keep_alive = Some(IDLE_SESSION);
    // Host and Origin are checked for every route, before this one.
    let config = StreamableHttpServerConfig::default()
        .disable_allowed_hosts()
        .with_max_request_body_bytes(limits::REQUEST_BYTES)
        .with_cancellation_token(stopping.child_token());
    let engine = app.engine.clone();
    let service = StreamableHttpService::new(move || Ok(Tools(engine.clone())), Arc::new(sessions), config);
    Router::new().route_service("/mcp", service)
}

struct Tools(Arc<Engine>);

/// What the guard found out about the request: the agent, or the token that fires when it hangs up.
fn from_guard<T: Clone + Send + Sync + 'static>(context: &RequestContext<RoleServer>) -> Result<T, ErrorData> {
    let found = context.extensions.get::<Parts>().and_then(|request| request.extensions.get::<T>());
    found.cloned().ok_or_else(|| ErrorData::invalid_request("The request has no agent.", None))
}

impl ServerHandler for Tools {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("patchbay", env!("CARGO_PKG_VERSION")))
            .with_instructions(tools::INSTRUCTIONS)
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<InitializeResult, ErrorData> {
        context.peer.set_peer_info(request.clone());
        Ok(self.negotiate_initialize(&request)?.with_instructions(self.0.instructions_for(&from_guard(&context)?)))
    }

    async fn discover(&self, context: RequestContext<RoleServer>) -> Result<DiscoverResult, ErrorData> {
        let info = self.get_info().with_instructions(self.0.instructions_for(&from_guard(&context)?));
        Ok(DiscoverResult::from_server_info(self.supported_protocol_versions().into_owned(), info))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let agent = from_guard::<NodeId>(&context)?;
        self.0.agent_was_active(&agent, None);
        let tools = self.0.tools_for(&agent).into_iter().map(|tool| {
            Tool::new(tool.name, tool.description, tool.input_schema)
                .with_annotations(ToolAnnotations::new().read_only(tool.only_reads))
        });
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = request.arguments.unwrap_or_default().into();
        let abandoned = from_guard::<CancellationToken>(&context)?.child_token();
        let mut call = pin!(self.0.call_tool(from_guard(&context)?, &request.name, arguments, abandoned.clone()));
        let outcome = match context.ct.run_until_cancelled(&mut call).await {
            Some(outcome) => outcome,
            None => {
                abandoned.cancel();
                call.await
            }
        };
        let result = match outcome {
            Ok(value) => CallToolResult::structured(value),
            Err(error) => CallToolResult::structured_error(json!(error)),
        };
        Ok(result.into())
    }
}
