//! The calls that Python makes in tight loops, with no JSON in between.
//!
//! They take only what is plain and legal. Anything else goes the general way, which words the errors.

use arrayvec::ArrayVec;
use inarow::{Cell, Move, Outcome, Player, Position, Rules};
use inarow_game::prelude::*;
use numpy::ndarray::Dimension;
use numpy::{Element, PyArray, PyArray1, PyArray3, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyInt, PyList, PyString, PyTuple};
use pyo3::{ffi, intern};
use std::cell::RefCell;

/// The tuples of the cells of boards up to this side are made once, and shared.
const SHARED_SIDE: u32 = 32;
/// Lists and arrays of a whole board are refused beyond this.
const MOST_CELLS: u64 = 1 << 24;
const LONG_LIST: usize = 64;
const CLASSIC_CELLS: usize = 9;

/// A `list` or a `tuple`, whose items are read without taking references to them. In the stable ABI
/// each reference costs two calls, which would be most of the time of `judge`.
///
/// The items stay alive only while no Python code runs, so this type stays within this module, which
/// runs none while one lives. Other threads wait, as the module asks for the GIL.
struct Items<'a, 'py> {
    sequence: &'a Bound<'py, PyAny>,
    get: unsafe extern "C" fn(*mut ffi::PyObject, ffi::Py_ssize_t) -> *mut ffi::PyObject,
    len: usize,
}

impl<'a, 'py> Items<'a, 'py> {
    #[inline(always)]
    fn of(sequence: &'a Bound<'py, PyAny>) -> Option<Items<'a, 'py>> {
        let get = if sequence.is_exact_instance_of::<PyList>() {
            ffi::PyList_GetItem
        } else if sequence.is_exact_instance_of::<PyTuple>() {
            ffi::PyTuple_GetItem
        } else {
            return None;
        };
        // SAFETY: both types have a size.
        Some(Items { sequence, get, len: unsafe { ffi::Py_SIZE(sequence.as_ptr()) } as usize })
    }

    #[inline(always)]
    fn get(&self, index: usize) -> Option<Borrowed<'a, 'py, PyAny>> {
        // SAFETY: `get` suits the type, and the sequence keeps its item alive.
        (index < self.len).then(|| unsafe {
            let item = (self.get)(self.sequence.as_ptr(), index as ffi::Py_ssize_t);
            Borrowed::from_ptr(self.sequence.py(), item)
        })
    }
}

/// A tuple or a list of two `int`s.
#[inline(always)]
pub fn cell_of(pair: &Bound<PyAny>) -> Option<Cell> {
    cell_by(pair, |item| item.cast_exact::<PyInt>().ok()?.extract().ok())
}

#[inline(always)]
fn cell_by(pair: &Bound<PyAny>, index: impl Fn(&Bound<PyAny>) -> Option<u32>) -> Option<Cell> {
    let pair = Items::of(pair).filter(|pair| pair.len == 2)?;
    Some(Cell::new(index(&*pair.get(0)?)?, index(&*pair.get(1)?)?))
}

pub fn outcome_name(py: Python<'_>, outcome: Outcome) -> &Bound<'_, PyString> {
    match outcome {
        Outcome::Win(Player::A) => intern!(py, "A"),
        Outcome::Win(Player::B) => intern!(py, "B"),
        Outcome::Draw => intern!(py, "Draw"),
        Outcome::Pending => intern!(py, "Pending"),
    }
}

/// The rules of a spec that needs no warning. A loop asks for the same again and again.
pub fn plain_rules(spec: &str) -> Option<Rules> {
    thread_local!(static LAST: RefCell<Option<(String, Rules)>> = const { RefCell::new(None) });
    LAST.with_borrow_mut(|last| {
        if last.as_ref().is_none_or(|(known, _)| known != spec) {
            let rules = spec.parse().ok().filter(|rules: &Rules| rules.warning().is_none())?;
            *last = Some((spec.into(), rules));
        }
        last.as_ref().map(|&(_, rules)| rules)
    })
}

/// The result of cells that are a legal game.
#[inline]
pub fn judge(moves: &Bound<PyAny>, game: Option<&str>) -> Option<Outcome> {
    let Some(spec) = game else { return judge_classic(moves) };
    let (items, mut position) = (Items::of(moves)?, Position::new(plain_rules(spec)?));
    for index in 0..items.len {
        position.play(cell_of(&*items.get(index)?)?).ok()?;
    }
    Some(position.outcome())
}

#[inline]
fn judge_classic(cells: &Bound<PyAny>) -> Option<Outcome> {
    // Python has one object for each small number, so its address tells it.
    static NUMBERS: PyOnceLock<[Py<PyInt>; 3]> = PyOnceLock::new();
    let py = cells.py();
    let numbers = NUMBERS.get_or_init(py, || [0, 1, 2].map(|it| PyInt::new(py, it).unbind()));
    let number = |item: &Bound<PyAny>| {
        let [zero, one, two] = numbers.each_ref().map(|number| u32::from(item.is(number)));
        (zero + 2 * one + 3 * two).checked_sub(1)
    };

    let (items, mut moves) = (Items::of(cells)?, [Move::Pass; CLASSIC_CELLS]);
    let moves = moves.get_mut(..items.len)?;
    for (index, mv) in moves.iter_mut().enumerate() {
        *mv = cell_by(&*items.get(index)?, number)?.into();
    }
    Some(Position::of_classic_game(moves)?.outcome())
}

/// The answer for a list of rows that are all `X`, `O` and `.`.
pub fn finish(
    board: &Bound<PyAny>,
    game: &str,
    player: &str,
    stones: u64,
) -> Option<Option<Vec<String>>> {
    let rows: Vec<PyBackedStr> = board.cast_exact::<PyList>().ok()?.extract().ok()?;
    let rows: Vec<&str> = rows.iter().map(|row| &**row).collect();
    if !rows.iter().flat_map(|row| row.bytes()).all(|mark| b"XO.".contains(&mark)) {
        return None;
    }
    inarow::finish(plain_rules(game)?, &rows, player.parse().ok()?, stones).ok()
}

fn check_size(rules: Rules) -> PyResult<()> {
    if rules.area() > MOST_CELLS {
        let message = format!("this call takes boards of at most {MOST_CELLS} cells");
        return Err(PyValueError::new_err(message));
    }
    Ok(())
}

pub fn legal_moves<'py>(py: Python<'py>, position: &Position) -> PyResult<Bound<'py, PyList>> {
    let rules = position.rules();
    if rules.rows().max(rules.cols()) > SHARED_SIDE {
        check_size(rules)?;
        return PyList::new(py, Vec::from_iter(position.legal_moves().map(|it| (it.row, it.col))));
    }
    let mut places = ArrayVec::<u16, { (SHARED_SIDE * SHARED_SIDE) as usize }>::new();
    position.each_legal_move(|cell| places.push((cell.row * SHARED_SIDE + cell.col) as u16));
    if places.len() < LONG_LIST { list_of(py, &places) } else { long_list_of(py, &places) }
}

fn list_of<'py>(py: Python<'py>, places: &[u16]) -> PyResult<Bound<'py, PyList>> {
    static TUPLES: PyOnceLock<Vec<Py<PyTuple>>> = PyOnceLock::new();
    let tuples = TUPLES.get_or_try_init(py, || {
        let tuple = |at| PyTuple::new(py, [at / SHARED_SIDE, at % SHARED_SIDE]).map(Bound::unbind);
        (0..SHARED_SIDE * SHARED_SIDE).map(tuple).collect()
    })?;
    PyList::new(py, places.iter().map(|&place| &tuples[usize::from(place)]))
}

/// Python copies a list four times as fast as we can fill one, and as a game goes on, each list is
/// the last without one cell.
fn long_list_of<'py>(py: Python<'py>, places: &[u16]) -> PyResult<Bound<'py, PyList>> {
    thread_local!(static LAST: RefCell<(Vec<u16>, Option<Py<PyList>>)> = RefCell::default());
    // Taken out, as a new list may start the collector, and that any code.
    let (mut known, list) = LAST.take();
    let gone = known.iter().zip(places).take_while(|(old, new)| old == new).count();
    let list = match list {
        Some(list) if known.get(gone + 1..) == Some(&places[gone..]) => {
            list.bind(py).del_item(gone)?;
            list.into_bound(py)
        }
        _ => list_of(py, places)?,
    };
    let copy = list.get_slice(0, places.len());
    places.clone_into(&mut known);
    LAST.set((known, Some(list.unbind())));
    Ok(copy)
}

/// What a batch of this one game would show, as the fields of a `Step`.
pub fn observe<'py>(py: Python<'py>, position: &Position) -> PyResult<Bound<'py, PyTuple>> {
    static BOOLS: PyOnceLock<Py<PyTuple>> = PyOnceLock::new();
    static INT8S: PyOnceLock<Py<PyTuple>> = PyOnceLock::new();
    let bools = BOOLS.import(py, "inarow._step", "BOOLS")?;
    let int8s = INT8S.import(py, "inarow._step", "INT8S")?;

    let (rules, turn, done) =
        (position.rules(), position.current_turn(), position.turn().is_none());
    check_size(rules)?;
    let left = (int8s.get_borrowed_item(turn.left.into()))
        .map_err(|_| PyValueError::new_err("a step holds turns of at most 127 stones"))?;

    let shape = [rules.rows() as usize, rules.cols() as usize, 2];
    let observation = filled(PyArray3::<i8>::zeros(py, shape, false), |planes| {
        for (plane, player) in [turn.player, turn.player.other()].into_iter().enumerate() {
            position.each_stone(player, |cell| planes[2 * rules.index(cell) + plane] = 1);
        }
    })?;

    let actions = if rules.has_gravity() { rules.cols() as usize } else { rules.area() as usize };
    let action =
        |cell: Cell| if rules.has_gravity() { cell.col as usize } else { rules.index(cell) };
    let legal = filled(PyArray1::zeros(py, actions, false), |legal| {
        legal.fill(done);
        position.each_legal_move(|cell| legal[action(cell)] = true);
    })?;

    let reward: [f32; 2] = match position.outcome() {
        Outcome::Win(Player::A) => [1.0, -1.0],
        Outcome::Win(Player::B) => [-1.0, 1.0],
        Outcome::Draw | Outcome::Pending => [0.0; 2],
    };
    let reward = PyArray1::from_slice(py, &reward);
    let done = bools.get_borrowed_item(done.into())?;
    let turn = int8s.get_borrowed_item(turn.player.index())?;
    (observation, legal, reward, done, turn, left).into_pyobject(py)
}

/// Writes into an array that was just made. To borrow it by NumPy's rules would double its cost.
fn filled<T: Element, D: Dimension>(
    new: Bound<'_, PyArray<T, D>>,
    write: impl FnOnce(&mut [T]),
) -> PyResult<Bound<'_, PyArray<T, D>>> {
    // SAFETY: nothing else refers to it yet.
    write(unsafe { new.as_slice_mut() }?);
    Ok(new)
}
