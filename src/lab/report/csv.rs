//! Values and tables for spreadsheets.

use std::io::{self, Write};

use serde_json::Value;

use crate::lab::table::{MISSING, Table};

/// A cell as a spreadsheet must see it: text that would start a formula is marked as text.
pub fn cell(value: &Value) -> String {
    let is_formula = |text: &str| {
        text.trim_start().starts_with(['=', '+', '-', '@'])
            && !text.parse().is_ok_and(f64::is_finite)
    };
    match value {
        Value::Null => String::new(),
        Value::String(text) if is_formula(text) => format!("'{text}"),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

pub fn write_table(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let field = |text: &String| cell(&Some(text.as_str()).filter(|&text| text != MISSING).into());
    for line in [&table.header].into_iter().chain(&table.rows) {
        writer.write_record(line.iter().map(field))?;
    }
    writer.flush()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_stay_numbers_and_formulas_become_text() {
        let mut table = Table::new("", 1, &["=1+1", "a,b", "n", "none"]);
        table.rows.push(["-inf", "@x", "-12.5", MISSING].map(String::from).into());
        let mut out = Vec::new();
        write_table(&table, &mut out).unwrap();
        assert_eq!(out, b"'=1+1,\"a,b\",n,none\n'-inf,'@x,-12.5,\n");
    }
}
