//! `hexabang server`, which is also the program `server`.

mod engine;
pub(super) mod process;

use std::net::IpAddr;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use hexabang_protocol::DEFAULT_PORT;
use hexabang_server::{Config, Limits, Origin, Tls, Tokens, listen};

const EXAMPLES: &str = "\
Examples:
  server --port 4711                                   For this machine
  server --port 4711 --listen 0.0.0.0 --tokens FILE    For others too
  server --http-port 4780 --cors http://localhost:8000 Also over HTTP, and for one site's pages
  server --memory 512 --max-time 5s --metrics-port 9711 --log-format json
  echo 'move game=hexabang moves=h8 time=500' | nc localhost 4711

The first Ctrl-C or SIGTERM has running searches answer, and the second exits at once.
SIGHUP reads the tokens and the certificate again.";

/// Serve moves to clients over SHP and HTTP
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The port to listen on; 0 picks a free one
    #[arg(short, long, env = "HEXABANG_PORT", default_value_t = DEFAULT_PORT)]
    port: u16,

    /// The IP addresses to listen at, such as 0.0.0.0 or :: for everyone [default: 127.0.0.1,::1]
    #[arg(long, env = "HEXABANG_LISTEN", value_name = "ADDRESS", value_delimiter = ',', value_parser = address)]
    listen: Vec<IpAddr>,

    /// Also answer JSON requests over HTTP on this port, at the same addresses; see /v1/openapi.json
    #[arg(long, env = "HEXABANG_HTTP_PORT", value_name = "PORT")]
    http_port: Option<u16>,

    /// Let the web pages of this origin call the HTTP port, such as https://example.org; * admits every page
    #[arg(long, env = "HEXABANG_CORS", value_name = "ORIGIN", value_delimiter = ',', requires = "http_port")]
    cors: Vec<Origin>,

    /// Serve Prometheus metrics at /metrics and a health check at /health, on this port
    #[arg(long, env = "HEXABANG_METRICS_PORT", value_name = "PORT")]
    metrics_port: Option<u16>,

    /// The IP addresses for the metrics port [default: 127.0.0.1,::1]
    #[arg(long, env = "HEXABANG_METRICS_LISTEN", value_name = "ADDRESS", value_delimiter = ',', value_parser = address)]
    metrics_listen: Vec<IpAddr>,

    /// Serve another engine's moves: gomocup:COMMAND, gtp:COMMAND or nboard:COMMAND, then any ,key=value
    #[arg(long, env = "HEXABANG_ENGINE", value_name = "PLAYER")]
    engine: Option<hexabang_players::Player>,

    #[command(flatten)]
    access: AccessArgs,

    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Access")]
struct AccessArgs {
    /// Ask clients for a token from this file, whose lines are: TOKEN name=NAME searches=N (the last two optional)
    #[arg(long, env = "HEXABANG_TOKENS", value_name = "FILE")]
    tokens: Option<PathBuf>,

    #[command(flatten)]
    encoding: crate::encoding::Args,

    #[command(flatten)]
    tls: TlsArgs,
}

#[derive(Debug, clap::Args)]
pub(super) struct TlsArgs {
    /// Speak TLS, with the certificate chain in this PEM file
    #[arg(long, env = "HEXABANG_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,

    /// The certificate's private key, in PEM
    #[arg(long, env = "HEXABANG_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
}

impl TlsArgs {
    pub(super) fn load(&self) -> Result<Option<Tls>, hexabang_server::Error> {
        self.tls_cert.as_ref().zip(self.tls_key.as_ref()).map(|(cert, key)| Tls::load(cert, key)).transpose()
    }
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Limits")]
struct LimitArgs {
    /// The longest that a search may take: milliseconds, or with a unit, as in 5s [default: 60s]
    #[arg(long, env = "HEXABANG_MAX_TIME", value_name = "TIME", value_parser = duration)]
    max_time: Option<Duration>,

    /// The most threads for one search [default: one a core]
    #[arg(long, env = "HEXABANG_MAX_THREADS", value_name = "N")]
    max_threads: Option<NonZeroUsize>,

    /// The most threads for all long searches together [default: four a core]
    #[arg(long, env = "HEXABANG_MAX_SEARCHES", value_name = "N")]
    max_searches: Option<NonZeroUsize>,

    /// The most requests that may wait for a thread before the answer is busy [default: 256]
    #[arg(long, env = "HEXABANG_MAX_QUEUE", value_name = "N")]
    max_queue: Option<usize>,

    /// The ceiling on memory: MiB, or with a unit, as in 2G [default: 1024]
    #[arg(long, env = "HEXABANG_MEMORY", value_name = "SIZE", value_parser = mebibytes)]
    memory: Option<usize>,

    /// How long a client may take to send one request or to read one reply [default: 30s]
    #[arg(long, env = "HEXABANG_IO_TIMEOUT", value_name = "TIME", value_parser = duration)]
    io_timeout: Option<Duration>,

    /// The most connections from one IP address [default: no limit]
    #[arg(long, env = "HEXABANG_MAX_PER_ADDRESS", value_name = "N")]
    max_per_address: Option<NonZeroUsize>,
}

impl LimitArgs {
    fn limits(&self) -> Limits {
        let usual = Limits::default();
        Limits {
            max_time: self.max_time.unwrap_or(usual.max_time),
            max_threads: self.max_threads.map_or(usual.max_threads, usize::from),
            max_searches: self.max_searches.map_or(usual.max_searches, usize::from),
            max_queue: self.max_queue.unwrap_or(usual.max_queue),
            memory: self.memory.unwrap_or(usual.memory),
            io_timeout: self.io_timeout.unwrap_or(usual.io_timeout),
            max_per_address: self.max_per_address,
        }
    }
}

pub(crate) fn run(args: Args) -> anyhow::Result<()> {
    let mut limits = args.limits.limits();
    if args.engine.is_some() && args.limits.max_searches.is_none() {
        // Each search is a whole process with memory of its own.
        limits.max_searches = std::thread::available_parallelism().map_or(1, usize::from);
    }
    let AccessArgs { tokens, encoding, tls } = &args.access;
    let tokens = tokens.as_ref().map(|path| Tokens::load(path, encoding.given, &limits)).transpose()?;
    let mut config = Config { limits, tokens, tls: tls.load()?, ..Config::default() };

    let open_files = process::prepare();
    super::block_on(async {
        if let Some(player) = args.engine {
            config.backend =
                Some(Arc::new(engine::Engines::start(player, config.limits.max_searches).await?));
        }
        // Before the first log line, which tells a script that it may go ahead and send signals.
        let stop = crate::signals::catch()?;
        process::reload_on_hangup(config.tokens.clone(), config.tls.clone())?;
        let listeners = listen(&args.listen, args.port)?;
        if let Some(port) = args.metrics_port {
            config.metrics = listen(&args.metrics_listen, port).context("--metrics-port")?;
        }
        if let Some(port) = args.http_port {
            (config.http, config.cors) = (listen(&args.listen, port).context("--http-port")?, args.cors);
        }
        crate::serve::announce(&listeners, &config, "--listen 0.0.0.0")?;
        log_settings(&config, open_files)?;
        let shutdown = async {
            stop.await;
            tracing::info!("shutting down; a second signal exits at once");
        };
        hexabang_server::run(listeners, config, shutdown).await;
        Ok(())
    })
}

fn log_settings(config: &Config, open_files: Option<u64>) -> std::io::Result<()> {
    if let Some(listener) = config.metrics.first() {
        tracing::info!("metrics at http://{}/metrics", listener.local_addr()?);
    }
    if let Some(listener) = config.http.first() {
        let scheme = if config.tls.is_some() { "https" } else { "http" };
        tracing::info!("HTTP is described at {scheme}://{}/v1/openapi.json", listener.local_addr()?);
    }
    if config.tokens.is_none() && config.cors.iter().any(Origin::is_any) {
        tracing::warn!("with --cors '*' and no tokens, any web page can use the server");
    }
    let Limits { max_time, max_searches, max_queue, memory, .. } = config.limits;
    let (tokens, tls) = (config.tokens.is_some(), config.tls.is_some());
    tracing::info!(?max_time, max_searches, max_queue, memory_mib = memory, open_files, tokens, tls, "ready");
    Ok(())
}

pub(crate) fn address(text: &str) -> Result<IpAddr, &'static str> {
    let text = if text == "localhost" { "127.0.0.1" } else { text.trim_matches(['[', ']', ' ']) };
    text.parse().map_err(|_| "expected an IP address without a port, such as 0.0.0.0")
}

pub(crate) fn duration(text: &str) -> Result<Duration, &'static str> {
    const MINUTE: u32 = 60_000;
    const HOUR: u32 = 60 * MINUTE;
    let units =
        [("", 1), ("ms", 1), ("s", 1000), ("m", MINUTE), ("min", MINUTE), ("h", HOUR), ("d", 24 * HOUR)];
    let millis = scaled(text, &units).filter(|&millis| millis > 0);
    millis.map(Duration::from_millis).ok_or("expected milliseconds from 1, or a time such as 30s or 2m")
}

pub(crate) fn mebibytes(text: &str) -> Result<usize, String> {
    let units = [("", 1), ("m", 1), ("mb", 1), ("mib", 1), ("g", 1024), ("gb", 1024), ("gib", 1024)];
    let size = scaled(text, &units).and_then(|size| usize::try_from(size).ok());
    size.filter(|&size| size >= Limits::MIN_MEMORY)
        .ok_or_else(|| format!("expected MiB from {}, or a size such as 2G", Limits::MIN_MEMORY))
}

/// A number times the factor of the unit that follows it.
fn scaled(text: &str, units: &[(&str, u32)]) -> Option<u64> {
    let (number, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let (_, factor) = units.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit.trim()))?;
    Some((number.parse::<f64>().ok()? * f64::from(*factor)).round() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_take_units() {
        let millis = |text| duration(text).ok().map(|time| time.as_millis());
        assert_eq!(
            ["250", "1.5s", "2m", "0", "-1", "s"].map(millis),
            [Some(250), Some(1500), Some(120_000), None, None, None]
        );
        assert_eq!(
            ["512", "2 GiB", "63", "9k"].map(|text| mebibytes(text).ok()),
            [Some(512), Some(2048), None, None]
        );
    }
}
