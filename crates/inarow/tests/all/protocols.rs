//! The engine under opening protocols. No case depends on its taste.

use inarow::{Action, Engine, Game, Limits, Protocol, ProtocolGame, Rules, decide};

fn limits() -> Limits {
    let mut limits = Limits::default();
    (limits.nodes, limits.memory_mib) = (Some(2000), 16);
    limits
}

fn resumed(protocol: &str, moves: &str, choices: &str) -> ProtocolGame {
    let protocol: Protocol = protocol.parse().unwrap();
    let mut game = Game::new(protocol.rules());
    moves.split_whitespace().for_each(|it| game.play(protocol.rules().cell(it).unwrap()).unwrap());
    ProtocolGame::resume(game, protocol, choices).unwrap()
}

fn decided(game: &ProtocolGame) -> Vec<Action> {
    decide(&mut Engine::new(Engine::FULL_STRENGTH, 0), game, &limits(), 0).unwrap()
}

/// With `is_mixed`, every other action is random, so that the engine also meets what it would not choose.
fn play_opening(rules: Rules, protocol: Protocol, is_mixed: bool) {
    let (mut game, mut random) =
        (ProtocolGame::new(rules, protocol).unwrap(), fastrand::Rng::with_seed(3));
    while game.is_in_opening() {
        let (seat, legal) = (game.seat(), game.legal_actions());
        let is_random = is_mixed && random.bool();
        let actions =
            if is_random { vec![legal[random.usize(..legal.len())]] } else { decided(&game) };
        assert!(!actions.is_empty(), "{game:?}");
        for action in actions {
            assert_eq!(game.seat(), seat);
            game.act(action).unwrap();
        }
    }
}

#[test]
fn the_engine_plays_each_protocol() {
    for name in ["pro", "long-pro", "swap", "swap2", "rif", "yamaguchi", "soosyrv8", "taraguchi10"]
    {
        let protocol: Protocol = name.parse().unwrap();
        play_opening(protocol.rules(), protocol, false);
        play_opening("caro:9x10".parse().unwrap(), protocol, true);
    }
    for spec in ["tictactoe", "connect4", "2,2,2"] {
        play_opening(spec.parse().unwrap(), Protocol::Swap2, false);
    }
}

#[test]
fn it_takes_the_colour_that_is_plainly_better() {
    for (protocol, moves, choices, expected) in [
        ("swap", "h8 a1 i9", "", Action::Swap),
        ("swap2", "a1 h8 o15", "", Action::Keep),
        ("swap2", "h8 a1 i9 a15 i8", "add", Action::Keep),
        ("swap2", "a1 h8 o15 i9 a15", "add", Action::Swap),
        ("soosyrv8", "h8 h9 i9 a1", "keep 1", Action::Keep),
    ] {
        assert_eq!(decided(&resumed(protocol, moves, choices)), [expected], "{moves}");
    }
}

#[test]
fn it_selects_the_offer_that_is_plainly_worse() {
    let game = resumed("rif", "h8 h9 i9 a1", "keep g7 o1");
    assert_eq!(decided(&game), [game.action("o1").unwrap()]);
}
