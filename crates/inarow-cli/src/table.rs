//! The standings as text, for `standings` and `match`.

use inarow::{Standing, printable};
use unicode_width::UnicodeWidthStr;

/// The cells of the heading, and of each player's row.
pub fn cells(rows: &[Standing]) -> Vec<Vec<String>> {
    let has_groups = rows.iter().any(|row| row.group > Some(1));
    let mut heading = vec!["", "player", "games", "wins", "draws", "losses", "points", "Elo", "±"];
    heading.extend(has_groups.then_some("group"));

    let line = |(rank, row): (usize, &Standing)| {
        let mut cells = vec![rank.to_string(), printable(&row.player)];
        cells.extend([row.games, row.wins, row.draws, row.losses].map(|count| count.to_string()));
        cells.push(format!("{:.1}", row.points));
        cells.push(row.elo.map_or("-".into(), |elo| format!("{:+}", elo.round() as i64)));
        cells.push(row.margin.map_or("-".into(), |margin| format!("{margin:.0}")));
        cells.extend(has_groups.then(|| row.group.map_or("-".into(), |group| group.to_string())));
        cells
    };
    let heading = heading.into_iter().map(String::from).collect();
    std::iter::once(heading).chain((1..).zip(rows).map(line)).collect()
}

/// Lines of equally many cells, in columns. The second is flush left, and the others flush right.
pub fn aligned(lines: &[Vec<String>]) -> String {
    /// A longer name shifts its own line, and not all.
    const WIDEST: usize = 60;
    let columns = lines.first().map_or(0, Vec::len);
    let width = |column: usize| lines.iter().map(|line| line[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..columns).map(|column| width(column).min(WIDEST)).collect();

    let mut text = String::new();
    for line in lines {
        let padded = line.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
            let padding = " ".repeat(width.saturating_sub(cell.width()));
            if column == 1 { format!("{cell}{padding}") } else { padding + cell }
        });
        text += padded.collect::<Vec<_>>().join("  ").trim_end();
        text.push('\n');
    }
    text
}
