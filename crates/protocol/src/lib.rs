//! SHP, the Simple Hexabang Protocol, as types with one parser and one printer.
