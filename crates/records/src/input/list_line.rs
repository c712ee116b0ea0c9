//! One line of a list of games, openings or positions, as people type, paste or export it.

/// What a spreadsheet writes in place of a cell that it cannot work out. Each would pass for a comment.
const ERROR_CELLS: [&str; 6] = ["#DIV/0!", "#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!"];

/// A line of a list, without what spreadsheets, editors and chats add to it.
///
/// ```
/// use hexabang_records::ListLine;
///
/// let line = ListLine::new("\"h8\";\"i9\";; # indirect")?;
/// assert_eq!((&*line.content, line.comment), ("h8;i9", "indirect"));
/// # Ok::<(), hexabang_records::ErrorCell>(())
/// ```
#[derive(Debug, Default)]
pub struct ListLine<'a> {
    /// What stands before the comment. It is empty if the line holds no item.
    pub content: String,
    /// What follows the `#`.
    pub comment: &'a str,
}

/// A spreadsheet has written an error in place of a cell.
#[derive(Debug, thiserror::Error)]
#[error("{0} is a spreadsheet's error in place of a cell")]
pub struct ErrorCell(&'static str);

impl<'a> ListLine<'a> {
    /// Takes a line apart.
    pub fn new(line: &'a str) -> Result<Self, ErrorCell> {
        let (content, comment) = line.split_at(line.find('#').unwrap_or(line.len()));
        if let Some(error) = ERROR_CELLS.into_iter().find(|error| comment.starts_with(error)) {
            return Err(ErrorCell(error));
        }
        // Excel reads its separator from a first line such as `sep=;`.
        if is_fence(line) || line.starts_with("sep=") {
            return Ok(Self::default());
        }
        // Spreadsheets quote their cells and pad their rows, and editors set minus signs as dashes.
        let content = content.replace(['"', '\''], "").replace(['\u{2212}', '\u{2013}'], "-");
        let content = content.trim_matches(|symbol: char| symbol.is_whitespace() || ",;".contains(symbol));
        Ok(Self { content: content.to_owned(), comment: comment.get(1..).unwrap_or_default().trim() })
    }
}

/// Text that was copied from a chat or a wiki brings Markdown's fence along.
pub(crate) fn is_fence(line: &str) -> bool {
    line.starts_with("```")
}
