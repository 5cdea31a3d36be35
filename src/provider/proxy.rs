//! The proxy for a request, chosen as curl and the providers' own clients choose it.

use ureq::Proxy;

/// The variable for the URL's scheme outranks `ALL_PROXY`, and ureq has it the other way round.
pub fn for_url(url: &str) -> Option<Proxy> {
    let usual = Proxy::try_from_env()?;
    let is_exempt = url.parse().is_ok_and(|uri| usual.is_no_proxy(&uri));
    let name = format!("{}_proxy", url.split(':').next()?);
    let read = |name: &str| {
        Proxy::new(std::env::var(name).ok().filter(|url| !url.is_empty())?.as_str()).ok()
    };
    let own = read(&name).or_else(|| read(&name.to_uppercase()));
    (!is_exempt).then(|| own.unwrap_or(usual))
}
