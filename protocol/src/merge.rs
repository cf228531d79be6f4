//! JSON merge patches (RFC 7396) between objects that hold no `null`.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

/// The keys that changed, with `null` for those that went.
pub type Patch = Map<String, Value>;

type Entries<'a> = BTreeMap<String, &'a RawValue>;

/// The patch that turns `old` into `new`. Equal values cost only the comparison.
#[doc(hidden)]
pub fn patch_between<T: Serialize + PartialEq>(old: &T, new: &T) -> Patch {
    if old == new {
        return Patch::new();
    }
    // Most keys stay as they are, and comparing their text is cheaper than building their values.
    let texts = [old, new].map(|value| serde_json::to_string(value).unwrap_or_default());
    let [old, new] = texts.each_ref().map(|text| serde_json::from_str::<Entries>(text).unwrap_or_default());
    let unlike = |one: &Entries, other: &Entries| {
        let entries =
            one.iter().filter(|(key, text)| other.get(*key).is_none_or(|same| same.get() != text.get()));
        entries
            .filter_map(|(key, text)| Some((key.clone(), serde_json::from_str(text.get()).ok()?)))
            .collect()
    };
    value_difference(unlike(&old, &new), unlike(&new, &old))
}

pub(crate) fn object(value: &impl Serialize) -> Map<String, Value> {
    match serde_json::to_value(value) {
        Ok(Value::Object(object)) => object,
        _ => Map::new(),
    }
}

/// The patch that turns one object into the other.
#[doc(hidden)]
pub fn value_difference(mut old: Map<String, Value>, new: Map<String, Value>) -> Patch {
    let mut patch = Patch::new();
    for (key, value) in new {
        match (old.remove(&key), value) {
            (Some(before), after) if before == after => None,
            (Some(Value::Object(before)), Value::Object(after)) => {
                patch.insert(key, value_difference(before, after).into())
            }
            (_, after) => patch.insert(key, after),
        };
    }
    patch.extend(old.into_iter().map(|(key, _)| (key, Value::Null)));
    patch
}

pub(crate) fn apply(target: &mut Map<String, Value>, patch: &Patch) {
    for (key, change) in patch {
        match (target.remove(key), change) {
            (_, Value::Null) => None,
            (before, Value::Object(inner)) => {
                let mut merged = if let Some(Value::Object(before)) = before { before } else { Map::new() };
                apply(&mut merged, inner);
                target.insert(key.clone(), merged.into())
            }
            (_, after) => target.insert(key.clone(), after.clone()),
        };
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    fn objects() -> impl Strategy<Value = Value> {
        let entries = |values| prop::collection::btree_map("[a-d]", values, 0..4).prop_map(Value::from_iter);
        let leaf = prop_oneof![(0..3).prop_map(Value::from), Just(json!([1, {"a": 2}]))];
        entries(leaf.prop_recursive(3, 16, 4, entries).boxed())
    }

    #[test]
    fn a_patch_holds_only_what_changed() {
        let (old, new) =
            (json!({"a": {"b": 1, "c": 2}, "d": 3, "e": 4}), json!({"a": {"b": 1, "c": 5}, "e": 4}));
        assert_eq!(Value::from(patch_between(&old, &new)), json!({"a": {"c": 5}, "d": null}));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_patch_turns_the_old_into_the_new(old in objects(), new in objects()) {
            let mut patched = object(&old);
            apply(&mut patched, &patch_between(&old, &new));
            prop_assert_eq!(Value::from(patched), new);
        }
    }
}
