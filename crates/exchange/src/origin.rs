//! Where a URL points.

use std::fmt;
use std::net::IpAddr;

use http::Uri;

/// The scheme, host and port of a URL. It is shown in lower case, without a user or a usual port.
#[derive(Clone, Debug)]
pub struct Origin(Uri);

impl Origin {
    /// That of a whole URL.
    pub fn of(url: &str) -> Option<Self> {
        let (origin, _) = crate::split_origin(url);
        origin.to_ascii_lowercase().parse().ok().map(Self)
    }

    /// That of a `Host` header.
    pub fn of_host(header: &str) -> Option<Self> {
        Self::of(&format!("http://{header}"))
    }

    /// A name, or an address.
    pub fn host(&self) -> &str {
        self.0.host().unwrap_or_default()
    }

    /// Whether a user, and perhaps a password, stands before the host.
    pub fn has_user(&self) -> bool {
        self.0
            .authority()
            .is_some_and(|authority| authority.as_str().contains('@'))
    }

    /// Whether it is the machine itself, or lies in a private network.
    pub fn is_internal(&self) -> bool {
        match self.host().trim_matches(['[', ']']).parse() {
            Ok(IpAddr::V4(ip)) => ip.is_loopback() || ip.is_private() || ip.is_link_local(),
            Ok(IpAddr::V6(ip)) => ip.is_loopback() || ip.is_unique_local(),
            Err(_) => self.host() == "localhost",
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scheme = self.0.scheme_str().unwrap_or_default();
        write!(f, "{scheme}://{}", self.host())?;
        match (scheme, self.0.port_u16()) {
            (_, None) | ("http", Some(80)) | ("https", Some(443)) => Ok(()),
            (_, Some(port)) => write!(f, ":{port}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Request;

    #[test]
    fn an_odd_path_stays_as_it_was_sent() {
        for (url, origin, path) in [
            (
                "HTTPS://me:pw@Shop.test:443/a b/../c?d=e://f",
                Some("https://shop.test"),
                "/a b/../c",
            ),
            ("http://[::1]:81?q", Some("http://[::1]:81"), "/"),
            ("/go/http://other/x", None, "/go/http://other/x"),
        ] {
            assert_eq!(
                Origin::of(url).map(|found| found.to_string()).as_deref(),
                origin
            );
            assert_eq!(Request::new("GET", url).path(), path);
        }
        assert!(Origin::of("http://shop.test@[::1]/").unwrap().is_internal());
        assert!(
            !Origin::of("http://localhost@shop.test/")
                .unwrap()
                .is_internal()
        );
    }
}
