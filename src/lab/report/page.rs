//! An HTML page that needs no other file and runs no script.

use std::io::{self, Write};

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::chart;
use crate::lab::table::Table;

const STYLE: &str = include_str!("page.css");

pub fn write(title: &str, body: &Markup, out: &mut dyn Write) -> io::Result<()> {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(chart::STYLE)) (PreEscaped(STYLE)) }
            }
            body { (body) }
        }
    };
    writeln!(out, "{}", page.into_string())
}

/// The table with its title and note. Cells that are `is_good` stand out.
pub fn table(table: &Table, is_good: fn(&str) -> bool) -> Markup {
    html! {
        h3 { (table.title) }
        p.note { (table.note) }
        div.scroll {
            table {
                tr { @for (at, name) in table.header.iter().enumerate() { th.label[at < table.labels] { (name) } } }
                @for row in &table.rows {
                    tr {
                        @for (at, cell) in row.iter().enumerate() {
                            td.label[at < table.labels].good[is_good(cell)] { (cell) }
                        }
                    }
                }
            }
        }
    }
}
