//! Commands for the tree of variations and for the editor.

use hexabang_engine::Game;
use hexabang_records::NodeId;

use super::{Activity, Document, Editor};
use crate::Error;
use crate::error::within;

/// The most characters of a comment that is typed.
pub const MAX_COMMENT: usize = 4_000;

impl Document {
    /// Shows the position after `ply` moves of the line on show, or the end of that line.
    pub(crate) fn look(&mut self, ply: usize) {
        let line = self.study.line();
        self.study.show(line[ply.min(line.len() - 1)]);
    }

    pub(crate) fn show_last(&mut self) {
        if self.is_study() { self.look(usize::MAX) } else { self.show_game() }
    }

    pub(crate) fn go_to(&mut self, node: NodeId) -> Result<(), Error> {
        self.study.show(self.existing(node)?);
        Ok(())
    }

    fn existing(&self, node: NodeId) -> Result<NodeId, Error> {
        if self.study.tree().contains(node) { Ok(node) } else { Err(Error::NoSuch("move in the tree")) }
    }

    pub(crate) fn can_promote(&self, node: NodeId) -> bool {
        let line = self.study.tree().line(node);
        !self.study.starts_with(&line) && (!self.is_running() || line.starts_with(self.moves()))
    }

    pub(crate) fn promote(&mut self, node: NodeId) -> Result<(), Error> {
        let line = self.study.tree().line(self.existing(node)?);
        if !self.can_promote(node) && !self.study.starts_with(&line) {
            return Err(Error::NotPromotable);
        }
        let shown = self.study.node();
        self.study.edit(|tree| {
            tree.promote(node);
            Ok(shown)
        })
    }

    pub(crate) fn can_delete(&self, node: NodeId) -> bool {
        node != NodeId::ROOT
            && !(self.is_running() && self.moves().starts_with(&self.study.tree().line(node)))
    }

    pub(crate) fn delete(&mut self, node: NodeId) -> Result<(), Error> {
        if !self.can_delete(self.existing(node)?) {
            return Err(Error::NotDeletable);
        }
        let shown = self.study.node();
        self.study.edit(|tree| {
            let parent = tree.delete(node).unwrap_or(NodeId::ROOT);
            Ok(if tree.contains(shown) { shown } else { parent })
        })
    }

    pub(crate) fn comment(&mut self, node: NodeId, text: &str) -> Result<(), Error> {
        // A longer comment that came from a file may still be corrected.
        let most = MAX_COMMENT.max(self.study.tree().comment(node).chars().count());
        within("a comment's length", text.chars().count(), 0..=most)?;
        self.study.comment(node, text)
    }

    pub(crate) fn undo_edit(&mut self) -> Result<(), Error> {
        self.study.undo()?;
        self.keep_game_in_main_line();
        Ok(())
    }

    /// Opens the editor on the position on show, or on the start of the game that `rules` names. An editor
    /// that is open takes its stones to that game.
    pub(crate) fn edit(&mut self, rules: Option<&str>) -> Result<(), Error> {
        match (rules.map(str::parse).transpose()?, self.editor_mut()) {
            (Some(rules), Ok(editor)) => editor.change_rules(rules),
            (rules, _) => self.set_editor(Some(Editor::of(&rules.map_or_else(|| self.shown(), Game::new)))),
        }
        Ok(())
    }

    pub(crate) fn set_editor(&mut self, editor: Option<Editor>) {
        let other = match std::mem::replace(&mut self.activity, Activity::Studying) {
            Activity::Editing(_, other) => *other,
            other => other,
        };
        self.activity = match editor {
            Some(editor) => Activity::Editing(editor, Box::new(other)),
            None => other,
        };
    }

    pub(crate) fn editor_mut(&mut self) -> Result<&mut Editor, Error> {
        if let Activity::Editing(editor, _) = &mut self.activity {
            Ok(editor)
        } else {
            Err(Error::NotEditing)
        }
    }
}
