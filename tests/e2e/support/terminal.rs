//! `sapper` in a pseudo-terminal of 80 by 24, read through a terminal emulator.

use std::io::{Read, Write};
use std::sync::{Arc, Weak};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use tokio::sync::watch;

use super::{Home, soon};

const SAPPER: &str = env!("CARGO_BIN_EXE_client-under-test");

pub(crate) struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    emulator: watch::Receiver<Emulator>,
    /// Weak, so that the channel still closes when the output ends.
    resizer: Weak<watch::Sender<Emulator>>,
    modes_at_start: String,
}

type Emulator = vt100::Parser<Counts>;

#[derive(Default)]
struct Counts {
    bytes: usize,
    bells: usize,
}

impl vt100::Callbacks for Counts {
    fn audible_bell(&mut self, _: &mut vt100::Screen) {
        self.bells += 1;
    }
}

impl Terminal {
    pub(crate) fn start(home: &Home, arguments: &str) -> Self {
        Self::run(home, SAPPER, arguments)
    }

    /// A shell with job control, in which `$SAPPER` is the client.
    pub(crate) fn shell(home: &Home) -> Self {
        Self::run(home, "bash", "--norc --noediting -i")
    }

    /// Closes the terminal as soon as the client has drawn, and returns the client's exit code.
    pub(crate) fn close_once_drawn(home: &Home, arguments: &str) -> u32 {
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut child = pty.slave.spawn_command(command(home, SAPPER, arguments)).unwrap();
        let mut drawn = std::io::BufReader::new(pty.master.try_clone_reader().unwrap());
        std::io::BufRead::skip_until(&mut drawn, b'q').unwrap();
        drop((drawn, pty));
        child.wait().unwrap().exit_code()
    }

    fn run(home: &Home, program: &str, arguments: &str) -> Self {
        let pty = native_pty_system().openpty(PtySize { rows: 24, cols: 80, ..PtySize::default() }).unwrap();
        let modes_at_start = format!("{:?}", pty.master.get_termios());
        let child = pty.slave.spawn_command(command(home, program, arguments)).unwrap();

        let (sender, emulator) = watch::channel(Emulator::new_with_callbacks(24, 80, 0, Counts::default()));
        let sender = Arc::new(sender);
        let resizer = Arc::downgrade(&sender);
        let mut output = pty.master.try_clone_reader().unwrap();
        std::thread::spawn(move || {
            let mut buffer = [0; 1 << 14];
            while let Ok(length @ 1..) = output.read(&mut buffer) {
                sender.send_modify(|emulator| {
                    emulator.callbacks_mut().bytes += length;
                    emulator.process(&buffer[..length]);
                });
            }
        });
        Self {
            child,
            keyboard: pty.master.take_writer().unwrap(),
            master: pty.master,
            emulator,
            resizer,
            modes_at_start,
        }
    }

    pub(crate) fn pid(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    pub(crate) fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Presses and releases a button (0 is the left, 2 the right) on the last `glyph` of the board.
    pub(crate) fn click_last(&mut self, glyph: char, button: u8) -> &mut Self {
        let (x, y) = self.find_last(glyph);
        self.press(&format!("\x1b[<{button};{x};{y}M\x1b[<{button};{x};{y}m"))
    }

    pub(crate) fn hover_last(&mut self, glyph: char) -> &mut Self {
        let (x, y) = self.find_last(glyph);
        self.press(&format!("\x1b[<35;{x};{y}M"))
    }

    fn find_last(&self, glyph: char) -> (usize, usize) {
        let rows: Vec<String> = self.emulator.borrow().screen().rows(0, 80).collect();
        let places = (3..19).flat_map(|y| rows[y].chars().enumerate().map(move |(x, c)| (c, x + 1, y + 1)));
        places.filter(|place| place.0 == glyph).last().map(|(_, x, y)| (x, y)).unwrap()
    }

    /// Resizes the terminal, and waits for the client to redraw. The emulator needs room for a wide character
    /// and a wrap, so it stays a little larger than the smallest windows.
    pub(crate) async fn resize(&mut self, cols: u16, rows: u16) -> &mut Self {
        self.resizer
            .upgrade()
            .unwrap()
            .send_modify(|emulator| emulator.screen_mut().set_size(rows.max(2), cols.max(2)));
        let before = self.bytes();
        self.master.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        soon("a frame", self.emulator.wait_for(|emulator| emulator.callbacks().bytes > before))
            .await
            .unwrap();
        self
    }

    pub(crate) fn bytes(&self) -> usize {
        self.emulator.borrow().callbacks().bytes
    }

    pub(crate) fn bells(&self) -> usize {
        self.emulator.borrow().callbacks().bells
    }

    pub(crate) fn text(&self) -> String {
        self.emulator.borrow().screen().contents()
    }

    /// Waits until the screen shows `text`.
    pub(crate) async fn see(&mut self, text: &str) -> &mut Self {
        let mut emulator = self.emulator.clone();
        let shown = emulator.wait_for(|emulator| reading_order(emulator.screen()).contains(text));
        let is_shown =
            tokio::time::timeout(std::time::Duration::from_secs(40), shown).await.is_ok_and(|it| it.is_ok());
        assert!(is_shown, "{text:?} never showed on:\n{}", self.text());
        self
    }

    pub(crate) async fn link(&mut self) -> String {
        self.see("(works ")
            .await
            .text()
            .split_whitespace()
            .find(|word| word.starts_with("http"))
            .unwrap()
            .into()
    }

    /// Waits for the exit, checks that the terminal is as it was found, and returns the exit code.
    pub(crate) async fn exit_code(&mut self) -> u32 {
        while soon("the client to exit", self.emulator.changed()).await.is_ok() {}
        self.assert_restored();
        self.child.wait().unwrap().exit_code()
    }

    pub(crate) fn assert_restored(&self) {
        let screen = self.emulator.borrow().screen().clone();
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert_eq!(format!("{:?}", self.master.get_termios()), self.modes_at_start);
    }
}

fn command(home: &Home, program: &str, arguments: &str) -> CommandBuilder {
    let mut command = CommandBuilder::new(program);
    command.args(arguments.split_whitespace());
    command.env("SAPPER_HOME", home.path());
    command.env("USER", "kim");
    command.env("SAPPER", SAPPER);
    command.env("TERM", "xterm-256color");
    command.env("HISTFILE", "");
    command.env_remove("NO_COLOR");
    command
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = self.child.kill();
        }
    }
}

/// The screen, and then its right-hand panel once more with the wrapped lines joined.
fn reading_order(screen: &vt100::Screen) -> String {
    let panels =
        (24..58).map(|left| screen.rows(left, 80 - left).map(|row| row.trim().to_owned() + " ").collect());
    panels.chain([screen.contents()]).collect::<Vec<String>>().join("\n")
}
