//! The network as the trainer sees it. Its odds learn a blend of the later scores of a game, and its
//! policy the move that the search chose.

use super::games::Game;
use super::layers::{Layers, Outputs};
use super::recipe::Recipe;
use super::selfplay::play;
use super::targets::targets;
use crate::ease::{EASE_UNIT, ease};
use crate::nnue::board::Board;
use crate::nnue::fours::Fours;
use crate::nnue::head::{self, MOST_ERROR, ROLES};
use crate::nnue::integers::{BLOCKS, Row, WIDTH};
use crate::nnue::moves::{self, Moves};
use crate::nnue::network::{self, FORMAT, Kind, Network, row};
use crate::nnue::shapes::SHAPES;
use crate::nnue::threat_counts::Urgency;
use crate::score::{DECIDED, Score};
use fastrand::Rng;
use inarow_base::platform::write_whole;
use inarow_base::threads;
use inarow_game::geometry::{Points, point, points_in};
use inarow_game::{Position, Rules};
use inarow_network::{Format, Losses, Model, Plan, Report, Tape, Var, random_rows, train};
use std::collections::HashMap;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// A round searches half as many positions as all before it, but at least so many.
const LEAST_POSITIONS: usize = 12_000;
/// Given first weights count as if they had learnt from so many positions.
const HEAD_START: usize = 1_200_000;
/// A round's games are played in this many parts, which threads can share.
const PARTS: usize = 4;
/// A round draws so many times the positions that it adds.
const DRAWS_PER_POSITION: usize = 10;
const BATCH_SIZE: usize = 512;
/// A game that is drawn gives each of its positions with a chance of 1 / THINNING.
const THINNING: usize = 6;
/// The errors of the odds are far smaller than those of the policy, and matter more.
const ODDS_WEIGHT: f32 = 6.0;
/// A draw is known only from the end of the game, and so is noisy.
const DRAW_WEIGHT: f32 = 0.5;
/// The quick head's losses count for less, as the cells' vectors serve the other first.
const QUICK_WEIGHT: f32 = 0.3;
/// 1 / variance of two normal priors. The rows of spans and combinations lie around 0, so that a rare
/// one counts by its shapes. A role's rows for shapes lie around the mean of all roles.
const RARE_PRECISION: f32 = 50.0;
const ROLE_PRECISION: f32 = 200.0;
const RARE_ROWS: [Range<usize>; 2] =
    [row::OWN_SPAN..row::SHAPES_BY_ROLE, row::COMBINATION..row::WINDOW_BIAS_BY_MASK];

/// Keeps each round's games and weights in `directory`, and goes on from those that are there.
/// It starts from nothing, unless `000.weights` is there.
pub fn train_network(
    kind: Kind,
    rounds: usize,
    directory: &Path,
    threads: usize,
    report: Report,
) -> io::Result<()> {
    std::fs::create_dir_all(directory)?;
    let model = NetworkModel {
        kind,
        recipe: Recipe::of(kind),
        directory,
        threads,
        random: Rng::with_seed(0),
        head_start: if path(directory, 0, "weights").exists() { HEAD_START } else { 0 },
        sizes: Vec::new(),
        boards: HashMap::new(),
        prior_share: 0.0,
    };
    let mut round = rounds_done(directory);
    train(model, rounds, &mut |line, weights| {
        round += 1;
        write_whole(&path(directory, round, "weights"), weights)?;
        report(line, weights)
    })
}

fn path(directory: &Path, round: usize, extension: &str) -> PathBuf {
    directory.join(format!("{round:03}.{extension}"))
}

fn rounds_done(directory: &Path) -> usize {
    (1..).take_while(|&round| path(directory, round, "weights").exists()).count()
}

struct NetworkModel<'a> {
    kind: Kind,
    recipe: &'static Recipe,
    directory: &'a Path,
    threads: usize,
    random: Rng,
    head_start: usize,
    /// The positions of each round so far.
    sizes: Vec<usize>,
    /// An empty board for each game.
    boards: HashMap<Rules, Board>,
    /// The part of the prior that falls to one batch.
    prior_share: f32,
}

impl NetworkModel<'_> {
    /// The text of a round's games. Their seeds depend only on its number.
    fn play_round(&self, network: &Network, round: usize) -> io::Result<String> {
        // Early rounds are short and shallow, since their games are soon outdated.
        let so_far = self.head_start + self.sizes.iter().sum::<usize>();
        let positions = (so_far / 2).clamp(LEAST_POSITIONS, self.recipe.most_positions);
        let nodes = (100 + so_far as u64 / 1500).min(self.recipe.most_nodes);

        let play_part = |part: usize| {
            let mut random = Rng::with_seed((round << 16 | part) as u64);
            let mut text = String::new();
            let mut searched = 0;
            while searched < positions / PARTS {
                let game = play(network, nodes, &mut random);
                searched += game.positions();
                text += &format!("{game}\n");
            }
            text
        };
        let mut text = String::new();
        threads::in_order(self.threads, 0..PARTS, play_part, |part| {
            text += &part;
            io::Result::Ok(())
        })?;
        Ok(text)
    }
}

impl Model<BLOCKS> for NetworkModel<'_> {
    type Example = Game;
    const FORMAT: Format<BLOCKS> = FORMAT;

    fn first_weights(random: &mut Rng) -> Vec<Row> {
        let mut weights = random_rows(row::COUNT, 0.1, random);
        RARE_ROWS.into_iter().for_each(|rows| weights[rows].fill(Row::ZERO));
        // All roles start alike, so that a lane comes to mean the same in each.
        for at in row::SHAPES_BY_ROLE + SHAPES * SHAPES..row::COMBINATION {
            weights[at] = weights[at - SHAPES * SHAPES];
        }
        weights
    }

    fn matrices() -> Vec<Var> {
        let of_windows = row::WINDOW..row::HEAD.bias(0, 0);
        let [of_head, of_quick_head] = [row::HEAD, row::QUICK_HEAD].map(|it| it.matrices..it.odds);
        let all = [of_windows, of_head, of_quick_head, row::QUERY..row::COUNT];
        all.into_iter().flat_map(|rows| rows.step_by(WIDTH)).collect()
    }

    fn resume(&self) -> io::Result<Option<(usize, Vec<Row>)>> {
        let done = rounds_done(self.directory);
        let path = path(self.directory, done, "weights");
        let file = path.exists().then(|| std::fs::read(path));
        Ok(file.transpose()?.map(|file| (done, network::read(&file))))
    }

    fn gather(&mut self, round: usize, weights: &[Row]) -> io::Result<Vec<Game>> {
        let path = path(self.directory, round, "games");
        if !path.exists() {
            let network = Network::new(self.kind, weights.to_vec());
            write_whole(&path, self.play_round(&network, round)?.as_bytes())?;
        }
        let games: Option<Vec<Game>> =
            std::fs::read_to_string(&path)?.lines().map(Game::parse).collect();
        let games = games.unwrap_or_default();
        self.sizes.push(games.iter().map(Game::positions).sum());
        if self.sizes[round - 1] == 0 {
            return Err(io::Error::other(format!("{} is damaged", path.display())));
        }
        Ok(games)
    }

    fn plan(&mut self, round: usize, _: usize) -> Plan {
        // The fewest of the latest rounds that hold nine tenths of all positions.
        let all: usize = self.sizes.iter().sum();
        let (mut window, mut kept) = (0, 0);
        while window < round && 10 * kept < 9 * (self.head_start + all) {
            window += 1;
            kept += self.sizes[round - window];
        }
        self.prior_share = BATCH_SIZE as f32 / kept.max(self.head_start) as f32;
        let waits = self.head_start > 0 && all < self.recipe.least_to_fit;
        let draws = if waits { 0 } else { DRAWS_PER_POSITION * self.sizes[round - 1] };
        let batches = draws.div_ceil(BATCH_SIZE);
        Plan { window, batches, batch_size: BATCH_SIZE, rates: [self.recipe.rate, 0.0] }
    }

    fn learn(&mut self, game: &Game, tape: &mut Tape<BLOCKS>, losses: &mut Losses) {
        let board =
            self.boards.entry(game.rules).or_insert_with(|| Board::new(&Position::new(game.rules)));
        let mut empty: Points = game.rules.cells().map(|cell| usize::from(point(cell))).collect();
        let mut moves = Moves::new();
        let is_ease = self.kind == Kind::Ease;
        let mut fours = Fours::default();

        for (turn, target) in game.turns.iter().zip(targets(game, board, self.kind)) {
            // The search evaluates no position with a win at hand.
            let is_evaluated = matches!(moves::urgency(board), Urgency::Free | Urgency::MustAnswer);
            if let Some(verdict) = turn.verdict
                && is_evaluated
                && self.random.usize(..THINNING) == 0
            {
                let layers = Layers::new(tape, board, points_in(empty));
                if fours.win(board).is_none() {
                    let score = verdict.score.into();
                    let mut learn =
                        |head, weight| learn_value(tape, head, target, score, weight, is_ease);
                    losses.add("odds", learn(layers.full, 1.0));
                    losses.add("quick", learn(layers.quick, QUICK_WEIGHT));
                }
                if !is_ease {
                    let drawn = f32::from(game.is_drawn());
                    losses.add("draw", tape.sigmoid_loss(layers.full.draw, drawn, DRAW_WEIGHT));
                }

                moves.clear();
                moves::generate(board, &mut moves);
                let choice = |&(point, _): &_| {
                    Some((layers.policy(tape, point)?, f32::from(point == verdict.best)))
                };
                let choices: Vec<_> = moves.iter().filter_map(choice).collect();
                // Where all moves lose, the search's choice says nothing.
                if i32::from(verdict.score) > -DECIDED && choices.iter().any(|it| it.1 > 0.0) {
                    losses.add("policy", tape.softmax_loss(&choices));
                }
                tape.backward();
            }
            board.play(turn.played);
            empty = empty.without(turn.played.into());
        }
        game.turns.iter().for_each(|_| board.undo());
    }

    fn add_prior(&self, weights: &[Row], gradient: &mut [Row]) {
        let mut pull = |at: usize, centre: &Row, precision: f32| {
            for (lane, slope) in gradient[at].iter_mut().enumerate() {
                *slope += self.prior_share * precision * (weights[at][lane] - centre[lane]);
            }
        };
        RARE_ROWS.into_iter().flatten().for_each(|at| pull(at, &Row::ZERO, RARE_PRECISION));

        for shapes in 0..SHAPES * SHAPES {
            let rows = (0..ROLES).map(|role| row::SHAPES_BY_ROLE + role * SHAPES * SHAPES + shapes);
            let mut mean = Row::ZERO;
            for (lane, mean) in mean.iter_mut().enumerate() {
                *mean = rows.clone().map(|at| weights[at][lane]).sum::<f32>() / ROLES as f32;
            }
            rows.for_each(|at| pull(at, &mean, ROLE_PRECISION));
        }
    }
}

/// Adds the losses of a head, and returns that of its odds. Those learn `target`, and its error learns
/// how far they lie from the search's `score`.
fn learn_value(
    tape: &mut Tape<BLOCKS>,
    head: Outputs,
    target: f32,
    score: Score,
    weight: f32,
    is_ease: bool,
) -> f32 {
    /// Beyond this a game is as good as over, and no difference matters.
    const SURE: f32 = 1200.0;
    let [before, after] = [head::score(head.odds.value, is_ease), score].map(|score| {
        if is_ease { ease(score) * EASE_UNIT } else { (score as f32).clamp(-SURE, SURE) }
    });
    tape.sigmoid_loss(head.error, ((after - before).abs() / MOST_ERROR).min(1.0), weight);
    tape.sigmoid_loss(head.odds, target, weight * ODDS_WEIGHT)
}
