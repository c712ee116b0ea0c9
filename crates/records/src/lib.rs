//! Game records: JSON lines, SGF, Piskvork, Othello transcripts and move lists.
