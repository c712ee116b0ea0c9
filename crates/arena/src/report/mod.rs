//! The report: one HTML page that needs no other file. Only the replay needs a script.

mod plot;
mod replay;

use std::fmt::{self, Write};

use crate::played::Played;
use crate::summary::Table;
use crate::{Schedule, Settings, Summary};

/// Text that stays text in HTML.
struct Escaped<'a>(&'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|symbol| match symbol {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            _ => f.write_char(symbol),
        })
    }
}

pub(crate) fn page(settings: &Settings, summary: &Summary, games: &[Played]) -> String {
    let title = match (&summary.players[..], settings.schedule) {
        ([first, second], _) => format!("{} against {}", first.name, second.name),
        (all, Schedule::Gauntlet) => format!("{} against {} others", all[0].name, all.len() - 1),
        (all, Schedule::RoundRobin) => format!("A round robin of {}", all.len()),
    };
    let remarks: String =
        summary.remarks().iter().map(|text| format!("<p class=note>{}</p>", Escaped(text))).collect();
    format!(
        include_str!("page.html"),
        title = Escaped(&title),
        game = settings.rules.variant().title(),
        games = summary.games,
        standings = table(&summary.standings()),
        remarks = remarks,
        cross_table = table(&summary.cross_table()),
        plot = plot::draw(settings, games),
        settings = settings_list(settings, summary),
        data = replay::data(settings, games),
        style = include_str!("report.css"),
        script = include_str!("replay.js"),
    )
}

fn table(Table(rows): &Table) -> String {
    let row = |cells: &[String], tag: &str| {
        let rest: String =
            cells[1..].iter().map(|cell| format!("<{tag}>{}</{tag}>", Escaped(cell))).collect();
        format!("<tr><th>{}</th>{rest}</tr>\n", Escaped(&cells[0]))
    };
    let body: String = rows[1..].iter().map(|cells| row(cells, "td")).collect();
    format!("<table><thead>{}</thead><tbody>{body}</tbody></table>", row(&rows[0], "th"))
}

fn settings_list(settings: &Settings, summary: &Summary) -> String {
    let item = |term: &str, value: &str| format!("<dt>{}</dt><dd>{}</dd>\n", Escaped(term), Escaped(value));
    let mut list = item("Game", &settings.rules.to_string());
    for (player, standing) in settings.entrants().iter().zip(&summary.players) {
        list += &item(&standing.name, &player.to_string());
    }
    list + &item("Openings", &settings.openings.to_string())
        + &item("Seed", &settings.seed.to_string())
        + &item("Time margin", &format!("{} ms", settings.margin.as_millis()))
}
