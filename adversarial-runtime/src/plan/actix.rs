//! Fixtures of actix-web apps.

use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;

use actix_web::body::MessageBody;
use actix_web::dev::{Service, ServiceResponse};
use actix_web::http::Uri;
use actix_web::http::header::{HeaderName, HeaderValue};
use actix_web::test::TestRequest;
use actix_web::{Error, HttpResponse};
use adversarial_exchange::{Request, Response};
use adversarial_plan::Halt;

use super::fixture::{Fixture, read_body, unsendable};

impl Fixture {
    /// A fixture of the service that `actix_web::test::init_service(app).await` gives.
    ///
    /// The harness's runtime must be actix's: `actix_web::rt::System::new().block_on(trial)`.
    pub fn actix<S, B>(service: S) -> Self
    where
        S: Service<actix_http::Request, Response = ServiceResponse<B>, Error = Error> + 'static,
        B: MessageBody + 'static,
    {
        let service = Rc::new(service);
        Self::new(move |request, limit| {
            let service = service.clone();
            async move {
                // A server turns the error of a middleware into a response too.
                let answer = match service.call(to_actix(request)?).await {
                    Ok(answer) => answer.into_parts().1.map_into_boxed_body(),
                    Err(error) => HttpResponse::from_error(error),
                };
                let (status, headers) =
                    (answer.status().as_u16(), answer.headers().iter().collect());
                let mut body = pin!(answer.into_body());
                let next_chunk = async || poll_fn(|context| body.as_mut().poll_next(context)).await;
                read_body(
                    Response {
                        headers,
                        ..Response::new(status)
                    },
                    limit,
                    next_chunk,
                )
                .await
            }
        })
    }
}

/// `TestRequest` panics on what it cannot parse, which would pass for the service's panic.
fn to_actix(request: Request) -> Result<actix_http::Request, Halt> {
    request.url.parse::<Uri>().map_err(unsendable)?;
    let method = request.method.parse().map_err(unsendable)?;
    let mut builder = TestRequest::default().method(method).uri(&request.url);
    for (name, value) in request.headers.iter() {
        let name = name.parse::<HeaderName>().map_err(unsendable)?;
        let value = HeaderValue::from_bytes(value.as_bytes()).map_err(unsendable)?;
        builder = builder.append_header((name, value));
    }
    Ok(builder.set_payload(request.body.bytes).to_request())
}
