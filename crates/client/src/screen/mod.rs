//! `play` on the whole screen. It holds no rule of any game: it draws what the referee has, and asks
//! the referee for everything else.

mod app;
mod board;
mod dialog;
mod form;
mod input;
mod layout;
mod panel;
mod terminal;
mod theme;
mod viewport;

use std::pin::pin;
use std::thread;
use std::time::Duration;

use anyhow::Context;
use crossterm::event::Event;
use hexabang_table::Status;
use tokio::sync::mpsc;
use tokio::time::{MissedTickBehavior, interval};

use self::app::App;
use self::terminal::FullScreen;
use crate::sitting::{Sitting, words};
use crate::{access, logging, signals};

/// Half a blink, and often enough for the clocks.
const TICK: Duration = Duration::from_millis(400);

pub(crate) async fn run(sitting: &mut Sitting, access: &access::Args) -> anyhow::Result<()> {
    take_screen(App::new(sitting, access)).await?;
    match sitting.referee.status() {
        Status::Over(ending) => outln!("{}", words::ending(sitting.referee.game(), ending))?,
        Status::Failed(failed) => return Err(crate::fault::fatal(failed, &failed.fault)),
        _ => {}
    }
    Ok(())
}

async fn take_screen(mut app: App<'_>) -> anyhow::Result<()> {
    let _muted = logging::mute();
    let mut screen = FullScreen::enter().context("cannot take over the terminal; try --plain")?;
    let mut inputs = read_inputs();
    let mut terminated = pin!(signals::termination());
    let mut ticks = interval(TICK);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    while !app.has_quit {
        tokio::select! {
            biased;
            _ = &mut terminated => break,
            input = inputs.recv() => app.on_input(input.context("the terminal has gone")?),
            _ = ticks.tick() => app.is_lit = !app.is_lit,
            Some(Ok(verdict)) = app.connection_tests.join_next() => app.on_verdict(verdict),
            event = app.sitting.referee.next_event() => app.on_event(event),
        }
        screen.draw(|frame| layout::draw(&mut app, frame))?;
    }
    Ok(())
}

fn read_inputs() -> mpsc::Receiver<Event> {
    let (sender, inputs) = mpsc::channel(64);
    thread::spawn(move || {
        std::iter::from_fn(|| crossterm::event::read().ok()).try_for_each(|input| sender.blocking_send(input))
    });
    inputs
}
