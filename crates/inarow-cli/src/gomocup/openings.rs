//! The engine's side of Swap2 and Soosyrv-8, in the words of Gomocup and of Yixin-Board.
//!
//! Each command carries the stones so far, but not the choices. So the game is rebuilt with choices
//! that lead to the same decision, and the engine is whoever has to make it.

use super::reports::points;
use anyhow::{bail, ensure};
use inarow::{Action, Cell, Engine, Game, Limits, Protocol, ProtocolGame, Rules, decide};

pub struct Opener<'a> {
    pub engine: &'a mut Engine,
    pub rules: Rules,
    pub limits: Limits,
}

/// The stones on the board after an answer, and its text.
pub type Answer = (Vec<Cell>, String);

impl Opener<'_> {
    /// The answer to `SWAP2BOARD`.
    pub fn swap2_board(&mut self, stones: &[Cell]) -> anyhow::Result<Answer> {
        let choices = match stones.len() {
            0 | 3 => "",
            5 => "add",
            _ => bail!("SWAP2BOARD takes 0, 3 or 5 stones"),
        };
        if !stones.is_empty() {
            // White's move belongs to the same turn.
            self.limits.time = self.limits.time.map(|time| time / 2);
        }
        let game = self.game(Protocol::Swap2, stones, choices)?;
        let actions = self.decide(&game)?;
        let added = match (stones.len(), &actions[..]) {
            (3, [Action::Swap]) | (5, [Action::Keep]) => return Ok((stones.into(), "SWAP".into())),
            (0, _) => cells(&actions),
            _ => cells(&self.decide(&game.game().clone().into())?),
        };
        Ok(([stones, &added].concat(), points(&added)))
    }

    /// The answer to `yxswap2stepN`.
    pub fn swap2(&mut self, step: u8, stones: &[Cell]) -> anyhow::Result<Answer> {
        let (due, choices) = [(0, ""), (3, ""), (5, "add")][usize::from(step) - 1];
        ensure!(stones.len() == due, "step {step} of Swap2 needs {due} stones");
        let actions = self.decide(&self.game(Protocol::Swap2, stones, choices)?)?;
        let lines = match (step, &actions[..]) {
            (1, _) => numbered(&actions),
            (2, [action]) => vec![format!("SWAP1 {}", yes_or_no(*action == Action::Swap))],
            // Here Yixin-Board takes a yes for Black, which the opener holds already.
            _ => vec![format!("SWAP2 {}", yes_or_no(actions == [Action::Keep]))],
        };
        Ok(([stones, &cells(&actions)].concat(), messages("SWAP2", &lines)))
    }

    /// The answer to `yxsoosorvstepN`, whose `count` is the number of offers. In step 6 the offers
    /// follow the four stones.
    pub fn soosyrv(&mut self, step: u8, count: &str, listed: &[Cell]) -> anyhow::Result<Answer> {
        let due = [0, 3, 3, 4, 4, 4][usize::from(step) - 1];
        let (stones, offers) = listed.split_at(due.min(listed.len()));
        let fits = stones.len() == due && offers.is_empty() == (step != 6);
        let and_offers = if step == 6 { ", and the offers" } else { "" };
        ensure!(fits, "step {step} of Soosyrv-8 needs {due} stones{and_offers}");
        let is_counted = !matches!(step, 4 | 5) || count.parse::<u32>().is_ok();
        ensure!(is_counted, "step {step} of Soosyrv-8 needs the number of offers");

        let choices = match step {
            1 | 2 => String::new(),
            3 => "keep".into(),
            4 => format!("keep {count}"),
            5 => format!("keep {count} keep"),
            _ => return self.select(stones, offers),
        };
        let mut game = self.game(Protocol::Soosyrv8, stones, &choices)?;
        if step == 3 {
            // Move 4 and the number are one turn.
            self.limits.time = self.limits.time.map(|time| time / 2);
        }
        let actions = self.decide(&game)?;
        let lines = match step {
            1 => numbered(&actions),
            2 | 4 => vec![format!("SWAP{} {}", step / 2, yes_or_no(actions == [Action::Swap]))],
            3 => {
                actions.iter().try_for_each(|&action| game.act(action))?;
                let count = self.decide(&game)?[0].name(&self.rules);
                vec![format!("MOVE4 {} {count}", spaced(cells(&actions)[0]))]
            }
            // After the first line, Yixin-Board takes the stones for offers.
            _ => {
                let offers = actions.iter().filter_map(|action| match action {
                    Action::Offer(cell) => Some(spaced(*cell)),
                    _ => None,
                });
                let all = ["REFRESH".into()].into_iter().chain(offers).chain(["DONE".into()]);
                all.map(|it: String| format!("MOVE5 {it}")).collect()
            }
        };
        Ok(([stones, &cells(&actions)].concat(), messages("SOOSORV", &lines)))
    }

    /// Yixin-Board lets a person offer mirror images, and waits for an answer all the same.
    fn select(&mut self, stones: &[Cell], offers: &[Cell]) -> anyhow::Result<Answer> {
        let mut game = self.game(Protocol::Soosyrv8, stones, "keep 8 keep")?;
        offers.iter().for_each(|&cell| _ = game.act(Action::Offer(cell)));
        ensure!(!game.offers().is_empty(), "no offer is an empty cell");
        let names: Vec<String> = game.offers().iter().map(|&it| self.rules.name(it)).collect();
        let choices = format!("keep {} keep {}", names.len(), names.join(" "));

        let fifth = cells(&self.decide(&self.game(Protocol::Soosyrv8, stones, &choices)?)?);
        let line = format!("MOVE5C {}", spaced(fifth[0]));
        Ok(([stones, &fifth].concat(), messages("SOOSORV", &[line])))
    }

    fn game(
        &self,
        protocol: Protocol,
        stones: &[Cell],
        choices: &str,
    ) -> anyhow::Result<ProtocolGame> {
        let mut game = Game::new(self.rules);
        stones.iter().try_for_each(|&stone| game.play(stone))?;
        Ok(ProtocolGame::resume(game, protocol, choices)?)
    }

    fn decide(&mut self, game: &ProtocolGame) -> anyhow::Result<Vec<Action>> {
        Ok(decide(self.engine, game, &self.limits, fastrand::u64(..))?)
    }
}

/// The stones among `actions`.
fn cells(actions: &[Action]) -> Vec<Cell> {
    let cell = |action: &Action| if let Action::Move(mv) = action { mv.cell() } else { None };
    actions.iter().filter_map(cell).collect()
}

fn numbered(actions: &[Action]) -> Vec<String> {
    (1..).zip(cells(actions)).map(|(ply, cell)| format!("MOVE{ply} {}", spaced(cell))).collect()
}

fn spaced(cell: Cell) -> String {
    points(&[cell]).replace(',', " ")
}

fn yes_or_no(is_yes: bool) -> &'static str {
    if is_yes { "YES" } else { "NO" }
}

fn messages(protocol: &str, lines: &[String]) -> String {
    lines.iter().map(|line| format!("MESSAGE {protocol} {line}")).collect::<Vec<_>>().join("\n")
}
