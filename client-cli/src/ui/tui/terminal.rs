//! Puts the terminal in raw mode on the alternate screen, and restores it on every exit path.

use std::io::{self, BufWriter, Stdout};
use std::mem::ManuallyDrop;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::style::Print;
use crossterm::terminal::{
    BeginSynchronizedUpdate, Clear, ClearType, EndSynchronizedUpdate, EnterAlternateScreen,
    LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use crossterm::{cursor, execute, queue};
use ratatui::backend::CrosstermBackend;
use ratatui::{Frame, Terminal};

/// Large enough that a whole frame of a large window goes out in one write.
const BUFFER_BYTES: usize = 256 * 1024;

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// A guard that owns the terminal, and restores it when dropped.
pub(super) struct Screen {
    /// Never dropped: its `Drop` shows the cursor and panics if that fails, as on a closed terminal.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    has_mouse: bool,
}

impl Screen {
    pub(super) fn take() -> io::Result<Self> {
        restore_before_panic_messages();
        let screen = Self {
            terminal: ManuallyDrop::new(Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(
                BUFFER_BYTES,
                io::stdout(),
            )))?),
            has_mouse: true,
        };
        IS_TAKEN.store(true, Ordering::Relaxed);
        enable_raw_mode()?;
        execute!(
            io::stdout(),
            EnterAlternateScreen,
            Clear(ClearType::All),
            EnableMouseCapture,
            EnableBracketedPaste
        )?;
        Ok(screen)
    }

    /// Sends only the changed cells, in a synchronized update so that the terminal shows them all at once.
    pub(super) fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> io::Result<()> {
        queue!(self.terminal.backend_mut(), BeginSynchronizedUpdate)?;
        self.terminal.draw(draw)?;
        execute!(self.terminal.backend_mut(), EndSynchronizedUpdate)
    }

    /// Without the mouse, the terminal lets the player select text.
    pub(super) fn capture_mouse(&mut self, has_mouse: bool) -> io::Result<()> {
        match (std::mem::replace(&mut self.has_mouse, has_mouse), has_mouse) {
            (false, true) => execute!(io::stdout(), EnableMouseCapture),
            (true, false) => execute!(io::stdout(), DisableMouseCapture),
            _ => Ok(()),
        }
    }

    pub(super) fn ring(&mut self) -> io::Result<()> {
        execute!(io::stdout(), Print('\x07'))
    }

    /// Copies to the clipboard with OSC 52. That works over SSH too, in terminals that allow it.
    pub(super) fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

/// Suspends the process as Ctrl-Z would outside raw mode, and returns when the shell resumes it.
pub(super) fn suspend() -> io::Result<()> {
    #[cfg(unix)]
    rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?;
    Ok(())
}

/// A background job must leave the terminal alone, or it is suspended again, even while exiting.
pub(super) fn is_in_background() -> bool {
    #[cfg(unix)]
    return rustix::termios::tcgetpgrp(io::stdout()).is_ok_and(|group| group != rustix::process::getpgrp());
    #[cfg(not(unix))]
    false
}

/// Ignores errors: a terminal that has gone needs no restoring.
fn restore() {
    if IS_TAKEN.swap(false, Ordering::Relaxed) {
        let _ = execute!(
            io::stdout(),
            DisableBracketedPaste,
            DisableMouseCapture,
            LeaveAlternateScreen,
            cursor::Show
        );
        let _ = disable_raw_mode();
    }
}

/// Restores the terminal before a panic message, which would vanish with the alternate screen. Other threads'
/// panics come from the in-process server, which survives them, and must not print over the game.
fn restore_before_panic_messages() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = std::panic::take_hook();
        let screen_thread = std::thread::current().id();
        std::panic::set_hook(Box::new(move |panic| {
            if std::thread::current().id() == screen_thread {
                restore();
            }
            if !IS_TAKEN.load(Ordering::Relaxed) {
                print(panic);
            }
        }));
    });
}
