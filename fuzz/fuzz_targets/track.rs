//! Every event gets one line of JSON in reply.
#![no_main]

use inarow::Tracker;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut tracker = Tracker::default();
    for line in bytes.split(|&byte| byte == b'\n') {
        let mut out = Vec::new();
        tracker.answer(line, &mut out);
        if let Some(reply) = str::from_utf8(&out).unwrap().strip_suffix('\n') {
            assert!(!reply.contains('\n'));
            serde_json::from_str::<serde::de::IgnoredAny>(reply).unwrap();
        }
    }
});
