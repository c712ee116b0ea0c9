//! The site that a web page comes from.

use std::str::FromStr;

use hyper::Uri;
use hyper::header::HeaderValue;

/// The pages of one site, such as `https://example.org` or `http://localhost:8000`, or `*` for every page.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin(String);

const EXPECTED: &str =
    "expected SCHEME://HOST[:PORT] without a path, such as https://example.org, or * for every page";

impl Origin {
    pub fn is_any(&self) -> bool {
        self.0 == "*"
    }

    pub fn has_scheme(&self, scheme: &str) -> bool {
        self.0.split_once("://").is_some_and(|(own, _)| own == scheme)
    }

    pub(crate) fn admits(&self, page: &HeaderValue) -> bool {
        self.is_any() || self.0.as_bytes() == page.as_bytes()
    }

    pub(crate) fn has_host(&self, host: &str) -> bool {
        self.0.parse::<Uri>().is_ok_and(|uri| uri.host() == Some(host))
    }
}

impl std::fmt::Display for Origin {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.pad(&self.0)
    }
}

/// Spells it as a browser does: in lower case, and without its scheme's usual port.
impl FromStr for Origin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text == "*" {
            return Ok(Self(text.to_owned()));
        }
        let uri: Uri = text.to_ascii_lowercase().parse().map_err(|_| EXPECTED)?;
        let (Some(scheme), Some(host), "/", None) = (uri.scheme_str(), uri.host(), uri.path(), uri.query())
        else {
            return Err(EXPECTED);
        };
        Ok(Self(match (scheme, uri.port_u16()) {
            ("http", Some(80)) | ("https", Some(443)) | (_, None) => format!("{scheme}://{host}"),
            (_, Some(port)) => format!("{scheme}://{host}:{port}"),
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_is_spelled_as_a_browser_sends_it() {
        let spelled = |text: &str| text.parse().ok().map(|Origin(text)| text);
        assert_eq!(spelled("HTTPS://Example.org:443/").unwrap(), "https://example.org");
        assert_eq!(spelled("http://[::1]:8000").unwrap(), "http://[::1]:8000");
        for wrong in ["example.org", "localhost:8000", "http://example.org/game", "null", ""] {
            assert_eq!(spelled(wrong), None, "{wrong}");
        }
    }
}
