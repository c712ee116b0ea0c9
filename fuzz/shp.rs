//! Any stream, cut anywhere, decodes to the same lines; and a line that parses survives printing.

#![no_main]

use bytes::BytesMut;
use hexabang_protocol::{Body, Choice, Command, Decoder, Frame, Greeting, Heading, Legal, Reply, Request};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [limit, piece, stream @ ..] = data else { return };
    let limit = usize::from(*limit) * 8;
    let frames = decode(stream.chunks(usize::from(*piece) + 1), limit);
    assert_eq!(frames, decode([stream].into_iter(), limit));
    for frame in frames {
        if let Frame::Line(line) = frame {
            check_request(&line);
            check_reply(&line);
        }
    }
});

fn decode<'a>(pieces: impl Iterator<Item = &'a [u8]>, limit: usize) -> Vec<Frame> {
    let (mut decoder, mut input, mut frames) = (Decoder::with_limit(limit), BytesMut::new(), Vec::new());
    for piece in pieces {
        input.extend_from_slice(piece);
        frames.extend(std::iter::from_fn(|| decoder.next_frame(&mut input)));
        assert!(input.len() <= limit + 1);
    }
    frames
}

fn check_request(line: &[u8]) {
    let heading = Heading::of(line);
    let request = match Request::parse(line) {
        Ok(request) => request,
        Err(refusal) => return assert_printable(refusal),
    };
    assert_eq!(heading, Heading { id: request.id, verb: Some(request.command.verb()) });
    assert_eq!(Request::parse(request.to_string().as_bytes()).as_ref(), Ok(&request));
    if let Command::Legal(game) = &request.command {
        let legal = Legal::from(game);
        assert_eq!(Legal::read(&legal.to_fields()), Ok(legal));
    }
}

fn check_reply(line: &[u8]) {
    Greeting::parse(line).map_or_else(assert_printable, assert_printable);
    let reply = match Reply::parse(line) {
        Ok(reply) => reply,
        Err(error) => return assert_printable(error),
    };
    assert_printable(&reply);
    assert_eq!(Reply::parse(reply.to_string().as_bytes()).as_ref(), Ok(&reply));
    if let Body::Ok(fields) = &reply.body {
        Legal::read(fields).map_or_else(assert_printable, drop);
        match Choice::read(fields) {
            Ok(choice) => assert_eq!(Choice::read(&choice.to_fields()), Ok(choice)),
            Err(error) => assert_printable(error),
        }
    }
}

fn assert_printable(text: impl ToString) {
    assert!(text.to_string().bytes().all(|byte| matches!(byte, b' '..=b'~')));
}
