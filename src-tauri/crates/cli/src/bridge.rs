//! `patchbay mcp`: an agent's endpoint, for a client that speaks MCP only over stdio.

use patchbay_agent::{TOKEN_VARIABLE, URL_VARIABLE};
use patchbay_model::{Error, Result};
use rmcp::model::{
    CallToolRequest, CallToolRequestParams, CallToolResponse, ClientRequest, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, ServerResult,
};
use rmcp::service::{PeerRequestOptions, RequestContext};
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{StreamableHttpClientTransport, stdio};
use rmcp::{ErrorData, Peer, RoleClient, RoleServer, ServerHandler, ServiceError, ServiceExt};

pub async fn run() -> Result<()> {
    let variable = |name| {
        let unset = || Error::invalid(format!("{name} is not set. Copy the connection snippet from the agent's node."));
        std::env::var(name).ok().filter(|value| !value.is_empty()).ok_or_else(unset)
    };
    let (url, token) = (variable(URL_VARIABLE)?, variable(TOKEN_VARIABLE)?);
    let doing = format!("connect to {url}. Is Patchbay still open, and the token from this session? The cause");
    let address = reqwest::Url::parse(&url).map_err(|error| Error::internal(&doing, error))?;
    // A proxy could not reach the endpoint, and must not see the token.
    let http = patchbay_providers::http::client_for(&address).no_proxy().build();
    let http = http.map_err(|error| Error::internal(&doing, error))?;
    let config = StreamableHttpClientTransportConfig::with_uri(url).auth_header(token);
    let upstream = ().serve(StreamableHttpClientTransport::with_client(http, config)).await;
    let upstream = upstream.map_err(|error| Error::internal(&doing, error))?;

    let served = Bridge(upstream.peer().clone()).serve(stdio()).await;
    let served = served.map_err(|error| Error::internal("start an MCP session on standard input", error))?;
    served.waiting().await.map_err(|error| Error::internal("serve MCP", error))?;
    upstream.cancel().await.map(drop).map_err(|error| Error::internal("close the session", error))
}

struct Bridge(Peer<RoleClient>);

fn relayed(error: ServiceError) -> ErrorData {
    match error {
        ServiceError::McpError(error) => error,
        error => ErrorData::internal_error(format!("Patchbay did not answer. Is it still open? {error}"), None),
    }
}

impl ServerHandler for Bridge {
    fn get_info(&self) -> ServerConfig {
        let mut info = ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("patchbay", env!("CARGO_PKG_VERSION")));
        info.instructions = self.0.peer_info().and_then(|upstream| upstream.instructions.clone());
        info
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        self.0.list_all_tools().await.map(ListToolsResult::with_all_items).map_err(relayed)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        // The client's `_meta` describes its session with this bridge, not the bridge's with Patchbay.
        let call = CallToolRequestParams::new(request.name).with_arguments(request.arguments.unwrap_or_default());
        let call = ClientRequest::CallToolRequest(CallToolRequest::new(call));
        let mut sent =
            self.0.send_cancellable_request(call, PeerRequestOptions::no_options()).await.map_err(relayed)?;
        let answer = match context.ct.run_until_cancelled(&mut sent.rx).await {
            Some(answer) => answer.unwrap_or(Err(ServiceError::TransportClosed)),
            // Passed on, so that a command that still waits for the line never runs.
            None => sent.cancel(None).await.and(Err(ServiceError::Cancelled { reason: None })),
        };
        match answer.map_err(relayed)? {
            ServerResult::CallToolResult(result) => Ok(result.into()),
            _ => Err(relayed(ServiceError::UnexpectedResponse)),
        }
    }
}
