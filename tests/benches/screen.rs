//! How quickly the terminal client draws, as a terminal sees it: `cargo bench --bench screen`. Pass the path
//! of another program to compare its time to first output.
#![expect(clippy::unwrap_used, reason = "a benchmark fails by panicking")]

use std::io::{Read, Write};
use std::time::Instant;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

const SAPPER: &str = env!("CARGO_BIN_EXE_client-under-test");
const FRAME_END: &[u8] = b"\x1b[?2026l";
const LAUNCHES: usize = 30;
const FRAMES: usize = 300;

struct Program {
    child: Box<dyn Child + Send + Sync>,
    output: Box<dyn Read + Send>,
    keyboard: Box<dyn Write + Send>,
    _terminal: Box<dyn MasterPty + Send>,
}

impl Program {
    fn start(path: &str, arguments: &str, home: &std::path::Path) -> Self {
        let pty = native_pty_system().openpty(PtySize { rows: 50, cols: 200, ..PtySize::default() }).unwrap();
        let mut command = CommandBuilder::new(path);
        command.args(arguments.split_whitespace());
        command.env("SAPPER_HOME", home);
        command.env("TERM", "xterm-256color");
        command.env("COLORTERM", "truecolor");
        let output = pty.master.try_clone_reader().unwrap();
        let keyboard = pty.master.take_writer().unwrap();
        Self { child: pty.slave.spawn_command(command).unwrap(), output, keyboard, _terminal: pty.master }
    }

    /// Reads until the output ends with `end`.
    fn read_to(&mut self, end: &[u8]) {
        let (mut heard, mut buffer) = (Vec::new(), vec![0; 1 << 16]);
        while heard.is_empty() || !heard.ends_with(end) {
            let length = self.output.read(&mut buffer).unwrap();
            heard.extend(&buffer[..length]);
        }
    }

    fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self.read_to(FRAME_END);
    }

    /// Types `keys`, then waits for the frames that the server's replies cause, and discards them.
    fn settle(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        let mut reader = std::mem::replace(&mut self.output, Box::new(std::io::empty()));
        let mut emulator = vt100::Parser::new(50, 200, 0);
        let mut buffer = vec![0; 1 << 16];
        std::thread::scope(|scope| {
            scope.spawn(|| {
                std::thread::sleep(std::time::Duration::from_millis(500));
                self.keyboard.write_all(b"g@").unwrap();
            });
            while !emulator.screen().contents().contains("@_") {
                let length = reader.read(&mut buffer).unwrap();
                emulator.process(&buffer[..length]);
            }
        });
        self.output = reader;
        self.press("\r");
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn report(what: &str, runs: usize, mut run: impl FnMut(usize) -> f64) {
    let mut times: Vec<f64> = (0..runs).map(&mut run).collect();
    times.sort_by(f64::total_cmp);
    println!("| {what} | {:.2} | {:.2} |", times[runs / 2] * 1000.0, times[runs * 95 / 100] * 1000.0);
}

fn main() {
    let home = tempfile::tempdir().unwrap();
    println!("| At 200x50 | Median, ms | 95th percentile, ms |\n|---|---|---|");
    let peers = std::env::args().skip(1).filter(|argument| !argument.starts_with('-'));
    let launches = [(SAPPER.into(), "", FRAME_END), (SAPPER.into(), "play --level expert", FRAME_END)];
    for (path, arguments, end) in launches.into_iter().chain(peers.map(|path| (path, "", &b""[..]))) {
        let name = if path == SAPPER { "sapper" } else { &path };
        report(
            &format!("Launch to first frame: `{}`", format!("{name} {arguments}").trim()),
            LAUNCHES,
            |_| {
                let began = Instant::now();
                let mut program = Program::start(&path, arguments, home.path());
                program.read_to(end);
                began.elapsed().as_secs_f64()
            },
        );
    }

    // Sharing the cursor draws another frame after a delay. So use a finished round, which shares no cursor.
    let frames = [
        ("a step of the cursor, on 100x100", "--width 100 --height 100", " xy", ["h", "l"]),
        ("scrolling the whole screen, on 100x100", "--width 100 --height 100", " xy", ["[", "]"]),
        ("the first-person view, unchanged", "--level expert", " xyv", ["[", "["]),
        ("the first-person view and the map in turn", "--level expert", " xy", ["v", "v"]),
    ];
    for (what, board, opening, keys) in frames {
        let mut sapper = Program::start(SAPPER, &format!("play --no-timer {board}"), home.path());
        sapper.read_to(FRAME_END);
        sapper.settle(opening);
        report(&format!("Key to end of frame: {what}"), FRAMES, |index| {
            let began = Instant::now();
            sapper.press(keys[index % 2]);
            began.elapsed().as_secs_f64()
        });
    }
}
