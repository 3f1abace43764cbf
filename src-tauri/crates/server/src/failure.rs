//! Errors as HTTP responses: a status, and `{code, message}`.

use axum::Json;
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use patchbay_model::{Code, Error};

pub struct Failure(pub Error);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let status = match self.0.code {
            Code::Invalid => StatusCode::BAD_REQUEST,
            Code::Unauthorized => StatusCode::UNAUTHORIZED,
            Code::Denied | Code::Guardrail => StatusCode::FORBIDDEN,
            Code::NotFound | Code::NotReachable => StatusCode::NOT_FOUND,
            Code::Busy | Code::Conflict => StatusCode::CONFLICT,
            Code::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Code::Unsupported => StatusCode::UNPROCESSABLE_ENTITY,
            Code::Internal => {
                tracing::error!(error = %self.0);
                StatusCode::INTERNAL_SERVER_ERROR
            }
        };
        (status, Json(self.0)).into_response()
    }
}

pub async fn no_route() -> Failure {
    Error::not_found("There is nothing here. The page is at the address that `patchbay serve` printed.").into()
}

pub async fn wrong_method(method: Method) -> impl IntoResponse {
    (StatusCode::METHOD_NOT_ALLOWED, Json(Error::invalid(format!("This address does not take {method}."))))
}
