//! What the property tests and the fuzzer drive a room with.

mod client;
pub(super) mod script;
pub(super) mod test_room;
