//! The tokio driver, against generators on real sockets.

use std::sync::{Mutex, mpsc};
use std::time::Duration;

use hexabang_engine::{Game, Move, Side};
use hexabang_play::{
    Command, Document, Ending, Error, Event, FaultKind, Machine, OnFault, Player, Referee, Resources,
    Session, Stage, Terms,
};
use hexabang_players::{Driver, Generators, Seat};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::mock::Mock;
use crate::support::{PATIENCE, Server};

/// A search that would outlast any test.
const ENDLESS: &str = "time=600000,book=0";

fn game(rules: &str) -> Game {
    Game::new(rules.parse().unwrap())
}

fn players(players: [&str; 2]) -> [Player; 2] {
    players.map(|player| player.parse().unwrap())
}

fn session(game: Game, seated: [&str; 2]) -> Driver<Session> {
    let document =
        Document::new(game, None, players(seated), Terms { on_fault: OnFault::Wait, ..Terms::default() });
    Driver::new(Session::new(document, Resources::for_owner(1)), Generators::default())
}

fn referee(rules: &str, seats: &[Seat; 2], terms: Terms) -> Driver<Referee> {
    let players = seats.each_ref().map(|seat| seat.player().clone());
    Driver::with_seats(Referee::new(game(rules), None, players, terms), seats.clone())
}

fn column(text: &str) -> Move {
    text.parse().unwrap()
}

async fn until<M: Machine>(driver: &mut Driver<M>, is_it: impl Fn(&Event) -> bool) -> Event {
    let events = async {
        loop {
            if let Some(event) = Some(driver.next_event().await).filter(&is_it) {
                return event;
            }
        }
    };
    tokio::time::timeout(PATIENCE, events).await.expect("the event never came")
}

async fn until_ply<M: Machine>(driver: &mut Driver<M>, ply: usize) {
    until(driver, |event| matches!(*event, Event::Moved { number, .. } if number == ply)).await;
}

async fn finish(mut driver: Driver<Referee>) -> Ending {
    let Event::Over(ending) = until(&mut driver, |event| matches!(event, Event::Over(_))).await else {
        unreachable!()
    };
    ending
}

/// Holds its first answer, column 1, until it is asked for another move, which it answers with column 2.
fn late_mock() -> Mock {
    let (release, released) = mpsc::channel();
    let released = Mutex::new(released);
    Mock::start(move |n| {
        let done = if n == 0 { released.lock().unwrap().recv().is_ok() } else { release.send(()).is_ok() };
        assert!(done);
        format!("ok move={}\n", if n == 0 { 1 } else { 2 })
    })
}

#[tokio::test(flavor = "multi_thread")]
async fn after_an_undo_the_stale_answer_and_the_stale_click_never_land() {
    let mock = late_mock();
    let mut driver = session(game("connect4"), ["human", &mock.address]);
    let play = |ply, mv| Command::Play { ply, mv: column(mv) };
    driver.machine_mut().obey(play(0, "4")).unwrap();
    assert!(matches!(driver.machine_mut().obey(play(1, "4")), Err(Error::NotYourTurn)));
    until_ply(&mut driver, 1).await;
    mock.next_request();

    driver.machine_mut().obey(Command::Undo).unwrap();
    assert!(matches!(driver.machine_mut().obey(play(1, "5")), Err(Error::Stale)));
    driver.machine_mut().obey(play(0, "5")).unwrap();
    until_ply(&mut driver, 2).await;
    assert_eq!(driver.machine().snapshot().moves, ["5", "2"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_reply_that_comes_too_late_never_reaches_the_next_game() {
    let mock = late_mock();
    let seats = players([&mock.player(",time=1"), "human"]).map(Seat::new);
    let hurried = Terms { margin: Duration::from_millis(200), ..Terms::default() };
    let fault = finish(referee("connect4", &seats, hurried)).await.fault.unwrap().fault;
    assert_eq!(fault.kind, FaultKind::Time);
    assert!(fault.dialogue.contains("< SHP 1 mock\n> move game=connect4"), "{}", fault.dialogue);
    mock.next_request();

    let mut driver = referee("connect4", &seats, Terms { margin: PATIENCE, ..Terms::default() });
    until_ply(&mut driver, 1).await;
    assert_eq!(driver.machine().game().moves(), [column("2")]);
}

#[tokio::test]
async fn move_now_cuts_a_local_and_a_remote_search_short_time_after_time() {
    let server = Server::start(&[]);
    let mut opened = game("gomoku");
    opened.play_list("h8,i9").unwrap();
    let mut driver = session(opened, [&format!("ai,{ENDLESS}"), &format!("{},{ENDLESS}", server.address)]);
    for ply in 3..=6 {
        driver.machine_mut().obey(Command::MoveNow).unwrap();
        until_ply(&mut driver, ply).await;
    }
    assert_eq!(driver.machine().snapshot().facts.stage, Stage::Thinking(Side::First));
}

#[tokio::test]
async fn the_margin_covers_a_whole_game_and_not_each_move() {
    let mock = Mock::start(|n| {
        std::thread::sleep(Duration::from_millis(100));
        format!("ok move={}:0\n", 1000 + 10 * n)
    });
    let terms = Terms { margin: Duration::from_millis(250), move_limit: 8, ..Terms::default() };
    let seats = players([&mock.player(",clock=10"), "ai,strategy=random"]).map(Seat::new);
    assert_eq!(finish(referee("gomoku:unbounded", &seats, terms)).await.reason.unwrap().name(), "time");
    assert!(mock.requests().iter().skip(1).all(|request| request.contains(" clock=0 ")));
}

#[tokio::test]
async fn a_remote_that_dies_with_little_time_left_is_reported_and_does_not_lose() {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let remote = format!("{},clock=1000", listener.local_addr().unwrap());
    tokio::spawn(async move {
        let (mut stream, _) = listener.accept().await.unwrap();
        stream.write_all(b"SHP 1 mock\n").await.unwrap();
        stream.read_u8().await.unwrap();
    });
    let mut driver = session(game("connect4"), [&remote, "human"]);
    let event = until(&mut driver, |event| matches!(event, Event::Failed(_) | Event::Over(_))).await;
    assert!(matches!(&event, Event::Failed(failed) if failed.fault.message.contains("connect")), "{event:?}");
    driver.machine_mut().obey(Command::UseLocal).unwrap();
    until_ply(&mut driver, 1).await;
}
