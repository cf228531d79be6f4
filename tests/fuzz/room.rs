//! The message decoder, and a room behind it.
#![no_main]

libfuzzer_sys::fuzz_target!(|script: &[u8]| {
    sapper_server::play_script(&String::from_utf8_lossy(script));
});
