//! Text is read in the encoding that something names, or else as UTF-8, and never by a guess.

use std::fs;

use hexabang_records::{Collection, Error, Format, Reader, Record};

use crate::{game, load, read_all, read_one, refusal};

fn read_in(encoding: &str, bytes: impl Into<Vec<u8>>) -> Result<Record, Error> {
    Reader::from_bytes(bytes, None, None)?.with_encoding(Some(encoding.parse()?))?.next().unwrap()
}

fn sgf(properties: impl AsRef<[u8]>) -> Vec<u8> {
    [b"(;GM[4]RU[renju]", properties.as_ref(), b")\n"].concat()
}

#[test]
fn shift_jis_is_refused_until_it_is_named_and_then_keeps_every_move() {
    // The comment's last byte is a backslash, which in any encoding of single bytes escapes the bracket.
    for (rest, moves) in [(&b";W[hg]"[..], "h8 h9"), (b";W[hg];B[ig]C[ok];W[gg]", "h8 h9 i9 g9")] {
        let file = sgf([b"\n;B[hh]C[\x89\xc2\x94\\]", rest].concat());
        assert_eq!(
            refusal(&file, None),
            "line 2: the text is not UTF-8; name its encoding with --encoding, such as gbk, big5, shift_jis, \
             euc-kr, windows-1250, windows-1251, windows-1252, utf-16le or utf-8"
        );
        assert_eq!(read_in("shift_jis", file).unwrap().game, game("renju", moves));
    }
}

#[test]
fn no_format_is_read_by_a_guess() {
    for file in [
        &b"[Black \"Jos\xe9\"]\n1. F5"[..],
        b"Piskvorky 15x15\nJos\xe9\nKim\n-1\n",
        b"{\"version\":1,\"game\":\"renju\",\"moves\":[],\"first\":\"Jos\xe9\"}",
        b"(;GM[Othello]PB[Jos\xe9]B[F5];)",
        b"(;GM[4]CA[UTF-8]PB[Jos\xe9])",
        b"(;GM[4]CA[ANSI]PB[Jos\xe9])",
    ] {
        assert!(refusal(file, None).contains("the text is not UTF-8"), "{file:?}");
        assert_eq!(read_in("windows-1252", file).unwrap().first, "José");
    }
}

#[test]
fn a_mark_outranks_the_caller_who_outranks_the_label() {
    assert_eq!(read_one(sgf(b"CA[Shift_JIS]PB[\x95\x5c]")).first, "表");
    assert_eq!(read_one(sgf(b"PB[Jos\xe9]\nca [ISO-8859-1]")).first, "José");
    // These bytes are valid UTF-8 too.
    assert_eq!(read_one(sgf(b"CA[gb2312]PB[\xd2\xb6]")).first, "叶");
    assert_eq!(read_in("utf-8", sgf("CA[gb2312]PB[五]")).unwrap().first, "五");
    assert_eq!(read_in("gbk", ["\u{feff}".into(), sgf("CA[big5]PB[五]")].concat()).unwrap().first, "五");
    assert!(refusal(sgf(b"CA[gb2312]PB[\xce\xe5\xff]"), None).starts_with("line 1: the text is not GBK"));
}

#[test]
fn only_an_sgf_property_is_a_label() {
    assert_eq!(read_one(sgf("PB[五]C[write CA[gbk\\] there]")).first, "五");
    assert_eq!(read_one("[Black \"五;CA[gbk]\"]\n1. F5").first, "五;CA[gbk]");
}

#[test]
fn a_wrong_label_never_costs_a_move() {
    // As GBK, the last byte of the comment and its bracket make one character.
    let converted = sgf("CA[gb2312];B[hh]C[五]\n;W[hg]");
    assert!(refusal(&converted, None).starts_with("line 1: the text is not GBK; name its encoding"));
    assert_eq!(read_in("utf-8", converted).unwrap().game, game("renju", "h8 h9"));
}

#[test]
fn games_with_different_labels_are_not_read_alike() {
    let joined = |second: &str| [sgf(b"CA[latin1]PB[Jos\xe9]"), sgf(second)].concat();
    let message = refusal(joined("PB[Zoë]CA[UTF-8]"), None);
    assert!(message.starts_with("line 2: this game is in UTF-8, the first in windows-1252"), "{message}");
    assert_eq!(read_all(joined("PB[Kim]CA[UTF-8]")).len(), 2);
}

#[test]
fn utf_16_needs_its_mark_or_its_name() {
    for text in ["(;GM[2];B[fe])", "f5\r\n"] {
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for (name, bytes) in [("utf-16le", little), ("utf-16be", big)] {
            for format in [None, Some(Format::Sgf)] {
                assert!(refusal(&bytes, format).starts_with("line 1: the text is not UTF-8"));
            }
            assert_eq!(read_in(name, bytes).unwrap().game, game("othello", "f5"));
        }
    }
}

#[test]
fn a_collection_is_utf_8_once_it_has_been_saved() {
    let folder = tempfile::tempdir().unwrap();
    let (path, gbk) = (folder.path().join("club.sgf"), "gbk".parse().ok());
    fs::write(&path, [sgf(b"PB[\xce\xe5]"), sgf(b"PB[\xd2\xb6]")].concat()).unwrap();
    let (mut collection, first) = Collection::open(&path, gbk, None, 0).unwrap();
    assert_eq!(collection.encoding(), gbk);
    collection.write(&first).unwrap();
    assert_eq!(collection.encoding(), None);
    assert_eq!(load(&path).unwrap().iter().map(|record| &*record.first).collect::<Vec<_>>(), ["五", "叶"]);
}
