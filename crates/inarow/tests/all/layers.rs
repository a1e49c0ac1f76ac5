//! Cargo keeps the crates from depending on each other in a circle. This does so for their files.
//! It also keeps the library behind `inarow_base::platform`, so that it runs as WebAssembly.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

type Module = Vec<String>;

/// The source of each module under `folder`, without its comments and its inline tests.
fn sources(folder: &Path, module: &Module, found: &mut BTreeMap<Module, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let child = [&module[..], &[name.into()]].concat();
        if path.is_dir() {
            sources(&path, &child, found);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|line| !line.starts_with("mod tests {"));
            // In an inline module, `super` is this very file.
            let lines = lines.filter(|line| !line.starts_with("    use super::"));
            let code: Vec<&str> = lines.filter_map(|line| line.split("//").next()).collect();
            let is_root = matches!(name, "mod" | "lib");
            found.insert(if is_root { module.clone() } else { child }, code.join("\n"));
        }
    }
}

/// Takes a path such as `a::{b, c::d}` from the front of `text`, and returns all that it names.
fn take_paths(text: &mut &str) -> Vec<Module> {
    *text = text.trim_start();
    if let Some(rest) = text.strip_prefix('{') {
        let mut paths = Vec::new();
        *text = rest;
        while !text.starts_with('}') {
            paths.extend(take_paths(text));
            *text = text[text.find([',', '}']).unwrap()..].trim_start_matches([',', ' ', '\n']);
        }
        *text = &text[1..];
        return paths;
    }
    let (name, rest) =
        text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap());
    *text = rest.strip_prefix("::").unwrap_or(rest);
    let tails = if rest.starts_with("::") { take_paths(text) } else { vec![Vec::new()] };
    tails.into_iter().map(|tail| [vec![name.into()], tail].concat()).collect()
}

/// The modules that `module` declares or names.
fn imports(module: &Module, all: &BTreeMap<Module, String>) -> BTreeSet<Module> {
    let code = &all[module];
    let starts = code.match_indices("crate::").chain(code.match_indices("super::"));
    let mut named: BTreeSet<Module> = all
        .keys()
        .filter(|other| other.split_last().is_some_and(|split| split.1 == module))
        .cloned()
        .collect();
    for (start, _) in starts.filter(|&(start, _)| !code[..start].ends_with([':', '$'])) {
        for path in take_paths(&mut &code[start..]) {
            let mut target = module.clone();
            for name in path {
                match &name[..] {
                    "crate" => target.clear(),
                    "super" => _ = target.pop(),
                    _ => target.push(name),
                }
            }
            while !all.contains_key(&target) {
                target.pop();
            }
            named.insert(target);
        }
    }
    named.remove(module);
    named
}

/// The modules that lie on a cycle, or between two.
fn tangled(all: &BTreeMap<Module, String>) -> Vec<String> {
    let mut rest: BTreeMap<&Module, _> =
        all.keys().map(|module| (module, imports(module, all))).collect();
    loop {
        let before = rest.clone();
        rest.retain(|&module, imports| {
            imports.iter().any(|other| before.contains_key(other))
                && before.values().any(|imports| imports.contains(module))
        });
        if rest.len() == before.len() {
            return rest.keys().map(|module| module.join("::")).collect();
        }
    }
}

#[test]
fn no_files_import_each_other() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut cycles = BTreeMap::new();
    for folder in fs::read_dir(crates).unwrap().map(|entry| entry.unwrap().path()) {
        let mut all = BTreeMap::new();
        sources(&folder.join("src"), &Vec::new(), &mut all);
        cycles.insert(folder.file_name().unwrap().to_owned(), tangled(&all));
    }
    cycles.retain(|_, modules| !modules.is_empty());
    assert!(cycles.is_empty(), "these modules import each other: {cycles:?}");
}

#[test]
fn a_cycle_is_found() {
    let module = |path: &str| path.split_terminator('/').map(String::from).collect();
    let all = [
        ("", ""),
        ("a", "use crate::{b::c::C, d};"),
        ("b", ""),
        ("b/c", "super::super::a::f();"),
        ("d", ""),
    ];
    let all = all.map(|(path, code)| (module(path), code.into())).into();
    assert_eq!(tangled(&all), ["a", "b::c"]);
}

/// What panics or fails as WebAssembly.
const SYSTEM: [&str; 14] = [
    "std::time::Instant",
    "std::time::SystemTime",
    "std::thread::self",
    "std::thread::spawn",
    "std::thread::scope",
    "std::thread::sleep",
    "std::thread::Builder",
    "std::thread::available_parallelism",
    "std::sync::mpsc",
    "std::env::temp_dir",
    "std::process::id",
    "tempfile::tempfile",
    "memmap2",
    "rayon",
];

/// The paths in `code` that reach the system without `platform`.
fn system_paths(code: &str) -> Vec<String> {
    let roots = ["std::", "tempfile::", "memmap2::", "rayon::"];
    let starts = roots.into_iter().flat_map(|root| code.match_indices(root));
    let paths = starts.flat_map(|(start, _)| take_paths(&mut &code[start..]));
    let is_system = |path: &String| {
        path == "std::thread"
            || SYSTEM.iter().any(|it| format!("{path}::").starts_with(&format!("{it}::")))
    };
    paths.map(|path| path.join("::")).filter(is_system).collect()
}

#[test]
fn the_library_reaches_the_system_only_through_platform() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut found = Vec::new();
    for folder in fs::read_dir(crates).unwrap().map(|entry| entry.unwrap().path()) {
        let name = folder.file_name().unwrap().to_str().unwrap();
        let mut all = BTreeMap::new();
        sources(&folder.join("src"), &Vec::new(), &mut all);
        for (module, code) in all {
            let is_native = matches!(name, "inarow-cli" | "inarow-py" | "inarow-bench")
                || module.iter().any(|part| part == "platform" || part == "training");
            let paths = if is_native { Vec::new() } else { system_paths(&code) };
            found.extend(paths.iter().map(|path| format!("{name} {}: {path}", module.join("::"))));
        }
    }
    assert!(found.is_empty(), "use inarow_base::platform for these: {found:#?}");
}

#[test]
fn a_use_of_the_system_is_found() {
    let code = "use std::{thread, time::{Duration, Instant}}; std::thread::panicking();";
    assert_eq!(system_paths(code), ["std::thread", "std::time::Instant"]);
}
