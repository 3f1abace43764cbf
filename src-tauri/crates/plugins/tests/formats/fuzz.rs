//! Feeds each parser jumbles of its own syntax. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a longer or another run.

use std::path::Path;

use patchbay_model::api::{PluginHost, PluginOutput};
use patchbay_plugins::manifest::Manifest;
use patchbay_plugins::name::FileName;
use patchbay_plugins::{host, output};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

/// Each list's pieces are parted by `~`.
const OUTPUT: &str = "\n~\n---\n~\n--~\r~-~--~|~ | ~ ~=~\"~'~\\~\\''~\\303~é~👩‍💻~:~:x:~1,2~.~\x1b~\x1b[~\x1b[1m~38;5;~\
    48:2:~m~\x1b]~<b>~</b>~<span color='red'>~</span>~&~&#~;~{~}~true~false~ alternate=true~ dropdown=false~ length=~\
    3~99999999999~ bash=~ param2=~ param~ color=#~ size=~ trim=false~ useMarkup=true~ unescape=true~ href=~\
    image=iVBORw0KGgo~ imageWidth=~ refresh=true";
const NAME: &str = ".~.~.~off~sh~0~5~99999999999999999999~ms~s~d~+~l~c~é~a";
const TAGS: &str = "<xbar.var>~</xbar.var>~<xbar.var>select(A=~<xbar.var>string(_=~<bitbar.title>~</bitbar.title>~(~)~\
    ):~[~]~,~\"~'~=~\n#~é~a";
const KEYS: &str = "text~icon~color~menu~submenu~separator~bash~length~settings~fields~tabs~key~type~options~choices~\
    value~default~min~width~rows~pattern";
const WORDS: &str = "group~tabs~select~port~range~number~datetime~k~(~1e999~é";

fn config() -> ProptestConfig {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config
}

fn piece(pieces: &'static str) -> impl Strategy<Value = String> {
    select(pieces.split('~').collect::<Vec<_>>()).prop_map(str::to_owned)
}

fn jumble(pieces: &'static str, most: usize) -> impl Strategy<Value = String> {
    vec(prop_oneof![20 => piece(pieces), 1 => any::<char>().prop_map(String::from)], 0..most).prop_map(|it| it.concat())
}

fn any_host() -> impl Strategy<Value = Option<PluginHost>> {
    select(vec![None, Some(PluginHost::Xbar), Some(PluginHost::Argos), Some(PluginHost::Crossbar)])
}

fn any_objects() -> impl Strategy<Value = Value> {
    let objects = |value: BoxedStrategy<Value>| {
        vec(vec((piece(KEYS), value), 0..6).prop_map(Value::from_iter), 0..4).prop_map(Value::from)
    };
    let leaf = prop_oneof![
        piece(WORDS).prop_map(Value::from),
        jumble(OUTPUT, 6).prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        any::<bool>().prop_map(Value::from),
    ];
    objects(leaf.prop_recursive(3, 24, 4, objects).boxed())
}

fn check_output(printed: &[u8], host: Option<PluginHost>) -> Result<(), TestCaseError> {
    let Ok(parsed) = output::parse(printed, host) else { return Ok(()) };
    let stored = json!(parsed).to_string();
    prop_assert!(stored.len() <= 64 + 100 * printed.len());
    prop_assert_eq!(serde_json::from_str::<PluginOutput>(&stored).ok(), Some(parsed.clone()));
    for title in &parsed.titles {
        prop_assert!(!title.text.contains('\x1b'));
        prop_assert!(output::number_in(&title.text).is_none_or(f64::is_finite));
        prop_assert!(title.action.iter().all(|action| output::find_action(&parsed, action).is_some()));
        if let Some(spans) = &title.spans {
            prop_assert_eq!(&spans.iter().map(|span| span.text.as_str()).collect::<String>(), &title.text);
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_text_gives_a_bounded_output_that_can_be_stored(printed in jumble(OUTPUT, 80), host in any_host()) {
        check_output(printed.as_bytes(), host)?;
    }

    #[test]
    fn any_bytes_do_too(bom in select(vec![&[][..], &[0xff, 0xfe]]), bytes in vec(any::<u8>(), 0..200), host in any_host()) {
        check_output(&[bom, &bytes].concat(), host)?;
    }

    #[test]
    fn any_json_does_too(menu in any_objects(), text in jumble(OUTPUT, 8)) {
        check_output(json!({"text": text, "menu": menu}).to_string().as_bytes(), None)?;
    }

    #[test]
    fn enabling_any_name_changes_nothing_else(file in jumble(NAME, 12), host in any_host()) {
        let parsed = FileName::parse(&file, host);
        prop_assert!(parsed.interval.is_none_or(|interval| interval.as_millis() >= 100));
        prop_assert_eq!(FileName::parse(&parsed.enabled_name, host), FileName { is_disabled: false, ..parsed });
        prop_assert_ne!(host::guess(Path::new(&file), ""), Some(PluginHost::Crossbar));
    }

    #[test]
    fn any_manifest_has_keys_that_can_name_variables(
        source in jumble(TAGS, 30), settings in any_objects(), value in piece(WORDS),
    ) {
        let schema = json!({"settings": settings}).to_string();
        for manifest in [None, Some(schema.as_str())].into_iter().flat_map(|schema| Manifest::read(&source, schema)) {
            for field in manifest.inputs() {
                prop_assert!(!field.key.is_empty() && !field.key.contains(['=', '\0']));
                prop_assert!(manifest.check(&field.key, &value).err().is_none_or(|it| it.message.starts_with(&field.label)));
            }
        }
    }
}
