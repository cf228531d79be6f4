//! Shutdown signals.

/// Resolves on a shutdown signal. The handlers are installed by this call, not by the first poll.
/// With `owns_terminal` it also catches SIGHUP and SIGQUIT, so that the program can restore the
/// terminal. Otherwise it leaves those alone, so that `nohup` works.
#[doc(hidden)]
pub fn stop_signal(owns_terminal: bool) -> std::io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let mut signals: Vec<_> = {
        use tokio::signal::unix::{SignalKind, signal};
        // With a handler installed, a write past the limit on file sizes fails instead of killing the process.
        drop(signal(SignalKind::from_raw(rustix::process::Signal::XFSZ.as_raw()))?);
        let of_terminal = [SignalKind::hangup(), SignalKind::quit()].into_iter().filter(|_| owns_terminal);
        [SignalKind::terminate(), SignalKind::interrupt()]
            .into_iter()
            .chain(of_terminal)
            .map(signal)
            .collect::<Result<_, _>>()?
    };
    #[cfg(windows)]
    let _ = owns_terminal;
    #[cfg(windows)]
    let mut signals = [tokio::signal::windows::ctrl_c()?];
    Ok(std::future::poll_fn(move |context| {
        let caught = signals.iter_mut().any(|signal| signal.poll_recv(context).is_ready());
        if caught { std::task::Poll::Ready(()) } else { std::task::Poll::Pending }
    }))
}
