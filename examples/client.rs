//! The smallest useful client: it has a server play a game against itself, over a blocking socket.
//!
//! ```sh
//! server &
//! cargo run --example client -- localhost:4711 connect4
//! ```

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use anyhow::{Context, Result, bail};
use hexabang_engine::{Game, Outcome, Rules, SearchOptions};
use hexabang_protocol::{Body, Choice, Command, Greeting, Reply, Request};

fn main() -> Result<()> {
    let mut args = std::env::args().skip(1);
    let address = args.next().unwrap_or("localhost:4711".into());
    let rules = args.next().as_deref().unwrap_or("hexabang:10x10").parse()?;
    println!("result: {}", play(&address, rules)?);
    Ok(())
}

pub(crate) fn play(address: &str, rules: Rules) -> Result<Outcome> {
    let mut game = Game::new(rules);
    let mut options = SearchOptions::default();
    options.depth = Some(3);

    let stream = TcpStream::connect(address).with_context(|| format!("cannot reach {address}"))?;
    let mut server = BufReader::new(stream);
    println!("connected to {}", Greeting::parse(&read_line(&mut server)?)?.name());

    loop {
        if let Some(outcome) = game.outcome() {
            return Ok(outcome);
        }
        let choice = ask(&mut server, Command::Move(game.clone(), options.clone()))?;
        println!("{} plays {}", game.turn(), choice.best);
        // The client is the referee: `play` checks the move.
        game.play(choice.best)?;
    }
}

fn ask(server: &mut BufReader<TcpStream>, command: Command) -> Result<Choice> {
    server.get_mut().write_all(format!("{}\n", Request::from(command)).as_bytes())?;
    loop {
        match Reply::parse(&read_line(server)?)?.body {
            Body::Info(_) => {}
            Body::Ok(fields) => return Ok(Choice::read(&fields)?),
            Body::Error(refusal) => return Err(refusal.into()),
        }
    }
}

fn read_line(server: &mut impl BufRead) -> Result<Vec<u8>> {
    let mut line = Vec::new();
    server.read_until(b'\n', &mut line)?;
    if line.pop() != Some(b'\n') {
        bail!("the server hung up");
    }
    Ok(line)
}
