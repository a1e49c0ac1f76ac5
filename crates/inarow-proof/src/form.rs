//! The form of each kind of step: how its tokens are grouped.

use crate::format::{Kind, Step, Token};
use inarow_game::Cell;

/// A cell that a step lists, and the step that deals with it.
#[derive(Clone, Copy)]
pub(crate) struct Branch {
    pub cell: Cell,
    pub step: Step,
}

/// The groups `(C N)` at the start of `tokens`.
pub(crate) fn branches(tokens: &[Token]) -> impl Iterator<Item = Branch> {
    let branch =
        |[cell, step]: &[Token; 2]| Some(Branch { cell: cell.cell()?, step: step.step()? });
    tokens.as_chunks().0.iter().map_while(branch)
}

/// The groups `(C C)` at the start of `tokens`.
pub(crate) fn pairs(tokens: &[Token]) -> impl Iterator<Item = (Cell, Cell)> {
    tokens.as_chunks().0.iter().map_while(|[one, other]: &[Token; 2]| one.cell().zip(other.cell()))
}

/// The step that follows groups of two, if one does.
pub(crate) fn odd_step(tokens: &[Token]) -> Option<Step> {
    tokens.as_chunks::<2>().1.first()?.step()
}

/// The groups `(X Y N)` at the start of `tokens`.
pub(crate) fn exchanges(tokens: &[Token]) -> impl Iterator<Item = (Cell, Branch)> {
    let exchange = |[attack, answer, step]: &[Token; 3]| {
        Some((attack.cell()?, Branch { cell: answer.cell()?, step: step.step()? }))
    };
    tokens.as_chunks().0.iter().map_while(exchange)
}

/// The cells after the [`exchanges`].
pub(crate) fn stand_ins(tokens: &[Token]) -> impl Iterator<Item = Cell> {
    tokens[3 * exchanges(tokens).count()..].iter().map_while(|token| token.cell())
}

/// The steps at the start of `tokens`.
pub(crate) fn leading_steps(tokens: &[Token]) -> impl Iterator<Item = Step> {
    tokens.iter().map_while(|token| token.step())
}

/// The tokens of a `cover`: those of its pairs, and those of each hinge.
pub(crate) fn pairs_and_hinges(tokens: &[Token]) -> (&[Token], impl Iterator<Item = &[Token]>) {
    let mut parts = tokens.split(|&token| token == Token::Step(Step::END));
    (parts.next().unwrap_or_default(), parts)
}

/// The steps D: the default of an `each`, and the threats of a `threats`.
pub(crate) fn defaults_and_threats(kind: Kind, tokens: &[Token]) -> impl Iterator<Item = Step> {
    let default = odd_step(tokens).filter(|_| kind == Kind::Each);
    leading_steps(tokens).filter(move |_| kind == Kind::Threats).chain(default)
}

/// Says what is wrong, unless `tokens` have the form that `kind` needs.
pub(crate) fn check(kind: Kind, tokens: &[Token]) -> Result<(), String> {
    let are_branches = |tokens: &[Token]| 2 * branches(tokens).count() == tokens.len();
    let are_cells = |tokens: &[Token]| tokens.iter().all(|token| token.cell().is_some());
    let before_odd_step = &tokens[..tokens.len() - usize::from(odd_step(tokens).is_some())];

    let (fits, form) = match kind {
        Kind::Play => (tokens.len() == 2 && are_branches(tokens), "play C N"),
        Kind::Each => (are_branches(before_odd_step), "each (C N)... [D]"),
        Kind::Four => {
            (matches!(tokens, [Token::Cell(_), rest @ ..] if are_branches(rest)), "four T (C N)...")
        }
        Kind::Block => (are_branches(tokens), "block (C N)..."),
        Kind::Steal => (tokens.is_empty(), "steal"),
        Kind::Breaker => {
            (matches!(tokens, [Token::Step(_)] | [Token::Cell(_), Token::Step(_)]), "breaker [C] N")
        }
        Kind::Pairs => (2 * pairs(tokens).count() == before_odd_step.len(), "pairs (C C)... [N]"),
        Kind::Split => (are_branches(tokens), "split (C N)..."),
        Kind::Zones => {
            let grouped = 3 * exchanges(tokens).count() + stand_ins(tokens).count();
            (grouped == tokens.len(), "zones (X Y N)... S...")
        }
        Kind::Threats => {
            (are_branches(&tokens[leading_steps(tokens).count()..]), "threats D... (C N)...")
        }
        Kind::Follow => (are_cells(tokens), "follow C..."),
        Kind::Cover => {
            let (pairs, mut hinges) = pairs_and_hinges(tokens);
            let fits = are_cells(pairs)
                && pairs.len() % 2 == 0
                && hinges.all(|hinge| are_cells(hinge) && hinge.len() % 4 == 2);
            (fits, "cover (C C)... (0 H J (C C C C)...)...")
        }
        Kind::Bundles => (are_cells(tokens), "bundles C..."),
        Kind::Safe => (2 * pairs(tokens).count() == tokens.len(), "safe (C C)..."),
        Kind::Part => (tokens.is_empty(), "part NAME"),
    };

    match kind {
        _ if !fits => Err(format!("expected `{form}`")),
        Kind::Pairs if tokens.len() == 1 => Err("`pairs` needs a pair before its step".into()),
        Kind::Split if tokens.len() < 4 => Err("a split needs two parts".into()),
        Kind::Threats if leading_steps(tokens).any(|step| step == Step::END) => {
            Err("a threat must not be step 0".into())
        }
        _ => Ok(()),
    }
}
