//! The settings that a plugin declares.

use patchbay_plugins::manifest::Manifest;
use serde_json::{Value, json};

fn form(settings: &Value) -> Manifest {
    Manifest::read("", Some(&json!({"settings": settings}).to_string())).expect("the schema is readable")
}

#[test]
fn xbars_tags_describe_a_plugin_and_its_schema_overrides_them() {
    let source = "# <xbar.title>Queue</xbar.title> <bitbar.version>v2</bitbar.version>\r
        # <xbar.author>Ada</xbar.author> <xbar.author.github>ada</xbar.author.github>\r
        # <xbar.desc>Jobs that\r\n#   wait</xbar.desc> <xbar.image>https://example.com/a.png</xbar.image>\r
        # <xbar.dependencies>jq, curl</xbar.dependencies> <xbar.abouturl>https://example.com</xbar.abouturl>";
    let mut about = json!({
        "title": "Queue", "version": "v2", "author": "Ada", "github": "ada", "description": "Jobs that wait",
        "image": "https://example.com/a.png", "dependencies": ["jq", "curl"], "url": "https://example.com",
    });
    assert_eq!(json!(Manifest::read(source, None).unwrap().about), about);

    let schema = json!({
        "name": "Jobs", "description": "All", "icon": "📥", "version": 3, "author": "Bo", "config_required": "required",
    });
    let manifest = Manifest::read(source, Some(&format!("\u{feff}{schema}"))).unwrap();
    for (key, value) in [("title", "Jobs"), ("description", "All"), ("icon", "📥"), ("version", "3"), ("author", "Bo")]
    {
        about[key] = json!(value);
    }
    assert_eq!((json!(manifest.about), manifest.requires_settings), (about, true));
    assert!(!Manifest::read("", Some(r#"{"config_required": "optional"}"#)).unwrap().requires_settings);
}

#[test]
fn each_xbar_variable_is_a_field() {
    let source = r#"
        // <xbar.var>string(VAR_CITY_NAME="Rome (IT): centre"): Where (roughly): a town.</xbar.var>
        // <xbar.var>number( VAR_COUNT = 3 )</xbar.var>
        // <xbar.var>boolean(VERBOSE=True): Say more?</xbar.var>
        // <xbar.var>select(VAR_SIZE='big'): Which [size]. [small, "big"]</xbar.var>
        // <xbar.var>string(VAR_EMPTY=): Nothing</xbar.var>
        // <xbar.var>string(VAR_COUNT=again)</xbar.var> <xbar.var>no variable</xbar.var>"#;
    let manifest = Manifest::read(source, None).unwrap();
    let fields: Vec<Value> =
        manifest.inputs().map(|it| json!([it.key, it.label, it.kind, it.default, it.description])).collect();
    assert_eq!(
        fields,
        [
            json!(["VAR_CITY_NAME", "City name", "text", "Rome (IT): centre", "Where (roughly): a town."]),
            json!(["VAR_COUNT", "Count", "number", "3", null]),
            json!(["VERBOSE", "Verbose", "checkbox", "true", "Say more?"]),
            json!(["VAR_SIZE", "Size", "select", "big", "Which [size]."]),
            json!(["VAR_EMPTY", "Empty", "text", "", "Nothing"]),
        ]
    );
    let choices = json!([{"value": "small", "label": "small"}, {"value": "big", "label": "big"}]);
    assert_eq!(json!(manifest.fields[3].choices), choices);
}

#[test]
fn every_documented_type_has_a_control() {
    let same = "text password number select checkbox color file textarea hidden radio multiselect tags directory \
        slider date time datetime url email phone group accordion tabs separator info";
    let shared = [
        ("dropdown", "select"),
        ("switch", "checkbox"),
        ("path", "file"),
        ("image", "file"),
        ("range", "slider"),
        ("port", "number"),
        ("icon", "text"),
        ("timerange", "text"),
        ("duration", "text"),
        ("unheard-of", "text"),
    ];
    for (written, kind) in same.split(' ').map(|kind| (kind, kind)).chain(shared) {
        let manifest = form(&json!([{"key": "k", "label": "K", "type": written, "options": ["a"]}]));
        assert_eq!(json!(manifest.fields[0].kind), kind, "{written}");
    }
}

#[test]
fn options_are_read_at_either_level() {
    let options = json!({"min": 1.0, "max": 9.0, "step": 2.0, "pattern": "a", "format": "f", "accept": ".txt", "unit": "s", "rows": 3});
    let setting = json!({
        "key": "k", "label": "K", "type": "text", "required": true, "width": 40, "default": "d", "description": "D",
        "placeholder": "P", "help": "H", "choices": [], "fields": [],
    });
    let (mut flat, mut nested) = (setting.clone(), setting);
    flat.as_object_mut().unwrap().extend(options.as_object().unwrap().clone());
    nested["options"] = options;
    assert_eq!(json!(form(&json!([flat])).fields[0]), flat);
    assert_eq!(json!(form(&json!([nested])).fields[0]), flat);

    let listed = json!(["a", {"value": 2, "label": "Two"}]);
    for options in [json!({"choices": listed}), listed] {
        let manifest = form(&json!([{"key": "k", "type": "multiselect", "options": options, "default": ["a", 2]}]));
        let field = json!(manifest.fields[0]);
        assert_eq!(field["choices"], json!([{"value": "a", "label": "a"}, {"value": "2", "label": "Two"}]));
        assert_eq!(field["default"], "a,2");
    }
}

#[test]
fn inputs_are_found_inside_groups_and_tabs() {
    let manifest = form(&json!([
        {"type": "info", "label": "Hello"},
        {"type": "tabs", "tabs": [
            {"label": "One", "icon": "1", "fields": [{"key": "a"}, {"type": "accordion", "fields": [{"key": "b"}]}]},
            {"label": "Two", "fields": [{"key": "c", "type": "password"}]},
        ]},
        {"key": "d"},
    ]));
    assert_eq!(manifest.inputs().map(|field| field.key.as_str()).collect::<Vec<_>>(), ["a", "b", "c", "d"]);
    let tab = &manifest.fields[1].fields[1];
    assert_eq!(json!([tab.kind, tab.label]), json!(["group", "Two"]));
}

#[test]
fn a_value_is_checked_against_its_field() {
    for (mut setting, good, bad, problem) in [
        (json!({"required": true}), "a", "", "is required"),
        (json!({}), "", "a\0", "holds a NUL"),
        (json!({"type": "number", "min": 1}), "1.5", "0", "must be at least 1"),
        (json!({"type": "slider", "max": 5}), "5", "NaN", "must be a number"),
        (json!({"type": "port"}), "65535", "65536", "must be at most 65535"),
        (json!({"type": "port"}), "80", "80.5", "must be a whole number"),
        (json!({"type": "switch"}), "false", "no", "must be true or false"),
        (json!({"type": "radio", "options": ["a", "b"]}), "b", "c", "must be one of a, b"),
        (json!({"type": "multiselect", "options": ["a", "b"]}), "a,b", "a,c", "may hold only a, b"),
        (json!({"type": "color"}), "#fff", "#ff", "must be a colour"),
        (json!({"type": "url"}), "http://localhost:80", "localhost:80", "must be a whole address"),
        (json!({"type": "email"}), "a@b", "a", "must be an email"),
        (json!({"type": "date"}), "2030-02-28", "2030-02-30", "must be a date"),
        (json!({"type": "time"}), "17:30", "25:00", "must be a time"),
        (json!({"type": "datetime"}), "2030-01-31T17:30", "2030-01-31", "must be a date and time"),
        (json!({"type": "password", "pattern": "^key-"}), "key-1", "hunter2", "must match ^key-"),
    ] {
        (setting["key"], setting["label"]) = (json!("k"), json!("It"));
        let manifest = form(&json!([setting]));
        assert_eq!(manifest.check("k", good), Ok(()), "{setting}");
        let message = manifest.check("k", bad).unwrap_err().message;
        assert!(message.starts_with(&format!("It {problem}")) && !message.contains("hunter2"), "{message}");
        assert_eq!(manifest.check("other", "a").unwrap_err().message, "The plugin has no setting other.");
    }
}

#[test]
fn a_broken_schema_is_refused_with_the_place() {
    let deep = (0..20).fold(json!({"key": "k"}), |inner, _| json!({"type": "group", "fields": [inner]}));
    for (schema, problem) in [
        ("{\n,}".to_owned(), "not valid JSON: key must be a string at line 2"),
        ("[]".to_owned(), "must be an object"),
        (json!({"settings": {}}).to_string(), "\"settings\" must be a list"),
        (json!({"settings": [{"key": "a"}, {"label": "B"}]}).to_string(), "settings[1]: A setting needs a \"key\""),
        (json!({"settings": [{"key": "a"}, {"key": "a"}]}).to_string(), "Another setting has the key a"),
        (json!({"settings": [deep]}).to_string(), "nested 8 deep"),
    ] {
        let message = Manifest::read("", Some(&schema)).unwrap_err().message;
        assert!(message.starts_with("Its .schema.json: ") && message.contains(problem), "{message}");
    }
}
