//! The one SVG board: the scripts and the style sheet that draw a [`Position`](crate::Position) in a page.

use include_dir::{Dir, include_dir};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/board");

/// The board's style sheet, for a page that holds everything itself.
pub const STYLE: &str = include_str!("../board/board.css");

/// The media type and the content to serve as `name`: a file of `page`, or of the board.
pub fn asset(page: &'static Dir<'_>, name: &str) -> Option<(&'static str, &'static str)> {
    let media_type = match name.rsplit('.').next()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => return None,
    };
    let file = match name.strip_prefix("view/board/") {
        Some(name) => FILES.get_file(name),
        None => page.get_file(name),
    };
    Some((media_type, file?.contents_utf8()?))
}

/// The board's modules and then `script` as a single module, for a page that holds everything itself.
///
/// Imports are dropped, so each must be on one line, and the modules' top-level names must differ.
pub fn inline(script: &str) -> String {
    let modules = FILES.files().filter(|file| file.path().extension().is_some_and(|end| end == "js"));
    let sources = modules.filter_map(|file| file.contents_utf8()).chain(["{", script, "}"]);
    sources
        .flat_map(str::lines)
        .filter(|line| !line.starts_with("import "))
        .flat_map(|line| [line, "\n"])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_inlined_script_needs_no_other_file_and_cannot_end_its_element() {
        let module = inline("import { drawPosition } from \"./drawing.js\";\ndrawPosition();");
        assert!(module.contains("function drawPosition") && module.ends_with("{\ndrawPosition();\n}\n"));
        assert!(!module.contains("\n} from \"") && !module.contains("</script"));
    }

    #[test]
    fn only_the_boards_own_files_are_served() {
        assert_eq!(asset(&FILES, "view/board/board.css"), Some(("text/css; charset=utf-8", STYLE)));
        assert_eq!(asset(&FILES, "view/board/types.d.ts"), None);
        assert_eq!(asset(&FILES, "view/board/../board/dom.js"), None);
    }
}
