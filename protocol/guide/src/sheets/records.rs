//! A player's own records, history and times.

use sapper_protocol::{
    ClientMessage, Millis, Records, Rivalry, RoundSummary, Rounds, Tally, TimedWin, count, hundredths,
    printable,
};

use super::{Reader, ago, open, paging, replay, results};
use crate::model::{Line, Plot, Row, Section, Sheet, Tone};

pub(super) fn overview(Records { tallies, rivals, recent }: &Records, reader: Reader) -> Sheet {
    let rivalry = |it: &Rivalry| {
        let [own, theirs] = it.points.unwrap_or([it.won, it.lost]);
        Row::new([it.name.clone(), format!("you {own} : {theirs}")], [])
    };
    let sections = [
        Section::of("Your results", &["Game", "Won", "Streak", "Fastest"], tallies.iter().map(tally)),
        Section::of("Head to head", &["Against", "Points"], rivals.iter().map(rivalry)),
        rounds("Last rounds", recent, reader),
    ];
    Sheet {
        title: "Your records".into(),
        lines: Vec::from_iter(
            recent.is_empty().then(|| Line::new("No round has been finished yet.", Tone::Quiet)),
        ),
        offers: vec![
            open("all rounds", ClientMessage::Rounds { category: None, page: None }),
            open("daily board", ClientMessage::Daily { day: None }),
            open("fastest players", ClientMessage::Leaderboard),
        ],
        sections: sections.into_iter().flatten().collect(),
        ..Sheet::default()
    }
}

fn tally(tally: &Tally) -> Row {
    let percent = u64::from(tally.won) * 100 / u64::from(tally.played.max(1));
    let cells = [
        tally.category.clone(),
        format!("{} of {}, {percent}%", tally.won, tally.played),
        format!("streak {}, best {}", tally.streak, tally.best_streak),
        tally.best_ms.map_or("-".into(), hundredths),
    ];
    let history = open("open", ClientMessage::Rounds { category: Some(tally.category.clone()), page: None });
    Row::new(cells, [history].into_iter().chain(tally.best_key.as_deref().map(replay)))
}

fn rounds(heading: &str, rounds: &[RoundSummary], reader: Reader) -> Option<Section> {
    let row = |round: &RoundSummary| {
        Row::new([ago(round.ended_ms, reader), round.game.clone(), results(round)], [replay(&round.key)])
    };
    Section::of(heading, &["When", "Game", "Result"], rounds.iter().map(row))
}

pub(super) fn history(history: &Rounds, reader: Reader) -> Sheet {
    let Rounds { category, page, more, best, latest, .. } = history;
    let place = |(win, rank): (&TimedWin, u32)| {
        let speed = speed(win).map_or("-".into(), |speed| format!("{speed:.2} 3BV/s"));
        Row::new(
            [format!("{rank}."), hundredths(win.time_ms), speed, ago(win.ended_ms, reader)],
            [replay(&win.key)],
        )
    };
    let top_ten = Section::of(
        "Your ten best times",
        &["Rank", "Time", "Speed", "When"],
        best.iter().zip(1..).map(place),
    );
    let oldest_first = || latest.iter().rev();
    let plots = [
        plot("Time", oldest_first().map(|win| win.time_ms as f64).collect(), |time| {
            hundredths(time as Millis)
        }),
        plot("3BV/s", oldest_first().filter_map(speed).collect(), |speed| format!("{speed:.2}")),
    ];
    let mut offers = paging(*page, *more, |page| ClientMessage::Rounds { category: category.clone(), page });
    offers.push(open("your records", ClientMessage::Records));
    Sheet {
        title: printable(
            &category
                .as_ref()
                .map_or("All your rounds".into(), |category| format!("Your rounds: {category}")),
        ),
        lines: new_best(history).into_iter().chain(average(latest)).collect(),
        plots: plots.into_iter().flatten().collect(),
        offers,
        sections: top_ten.into_iter().chain(rounds("The latest first", &history.rounds, reader)).collect(),
        ..Sheet::default()
    }
}

fn new_best(history: &Rounds) -> Option<Line> {
    let best = history
        .best
        .first()
        .filter(|best| history.rounds.first().is_some_and(|last| last.key == best.key))?;
    let before =
        history.best.get(1).map(|second| format!(" Before that it was {}.", hundredths(second.time_ms)));
    Some(Line::new(
        format!("New best: {}.{}", hundredths(best.time_ms), before.unwrap_or_default()),
        Tone::Good,
    ))
}

fn average(wins: &[TimedWin]) -> Option<Line> {
    let total_ms = wins.iter().map(|win| win.time_ms).fold(0, Millis::saturating_add);
    let average = hundredths(total_ms.checked_div(wins.len() as Millis).filter(|_| wins.len() > 1)?);
    Some(format!("Your last {} took {average} on average.", count(wins.len(), "timed win")).into())
}

fn speed(win: &TimedWin) -> Option<f64> {
    Some(f64::from(win.bv3?) * 1000.0 / win.time_ms.max(1) as f64)
}

/// `None` for fewer than two values.
fn plot(name: &str, values: Vec<f64>, show: fn(f64) -> String) -> Option<Plot> {
    let least = values.iter().copied().reduce(f64::min)?;
    let most = values.iter().copied().reduce(f64::max).filter(|_| values.len() > 1)?;
    Some(Plot {
        caption: format!("{name}, the oldest on the left (lowest {}, highest {})", show(least), show(most)),
        bars: values.iter().map(|value| (100.0 * value / most).round() as u8).collect(),
    })
}
