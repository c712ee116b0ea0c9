//! CSV, as spreadsheets save it and open it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use hexabang_records::{Encoding, decode};

use crate::Error;
use crate::error::Result;

/// Ample for the longest roster, with notes beside it.
const MAX_BYTES: u64 = 4 << 20;

/// How `.xlsx` and `.ods` begin, and `.xls`.
const WORKBOOK_MARKS: [&[u8]; 2] = [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"];

/// Which of these a spreadsheet writes depends on its country.
const DELIMITERS: [u8; 4] = *b",;\t|";

/// The headings come after at most this many rows of titles.
const MAX_TITLE_ROWS: usize = 20;

/// A cell that starts with one of these is a formula, unless an apostrophe comes first. The apostrophe
/// itself is listed so that escaping can be undone.
const FORMULA_MARKS: [char; 9] = ['=', '+', '-', '@', '＝', '＋', '－', '＠', '\''];

/// A spreadsheet that expects another delimiter than the comma does not see our quotes. For it a new cell
/// or row can start after any of these, in the middle of one of our cells.
const CELL_BREAKS: [char; 5] = [';', '\t', '|', '\n', '\r'];

/// A row that is not blank.
#[derive(Debug)]
pub(crate) struct Row {
    /// The line of the file on which it begins.
    pub(crate) line: usize,
    cells: Vec<String>,
    /// Whether an unclosed quote has swallowed the rows below into one cell.
    has_open_quote: bool,
}

#[derive(Debug)]
pub(crate) struct Sheet {
    pub(crate) headings: Vec<String>,
    pub(crate) rows: Vec<Row>,
}

impl Row {
    /// The cell in `column`, which is empty if there is no such column or the row stops short of it.
    pub(crate) fn get(&self, column: Option<usize>) -> &str {
        column.and_then(|column| self.cells.get(column)).map_or("", String::as_str)
    }

    fn check(&self, columns: usize) -> Result<(), String> {
        let cause = if self.has_open_quote {
            "a closing quote is missing"
        } else if self.cells.len() > columns {
            "it has more cells than there are headings; \
             a cell with a comma in it needs double quotes and no space before them, as in Ada,\"ai,level=3\""
        } else {
            return Ok(());
        };
        Err(format!("line {}: {cause}", self.line))
    }

    fn has(&self, heading: &str) -> bool {
        self.cells.iter().any(|cell| cell.eq_ignore_ascii_case(heading))
    }
}

impl Sheet {
    /// Reads the table in a file, from the row that has all of the `required` headings.
    pub(crate) fn load(path: &Path, encoding: Option<Encoding>, required: &[&str]) -> Result<Self> {
        let bytes = read_bytes(path).map_err(Error::io(path))?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(Error::invalid(path, format!("it is larger than {} MiB", MAX_BYTES >> 20)));
        } else if WORKBOOK_MARKS.iter().any(|mark| bytes.starts_with(mark)) {
            return Err(Error::invalid(path, "it is a workbook; save it as CSV"));
        }
        let text = decode(&bytes, encoding).map_err(|error| Error::invalid(path, error))?;
        Self::parse(&text, required).map_err(|cause| Error::invalid(path, cause))
    }

    pub(crate) fn parse(text: &str, required: &[&str]) -> Result<Self, String> {
        let is_headings = |row: &Row| required.iter().all(|heading| row.has(heading));
        let headed = DELIMITERS.into_iter().find_map(|delimiter| {
            let mut rows = rows(text, delimiter);
            Some((rows.by_ref().take(MAX_TITLE_ROWS + 1).find(is_headings)?, rows))
        });
        let missing = || format!("line 1: expected a row with the headings {}", required.join(" and "));
        let (headings, rows) = headed.ok_or_else(missing)?;
        headings.check(usize::MAX)?;
        let sheet = Self { rows: rows.collect(), headings: headings.cells };
        if let Some(twice) = required.iter().find(|heading| sheet.columns(heading).count() > 1) {
            return Err(format!("line {}: two columns are called {twice}", headings.line));
        }
        sheet.rows.iter().try_for_each(|row| row.check(sheet.headings.len())).map(|()| sheet)
    }

    /// The column with this heading, in any letter case.
    pub(crate) fn column(&self, heading: &str) -> Option<usize> {
        self.columns(heading).next()
    }

    pub(crate) fn columns(&self, heading: &str) -> impl Iterator<Item = usize> {
        (0..self.headings.len()).filter(move |&column| self.headings[column].eq_ignore_ascii_case(heading))
    }
}

/// The file, up to one byte more than a sheet may have.
pub(crate) fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes).map(|_| bytes)
}

/// The rows that are not blank, each without the empty cells at its end.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut format = csv::ReaderBuilder::new();
    format.has_headers(false).flexible(true).delimiter(delimiter);
    let mut reader = format.from_reader(text.as_bytes());
    let records = std::iter::from_fn(move || {
        // Reading cannot fail: the text is in memory, and rows may have any length.
        let record = reader.records().next()?.ok()?;
        Some((record, reader.position().byte() as usize))
    });
    records.filter_map(|(record, end)| {
        let mut cells: Vec<String> = record.iter().map(|cell| cell.trim().to_owned()).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
        // Skip the Markdown code fence of a table that was pasted from a chat or a wiki.
        if matches!(&cells[..], [only] if only.starts_with("```")) {
            return None;
        }
        // A record's position is where the one before it ended, ahead of any empty lines.
        let start = record.position()?;
        let source = text.get(start.byte() as usize..end).unwrap_or_default();
        let skipped = source.bytes().take_while(|&byte| byte == b'\n').count();
        let has_open_quote =
            source.matches('"').count() % 2 == 1 && cells.iter().any(|cell| cell.contains('\n'));
        Some(Row { line: start.line() as usize + skipped, cells, has_open_quote })
    })
}

/// The rows as CSV, in which no cell is a formula, whichever delimiter a spreadsheet splits it on.
pub(crate) fn write(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let line = |row: Vec<String>| row.iter().enumerate().map(field).collect::<Vec<_>>().join(",") + "\n";
    let csv: String = rows.into_iter().map(line).collect();
    // Without a byte-order mark, Excel reads UTF-8 as the local code page.
    if csv.is_ascii() { csv } else { format!("\u{feff}{csv}") }
}

/// The text of a cell as it was given to [`write()`].
pub(crate) fn unescape(cell: &str) -> String {
    let parts = cell.split_inclusive(CELL_BREAKS);
    parts.map(|part| part.strip_prefix('\'').filter(|rest| needs_escape(rest)).unwrap_or(part)).collect()
}

fn field((column, text): (usize, &String)) -> String {
    // A negative number stays a number, except at the start of a line: a spreadsheet that splits on
    // semicolons would take that whole line for a formula.
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite) && text.starts_with('-');
    if is_number && column > 0 {
        return text.clone();
    }
    let parts = text.split_inclusive(CELL_BREAKS);
    let text: String = parts.flat_map(|part| [if needs_escape(part) { "'" } else { "" }, part]).collect();
    let needs_quotes = text.contains([',', '"']) || text.contains(CELL_BREAKS);
    if needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

/// Spreadsheets may drop spaces and quotes at the start of a cell before they look for a formula.
fn needs_escape(text: &str) -> bool {
    text.trim_start_matches(|symbol: char| symbol.is_whitespace() || symbol == '"').starts_with(FORMULA_MARKS)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(cells: &[&str]) -> String {
        write([cells.iter().map(|&cell| cell.to_owned()).collect()])
    }

    #[test]
    fn what_is_written_stays_text() {
        let names = ["=1+1", "@home", "-", "'quoted", "a,\"b\"", "Zoë"];
        assert_eq!(written(&names), "\u{feff}'=1+1,'@home,'-,''quoted,\"a,\"\"b\"\"\",Zoë\n");
        assert_eq!(written(&["x;=1+1;y", "a\t@b\n+c"]), "\"x;'=1+1;y\",\"a\t'@b\n'+c\"\n");
        assert_eq!(written(&["-1", "-12.5", "-1-1", "+49"]), "'-1,-12.5,'-1-1,'+49\n");
    }

    #[test]
    fn any_text_is_no_formula_under_any_delimiter_and_reads_back() {
        let symbols: Vec<char> = "=+-@'\" ,;|\t\r\nx".chars().collect();
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut text = || (0..rng.usize(..8)).filter_map(|_| rng.choice(&symbols)).collect::<String>();
            let cells = [text() + "x", text() + "x"].map(|cell| cell.trim().to_owned());
            let csv = write([vec!["a".to_owned(), "b".to_owned()], cells.to_vec()]);
            for cell in DELIMITERS.into_iter().flat_map(|mark| rows(&csv, mark)).flat_map(|row| row.cells) {
                assert!(!cell.starts_with(['=', '+', '-', '@']), "{cell:?} in {csv:?}");
            }
            let sheet = Sheet::parse(&csv, &["a", "b"]).unwrap();
            assert_eq!([0, 1].map(|column| unescape(sheet.rows[0].get(Some(column)))), cells);
        }
    }

    #[test]
    fn an_open_quote_in_any_column_never_swallows_the_rows_below() {
        for (text, line) in
            [("a,b\n1,2\n3,\"x\n4,5", 3), ("a,b,c\n1,2,\"x\n\"3\",4", 2), ("a,b,\"c\n1,2\n3,4", 1)]
        {
            let expected = format!("line {line}: a closing quote is missing");
            assert_eq!(Sheet::parse(text, &["a", "b"]).unwrap_err(), expected);
        }
        let sound = "a,b\n1,5\" disk\n2,\"a \"\"long\"\"\nnote\"\n```x,3";
        assert_eq!(Sheet::parse(sound, &["a", "b"]).unwrap().rows.len(), 3);
    }

    #[test]
    fn a_row_knows_its_line() {
        let sheet = Sheet::parse("Title\n\na;b\n\n\n1;\"two\nlines\"\n;\n3", &["a", "b"]).unwrap();
        assert_eq!(sheet.rows.iter().map(|row| row.line).collect::<Vec<_>>(), [6, 9]);
    }
}
