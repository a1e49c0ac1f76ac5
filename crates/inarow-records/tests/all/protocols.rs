//! Opening protocols: what records may hold, and what a live game allows.

use crate::helpers::{only, written};
use inarow_game::{Cell, ErrorKind, Player, Rules};
use inarow_records::{Action, Decision, Format, Protocol, ProtocolGame, Record, Seat};

const PROTOCOLS: [&str; 8] =
    ["pro", "long-pro", "swap", "swap2", "rif", "yamaguchi", "soosyrv8", "taraguchi10"];

fn record(protocol: &str, moves: &str, choices: &str) -> Record {
    only(format!(r#"{{"protocol":"{protocol}","moves":"{moves}","choices":"{choices}"}}"#), "")
}

#[test]
fn legal_openings_tell_who_ends_with_which_colour() {
    use Player::{A, B};
    let ten = "a1 a2 a3 a4 a5 a6 a7 a8 a9 a10";
    for (protocol, moves, choices, opener) in [
        ("pro", "h8 a1 k8 h9", "", Some(A)),
        ("long-pro", "h8 h9 d12", "", Some(A)),
        ("swap", "a1 o15 b2 c3", "", None),
        ("swap", "a1 o15 b2 c3", "swap", Some(B)),
        ("swap2", "a1 o15 b2 c3", "keep", Some(A)),
        ("swap2", "a1 o15 b2 c3 d5 e7", "add swap", Some(B)),
        ("swap2", "a1 o15 b2 c3 d5 e7", "add", None),
        ("rif", "h8 i9 f6 a1 o15", "", None),
        ("rif", "h8 i9 f6 pass o15", "", None),
        ("rif", "h8 h9 h10 g8 i8", "swap, g7,i8", Some(B)),
        // Only symmetries of the whole board count.
        ("rif", "h8 h9 i9 i8 g7", "keep g7 j7", Some(A)),
        ("yamaguchi", "h8 h9 i9 o1 b12", &format!("11 swap {ten} b12"), Some(B)),
        ("yamaguchi", "h8 h9 i9 a1 a2", "a2", None),
        ("soosyrv8", "h8 h9 i9 g7 a2", "swap 3 swap a1 a2 a3", Some(A)),
        ("soosyrv8", "h8 h9 i9 g7 a2", "swap keep", Some(B)),
        ("soosyrv8", "h8 h9 i9 g7 a2", "? 2 swap a2 [0,0]", None),
        ("soosyrv8", "h8 h9 i9 g7", "keep 3 keep a1", Some(A)),
        ("taraguchi10", "h8 i9 j10 k11 l12 a1", "swap swap swap swap swap", Some(B)),
        ("taraguchi10", "h8 i9 j8 k11 a7", &format!("keep swap keep 10 {ten}"), Some(B)),
        ("taraguchi10", "h8 i9 j8 k11 a7", ten, None),
        ("taraguchi10", "h8 i9 j8 k11 a7", "", None),
    ] {
        let record = record(protocol, moves, choices);
        let found = (record.position().err(), record.opener());
        assert_eq!(found, (None, opener), "{protocol}: {moves}: {choices}");
    }
}

#[test]
fn a_breach_is_named_with_the_stones_before_it() {
    let nine = "a1 a2 a3 a4 a5 a6 a7 a8 a9";
    for (protocol, moves, choices, stones, cause) in [
        ("pro", "h9", "", 0, "move 1: Pro wants a stone in the centre, h8, not h9"),
        ("pro", "h8 a1 j10", "", 2, "outside the central 5×5"),
        ("pro", "h8 a1 a2", "swap", 3, "no place for swap: the opening is over"),
        ("long-pro", "h8 a1 k8", "", 2, "outside the central 7×7"),
        ("swap", "a1 pass", "", 1, "not a pass"),
        ("swap", "a1 a2 a3 a4", "add", 3, "no place for add"),
        ("swap2", "a1 a2", "swap", 2, "no place for swap here: place move 3"),
        ("swap2", "a1 a2 a3 a4 a5", "swap swap", 3, "the opening is over"),
        ("rif", "h8 h10", "", 1, "within the central 3×3"),
        ("rif", "h8 h9 k8", "", 2, "within the central 5×5"),
        ("rif", "h8 h9 pass", "", 2, "not a pass"),
        ("rif", "h8 h9 h10 h7 g8", "g8 i8", 4, "i8 mirrors g8"),
        ("rif", "h8 i9 j10 g7 h9", "h9 i8", 4, "i8 mirrors h9"),
        ("rif", "h8 h9 h10 g8 a1", "a1 a1", 4, "a1 comes twice"),
        ("rif", "h8 h9 h10 g8 a1", "a1 g8", 4, "g8 is taken"),
        ("rif", "h8 h9 h10 g8 a1", "a1 [0,15]", 4, "[0,15] is off it"),
        ("rif", "h8 h9 h10 g8 a1", "a1", 4, "2 offers, and the game has 1"),
        ("rif", "h8 h9 h10 g8 a1", "a1 a2 a3", 5, "no place for a3"),
        ("rif", "h8 h9 h10 g8 a3", "a1 a2", 4, "one of the offers a1 a2, not a3"),
        ("yamaguchi", "h9", "", 0, "in the centre"),
        ("yamaguchi", "h8 h9 h10", "0", 3, "from 1 to 110 offers, not 0"),
        ("yamaguchi", "h8 h9 h10 g8 a1", "3 keep a1 a2", 4, "3 offers, and the game has 2"),
        ("soosyrv8", "h8 a1", "", 1, "within the central 3×3"),
        ("soosyrv8", "h8 h9 h10 g8", "keep 9", 4, "from 1 to 8 offers, not 9"),
        ("soosyrv8", "h8 h9 h10 g8 a1", nine, 4, "at most 8 offers"),
        ("taraguchi10", "h8 h9 h10 l8", "", 3, "within the central 7×7"),
        ("taraguchi10", "h8 h9 h10 k8 m8", "keep keep keep swap", 4, "within the central 9×9"),
        ("taraguchi10", "h8 h9 h10 k8", "keep keep keep 9", 4, "10 offers, not 9"),
        ("taraguchi10", "h8 h9 h10 k8 a1", nine, 4, "10 offers, and the game has 9"),
    ] {
        let refusal = record(protocol, moves, choices).judge().unwrap_err();
        let found = (refusal.error.kind(), refusal.stones);
        assert!(refusal.error.to_string().contains(cause), "{cause}: {}", refusal.error);
        assert_eq!(found, (ErrorKind::Opening, Some(stones)), "{cause}");
    }
}

#[test]
fn only_the_options_or_the_record_ask_for_a_check() {
    for (text, options, fault) in [
        ("a1 a2", "game=renju", None),
        ("a1 a2", "protocol=pro", Some("opening")),
        ("[[0,0],[1,1]]\n", "protocol=pro", Some("opening")),
        ("h8 h8", "protocol=pro", Some("occupied")),
        ("(;RU[Soosyrv-8];B[aa])", "", None),
        ("(;RU[Soosyrv-8];B[aa])", "protocol=soosyrv8", Some("opening")),
        (r#"{"protocol":"Swap 2","moves":"a1"}"#, "protocol=pro", None),
        (r#"{"protocol":null,"game":"renju","moves":"a1"}"#, "", None),
        (r#"{"protocol":"pro","game":"freestyle:20","moves":"k10"}"#, "", None),
        (r#"{"protocol":"pro","a":"a1 a2","b":"b1"}"#, "", None),
        (r#"{"protocol":"rif","moves":"h8 h9 i9 a1","choices":["swap",[0, 1],"a2"]}"#, "", None),
        ("protocol,moves\npro,a1 a2\n", "", Some("opening")),
        (
            r#"{"protocol":"swap","moves":"a1 a2 a3","choices":"keep","opener":"white"}"#,
            "",
            Some("opening"),
        ),
        (r#"{"protocol":"swap3","moves":"h8"}"#, "", Some("syntax")),
        (r#"{"protocol":"swap","moves":"a1","choices":"sawp"}"#, "", Some("syntax")),
        ("a1", "protocol=pro game=tictactoe", Some("limit")),
        ("a1", "protocol=swap2 game=connect6", Some("limit")),
    ] {
        let found = only(text, options).position().err().map(|error| error.kind().as_str());
        assert_eq!(found, fault, "{text} {options}");
    }
}

fn new_game(protocol: &str) -> ProtocolGame {
    let protocol: Protocol = protocol.parse().unwrap();
    ProtocolGame::new(protocol.rules(), protocol).unwrap()
}

#[test]
fn there_are_184_standard_openings() {
    fn count(game: &ProtocolGame) -> usize {
        let after = |action| {
            let mut next = game.clone();
            next.act(action).unwrap();
            if next.decision() == Some(Decision::Move) { count(&next) } else { 1 }
        };
        game.legal_actions().into_iter().map(after).sum()
    }
    assert_eq!(["rif", "yamaguchi", "soosyrv8"].map(|it| count(&new_game(it))), [184; 3]);
}

/// Each word is an action, and its digit the seat that takes it.
#[test]
fn each_decision_falls_to_the_right_person() {
    for (protocol, actions, seats, black) in [
        ("pro", "h8 a1 a2 a3", "1212", Seat::First),
        ("swap", "a1 a2 a3 black a4 a5", "111212", Seat::Second),
        ("swap2", "a1 a2 a3 white a4 a5", "111221", Seat::First),
        ("swap2", "a1 a2 a3 add a4 a5 white a6 a7", "111222112", Seat::Second),
        ("rif", "h8 h9 i9 swap a1 b1 c1 c1 d1", "111212211", Seat::Second),
        ("yamaguchi", "h8 h9 i9 1 keep a1 b1 b1 c1", "111122122", Seat::First),
        ("soosyrv8", "h8 h9 i9 swap a1 1 swap b1 b1 c1", "1112112122", Seat::First),
        ("taraguchi10", "h8 swap h9 keep i9 swap j9 swap k9 keep a1", "12122121211", Seat::Second),
    ] {
        let (mut game, mut done) = (new_game(protocol), Vec::new());
        for (word, digit) in actions.split(' ').zip(seats.bytes()) {
            let (seat, action) = (game.seat().unwrap(), game.action(word).unwrap());
            assert_eq!(seat as u8 + b'1', digit, "{protocol}: {word}");
            done.push((seat, action));
            game.act(action).unwrap();
        }
        assert_eq!((game.holder(Player::A), game.actions()), (black, done), "{protocol}");
    }
}

#[test]
fn random_games_survive_each_format_and_undo() {
    let mut random = fastrand::Rng::with_seed(1);
    for protocol in PROTOCOLS.repeat(4) {
        let rules: Rules = "renju:9".parse().unwrap();
        let mut games = vec![ProtocolGame::new(rules, protocol.parse().unwrap()).unwrap()];
        while let mut game = games.last().unwrap().clone()
            && game.game().moves().len() < 7
        {
            let legal = game.legal_actions();
            let cell = Cell::new(random.u32(..9), random.u32(..9));
            for action in [Action::Swap, Action::Add, Action::Move(cell.into())] {
                let mut tried = game.clone();
                assert_eq!(tried.act(action).is_ok(), legal.contains(&action), "{action:?}");
                assert!(legal.contains(&action) || tried == game);
            }
            game.act(legal[random.usize(..legal.len())]).unwrap();

            for format in [Format::Json, Format::Sgf, Format::Psq] {
                let read = only(written(&Record::from(&game), format), "");
                assert_eq!(read.protocol_game().as_ref(), Ok(&game), "{format:?}");
                assert_eq!(read.opener(), Some(game.colour(Seat::First)));
                assert_eq!(read.left_out(format), [""; 0]);
            }
            games.push(game);
        }
        let mut game = games.pop().unwrap();
        while game.undo().is_some() {
            assert_eq!(Some(&game), games.pop().as_ref());
        }
        assert!(games.is_empty());
    }
}

#[test]
fn a_game_goes_on_from_moves_alone_and_invents_no_choice() {
    let mut game = record("taraguchi10", "h8 h9", "").protocol_game().unwrap();
    game.act(Action::Swap).unwrap();
    assert_eq!(game.choices(), "? swap");
    let saved = Record::from(&game);
    assert_eq!((saved.opener(), saved.protocol_game()), (None, Ok(game)));
}

#[test]
fn an_edited_opening_keeps_only_the_tags_that_still_fit() {
    let edited = |choices: &str, moves: &str| {
        let mut record = record("rif", "h8 h9 i9 g7 i8", choices);
        let mut tree = record.tree().unwrap();
        let mut node = tree.root();
        for name in moves.split(' ') {
            node = tree.play(node, record.rules().cell(name).unwrap()).unwrap();
        }
        tree.promote(node);
        record.set_tree(tree);
        let saved = only(written(&record, Format::Sgf), "");
        assert_eq!(saved.tags(), record.tags());
        (saved.judge().is_ok(), saved.protocol(), saved.tag("choices"))
    };
    let (rif, choices) = (Some(Protocol::Rif), "swap i8 j10");
    assert_eq!(edited(choices, "h8 h9 i9 g7 j10"), (true, rif, Some(choices.into())));
    assert_eq!(edited(choices, "h8 h9 i9 g7 a1"), (true, rif, None));
    assert_eq!(edited(choices, "h8 a1"), (true, None, None));
    // A breach that was there before is not hidden.
    assert_eq!(edited("a1 a2", "h8 h9 i9 g7 i8 b2"), (false, rif, Some("a1 a2".into())));
}
