//! The manual page: one for all commands.

use std::io::{self, Write};

use clap::CommandFactory;
use clap_mangen::Man;

use crate::args::Args;

const PLACES: &str = "\
.SH KEYS
The bottom line of the screen shows the keys of the moment, and ? lists them all.
The table [keys] in the settings file changes them.
.SH FILES
.TP
.I ~/.config/sapper/settings.toml
Your name, server, theme and keys.
.TP
.I ~/.local/share/sapper
Your tokens, games and records.
.SH ENVIRONMENT
.TP
.B SAPPER_HOME
One folder for all of the above.
.TP
.B NO_COLOR
Draws without colour.
";

pub(super) fn write(out: &mut impl Write) -> io::Result<()> {
    let command = Args::command();
    let page = Man::new(command.clone());
    for section in [
        Man::render_title,
        Man::render_name_section,
        Man::render_synopsis_section,
        Man::render_options_section,
    ] {
        section(&page, out)?;
    }
    for subcommand in command.get_subcommands() {
        let about = subcommand.get_about().map(ToString::to_string).unwrap_or_default();
        writeln!(out, ".SH \"SAPPER {}\"\n{about}.", subcommand.get_name().to_uppercase())?;
        let mut options = Vec::new();
        Man::new(subcommand.clone().disable_help_flag(true)).render_options_section(&mut options)?;
        let options = String::from_utf8_lossy(&options);
        options
            .lines()
            .filter(|line| !line.starts_with(".SH"))
            .try_for_each(|line| writeln!(out, "{line}"))?;
    }
    let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let examples = examples.lines().skip(1).collect::<Vec<_>>().join("\n").replace('-', "\\-");
    write!(out, ".SH EXAMPLES\n.nf\n{examples}\n.fi\n{PLACES}")
}
