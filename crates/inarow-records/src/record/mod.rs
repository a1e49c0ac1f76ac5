//! One game as a file gives it, in one type for every format.

pub(crate) mod extras;
pub(crate) mod source;
pub(crate) mod tags;
pub(crate) mod unused;

use crate::json::format;
use crate::json::scan::{Value, is_number};
use crate::protocol::choices;
use crate::protocol::script::Protocol;
use crate::protocol::stage::{COLOURS, Stage};
use extras::{Extra, Extras, Origin};
use inarow_base::decode;
use inarow_game::prelude::*;
use inarow_game::rules::Preset;
use inarow_game::serial::Play;
use inarow_game::{Cell, Error, ErrorKind, Game, Hint, Move, Outcome, Player, Position, Rules};
use source::Source;
use std::sync::Arc;
use tags::Tags;
use unused::{MOST_UNUSED, Unused, Why};

/// The most bytes that one record may take, after unpacking.
pub const RECORD_LIMIT: usize = 64 << 20;

pub(crate) fn too_large(limit: usize) -> Error {
    Error::limit(format!("the record is larger than {} MiB", limit >> 20))
}

/// One game as a file gives it. It may be damaged or illegal: [`Record::position`] tells.
///
/// Its moves are the main line. [`Record::tree`] has the variations and comments.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub(crate) source: Option<Arc<Source>>,
    pub(crate) index: u64,
    pub(crate) line: u64,
    /// Where the record, or the fault in it, lies in the text being read.
    pub(crate) offset: usize,
    /// As JSON; empty if there is none.
    pub(crate) id: String,
    pub(crate) rules: Rules,
    /// Whether nothing stated the rule, so that `rules` is freestyle for want of better.
    pub(crate) assumed: bool,
    /// A diagram as `X`, `O` and `.` in row-major order, or empty.
    pub(crate) board: Vec<u8>,
    pub(crate) setup: [Vec<Cell>; 2],
    pub(crate) turn: Option<(Player, u32)>,
    /// The moves, up to the first that could not be read.
    pub(crate) moves: Vec<Move>,
    /// The colour that an SGF file gives each move.
    pub(crate) movers: Vec<Player>,
    pub(crate) tags: Tags,
    pub(crate) extras: Extras,
    pub(crate) recorded: Option<Outcome>,
    /// The result as a lone `A`, `B` or `W`, if the file gives it so.
    pub(crate) result_letter: Option<u8>,
    pub(crate) unused: Vec<Unused>,
    pub(crate) error: Option<Error>,
}

/// Why a record is invalid, and how far it got.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Refusal {
    /// The first fault.
    pub error: Error,
    /// The stones on the board before the invalid move.
    pub stones: Option<u64>,
}

impl Record {
    /// The path of the file, with `-` for standard input.
    pub fn source(&self) -> &str {
        self.source.as_ref().map_or("-", |source| &source.name)
    }

    /// The record's number in its file, from 0.
    pub fn index(&self) -> u64 {
        self.index
    }

    /// The line, from 1, where the record starts or where it is damaged.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The record's `id` as JSON text, such as `7` or `"g1"`.
    #[inline]
    pub fn id(&self) -> Option<&str> {
        (!self.id.is_empty()).then_some(&self.id)
    }

    /// The game that the record states, filled in from the [`ReadOptions`].
    #[inline]
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Whether neither the record nor the options state the rule. [`Record::rules`] is then freestyle.
    pub fn rule_is_assumed(&self) -> bool {
        self.assumed
    }

    /// The moves after any setup; in a damaged record, those before the damage.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The result that the file states, which may differ from the board's.
    #[inline]
    pub fn recorded(&self) -> Option<Outcome> {
        self.recorded
    }

    /// What the record gives as `black`, `white`, `event`, `date`, `round` or any other tag.
    #[inline]
    pub fn tag(&self, name: &str) -> Option<String> {
        self.tags.text(name)
    }

    /// The name and text of every tag, in the file's order.
    pub fn tags(&self) -> Vec<(String, String)> {
        self.tags.all()
    }

    /// The opening protocol that the record states, or else that of the [`ReadOptions`].
    #[inline]
    pub fn protocol(&self) -> Option<Protocol> {
        Protocol::named(self.stated_protocol()?)
    }

    #[inline]
    fn stated_protocol(&self) -> Option<&[u8]> {
        self.tags.has_protocol.then(|| self.tags.bytes("protocol"))?.map(<[u8]>::trim_ascii)
    }

    /// Whether the record's [tree](Record::tree) has more than its main line.
    pub fn has_variations(&self) -> bool {
        self.extras.has(Extra::Variations)
            && !self.extras.has(Extra::CutOff)
            && !matches!(self.extras.origin, Origin::Moves)
    }

    /// Whether a tag, a comment or a label does not decode in the encoding that was named for it.
    #[inline]
    pub fn has_undecodable_text(&self) -> bool {
        self.extras.has(Extra::Undecodable) || self.tags.is_undecodable()
    }

    /// Replays the record and returns its last position, or its first fault.
    ///
    /// An assumed rule never decides: the game is replayed as freestyle, standard and Renju, and
    /// the rules that allow it must agree on the result. A game that is legal must then also keep
    /// to its [protocol](Record::protocol).
    pub fn position(&self) -> Result<Position, Error> {
        self.judge().map_err(|refusal| refusal.error)
    }

    /// The last position under [`Record::rules`], even if that rule is assumed.
    pub fn assumed_position(&self) -> Result<Position, Error> {
        self.replay(self.rules).map_err(|refusal| refusal.error)
    }

    /// The position before the first move, under [`Record::rules`], even if a later one is damaged.
    #[inline]
    pub fn first_position(&self) -> Result<Position, Error> {
        self.start(self.rules)
    }

    /// Replays the record as a game with its history, under [`Record::rules`].
    pub fn game(&self) -> Result<Game, Error> {
        self.assumed_position()?;
        let mut game = Game::from(self.start(self.rules)?);
        self.moves.iter().try_for_each(|&mv| game.play_recorded(mv))?;
        Ok(game)
    }

    /// The same game with this [source](Record::source) and [index](Record::index).
    pub fn with_place(self, source: String, index: u64) -> Record {
        Record { source: Some(Arc::new(Source::new(source, false))), index, ..self }
    }

    /// Like [`Record::position`], but a fault also tells how far the game got.
    #[inline(always)]
    pub fn judge(&self) -> Result<Position, Refusal> {
        if self.tags.has_protocol {
            return self.judge_with_protocol();
        } else if self.rules == Rules::CLASSIC
            && self.error.is_none()
            && !self.has_setup()
            && let Some(position) = Position::of_classic_game(&self.moves)
        {
            return Ok(position);
        }
        self.judge_moves()
    }

    #[inline(always)]
    fn judge_moves(&self) -> Result<Position, Refusal> {
        if self.assumed { self.replay_under_each_rule() } else { self.replay(self.rules) }
    }

    #[inline(never)]
    fn judge_with_protocol(&self) -> Result<Position, Refusal> {
        match (self.judge_moves(), self.stage()) {
            // A name that we do not know comes first, as it would have chosen the board.
            (_, Err(refusal)) if self.protocol().is_none() => Err(refusal),
            (judged, stage) => judged.and_then(|position| stage.map(|_| position)),
        }
    }

    /// Where the moves and the choices leave the protocol. A setup has no order of stones to check.
    pub(crate) fn stage(&self) -> Result<Option<Stage>, Refusal> {
        let Some(name) = self.stated_protocol() else { return Ok(None) };
        let unplayed = |error| Refusal { error, stones: None };
        let protocol = Protocol::parse(name).map_err(unplayed)?;
        let mut stage = Stage::new(protocol, self.rules).map_err(unplayed)?;
        if self.has_setup() && self.start(self.rules) != Ok(Position::new(self.rules)) {
            return Ok(None);
        }

        let choices = self.tag("choices").unwrap_or_default();
        if let Err(error) = choices::follow(&mut stage, &self.moves, &choices, |_| {}) {
            let stones = stage.moves.iter().filter_map(|mv| mv.cell()).count();
            return Err(Refusal { error, stones: Some(stones as u64) });
        }
        match stage.opener().and_then(|due| Some((due, self.stated_opener()?))) {
            Some((due, stated)) if due != stated => {
                let [due, stated] = [due, stated].map(|side| COLOURS[side.index()]);
                let message = format!("the opener ends with {due}, but the record says {stated}");
                Err(unplayed(Error::new(ErrorKind::Opening, message)))
            }
            _ => Ok(Some(stage)),
        }
    }

    pub(crate) fn stated_opener(&self) -> Option<Player> {
        let stated = self.tags.bytes("opener")?;
        let is_stated =
            |side: &Player| stated.eq_ignore_ascii_case(COLOURS[side.index()].as_bytes());
        [Player::A, Player::B].into_iter().find(is_stated)
    }

    /// Gives the record the protocol that the user has named, unless it states its own.
    pub(crate) fn ask_for(&mut self, protocol: Protocol) {
        match self.protocol() {
            Some(own) if own != protocol => self.pass_over(Why::Protocol, own.as_str()),
            _ if self.tags.has_protocol => {}
            _ => self.tags.set("protocol", protocol.as_str().as_bytes()),
        }
    }

    fn replay_under_each_rule(&self) -> Result<Position, Refusal> {
        let under = |preset| self.replay(self.rules.with_preset(preset));
        let replays = [Preset::Freestyle, Preset::Standard, Preset::Renju].map(under);
        let valid = || replays.iter().flatten();
        if valid().zip(valid().skip(1)).any(|(one, other)| one.outcome() != other.outcome()) {
            let results = valid().map(|it| (it.rules().to_string(), it.outcome())).collect();
            let error = Error::of(ErrorKind::Ambiguous, inarow_game::Cause::UnknownRule(results))
                .with_hint(Hint::Rule);
            return Err(Refusal { error, stones: None });
        }
        let [freestyle, standard, renju] = replays;
        freestyle.or_else(|refusal| standard.or(renju).or(Err(refusal)))
    }

    fn replay(&self, rules: Rules) -> Result<Position, Refusal> {
        let unplayed = |error| Refusal { error, stones: None };
        // The reader finds some illegal moves, but an earlier one comes first.
        if let Some(error) = self
            .error
            .as_ref()
            .filter(|error| !matches!(error.kind(), ErrorKind::OffBoard | ErrorKind::OutOfTurn))
        {
            return Err(unplayed(error.clone()));
        }
        let mut position =
            self.start(rules).map_err(|error| unplayed(self.error.clone().unwrap_or(error)))?;
        match position.replay(&self.moves).err().or_else(|| self.error.clone()) {
            None => Ok(position),
            Some(error) => Err(Refusal { error, stones: Some(position.stones()) }),
        }
    }

    #[inline]
    pub(crate) fn start(&self, rules: Rules) -> Result<Position, Error> {
        if self.has_setup() { self.set_up(rules) } else { Ok(Position::new(rules)) }
    }

    /// The stones of each side before the first move.
    pub(crate) fn setup_stones(&self, rules: &Rules) -> [Vec<Cell>; 2] {
        let mut stones = self.setup.clone();
        for (cell, &mark) in rules.cells().zip(&self.board).filter(|it| *it.1 != b'.') {
            stones[usize::from(mark == Player::B.mark())].push(cell);
        }
        stones
    }

    fn set_up(&self, rules: Rules) -> Result<Position, Error> {
        let [a, b] = self.setup_stones(&rules);
        if self.has_loose_setup() {
            Position::setup(rules, &a, &b, self.turn)
        } else {
            inarow_game::setup::from_diagram(rules, &a, &b)
        }
    }

    #[inline]
    pub(crate) fn has_setup(&self) -> bool {
        !self.board.is_empty() || self.has_loose_setup()
    }

    #[inline]
    fn has_loose_setup(&self) -> bool {
        self.turn.is_some() || !self.setup[0].is_empty() || !self.setup[1].is_empty()
    }

    pub(crate) fn check_on_board(&self) -> Result<(), Error> {
        let outside = |(played, mv): (usize, &Move)| {
            let cell = mv.cell().filter(|&cell| !self.rules.contains(cell))?;
            Some(self.rules.off_board(cell).at_move(played))
        };
        self.moves.iter().enumerate().find_map(outside).map_or(Ok(()), Err)
    }

    /// Empties the record for the next one, keeping its buffers.
    #[inline(always)]
    pub(crate) fn reset(&mut self, rules: Rules) {
        self.rules = rules;
        self.id.clear();
        self.tags.clear();
        self.extras.clear();
        self.assumed = false;
        self.board.clear();
        self.setup.iter_mut().for_each(Vec::clear);
        self.moves.clear();
        (self.turn, self.recorded, self.result_letter, self.error) = (None, None, None, None);
        if !self.unused.is_empty() {
            self.unused.clear();
        }
    }

    /// Sees to it that the user hears of a part of the record that was not used.
    pub(crate) fn pass_over(&mut self, why: Why, text: impl AsRef<[u8]>) {
        if why == Why::Key {
            self.extras.note(Extra::Fields);
        }
        if self.unused.len() < MOST_UNUSED {
            self.unused.push(Unused::new(why, text.as_ref().trim_ascii()));
        }
    }

    pub(crate) fn set_id(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        let mut json = std::mem::take(&mut self.id).into_bytes();
        json.clear();
        write(&mut json);
        self.id = String::from_utf8(json).unwrap_or_default();
    }

    /// Takes the id from a format without types, as a number if it looks like one.
    pub(crate) fn set_written_id(&mut self, id: &[u8]) {
        if is_number(id) {
            self.set_id(|out| Value(id).write_strictly(out));
        } else if !id.is_empty() {
            self.set_id(|out| format::append(out, &decode::text(id, encoding_rs::UTF_8)));
        }
    }

    /// Makes `error` the fault, in place of any other, of a record that has no tree to offer either.
    pub(crate) fn refuse(&mut self, error: Error) {
        self.error = Some(error);
        self.extras.clear();
    }

    /// Keeps the first fault.
    #[inline]
    pub(crate) fn note(&mut self, read: Result<(), Error>) {
        if let Err(error) = read {
            self.error.get_or_insert(error);
        }
    }

    /// Says that `error` is about the move after the last one read.
    #[cold]
    pub(crate) fn at_next_move(&self, error: Error) -> Error {
        error.at_move(self.moves.len())
    }
}

/// What the crates of this workspace need beyond the public API.
#[easy_ext::ext(RecordExt)]
pub impl Record {
    /// The board of a sound record that is a diagram and no more.
    #[inline]
    fn bare_diagram(&self) -> Option<&[u8]> {
        let bare =
            self.error.is_none() && self.moves.is_empty() && self.setup.iter().all(Vec::is_empty);
        (bare && !self.board.is_empty()).then_some(&self.board)
    }
}

impl From<&Game> for Record {
    fn from(game: &Game) -> Record {
        let Play { a, b, turn, left, moves } = Play::of(game);
        Record {
            rules: game.position().rules(),
            setup: [a.into(), b.into()],
            turn: turn.zip(left),
            moves: moves.into(),
            ..Record::default()
        }
    }
}
