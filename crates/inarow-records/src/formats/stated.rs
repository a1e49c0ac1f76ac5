//! What the user and the file each say about a game, and which of them wins.

use crate::options::ReadOptions;
use crate::record::Record;
use inarow_game::prelude::*;
use inarow_game::rules::Variant;
use inarow_game::{Error, Hint, Rules};

/// The rule and the size that a PSQ, SGF or RIF record states, each of which may be missing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stated {
    pub rule: Option<Rules>,
    pub size: Option<(u64, u64)>,
    /// It states Gomocup's rule 8, Caro with overlines, which is not among ours.
    pub unsupported: bool,
}

impl Stated {
    /// The moves or the game number show Connect6. A rule stated by name comes first.
    pub fn connect6(&mut self) {
        self.rule.get_or_insert(Variant::Connect6.rules());
        self.size.get_or_insert((19, 19));
    }

    /// A game spec, or a rule number of the Gomocup protocol. Anything else, such as an opening
    /// protocol, states no rule.
    pub fn rule_named(&mut self, name: &str) {
        let numbered = name.trim().parse().ok().and_then(Rules::of_gomocup);
        self.unsupported = name.trim() == "8";
        self.rule = numbered.or_else(|| name.parse().ok()).or(self.rule);
    }

    /// A Gomocup league such as `standard1` or `freestyle15_1`.
    pub fn league(&mut self, league: &str) {
        let name = league.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        self.rule_named(if name == "fastgame" { "freestyle" } else { name });
    }

    /// Settles the record's rules. `usual_side` is the format's board when nothing tells.
    pub fn apply(
        self,
        record: &mut Record,
        options: &ReadOptions,
        usual_side: u64,
    ) -> Result<(), Error> {
        if let Some(rules) = options.force_game {
            record.rules = rules;
            return Ok(());
        }
        let rule = self.rule.or(options.game);
        (record.rules, record.assumed) =
            (rule.unwrap_or(Variant::Freestyle.rules()), rule.is_none());
        let sized = options
            .game
            .filter(|_| self.rule.is_none_or(|rule| rule.variant() != Variant::Custom))
            .or(rule);
        let given = sized.map(|rules| (rules.rows().into(), rules.cols().into()));
        let (rows, cols) = self.size.or(given).unwrap_or((usual_side, usual_side));
        record.rules = record.rules.resized(rows, cols)?;
        if self.unsupported {
            return Err(Error::limit("rule 8, Caro with overlines, is not supported")
                .with_hint(Hint::ForceGame));
        }
        Ok(())
    }
}
