//! `pbrain-inarow` thinks between its moves only when asked to. Linux tells what it is doing.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

struct Brain {
    child: Child,
    answers: Lines<BufReader<ChildStdout>>,
}

impl Brain {
    fn start() -> Brain {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pbrain-inarow"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(child.stdout.take().unwrap()).lines();
        Brain { child, answers }
    }

    /// `;` ends a line.
    fn ask(&mut self, commands: &str) -> String {
        writeln!(self.child.stdin.as_ref().unwrap(), "{}", commands.replace(';', "\n")).unwrap();
        self.answers.next().unwrap().unwrap()
    }

    /// Whether its main thread sleeps, and that thread's time so far in ticks.
    fn state(&self) -> (bool, u64) {
        let stat = std::fs::read_to_string(format!("/proc/{0}/task/{0}/stat", self.child.id()));
        let stat = stat.unwrap();
        let fields: Vec<&str> = stat.rsplit_once(") ").unwrap().1.split(' ').collect();
        (fields[0] == "S", fields[11].parse().unwrap())
    }

    /// Waits until it has either worked for three ticks, or been found asleep 20 times in a row.
    fn ponders(&self) -> bool {
        let (before, mut asleep) = (self.state().1, 0);
        while asleep < 20 {
            let (sleeps, ticks) = self.state();
            if ticks >= before + 3 {
                return true;
            }
            asleep = if sleeps { asleep + 1 } else { 0 };
            std::thread::sleep(Duration::from_millis(2));
        }
        false
    }
}

#[test]
fn it_ponders_after_its_move_if_asked_and_until_told_otherwise() {
    let mut brain = Brain::start();
    assert_eq!(brain.ask("INFO timeout_turn 0;START 15"), "OK");
    brain.ask("BOARD;1,1,2;DONE");
    assert!(!brain.ponders());

    assert_eq!(brain.ask("INFO pondering 1;START 15"), "OK");
    assert!(!brain.ponders());
    for (commands, goes_on) in [
        ("BOARD;1,1,2;DONE", true),
        ("INFO time_left 9;YXSHOWFORBID", true),
        ("YXSTOP;ABOUT", false),
        ("BOARD;1,1,2;DONE", true),
        ("INFO pondering 0;ABOUT", false),
        ("INFO pondering 1;BOARD;1,1,2;DONE", true),
    ] {
        assert!(!brain.ask(commands).starts_with("ERROR"));
        assert_eq!(brain.ponders(), goes_on, "after {commands}");
    }

    let stones = "BOARD;0,0,1;1,0,1;2,0,1;3,0,1;0,9,2;2,9,2;4,9,2;6,9,2;DONE";
    assert_eq!(brain.ask(stones), "4,0");
    brain.ask("BOARD;1,1,2;DONE");
    assert!(brain.ponders());
    drop(brain.child.stdin.take());
    assert!(brain.child.wait().unwrap().success() && brain.answers.next().is_none());
}
