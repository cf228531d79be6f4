//! The test harness for rooms, shared by the property tests and the fuzzer.

mod client;
pub(super) mod script;
pub(super) mod test_room;
