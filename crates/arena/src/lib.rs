//! Matches of many games: schedules, statistics and the results folder.
