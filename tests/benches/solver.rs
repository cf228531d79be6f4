//! Benchmarks the solver against Simon Tatham's Mines: `cargo bench --bench solver`. Set `SGT_MINES` to use
//! another build than Debian's. Any `.mine` files that are given as arguments are timed too.
#![expect(clippy::unwrap_used, reason = "a benchmark fails by panicking")]

use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use sapper_games::Budget;
use sapper_games::minefield::formats::{read_board, read_position};
use sapper_games::minefield::{Clicks, Deal, Layout, VisibleBoard, devious, judge, probabilities};
use sapper_protocol::minesweeper::{FirstClick, Level, cell};
use sapper_protocol::{Board, Size};

const SAPPER: &str = env!("CARGO_BIN_EXE_client-under-test");
const RUNS: usize = 5;

/// Width, height, mines, and the boards in one run of the slower program.
const SIZES: [[usize; 4]; 6] = [
    [9, 9, 10, 3000],
    [16, 16, 40, 600],
    [30, 16, 99, 200],
    [30, 16, 130, 150],
    [30, 16, 170, 20],
    [100, 100, 2000, 6],
];

fn main() {
    generation_speed();
    generation_quality();
    solving_speed();
}

fn full() -> Budget {
    Budget::new(Budget::FULL)
}

/// The mean and its standard error.
fn mean(samples: &[f64]) -> (f64, f64) {
    let count = samples.len() as f64;
    let mean = samples.iter().sum::<f64>() / count;
    (mean, (samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f64>() / (count - 1.0) / count).sqrt())
}

fn shown(samples: &[f64], digits: usize) -> String {
    let (mean, error) = mean(samples);
    format!("{mean:.digits$} ± {error:.digits$}")
}

fn shell(command: &str) -> String {
    let ended = Command::new("bash").args(["-ec", command]).output().unwrap();
    assert!(ended.status.success(), "{command}: {}", String::from_utf8_lossy(&ended.stderr));
    String::from_utf8(ended.stdout).unwrap()
}

/// The user and system time of a whole process, all its threads included.
fn cpu_ms(command: &str) -> f64 {
    let times = shell(&format!("TIMEFORMAT='%3U %3S'; {{ time {command} >/dev/null; }} 2>&1"));
    times.split_whitespace().map(|seconds| 1000.0 * seconds.parse::<f64>().unwrap()).sum()
}

fn sapper_generate([width, height, mines, _]: [usize; 4], count: usize) -> String {
    format!("{SAPPER} generate --width {width} --height {height} --mines {mines} --no-guess --count {count}")
}

fn generation_speed() {
    let peer = std::env::var("SGT_MINES").unwrap_or_else(|_| "/usr/games/sgt-mines".into());
    println!("| No-guess board | Sapper, CPU ms | sgt-mines, CPU ms | Share |\n|---|---|---|---|");
    for size @ [width, height, mines, count] in SIZES {
        let each = |command: String, count: usize| {
            (0..RUNS).map(|_| cpu_ms(&command) / count as f64).collect::<Vec<_>>()
        };
        let ours = each(sapper_generate(size, 10 * count), 10 * count);
        // The other program's start-up time is subtracted; Sapper's is not.
        let start_up = mean(&each(format!("{peer} --generate 1 3x3n0"), 1)).0 / count as f64;
        let theirs = each(format!("{peer} --generate {count} {width}x{height}n{mines}"), count);
        let theirs: Vec<f64> = theirs.into_iter().map(|time| time - start_up).collect();
        let share = 100.0 * mean(&ours).0 / mean(&theirs).0;
        println!("| {width}×{height}/{mines} | {} | {} | {share:.1}% |", shown(&ours, 3), shown(&theirs, 2));
    }
}

/// Rejection sampling: picks a random start, and deals until a layout is fair from it.
fn even_sample(size: Size, mines: usize, rng: &mut ChaCha8Rng) -> (Layout, usize) {
    let deal = Deal { size, mines, first: rng.random_range(..size.area()), first_click: FirstClick::Opening };
    let fair =
        std::iter::repeat_with(|| deal.any(rng)).find(|layout| judge(layout, deal.first, &mut full()).fair);
    (fair.unwrap(), deal.first)
}

fn generation_quality() {
    const BOARDS: usize = 3000;
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    println!(
        "\n| Board | Difficulty, dealt | Even sample | 3BV, dealt | Even sample |\n|---|---|---|---|---|"
    );
    for size @ [width, height, mines, _] in SIZES[..3].iter().copied() {
        let ids = shell(&format!("{} --seed 1", sapper_generate(size, BOARDS)));
        let dealt =
            ids.lines().map(|id| read_board(id.as_bytes()).unwrap()).map(|it| (it.layout, it.start.unwrap()));
        let even = (0..BOARDS).map(|_| even_sample(Size::new(width, height), mines, rng));
        let measure = |(layout, start)| {
            (
                f64::from(judge(&layout, start, &mut full()).difficulty.unwrap()),
                Clicks::of(&layout).bv3() as f64,
            )
        };
        let (dealt, even): ((Vec<_>, Vec<_>), (Vec<_>, Vec<_>)) =
            (dealt.map(measure).unzip(), even.map(measure).unzip());
        println!(
            "| {width}×{height}/{mines} | {} |",
            [dealt.0, even.0, dealt.1, even.1].map(|it| shown(&it, 1)).join(" | ")
        );
    }
}

/// A fair expert board, played with sure moves for a random number of rounds.
fn mid_game((layout, start): &(Layout, usize), rng: &mut ChaCha8Rng) -> VisibleBoard {
    let mut field = Board::filled(layout.size(), cell::HIDDEN);
    field[*start] = layout.board()[*start];
    let wanted = rng.random_range(100..320);
    while field.cells().iter().filter(|&&shown| shown != cell::HIDDEN).count() < wanted {
        let odds = probabilities(&VisibleBoard::new(&field, layout.mines()), &mut full()).unwrap();
        (0..odds.len()).filter(|&at| odds[at] == Some(0.0)).for_each(|at| field[at] = layout.board()[at]);
    }
    VisibleBoard::new(&field, layout.mines())
}

fn time_each<T, R>(what: &str, inputs: &[T], work: impl Fn(&T) -> R) {
    const REPEATS: u32 = 20;
    let time = |input| {
        let began = Instant::now();
        (0..REPEATS).for_each(|_| drop(black_box(work(input))));
        (began.elapsed() / REPEATS).as_secs_f64() * 1000.0
    };
    let times: Vec<f64> = inputs.iter().map(time).collect();
    println!(
        "| {what} | {} | {} | {:.3} |",
        inputs.len(),
        shown(&times, 4),
        times.iter().copied().fold(0.0, f64::max)
    );
}

fn solving_speed() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let (size, mines) = Level::Expert.board();
    let boards: Vec<_> = (0..500).map(|_| even_sample(size, mines, rng)).collect();
    let positions: Vec<_> = boards.iter().map(|board| mid_game(board, rng)).collect();
    let files = std::env::args().filter(|argument| argument.ends_with(".mine"));
    let given: Vec<_> = files.map(|path| read_position(&std::fs::read(path).unwrap()).unwrap()).collect();

    println!("\n| Work | Cases | Mean ms | Slowest ms |\n|---|---|---|---|");
    time_each("Verdict on a fair expert layout", &boards, |(layout, start)| {
        judge(layout, *start, &mut full())
    });
    time_each("Exact odds in mid-game on expert", &positions, |visible| probabilities(visible, &mut full()));
    if !given.is_empty() {
        time_each("Exact odds for the given files", &given, |visible| probabilities(visible, &mut full()));
    }

    let laid = (0..300).map(|_| devious(Size::new(8, 8), 10, 15, rng, &mut full()));
    let steps =
        laid.map(|it| f64::from(judge(&it.layout, it.start, &mut full()).steps.unwrap().non_trivial()));
    let steps: Vec<f64> = steps.collect();
    let fewest = steps.iter().copied().fold(f64::MAX, f64::min);
    println!(
        "\nThe hard bot's 8×8/10 layouts take {} steps beyond single numbers, {fewest} at least.",
        shown(&steps, 1)
    );
}
