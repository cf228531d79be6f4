//! Keeps `schema.json`, from which the page's types are made, equal to the Rust types.

use schemars::generate::SchemaSettings;

/// What the key `guide` of a message holds.
#[derive(schemars::JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code, reason = "only its schema is wanted")]
enum Guidance {
    Room(Box<crate::Guide>),
    Answer(Box<crate::Sheet>),
}

#[test]
fn the_schema_file_is_current() {
    let schema =
        SchemaSettings::draft07().for_serialize().into_generator().into_root_schema_for::<Guidance>();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/schema.json");
    let text = format!("{:#}\n", schema.as_value());
    if std::env::var_os("SAPPER_UPDATE").is_some() {
        std::fs::write(path, &text).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == text, "renew it with SAPPER_UPDATE=1 cargo test");
}
