//! What a server does to its whole process: signals, the file limit, the allocator and panics.

use std::io;

use hexabang_server::{Tls, Tokens};
use tokio::sync::oneshot;

/// Sets the process up for many clients, and returns how many files it may open, if that is known.
/// Call it before any thread is started.
pub(super) fn prepare() -> Option<u64> {
    // The default hook's plain text would break a JSON log, and would not say which request it was.
    std::panic::set_hook(Box::new(|panic| tracing::error!(cause = panic.to_string(), "panicked")));
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    return_tables_to_the_system();
    rlimit::increase_nofile_limit(u64::MAX).ok()
}

/// Left alone, glibc keeps freed blocks of up to 32 MiB in each of its arenas, beyond the reach of
/// `--memory`: eight searches of 400 ms left 150 MiB resident in an idle server.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn return_tables_to_the_system() {
    const LARGE_BLOCK: libc::c_int = 1 << 20;
    // SAFETY: `mallopt` takes plain numbers, and the process has no other thread yet.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, LARGE_BLOCK);
        libc::mallopt(libc::M_TRIM_THRESHOLD, LARGE_BLOCK);
    }
}

enum Signal {
    Stop,
    Reload,
}

/// Returns a future that completes at the first signal to stop. The second one ends the process.
pub(super) fn handle_signals(
    tokens: Option<Tokens>,
    tls: Option<Tls>,
) -> io::Result<impl Future<Output = ()>> {
    let mut signals = Signals::new()?;
    let (stop, stopped) = oneshot::channel();
    tokio::spawn(async move {
        while let Signal::Reload = signals.next().await {
            reload(tokens.as_ref(), tls.as_ref());
        }
        tracing::info!("shutting down; a second signal exits at once");
        let _ = stop.send(());
        while let Signal::Reload = signals.next().await {}
        std::process::exit(1);
    });
    Ok(async { _ = stopped.await })
}

fn reload(tokens: Option<&Tokens>, tls: Option<&Tls>) {
    match tokens.map(Tokens::reload) {
        Some(Ok(count)) => tracing::info!(count, "reloaded the tokens"),
        Some(Err(error)) => tracing::error!(%error, "kept the old tokens"),
        None => {}
    }
    match tls.map(Tls::reload) {
        Some(Ok(())) => tracing::info!("reloaded the certificate"),
        Some(Err(error)) => tracing::error!(%error, "kept the old certificate"),
        None => {}
    }
}

#[cfg(unix)]
struct Signals([tokio::signal::unix::Signal; 3]);

#[cfg(unix)]
impl Signals {
    fn new() -> io::Result<Self> {
        use tokio::signal::unix::{SignalKind, signal};
        Ok(Self([
            signal(SignalKind::interrupt())?,
            signal(SignalKind::terminate())?,
            signal(SignalKind::hangup())?,
        ]))
    }

    async fn next(&mut self) -> Signal {
        let [interrupt, terminate, hangup] = &mut self.0;
        tokio::select! {
            _ = interrupt.recv() => Signal::Stop,
            _ = terminate.recv() => Signal::Stop,
            _ = hangup.recv() => Signal::Reload,
        }
    }
}

#[cfg(windows)]
struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    fn new() -> io::Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    async fn next(&mut self) -> Signal {
        self.0.recv().await;
        Signal::Stop
    }
}
