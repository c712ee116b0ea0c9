//! Colours, or their absence.

use hexabang_engine::variant::Look;
use hexabang_engine::{Side, Variant};
use ratatui::style::{Color, Style};
use ratatui::text::Span;

use crate::logging::no_color;

/// How one game looks. The board brings its own background, so it suits light and dark terminals alike.
#[derive(Clone, Copy)]
pub(super) struct Theme {
    pub(super) has_colour: bool,
    pub(super) ground: Style,
    pub(super) grid: Style,
    pub(super) label: Style,
    /// The marks of legal cells and of the last move.
    pub(super) mark: Style,
    pub(super) forbidden: Style,
    pub(super) cursor: Style,
    /// The lit half of a blink.
    pub(super) flash: Style,
    stones: [Style; 2],
}

/// From the 256 colours, which nearly every terminal has and no colour scheme changes.
struct Palette {
    ground: u8,
    grid: u8,
    ink: u8,
    cursor: u8,
    flash: u8,
}

const SLATE: Palette = Palette { ground: 66, grid: 23, ink: 195, cursor: 172, flash: 161 };
const WOOD: Palette = Palette { ground: 137, grid: 94, ink: 229, cursor: 31, flash: 161 };
const FRAME: Palette = Palette { ground: 26, grid: 17, ink: 231, cursor: 75, flash: 231 };
const FELT: Palette = Palette { ground: 29, grid: 22, ink: 193, cursor: 136, flash: 161 };

impl Theme {
    pub(super) fn of(variant: Variant) -> Self {
        if no_color() {
            return Self::monochrome();
        }
        let palette = match variant.description().look {
            Look::Hex => SLATE,
            Look::Grid => WOOD,
            Look::Frame => FRAME,
            Look::Felt => FELT,
        };
        let (fg, bg) =
            (|index| Style::new().fg(Color::Indexed(index)), |index| Style::new().bg(Color::Indexed(index)));
        let stone = |side| match variant.colour(side) {
            "black" => fg(16),
            "red" => fg(196),
            "yellow" => fg(226),
            _ => fg(231),
        };
        Self {
            has_colour: true,
            ground: bg(palette.ground),
            grid: fg(palette.grid),
            label: fg(palette.ink),
            mark: fg(palette.ink).bold(),
            forbidden: fg(124).bold(),
            cursor: bg(palette.cursor),
            flash: bg(palette.flash),
            stones: Side::BOTH.map(stone),
        }
    }

    fn monochrome() -> Self {
        let plain = Style::new();
        Self {
            has_colour: false,
            ground: plain,
            grid: plain.dim(),
            label: plain,
            mark: plain,
            forbidden: plain,
            cursor: plain.reversed(),
            flash: plain.reversed(),
            stones: [plain.bold(); 2],
        }
    }

    pub(super) fn stone(&self, side: Side) -> Span<'static> {
        let symbol = if self.has_colour { "●" } else { ["X", "O"][side.index()] };
        Span::styled(symbol, self.stones[side.index()])
    }

    /// For keys, and for whatever has the focus.
    pub(super) fn accent(&self) -> Style {
        self.text(Color::Cyan)
    }

    pub(super) fn alarm(&self) -> Style {
        self.text(Color::Red)
    }

    fn text(&self, colour: Color) -> Style {
        if self.has_colour { Style::new().fg(colour).bold() } else { Style::new().bold() }
    }
}
