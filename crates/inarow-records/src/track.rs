//! The referee for a game server: one JSON event in, one JSON reply out, for any number of games.

use crate::formats::json::{read_next_move, scan_record};
use crate::json::scan::{Fault, Fields, Scanner, Value, is_number};
use crate::json::write::{Object, write_line};
use crate::options::ReadOptions;
use crate::protocol::action::Action;
use crate::protocol::script::Protocol;
use crate::protocol::stage::{COLOURS, Stage};
use crate::record::{RECORD_LIMIT, Record, too_large};
use compact_str::CompactString;
use hashbrown::{DefaultHashBuilder, HashTable};
use inarow_base::decode;
use inarow_game::prelude::*;
use inarow_game::{Error, ErrorKind, Move, Player, Position, Rules};
use inarow_game::{Hint, Reason};
use serde::Serialize;
use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::io::{self, BufRead, BufReader, Read, Write};

const KEYS: [&[u8]; 10] = [
    b"id",
    b"move",
    b"game",
    b"player",
    b"stones",
    b"set",
    b"close",
    b"protocol",
    b"choice",
    b"forbidden",
];

const READ_BYTES: usize = 128 << 10;

/// The referee for a game server: it keeps any number of live games, and answers events about them.
/// `docs/track.md` defines the events and the replies.
///
/// ```
/// # mod inarow { pub use inarow_records::*; }
/// let (mut tracker, mut reply) = (inarow::Tracker::default(), Vec::new());
/// tracker.answer(br#"{"id":7,"move":"b2"}"#, &mut reply);
/// assert_eq!(reply, b"{\"id\":7,\"result\":\"Pending\",\"stones\":1,\"turn\":\"B\"}\n");
/// ```
#[derive(Default)]
pub struct Tracker {
    options: ReadOptions,
    /// They lie side by side, and the table holds only their places: a table of whole games would
    /// take over twice the memory at its emptiest.
    games: Vec<Live>,
    places: HashTable<u32>,
    hasher: DefaultHashBuilder,
    /// By the places of those games that have a protocol, so that the others pay nothing for it.
    openings: BTreeMap<usize, Stage>,
}

struct Live {
    /// As JSON, so that `7` and `"7"` differ.
    id: CompactString,
    position: Position,
}

/// The reply to an event that changes nothing.
#[derive(Serialize)]
struct Refused {
    reason: &'static str,
    error: String,
}

impl Refused {
    /// The sender's idea of the game is not ours.
    fn out_of_sync(error: String) -> Refused {
        Refused { reason: "out-of-sync", error }
    }
}

impl From<Error> for Refused {
    #[cold]
    fn from(error: Error) -> Refused {
        let hint =
            if error.hint() == Some(Hint::Board) { "; for another board, give `game`" } else { "" };
        Refused { reason: error.kind().as_str(), error: format!("{error}{hint}") }
    }
}

impl Tracker {
    /// A tracker with no games, whose new ones are of the game that `options` name.
    pub fn new(options: ReadOptions) -> Tracker {
        Tracker { options, ..Tracker::default() }
    }

    /// Appends the reply to the event on `line`, unless that is blank.
    pub fn answer(&mut self, line: &[u8], out: &mut Vec<u8>) {
        let mut scanner = Scanner::new(line.strip_prefix(decode::BOM).unwrap_or(line));
        if scanner.peek() != Ok(b'{') {
            if scanner.text.trim_ascii().is_empty() {
                return;
            }
            return Tracker::refuse_line(
                Error::syntax(r#"an event is a JSON object, such as {"id":1,"move":[0,0]}"#),
                out,
            );
        }
        let (fields, scanned) = Fields::scan(&mut scanner, &KEYS);
        let scanned = scanned.and_then(|()| {
            scanner.at += usize::from(scanner.peek() == Ok(b','));
            scanner.peek().map_or(Ok(()), |_| Err(Fault::Expected("the end of the line")))
        });
        // A number at the point where a line was cut may be only part of an id.
        let whole = |id: &Value| {
            scanned.is_ok()
                || id.is_string()
                || id.0.as_ptr_range().end != scanner.text.as_ptr_range().end
        };
        let Some(id) =
            fields.values[0].filter(|id| (id.is_string() || is_number(id.0)) && whole(id))
        else {
            let missing = || Error::syntax("an event needs an `id` that is a string or a number");
            return Tracker::refuse_line(
                scanned.map_or_else(|fault| scanner.explain(fault, 0), |()| missing()),
                out,
            );
        };
        out.extend_from_slice(br#"{"id":"#);
        let start = out.len();
        id.write_strictly(out);
        let done = match scanned {
            Ok(()) => self.apply(&out[start..], &fields),
            Err(fault) => Err(scanner.explain(fault, 0).into()),
        };
        let reply = Object::continued(out);
        let reply = match done {
            Ok(Some(place)) => {
                let position = &self.games[place].position;
                let [.., forbidden] = fields.values;
                let mut reply = describe(position, reply);
                if let Some(stage) = self.openings.get(&place) {
                    reply = describe_opening(position, stage, reply);
                }
                match forbidden.and_then(Value::boolean) {
                    Some(true) => reply.field("forbidden", &position.forbidden()),
                    _ => reply,
                }
            }
            Ok(None) => reply.field("closed", &true),
            Err(Refused { reason, error }) => reply.word("reason", reason).field("error", &error),
        };
        reply.end_line();
    }

    /// Answers each line of `input` until it ends. The replies to all lines that have arrived are
    /// written before it waits for more.
    pub fn follow(&mut self, input: impl Read, mut output: impl Write) -> io::Result<()> {
        let input = decode::utf8_reader(input, self.options.named_encoding())?.reader;
        let mut input = BufReader::with_capacity(READ_BYTES, input);
        let mut begun = Vec::new();
        let mut replies = Vec::new();
        loop {
            let text = input.fill_buf()?;
            let mut start = 0;
            for end in memchr::memchr_iter(b'\n', text).chain(text.is_empty().then_some(0)) {
                let line = &text[start..end];
                if begun.is_empty() {
                    self.answer(line, &mut replies);
                } else if begun.len() + line.len() > RECORD_LIMIT {
                    Tracker::refuse_line(too_large(RECORD_LIMIT), &mut replies);
                } else {
                    begun.extend_from_slice(line);
                    self.answer(&begun, &mut replies);
                }
                begun = Vec::new();
                start = end + 1;
            }
            output.write_all(&replies)?;
            output.flush()?;
            replies.clear();

            let length = text.len();
            if length == 0 {
                return Ok(());
            } else if begun.len() <= RECORD_LIMIT {
                begun.extend_from_slice(&text[start..]);
            }
            input.consume(length);
        }
    }

    fn refuse_line(error: Error, out: &mut Vec<u8>) {
        write_line(out, &Refused::from(error));
    }

    /// Carries out an event, and returns the place of its game unless that was closed.
    #[inline]
    fn apply(&mut self, id: &[u8], fields: &Fields<10>) -> Result<Option<usize>, Refused> {
        fields.check_unique()?;
        if let Some(key) = fields.unknown {
            let message = format!(
                "unknown key {}: use id, move, game, player, stones, set, close, protocol, choice or forbidden",
                key.quoted()
            );
            return Err(Error::syntax(message).into());
        }
        let [_, mv, game, player, stones, set, close, protocol, choice, forbidden] = fields.values;
        flag(forbidden, "forbidden")?;
        let close = flag(close, "close")?;
        let deeds = [mv.is_some(), choice.is_some(), set.is_some(), close];
        if deeds.map(u8::from).iter().sum::<u8>() > 1 {
            let message = "an event takes only one of `move`, `choice`, `set` and `close`";
            return Err(Error::syntax(message).into());
        }
        let game: Option<Rules> =
            game.map(Value::parse).transpose()?.filter(|_| self.options.force_game.is_none());
        let protocol: Option<Protocol> = protocol.map(Value::parse).transpose()?;
        let hash = self.hasher.hash_one(id);
        let place = self
            .places
            .find(hash, |&place| self.games[place as usize].id.as_bytes() == id)
            .map(|&place| place as usize);
        if let Some(set) = set {
            let rules = game.or(place.map(|place| self.games[place].position.rules()));
            let own = place.and_then(|place| self.openings.get(&place)).map(|it| it.protocol);
            let (position, stage) = self.read_position(set, rules, protocol.or(own))?;
            check(&position, game, player, stones)?;
            return Ok(Some(self.store(place, hash, id, position.compacted(), stage)));
        }
        let options = &self.options;
        let play = |position: &mut Position, stage: Option<&mut Stage>| -> Result<(), Refused> {
            check(position, game, player, stones)?;
            let mv = mv.map(|mv| read_next_move(position, mv, options)).transpose()?;
            if stage.is_some() || protocol.is_some() || choice.is_some() {
                follow_opening(protocol, position, stage, mv, choice)?;
            }
            Ok(mv.map_or(Ok(()), |mv| position.play_recorded(mv))?)
        };
        match place {
            Some(place) => {
                play(&mut self.games[place].position, self.openings.get_mut(&place))?;
                if close {
                    self.remove(place, hash);
                }
                Ok((!close).then_some(place))
            }
            None if close => Ok(None),
            None if mv.is_none() && game.is_none() && protocol.is_none() => {
                Err(Refused::out_of_sync("no live game has this id".into()))
            }
            None => {
                let options = ReadOptions { protocol: protocol.or(options.protocol), ..*options };
                let rules = game.unwrap_or_else(|| options.rules());
                let mut position = Position::new_compact(rules);
                let mut stage = options.protocol.map(|it| Stage::new(it, rules)).transpose()?;
                play(&mut position, stage.as_mut())?;
                Ok(Some(self.store(None, hash, id, position, stage)))
            }
        }
    }

    fn read_position(
        &self,
        value: Value,
        rules: Option<Rules>,
        protocol: Option<Protocol>,
    ) -> Result<(Position, Option<Stage>), Error> {
        let (game, protocol) = (rules.or(self.options.game), protocol.or(self.options.protocol));
        let options = ReadOptions { game, protocol, ..self.options };
        let mut record = Record { rules: options.rules(), ..Record::default() };
        let mut scanner = Scanner::new(value.0);
        scan_record(&mut scanner, &options, &mut record)
            .map_err(|fault| scanner.explain(fault, 0))?;
        protocol.inspect(|&protocol| record.ask_for(protocol));
        Ok((record.position()?, record.stage().map_err(|refusal| refusal.error)?))
    }

    fn store(
        &mut self,
        place: Option<usize>,
        hash: u64,
        id: &[u8],
        position: Position,
        stage: Option<Stage>,
    ) -> usize {
        let Tracker { games, places, hasher, openings, .. } = self;
        let place = match place {
            Some(place) => {
                games[place].position = position;
                openings.remove(&place);
                place
            }
            None => {
                places.insert_unique(hash, games.len() as u32, |&place| {
                    hasher.hash_one(games[place as usize].id.as_bytes())
                });
                games.push(Live { id: String::from_utf8_lossy(id).into(), position });
                games.len() - 1
            }
        };
        if let Some(stage) = stage {
            openings.insert(place, stage);
        }
        place
    }

    fn remove(&mut self, place: usize, hash: u64) {
        if let Ok(entry) = self.places.find_entry(hash, |&found| found as usize == place) {
            entry.remove();
        }
        self.games.swap_remove(place);
        if !self.openings.is_empty() {
            self.openings.remove(&place);
            let moved = self.openings.remove(&self.games.len());
            self.openings.extend(moved.map(|stage| (place, stage)));
        }
        let Some(moved) = self.games.get(place) else { return };
        let (hash, from) = (self.hasher.hash_one(moved.id.as_bytes()), self.games.len());
        if let Some(found) = self.places.find_mut(hash, |&found| found as usize == from) {
            *found = place as u32;
        }
    }
}

/// Takes the opening a step further, in a game that has a protocol or that the sender thinks has one.
#[inline(never)]
fn follow_opening(
    named: Option<Protocol>,
    position: &Position,
    stage: Option<&mut Stage>,
    mv: Option<Move>,
    choice: Option<Value>,
) -> Result<(), Refused> {
    let Some(stage) = stage else {
        return Err(Refused::out_of_sync("this game has no opening protocol".into()));
    };
    if let Some(named) = named.filter(|&named| named != stage.protocol) {
        return Err(Refused::out_of_sync(format!("this game is {}, not {named}", stage.protocol)));
    } else if let Some(choice) = choice {
        stage.take_told(Action::of_choice(&stage.rules, &choice.text())?)?;
    } else if let Some(mv) = mv.filter(|_| !stage.is_over()) {
        // A move that the referee will refuse must leave the opening as it is.
        position.clone().play(mv)?;
        stage.take_told(Action::Move(mv))?;
    }
    Ok(())
}

#[inline(never)]
fn describe_opening<'a>(position: &Position, stage: &Stage, reply: Object<'a>) -> Object<'a> {
    let reply = reply.word("opener", stage.opener().map(|side| COLOURS[side.index()]));
    let Some((seat, decision)) = position.turn().and(stage.due()) else { return reply };
    let reply = reply.word("decision", decision.as_str());
    let reply = reply.word("seat", stage.knows_swaps.then_some(seat.as_str()));
    if stage.offers.is_empty() { reply } else { reply.field("offers", &stage.offers) }
}

#[inline]
fn flag(value: Option<Value>, key: &str) -> Result<bool, Error> {
    let not_a_flag = || Error::syntax(format!("`{key}` must be true or false"));
    value.map_or(Some(false), Value::boolean).ok_or_else(not_a_flag)
}

/// Checks an event's optional keys against the game.
#[inline]
fn check(
    position: &Position,
    game: Option<Rules>,
    player: Option<Value>,
    stones: Option<Value>,
) -> Result<(), Refused> {
    if let Some(game) = game.filter(|&game| game != position.rules()) {
        return Err(Refused::out_of_sync(format!("this game is {}, not {game}", position.rules())));
    }
    if let Some(stones) = stones {
        let count = stones.integer().and_then(|count| u64::try_from(count).ok());
        let count = count.ok_or_else(|| Error::syntax("`stones` must be a whole number"))?;
        if count != position.stones() {
            return Err(Refused::out_of_sync(format!(
                "the board has {} stones, not {count}",
                position.stones()
            )));
        }
    }
    let Some(player) = player.map(Value::parse::<Player>).transpose()? else { return Ok(()) };
    let due = position.mover();
    match position.turn() {
        Some(_) if player != due => {
            Err(Error::new(ErrorKind::OutOfTurn, format!("it is {due}'s turn, not {player}'s"))
                .into())
        }
        None if player != due => Err(Error::new(ErrorKind::AfterEnd, "the game is over").into()),
        _ => Ok(()),
    }
}

#[inline(always)]
fn describe<'a>(position: &Position, reply: Object<'a>) -> Object<'a> {
    let stones = position.stones();
    if let Some(turn) = position.turn() {
        let reply = reply
            .word("result", "Pending")
            .field("stones", &stones)
            .word("turn", ["A", "B"][turn.index()]);
        let has_long_turns = position.rules().has_long_turns();
        return if has_long_turns { reply.field("left", &position.stones_left()) } else { reply };
    }
    let reply = reply
        .word("result", position.outcome().as_str())
        .word("reason", position.reason().map(Reason::as_str))
        .field("stones", &stones);
    match position.winning_line() {
        Some(line) => reply.field("line", &line),
        None => reply,
    }
}
